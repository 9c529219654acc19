//! A project's folder: listing its prefabs when the cache is made, and finding a place for a new one.

use std::path::{Path, PathBuf};

use crate::base::platform::paths::{folded, is_device_name};
use crate::base::platform::walk::files_below;
use crate::base::{Entry, Error, OrderBy, Report, Result, fail, files, quoted};
use crate::cache::{CacheOptions, CacheRef, Catalog, Context, KnownPrefab, Types};
use crate::identity::PrefabKey;

impl CacheRef {
    /// Lists the `.prefab` files below the folder. One that cannot be read is a warning, so the rest still open.
    pub fn open(types: &Types, options: CacheOptions) -> Result<(Self, Report)> {
        let folder = options.folder.as_deref().map(real_folder).transpose()?;
        let context = Context::new(CacheOptions { folder, ..options });
        let (mut catalog, (mut found, mut report)) = (Catalog::default(), prefabs_in_folder(&context));
        found.order_by_cached_key(|known| claim_rank(&known.path, Some(&known.head.key)));
        for known in found {
            let (other, path) = (known.id, known.path.display().to_string());
            let warning = |error: Error| Entry { other, path, ..Entry::warning(&error.message) };
            report.extend(catalog.add(known).err().map(warning));
        }
        Ok((Self::new(types, context, catalog), report))
    }
}

/// What the folder holds now, and a warning for each file that may be a prefab and cannot be read as one.
pub(super) fn prefabs_in_folder(context: &Context) -> (Vec<KnownPrefab>, Report) {
    let Some(folder) = &context.folder else { return Default::default() };
    let (paths, passed_over) = files_below(folder, &["prefab"], context.allow_outside_folder);
    let (mut found, mut report) =
        (Vec::new(), Report::from_iter(passed_over.into_iter().map(|it| Entry::warning(it.message))));
    for path in paths {
        match context.watch().heading(&path, &context.limits) {
            Ok(Some((id, head))) => found.push(KnownPrefab { id, head, path }),
            Ok(None) => report.push(Entry::warning(format!("{} is not a prefab", quoted(&path)))),
            Err(error) => report.push(Entry::warning(&error.message)),
        }
    }
    (found, report)
}

fn real_folder(path: &Path) -> Result<PathBuf> {
    let folder = files::real_path("open the folder", path)?;
    if !files::is_folder(&folder) {
        fail!(Io, "cannot open the folder {}: it is a file", quoted(&path));
    }
    Ok(folder)
}

/// Of two files with one UUID or key, the one with the lower rank has it: the file that is named after the key, or
/// else the one with the shorter name.
pub fn claim_rank(path: &Path, key: Option<&PrefabKey>) -> impl Ord + use<> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let is_named_after = |text: &str, name: &str| plain(text).to_lowercase() == plain(name).to_lowercase();
    let has_name = key.is_some_and(|key| is_named_after(key.parts().1, &name));
    let folder = files::folder_of(path).file_name().unwrap_or_default().to_string_lossy();
    let has_folder = has_name && key.is_some_and(|key| is_named_after(key.parts().0, &folder));
    (!has_name, !has_folder, name.chars().count(), path.as_os_str().len(), path.to_owned())
}

/// In letters that any system takes for a file's name.
fn plain(text: &str) -> String {
    let name: String = text.chars().take(60).map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' }).collect();
    if is_device_name(&name) { name + "_" } else { name }
}

/// A free path for a prefab that has never been saved: `Type/Name.prefab`. In a clone on Windows or macOS, names that
/// differ only in case are one. So it keeps the spelling of a folder that is there, and avoids a file that `namesake_of`
/// knows.
pub fn free_path(
    context: &Context,
    key: &PrefabKey,
    namesake_of: impl Fn(&Path) -> Option<PathBuf>,
) -> Option<PathBuf> {
    let project = context.folder.as_deref()?;
    let (wanted, name) = (project.join(plain(key.parts().0)), plain(key.parts().1));
    let is_alike = |path: &PathBuf| folded(path) == folded(&wanted) && files::is_folder(path);
    let existing = || files::contents(project).into_iter().find(is_alike);
    let folder = if files::is_folder(&wanted) { None } else { existing() };
    let folder = files::resolved(&folder.unwrap_or(wanted));
    // The project would not find a file behind a link that leads out of it.
    let folder = if context.allow_outside_folder || context.lists(&folder) { &folder } else { project };
    let path = |nth: u64| folder.join(if nth == 1 { format!("{name}.prefab") } else { format!("{name}-{nth}.prefab") });
    let is_free = |nth| files::is_vacant(&path(nth)) && namesake_of(&path(nth)).is_none_or(|it| files::is_vacant(&it));
    // Long keys are cut to one name, so thousands may be taken. Doubling and then halving finds the end of them.
    let mut vacant = (0..u64::BITS).map(|power| 1 << power).find(|nth| is_free(*nth))?;
    let mut taken = vacant / 2;
    while vacant - taken > 1 {
        let between = taken.midpoint(vacant);
        *if is_free(between) { &mut vacant } else { &mut taken } = between;
    }
    Some(path(vacant))
}

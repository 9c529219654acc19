//! The types files that a registry has loaded, and reloading them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use uuid::Uuid;

use super::reload::{about_file, trouble};
use super::watch::Watch;
use crate::base::platform::version::digest;
use crate::base::{Entry, EntryKind, Limits, Report, Result, files, quoted};
use crate::cache::{Attachment, Types};
use crate::format::{read_types, write_types};
use crate::schema::{Schema, TypeDef};

/// The types files of a registry.
#[derive(Default)]
struct TypesFiles(Mutex<Vec<TypesFile>>);

impl Attachment for TypesFiles {}

#[derive(Clone)]
struct TypesFile {
    path: PathBuf,
    limits: Limits,
    digest: Uuid,
    /// The definitions that came from the file and not from the host's code, as they were registered.
    supplied: Vec<TypeDef>,
}

/// Whether the registered type of this name is still the one that the file supplied.
fn is_supplied(schema: &Schema, supplied: &[TypeDef], name: &str) -> bool {
    schema.find(name).is_some_and(|ty| supplied.contains(&ty.def))
}

impl Types {
    pub fn load_file(&self, path: &Path, limits: &Limits) -> Result<Report> {
        let bytes = files::read(path, limits)?;
        self.take_file(files::resolved(path), &bytes, limits).map_err(|error| error.within(quoted(&path)))
    }

    fn files(&self) -> Arc<TypesFiles> {
        self.attachments().get()
    }

    /// Fails unless the bytes would load under the widest limits.
    pub fn save_bytes(&self) -> Result<Vec<u8>> {
        let bytes = write_types(&self.schema());
        let limits = Limits { json_depth: Limits::DEEPEST_JSON, ..Limits::default() };
        read_types(&bytes, &limits)
            .map_err(|error| error.within("the types are not saved, since they would not load"))?;
        Ok(bytes)
    }

    pub fn save_file(&self, path: &Path) -> Result<()> {
        // Held throughout, so that of two threads' saves the older never lands last.
        let files = self.files();
        let mut known = files.0.lock();
        let bytes = self.save_bytes()?;
        crate::format::write_file(path, &bytes)?;
        let path = files::resolved(path);
        for file in known.iter_mut().filter(|file| file.path == path) {
            file.digest = digest(&bytes);
        }
        Ok(())
    }

    pub(crate) fn reload_files(&self, watch: &Watch) -> Report {
        let known: Vec<_> =
            self.files().0.lock().iter().map(|file| (file.path.clone(), file.limits, file.digest)).collect();
        let mut report = Report::new();
        for (path, limits, digest) in known {
            if watch.digest(&path, &limits) == Ok(digest) {
                continue;
            }
            let within = |error: crate::base::Error| error.within(quoted(&path));
            let read = watch.read(&path, &limits);
            match read.and_then(|bytes| self.take_file(path.clone(), &bytes, &limits).map_err(within)) {
                Ok(entries) => {
                    let message = format!("reloaded the types in {}", quoted(&path));
                    report.push(about_file(EntryKind::FileReloaded, Uuid::nil(), &path, message));
                    report.extend(entries);
                }
                Err(error) => report.push(trouble(Uuid::nil(), &path, error)),
            }
        }
        report
    }

    fn take_file(&self, path: PathBuf, bytes: &[u8], limits: &Limits) -> Result<Report> {
        let loaded = read_types(bytes, limits)?;
        let earlier = self.files().0.lock().iter().find(|file| file.path == path).map(|file| file.supplied.clone());
        let (mut names, mut warnings) = (Vec::new(), Report::new());
        let mut report = self.change(|schema| {
            let mut defs = schema.merge_loaded(loaded.clone())?;
            for def in &loaded {
                let registered = schema.find_as_of(&def.name, def.version).map(|ty| &ty.def);
                let is_ours = earlier.as_ref().is_some_and(|supplied| is_supplied(schema, supplied, &def.name));
                match registered.filter(|registered| registered.version >= def.version) {
                    None => names.push(def.name.clone()),
                    // Only a rename raises a version, so most changes to a type come without one.
                    Some(registered) if is_ours && registered.version == def.version => {
                        defs.retain(|kept| kept.name != def.name);
                        defs.push(TypeDef { has_whole_history: true, ..def.clone() });
                        names.push(def.name.clone());
                    }
                    Some(registered) => {
                        names.extend(is_ours.then(|| def.name.clone()));
                        if earlier.is_some() && registered.body != def.body {
                            let text =
                                format!("type {:?} differs in {}; the registered one stays", def.name, quoted(&path));
                            warnings.push(Entry::warning(text));
                        }
                    }
                }
            }
            Ok(defs)
        })?;
        report.append(&mut warnings);
        let (schema, files) = (self.schema(), self.files());
        let supplied = names.iter().filter_map(|name| Some(schema.find(name)?.def.clone())).collect();
        let (file, mut known) = (TypesFile { path, limits: *limits, digest: digest(bytes), supplied }, files.0.lock());
        match known.iter().position(|known| known.path == file.path) {
            Some(at) => known[at] = file,
            None => known.push(file),
        }
        Ok(report)
    }
}

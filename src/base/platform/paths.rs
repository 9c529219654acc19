//! How paths are spelled. Nothing here looks at a file.

use std::fmt::Display;
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

/// A path in a message: in quotes, with control characters escaped. `{:?}` would double each backslash on Windows.
#[expect(clippy::unnecessary_debug_formatting, reason = "it does the escaping")]
pub fn quoted(path: impl AsRef<Path>) -> impl Display {
    let escaped = format!("{:?}", path.as_ref());
    if cfg!(windows) { escaped.replace(r"\\", r"\") } else { escaped }
}

/// As our files and the host's file system have it, on any system.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

pub fn ends_in(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Without `.`, and with `..` only at its start. The current folder is the empty path.
pub fn normalized(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match (part, plain.components().next_back()) {
            (Component::ParentDir, Some(Component::Normal(_))) => _ = plain.pop(),
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            _ => plain.push(part),
        }
    }
    plain
}

/// Equal for paths that Windows or macOS would take for one.
pub fn folded(path: impl AsRef<Path>) -> String {
    with_slashes(path.as_ref()).to_uppercase().to_lowercase()
}

/// Whether Windows takes a file of this name for a device, whatever its ending.
pub fn is_device_name(stem: &str) -> bool {
    let stem = stem.to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    ["CON", "PRN", "AUX", "NUL"].contains(&&*stem)
        || port.is_some_and(|number| number.chars().count() == 1 && "0123456789¹²³".contains(number))
}

/// Windows gives real paths as `\\?\C:\...`, which many programs refuse. The `dunce` crate leaves that on long paths,
/// and then a file would not start with its folder. The standard library puts it back wherever it is needed.
pub(super) fn without_verbatim_prefix(path: PathBuf) -> PathBuf {
    match path.to_str().filter(|_| cfg!(windows)).and_then(|text| text.strip_prefix(r"\\?\")) {
        Some(rest) if rest.starts_with(r"UNC\") => format!(r"\{}", &rest["UNC".len()..]).into(),
        Some(rest) if rest.get(1..2) == Some(":") => rest.into(),
        _ => path,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_normalized_by_its_spelling() {
        for (path, plain) in [("./a/../b//c/.", "b/c"), ("a/../../../b", "../../b"), ("/../a", "/a"), (".", "")] {
            assert_eq!(normalized(Path::new(path)), Path::new(plain));
        }
    }

    #[test]
    fn only_whole_device_names_count() {
        assert!(["con", "Nul", "COM1", "lpt²"].into_iter().all(is_device_name));
        assert!(!["console", "COM", "COM12", "LPTx", "Aux_"].into_iter().any(is_device_name));
    }
}

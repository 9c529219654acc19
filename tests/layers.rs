//! The layout of the source: each module uses only those declared above it, and only `base::platform` uses the system.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

fn src() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn modules() -> Vec<String> {
    let lib = fs::read_to_string(src().join("lib.rs")).unwrap();
    let modules: Vec<_> = lib.lines().filter_map(|it| Some(it.strip_prefix("pub mod ")?.replace(';', ""))).collect();
    assert!(modules.len() > 1, "lib.rs declares its modules one to a line");
    modules
}

fn sources(module: &str) -> impl Iterator<Item = (PathBuf, String)> {
    let files = WalkDir::new(src().join(module)).into_iter().map(|entry| entry.unwrap().into_path());
    files.filter(|path| path.is_file()).map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

#[test]
fn a_module_uses_only_those_above_it() {
    let modules = modules();
    for (at, module) in modules.iter().enumerate() {
        for (path, text) in sources(module) {
            assert!(!text.contains("crate::{"), "{path:?} imports from each module on a line of its own");
            for below in &modules[at + 1..] {
                assert!(!text.contains(&format!("crate::{below}")), "{path:?} uses {below}");
            }
        }
    }
}

#[test]
fn only_the_platform_uses_the_system() {
    for module in modules().into_iter().chain(["merge".into()]) {
        for (path, text) in sources(&module).filter(|(path, _)| !path.starts_with(src().join("base/platform"))) {
            for name in ["fs::", "std::time", "std::process", "libc::", "getrandom", "tempfile", "walkdir"] {
                let mut uses = text.match_indices(name).filter(|(at, _)| !text[..*at].ends_with(char::is_alphanumeric));
                assert!(uses.next().is_none(), "{path:?} uses {name}");
            }
        }
    }
}

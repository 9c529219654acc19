//! Every C block in the README and the docs is a whole program, which compiles without warnings and succeeds.
//! Every C name that they mention exists.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file())
}

fn pages(root: &Path) -> Vec<PathBuf> {
    let docs = files_in(&root.join("docs")).filter(|page| page.extension().is_some_and(|ending| ending == "md"));
    docs.chain([root.join("README.md")]).collect()
}

fn c_names(file: &Path) -> Vec<String> {
    let text = std::fs::read_to_string(file).unwrap();
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    words.filter(|word| word.starts_with("pf_") || word.starts_with("PF_")).map(String::from).collect()
}

#[test]
fn c_names_are_in_the_headers() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let headers = files_in(&root.join("include")).chain(files_in(&root.join("include/prefabric")));
    let known: BTreeSet<String> = headers.flat_map(|header| c_names(&header)).collect();
    let (mut mentions, mut unknown) = (0, Vec::new());
    for page in pages(root) {
        for name in c_names(&page) {
            mentions += 1;
            // A prefix, such as `pf_field_`, stands for a family.
            if !known.iter().any(|known| known.starts_with(&name)) {
                unknown.push(format!("{}: {name}", page.display()));
            }
        }
    }
    assert!(mentions > 0 && unknown.is_empty(), "{unknown:#?}");
}

#[test]
fn c_blocks_compile_and_run() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let libraries = std::env::current_exe().unwrap().parent().unwrap().to_owned();
    let mut programs = 0;
    for page in pages(root) {
        for block in std::fs::read_to_string(&page).unwrap().split("```c\n").skip(1) {
            let folder = tempfile::tempdir().unwrap();
            std::fs::write(folder.path().join("block.c"), block.split("```").next().unwrap()).unwrap();
            let mut compile = Command::new("cc");
            compile
                .args(["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", "block.c", "-o", "block", "-I"])
                .arg(root.join("include"));
            compile.arg("-L").arg(&libraries).arg(format!("-Wl,-rpath,{}", libraries.display())).arg("-lprefabric");
            for mut command in [compile, Command::new(folder.path().join("block"))] {
                let done = command.current_dir(folder.path()).output().unwrap();
                assert!(
                    done.status.success(),
                    "{page:?}: {}",
                    String::from_utf8_lossy(&[done.stdout, done.stderr].concat())
                );
            }
            programs += 1;
        }
    }
    assert!(programs > 0, "the README has lost its example");
}

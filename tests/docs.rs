//! Every C block in the README and the docs is a whole program, which compiles without warnings and succeeds.

use std::path::Path;
use std::process::Command;

#[test]
fn c_blocks_compile_and_run() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let libraries = std::env::current_exe().unwrap().parent().unwrap().to_owned();
    let pages = std::fs::read_dir(root.join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain([root.join("README.md")]);
    let mut programs = 0;
    for page in pages.filter(|page| page.extension().is_some_and(|ending| ending == "md")) {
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

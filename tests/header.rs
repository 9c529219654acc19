//! The committed header is the one that the source generates, and it compiles everywhere it claims to.

use std::process::Command;

#[test]
fn committed_header_is_current() {
    let committed = std::fs::read_to_string(prefabric_header::path()).unwrap().replace("\r\n", "\n");
    assert!(committed == prefabric_header::generate(), "include/prefabric.h is out of date; run `make header`");
}

#[test]
fn committed_csharp_declarations_are_current() {
    let read = |path| std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    for (path, text) in prefabric_header::csharp::generate(&read(prefabric_header::path())) {
        assert!(read(path.clone()) == text, "{path:?} is out of date; run `make header`");
    }
}

#[test]
fn header_compiles_without_warnings_as_c99_and_cpp11() {
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("use.c");
    let program = "int main(void) { pf_entry entry = PF_INIT(pf_entry); return (int)entry.kind; }\n";
    std::fs::write(&source, program).unwrap();
    for (compiler, language, standard) in [("cc", "c", "-std=c99"), ("c++", "c++", "-std=c++11")] {
        let mut command = Command::new(compiler);
        command.args(["-x", language, standard, "-Wall", "-Wextra", "-pedantic", "-Werror", "-fsyntax-only"]);
        let done = command.arg("-include").arg(prefabric_header::path()).arg(&source).output().unwrap();
        assert!(done.status.success(), "{standard}: {}", String::from_utf8_lossy(&done.stderr));
    }
}

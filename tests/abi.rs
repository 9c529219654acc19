//! The C ABI only ever gains things. The snapshot is of 64-bit Linux.
#![cfg(all(target_os = "linux", target_pointer_width = "64"))]

use std::path::Path;
use std::process::Command;

/// What tools/abi.py objects to in today's header, once `from` is replaced in it.
fn objections(from: &str, to: &str) -> String {
    let (root, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")), tempfile::tempdir().unwrap());
    let (header, text) =
        (folder.path().join("prefabric.h"), std::fs::read_to_string(prefabric_header::path()).unwrap());
    assert!(text.contains(from));
    std::fs::write(&header, text.replacen(from, to, 1)).unwrap();
    let library = std::env::current_exe().unwrap().with_file_name("libprefabric.so");
    let mut check = Command::new("python3");
    let done = check.arg(root.join("tools/abi.py")).arg(library).arg("--header").arg(header).output().unwrap();
    assert_eq!(done.status.success(), done.stderr.is_empty());
    String::from_utf8(done.stderr).unwrap()
}

#[test]
fn the_abi_keeps_to_its_snapshot() {
    let objections = objections("", "");
    assert!(objections.is_empty(), "{objections}");
}

#[test]
fn the_check_tells_a_break_from_an_addition() {
    let breaks = [
        ("#define PF_ERROR_BUSY 8", "#define PF_ERROR_BUSY 80", "constant PF_ERROR_BUSY = 8"),
        ("size_t pf_buffer_size(", "uint32_t pf_buffer_size(", "function size_t pf_buffer_size("),
        ("typedef struct pf_entry {", "typedef struct pf_entry { uint64_t first;", "field pf_entry.kind"),
        ("} pf_run;", "size_t more; } pf_run;", "struct pf_run has 16 bytes"),
    ];
    for (from, to, fact) in breaks {
        assert!(objections(from, to).contains(&format!("changed or removed: {fact}")), "{to}");
    }
    let grown = objections("} pf_entry;", "uint64_t more; } pf_entry;");
    assert!(grown.contains("new, so run `make abi`: field pf_entry.more") && !grown.contains("changed"), "{grown}");
}

//! Generates the C header from src/ffi.

pub mod csharp;
pub mod python;
mod sections;

use std::fs;
use std::path::{Path, PathBuf};

use sections::Module;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub fn path() -> PathBuf {
    root().join("include/prefabric.h")
}

/// The wrappers of src/ffi/args.rs are plain pointers to C, and the header should say so.
fn with_plain_pointers(source: &str) -> String {
    let mut source = source.replace(": Text,", ": *const c_char,").replace(": Text)", ": *const c_char)");
    for (wrapper, pointer) in [("In<", "*const "), ("Out<", "*mut ")] {
        while let Some(start) = source.find(&format!(": {wrapper}")).map(|colon| colon + 2) {
            let end = start + source[start..].find('>').expect("a generic type should close");
            let target = &source[start + wrapper.len()..end];
            let target = if target == "Text" { "*const c_char" } else { target };
            source.replace_range(start..=end, &format!("{pointer}{target}"));
        }
    }
    source
}

fn with_version(macros: &str, manifest: &str) -> String {
    let version = manifest.lines().find_map(|line| line.strip_prefix("version = \"")?.strip_suffix('"'));
    let parts = version.expect("the manifest should have a version").split('.').zip(["@MAJOR@", "@MINOR@", "@PATCH@"]);
    parts.fold(macros.into(), |text: String, (number, mark)| text.replace(mark, number))
}

pub fn generate() -> String {
    let read = |path: &str| fs::read_to_string(root().join(path)).unwrap_or_else(|error| panic!("{path}: {error}"));
    let list = read("src/ffi/mod.rs");
    let names = list.lines().filter_map(|line| line.strip_prefix("pub mod ")?.strip_suffix(';'));
    let module = |name: &str| {
        let macros = format!("tools/header/macros/{name}.h");
        let macros = root().join(&macros).exists().then(|| with_version(&read(&macros), &read("Cargo.toml")));
        Module { name: name.into(), source: read(&format!("src/ffi/{name}.rs")), macros }
    };
    let modules: Vec<Module> = names.map(module).collect();
    let inline = |module: &Module| format!("mod {} {{\n{}}}\n", module.name, with_plain_pointers(&module.source));
    let folder = tempfile::tempdir().expect("a scratch folder should be available");
    let source = folder.path().join("ffi.rs");
    fs::write(&source, modules.iter().map(inline).collect::<String>()).expect("the scratch folder should be writable");

    let config = cbindgen::Config::from_file(root().join("tools/header/cbindgen.toml")).expect("a valid config");
    let bindings = cbindgen::Builder::new().with_config(config).with_src(source).generate().expect("valid Rust");
    let mut header = Vec::new();
    bindings.write(&mut header);
    sections::arrange(&String::from_utf8(header).expect("the header should be UTF-8"), &modules)
}

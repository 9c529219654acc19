fn main() {
    for input in ["targets.c", "../c_tests", "../include"] {
        println!("cargo::rerun-if-changed={input}");
    }
    cc::Build::new()
        .file("targets.c")
        .includes(["../include", "../c_tests"])
        .define("PREFABRIC_ROOT", format!("\"{}/..\"", env!("CARGO_MANIFEST_DIR")).as_str())
        .warnings_into_errors(true)
        .compile("targets");
}

//! Compiles the programs in c_tests/ for `cargo test`. Other builds skip this, and never link them.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "c-tests")]
    c_tests::compile().expect("the C tests should compile");
}

#[cfg(feature = "c-tests")]
mod c_tests {
    use std::error::Error;
    use std::path::PathBuf;
    use std::{env, fs};

    pub fn compile() -> Result<(), Box<dyn Error>> {
        println!("cargo::rerun-if-changed=c_tests");
        println!("cargo::rerun-if-changed=include");
        let out = PathBuf::from(env::var("OUT_DIR")?);
        let mut tests = String::new();
        if env::var("HOST")? == env::var("TARGET")? {
            let mut sources =
                fs::read_dir("c_tests")?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>, std::io::Error>>()?;
            sources.retain(|path| path.extension().is_some_and(|extension| extension == "c"));
            // It must make the library's first call, so tests/examples.rs runs it as a program of its own.
            sources.retain(|path| !path.ends_with("allocator.c"));
            sources.sort();
            let mut objects = Vec::new();
            for source in &sources {
                let name = source.file_stem().and_then(|stem| stem.to_str()).ok_or("a C test has no name")?;
                let entry = format!("c_test_{name}");
                objects.extend(compiler().define("main", entry.as_str()).file(source).try_compile_intermediates()?);
                tests += &format!("c_program!({name}, {entry});\n");
            }
            compiler().objects(objects).try_compile("c_tests")?;
            println!("cargo::rustc-link-search=native={}", out.display());
        }
        Ok(fs::write(out.join("c_programs.rs"), tests)?)
    }

    fn compiler() -> cc::Build {
        let mut build = cc::Build::new();
        build.include("include").std("c99").flag_if_supported("-pedantic").warnings_into_errors(true);
        build.define("PREFABRIC_ROOT", format!("{:?}", env!("CARGO_MANIFEST_DIR")).as_str()).cargo_metadata(false);
        build
    }
}

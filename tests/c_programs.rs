//! Runs each program of c_tests/ in a process of its own, inside an empty folder.
#![allow(unsafe_code)]

use std::env;
use std::ffi::c_int;
use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use prefabric as _;

const CHILD: &str = "PREFABRIC_C_TEST_CHILD";
/// The exit status of `skip` in check.h.
const SKIPPED: i32 = 77;
/// A program that is still running after this long has deadlocked.
const HANG: Duration = Duration::from_secs(120);

fn run(name: &str, program: unsafe extern "C" fn() -> c_int) {
    if env::var_os(CHILD).is_some() {
        std::thread::spawn(|| {
            std::thread::sleep(HANG);
            eprintln!("it hangs");
            std::process::abort();
        });
        // SAFETY: this is the `main` of a C test, which takes no arguments.
        assert_eq!(unsafe { program() }, 0);
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let beside = Some(Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/gltf")).filter(|folder| folder.is_dir());
    let models = env::var_os("PREFABRIC_MODELS").or(beside.map(Into::into));
    let mut child = Command::new(env::current_exe().unwrap());
    child.args(["--exact", name, "--nocapture"]).env(CHILD, "1").envs(models.map(|it| ("PREFABRIC_MODELS", it)));
    let done = child.current_dir(folder.path()).output().unwrap();
    let said = String::from_utf8_lossy(&done.stderr);
    if done.status.code() == Some(SKIPPED) {
        // Written past the harness, which hides the output of a test that passes.
        std::io::stderr().write_all(format!("{name} skipped: {said}").as_bytes()).unwrap();
        return;
    }
    assert!(done.status.success(), "{name}.c ended with {}:\n{said}", done.status);
}

macro_rules! c_program {
    ($name:ident, $entry:ident) => {
        #[test]
        fn $name() {
            #[link(name = "c_tests", kind = "static")]
            unsafe extern "C" {
                fn $entry() -> c_int;
            }
            run(stringify!($name), $entry);
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/c_programs.rs"));

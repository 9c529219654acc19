//! `prefabric dump`, run as a user runs it.

use std::process::Command;

use crate::support::models;

const TOOL: &str = env!("CARGO_BIN_EXE_prefabric");

#[test]
fn every_real_model_agrees_with_its_expected_values() {
    let Some(folder) = models() else { return };
    let output = Command::new("python3").arg(folder.join("compare.py")).arg(TOOL).output().expect("python3 should run");
    let [out, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success() && out.contains(" passed, 0 failed"), "{out}{errors}");
}

//! Checks that every snapshot in this folder belongs to a case.
//!
//! The test must stay in this folder, because `cargo insta review` searches only the folders of a package's targets.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

#[test]
fn no_snapshot_is_stale() {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut list = Command::new(env!("CARGO_BIN_EXE_perfspec"));
    let output = list.args(["list", "specs", "--format", "json"]).current_dir(package).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let listing: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let files = listing["cases"].as_array().unwrap().iter().flat_map(|case| case["snapshots"].as_array().unwrap());
    let used: BTreeSet<&Path> = files.map(|file| Path::new(file.as_str().unwrap())).collect();

    let stale: Vec<PathBuf> = walkdir::WalkDir::new(package.join("snapshots"))
        .into_iter()
        .map(|entry| entry.unwrap().path().strip_prefix(package).unwrap().to_owned())
        .filter(|path| path.extension().is_some_and(|end| end == "snap") && !used.contains(path.as_path()))
        .collect();
    assert!(stale.is_empty(), "no case has these snapshots; delete them: {stale:#?}");
}

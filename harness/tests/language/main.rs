//! Tests the spec language from an author's side: errors, spellings, limits, reports and tools.

#[path = "../support/mod.rs"]
pub mod support;

mod errors;
mod evidence;
mod folders;
mod history;
mod limits;
mod manual;
mod printing;
mod reports;
mod sharing;
mod spelling;
mod step_names;
mod tools;
mod verdicts;

use std::path::{Path, PathBuf};
use support::Ran;

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

fn fixtures(folder: &str) -> Vec<PathBuf> {
    let paths = files_under(&support::project().join("harness/tests/language").join(folder));
    assert!(!paths.is_empty());
    paths
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap().to_string_lossy().into_owned()
}

/// Runs `perfspec ARGS spec.yaml` in a new folder that holds only that file.
fn on_spec(args: &[&str], spec: impl AsRef<[u8]>) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("spec.yaml"), spec).unwrap();
    support::run(support::perfspec(args).arg("spec.yaml").current_dir(&folder))
}

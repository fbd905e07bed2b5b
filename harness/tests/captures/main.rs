//! These tests cover `perfspec decode`, the files that `perfspec record` writes, and the reader's API.

#[path = "../support/mod.rs"]
pub mod support;

mod against_perf;
mod damaged;
mod dialects;
mod frames;
mod ibs;
mod late;
mod losses;
mod made_up;
mod named_code;
mod on_models;
mod profiles;
mod recorded;
mod script;
mod stored;
mod true_fields;
mod typed_text;
mod unread_symbols;
mod unresolved;
mod unwound;

use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::Command;
use support::{Ran, perfspec, run};

fn here(path: &str) -> PathBuf {
    support::project().join("harness/tests/captures").join(path)
}

fn fixture(name: &str) -> PathBuf {
    here(&format!("files/{name}.data"))
}

fn decode(file: &Path, format: &str) -> Ran {
    run(perfspec(["decode", "--format", format]).arg(file))
}

fn parsed(jsonl: &str) -> Vec<Value> {
    jsonl.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn records(file: &Path) -> Vec<Value> {
    parsed(&decode(file, "jsonl").exits(0).stdout)
}

fn samples(file: &Path) -> Vec<Value> {
    records(file).into_iter().filter(|record| record["type"] == "SAMPLE").collect()
}

/// Reads a JSON number, or a `"0x..."` string.
#[track_caller]
fn number(value: &Value) -> u64 {
    match value.as_str() {
        Some(text) => u64::from_str_radix(text.strip_prefix("0x").unwrap(), 16).unwrap(),
        None => value.as_u64().unwrap_or_else(|| panic!("{value} is no number")),
    }
}

#[track_caller]
fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no text"))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Formats a sample's time as `perf script --ns` does.
fn seconds(sample: &Value) -> String {
    let time = number(&sample["time"]);
    format!("{}.{:09}:", time / 1_000_000_000, time % 1_000_000_000)
}

/// Returns the lines that `perf` prints for a file, with single spaces between their words.
#[track_caller]
fn perf_lines(perf: &Path, words: &str, file: &Path) -> Vec<String> {
    let ran = run(Command::new(perf).args(words.split(' ')).arg("--force").arg("-i").arg(file)).exits(0);
    ran.stdout.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

/// Compares two lists in any order, and shows only the first difference.
#[track_caller]
fn assert_same(mut ours: Vec<String>, mut theirs: Vec<String>, what: &Path) {
    ours.sort();
    theirs.sort();
    assert!(!ours.is_empty(), "nothing to compare in {}", what.display());
    let first = (0..ours.len().max(theirs.len())).find(|&index| ours.get(index) != theirs.get(index));
    if let Some(index) = first {
        panic!("{}\n  ours: {:?}\nperf's: {:?}", what.display(), ours.get(index), theirs.get(index));
    }
}

//! Checks that the files which releases stored still open, and hold the same data. No test needs perf events.

#[path = "../support/mod.rs"]
pub mod support;

mod program;

use libtest_mimic::{Arguments, Trial};
use serde_json::{Value, json};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};
use support::Ran;

/// With this variable set, the test binary acts as the user's program, because `test_specs!` needs a `main` of its own.
const AS_PROGRAM: &str = "RELEASED_AS_PROGRAM";

const RESULT_FOLDERS: [&str; 2] = ["results", "keyed-results"];

macro_rules! trials {
    ($($test:ident),* $(,)?) => {
        vec![$(Trial::test(stringify!($test), || {
            $test();
            Ok(())
        })),*]
    };
}

fn main() -> ExitCode {
    if env::var_os(AS_PROGRAM).is_some() {
        return program::main();
    }
    let trials = trials![
        specs_load,
        captures_hold_the_same_records,
        captures_get_the_same_verdicts,
        profiles_allow_the_same_skips,
        result_folders_agree_with_each_other,
        a_change_in_a_result_folder_is_found,
        result_folders_give_the_stored_snapshots,
        a_program_reads_captures,
        a_program_runs_its_specs,
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn here(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released").join(path)
}

/// Runs a script in a fresh copy of the stored files, with the `perfspec` and `program` under test on `PATH`.
fn sh(script: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    let (bin, work) = (folder.path().join("bin"), folder.path().join("work"));
    fs::create_dir(&bin).unwrap();
    symlink(env!("CARGO_BIN_EXE_perfspec"), bin.join("perfspec")).unwrap();
    symlink(env::current_exe().unwrap(), bin.join("program")).unwrap();
    support::run(Command::new("cp").arg("-RL").arg(here("files")).arg(&work)).exits(0);
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", script]).current_dir(work).env_clear();
    shell.env("PATH", format!("{}:{}", bin.display(), env::var("PATH").unwrap())).env("HOME", folder.path());
    support::run(shell.env(AS_PROGRAM, "1").env("INSTA_UPDATE", "no").env("INSTA_WORKSPACE_ROOT", here("")))
}

/// Asserts that `actual` has all that `expected` has. An object may have more fields.
#[track_caller]
fn assert_includes(actual: &Value, expected: &Value) {
    fn includes(actual: &Value, expected: &Value) -> bool {
        match (actual, expected) {
            (Value::Object(actual), Value::Object(expected)) => {
                expected.iter().all(|(key, value)| actual.get(key).is_some_and(|own| includes(own, value)))
            }
            (Value::Array(actual), Value::Array(expected)) => {
                actual.len() == expected.len() && actual.iter().zip(expected).all(|(own, value)| includes(own, value))
            }
            _ => actual == expected,
        }
    }
    assert!(includes(actual, expected), "{actual:#}\ndoes not include\n{expected:#}");
}

fn first_case(arguments: &str) -> Value {
    sh(&format!("perfspec run {arguments} --format json")).json()["cases"][0].take()
}

fn specs_load() {
    assert_eq!(sh("perfspec list specs program/specs").exits(0).stdout.lines().count(), 8);
}

fn captures_hold_the_same_records() {
    let records = |text: &str| Value::from_iter(text.lines().map(|line| line.parse::<Value>().unwrap()));
    for name in ["children", "steps"] {
        let decoded = sh(&format!("perfspec decode captures/{name}.data --format jsonl")).exits(0).stdout;
        let stored = fs::read_to_string(here(&format!("records/{name}.jsonl"))).unwrap();
        assert_includes(&records(&decoded), &records(&stored));
    }
}

/// A `variant` shows that the transcript was compared with a stored snapshot.
fn captures_get_the_same_verdicts() {
    let pass = json!({ "verdict": "pass", "variant": "default" });
    assert_includes(&first_case("specs/steps.yaml --from captures/steps.data"), &pass);
    assert_includes(&first_case("specs/tasks/children.yaml --filter task=fork --from captures/children.data"), &pass);
    let miscounted = json!([{ "key": "samples[faults].count", "wanted": "5", "seen": "4" }]);
    let variant = "kernel >=4.4, arch x86_64, runner lenient";
    for (arguments, expected) in [
        ("specs/fails.yaml", json!({ "verdict": "fail", "failures": miscounted })),
        ("specs/known_bug.yaml", json!({ "verdict": "xfail", "failures": miscounted })),
        ("specs/passes.yaml --runner lenient", json!({ "verdict": "pass", "variant": variant })),
        (
            "specs/passes.yaml --runner strict",
            json!({ "verdict": "fail", "failures": [{ "key": "snapshot.missing" }] }),
        ),
    ] {
        for folder in RESULT_FOLDERS {
            assert_includes(&first_case(&format!("{arguments} --from {folder}/captures/fails.data")), &expected);
        }
    }
}

fn profiles_allow_the_same_skips() {
    for (runner, verdict) in [("lenient", "skip"), ("strict", "fail")] {
        let expected = json!({ "name": "skips", "verdict": verdict, "lacks": "hazardous" });
        assert_includes(&first_case(&format!("specs/skips.yaml --runner {runner}")), &expected);
    }
}

fn result_folders_agree_with_each_other() {
    let expected = json!({
        "regressions": [], "undecided": [], "fixes": [], "other_changes": [], "still_failing": [{ "name": "fails" }],
    });
    for old in RESULT_FOLDERS {
        for new in RESULT_FOLDERS {
            assert_includes(&sh(&format!("perfspec diff {old} {new} --format json")).exits(0).json(), &expected);
        }
    }
}

fn a_change_in_a_result_folder_is_found() {
    let edit = "sed -i 's/comm=renamed/comm=other/' new/cases/steps.json && \
                sed -i 's/there were 4 samples/there were no records/' new/cases/fails.json";
    for old in RESULT_FOLDERS {
        let report = sh(&format!("cp -R results new && {edit} && perfspec diff {old} new --format json")).exits(1);
        assert_includes(&report.json(), &json!({ "regressions": [{ "name": "fails" }, { "name": "steps" }] }));
    }
}

fn result_folders_give_the_stored_snapshots() {
    for folder in RESULT_FOLDERS {
        let accept = format!("perfspec accept {folder} --specs specs --exclude fails");
        sh(&format!("cp -R snapshots stored && {accept} && diff -r stored snapshots")).exits(0);
        let restore = format!("rm -r snapshots/steps.snap snapshots/tasks && {accept}");
        sh(&format!("cp -R snapshots stored && {restore} && diff -r stored snapshots")).exits(0);
    }
}

fn a_program_reads_captures() {
    sh("program read captures/children.data").exits(0).says(r#"{"SAMPLE": 2}"#);
    sh("program read perf.data").exits(0).says(r#""MMAP2": 4, "SAMPLE": 587"#).says("truncated");
    sh("program read specs/steps.yaml").exits(1).says("specs/steps.yaml");
    let sample = sh("program first captures/steps.data").exits(0);
    let fields = [
        "type: text SAMPLE, as a number None",
        "exact_ip: flag false, as a number Some(0)",
        "pid: signed 27132, as a number Some(27132)",
        "addr: hex 200000000000, as a number Some(35184372088832)",
        r#"read: map [("value", "unsigned 1"), ("id", "unsigned 3474")]"#,
        r#"callchain: list ["hex fffffffffffffe00", "hex 555556a1d4a0", "hex 555556a1d04f"]"#,
        r#"read.value: Some("unsigned 1")"#,
    ];
    fields.into_iter().fold(sample, Ran::says);
}

fn a_program_runs_its_specs() {
    sh("program").exits(0).says("test stored ... ok");
}

//! The shipped suite beside a user's own specs and snapshots.

use crate::project::{Project, rerun_line, touching, verdicts};
use crate::support::{self, perf_events};

const CASE: &str = "--builtin --exact --filter backward::backward";
const SNAPSHOT: &str = "snapshots/backward/backward.snap";

#[test]
fn both_are_chosen_by_name_and_tag() {
    let tagged = touching(4) + "tags: [ours, quick]\n";
    let project = Project::with(&[("specs/a.yaml", &tagged), ("specs/ab.yaml", &touching(4))]);
    let list = |arguments: &str| project.sh(&format!("perfspec list {arguments}")).exits(0).stdout;
    let shipped = list("--builtin").lines().count();
    assert_eq!(list("--builtin specs").lines().count(), shipped + 2);
    assert_eq!(list("--builtin specs --exclude ::"), "a\nab\n");
    assert_eq!(list("--exclude a --exact"), "ab\n");
    assert_eq!(list("--builtin specs --tag quick --tag none"), "a\n");
    project.sh("perfspec list --exclude a").exits(2).says("no case is left after excluding `a`");
    project.sh("perfspec list --tag slow").exits(2).says("has the tag `slow`");
    let measures = list("--builtin --tag measure").lines().count();
    project.sh("perfspec check --builtin specs").exits(0).says(&format!("with {} cases", shipped + measures + 2));
}

#[test]
fn only_a_copy_may_have_a_shipped_name() {
    let project = Project::with(&[("specs/backward/backward.yaml", &touching(4))]);
    project.sh("perfspec list --builtin specs").exits(2).says("`backward::backward`; rename yours");
    let list = |arguments| project.sh(&format!("cd '{}'; perfspec list {arguments}", support::project().display()));
    assert_eq!(list("--builtin specs").exits(0).stdout, list("--builtin").stdout);
}

#[test]
fn a_users_snapshot_of_a_shipped_case_wins_and_is_the_one_rewritten() {
    let Some(()) = perf_events() else { return };
    let project = Project::with(&[("app/specs/mine.yaml", &(touching(4) + "snapshot: none\n"))]);
    project.sh(&format!("perfspec run app/specs {CASE} --update")).exits(0);
    assert_eq!(project.files("app"), ["specs/mine.yaml"]);

    let path = format!("app/{SNAPSHOT}");
    project.write(&path, "---\n---\nours\n");
    let failed = project.sh(&format!("perfspec run app/specs {CASE} --filter mine --out out")).exits(1).says("-ours");
    project.sh(rerun_line(&failed)).exits(1).says("-ours");
    project.sh("perfspec accept out").exits(0).says(&format!("wrote {path}"));
    let ran = project.sh(&format!("cd app; perfspec run {CASE} --format json")).exits(0);
    assert_eq!(verdicts(&ran), ["backward::backward pass"]);
    assert_eq!(project.sh("cd app; perfspec check").exits(0).stderr, "");

    project.write("app/snapshots/backward/backward@ours.snap", "---\ninfo: { on: { kernel: '>=2.6' } }\n---\nours\n");
    project.sh(&format!("cd app; perfspec run {CASE}")).exits(1).says("backward@ours.snap");
    project.sh(&format!("cd app; perfspec run {CASE} --update && perfspec run {CASE}")).exits(0).says("updated");
}

#[test]
fn accept_writes_a_variant_of_a_shipped_case_in_front_of_the_built_in_one() {
    let project = Project::new();
    let case = serde_json::json!({
        "name": "mmap::protect", "spec": "specs/mmap/protect.yaml", "transcript": "ours", "verdict": "fail",
        "expectations": "pass",
    });
    project.results("out", "4.18.0-553.el8_10.x86_64", Some("rhel8"), &[case]);
    project.sh("perfspec accept out --dry-run").exits(0).says("snapshots/mmap/protect@before-5.14.snap");
    project.sh("perfspec accept out --on-runner rhel8").exits(0).says("wrote snapshots/mmap/protect@rhel8.snap");
    project.sh("perfspec accept out").exits(0).says("wrote 0 snapshots");
}

/// `accept` compares a run's rows with those that it reads from a snapshot, so the two must agree.
#[test]
fn the_rows_of_a_result_print_as_its_transcript_and_are_read_back_from_it() {
    use perfspec_core::judge::{RowRun, print_transcript, read_transcript, unfold};
    let Some(()) = crate::support::perf_events() else { return };
    let folders = ["mmap", "group", "sample", "switch", "tracepoint"].map(|folder| format!("--filter {folder}::"));
    #[derive(serde::Deserialize)]
    struct Stored {
        transcript: Option<String>,
        #[serde(default)]
        rows: Vec<RowRun>,
        #[serde(default)]
        is_outline: bool,
    }
    let project = Project::new();
    project.sh(&format!("perfspec run --builtin {} --out out", folders.join(" ")));
    let mut compared = 0;
    for file in project.files("out/cases") {
        let Stored { transcript, rows, is_outline } =
            serde_json::from_str(&project.read(&format!("out/cases/{file}"))).unwrap();
        let Some(text) = transcript else { continue };
        // Only the text of an outline is stored.
        let rows = if is_outline { read_transcript(&text) } else { rows };
        assert_eq!(print_transcript(&rows), text);
        assert_eq!(unfold(&read_transcript(&text)), unfold(&rows), "{file}");
        compared += 1;
    }
    assert!(compared > 20);
}

/// Only YAML and C files are built in, so a spec that needed any other file would work in a checkout and nowhere else.
#[test]
fn the_suite_has_no_file_that_is_left_out_of_the_binary() {
    let all = walkdir::WalkDir::new(crate::support::project().join("specs")).into_iter().map(Result::unwrap);
    let names = all.filter(|entry| entry.file_type().is_file()).map(|entry| entry.file_name().display().to_string());
    let left_out = names.filter(|name| !name.ends_with(".yaml") && !name.ends_with(".c"));
    assert_eq!(Vec::from_iter(left_out), ["README.md"]);
}

#[test]
fn a_shipped_c_program_runs_outside_a_checkout_or_its_case_skips() {
    let (Some(()), Some(_)) = (perf_events(), support::program("cc")) else { return };
    let project = Project::with(&[("file", "")]);
    let run = |variables: &str| {
        let cases = "--builtin --exact --filter backward::backward --filter thread_exec::leader";
        project.sh(&format!("XDG_CACHE_HOME=$PWD/cache {variables} perfspec run {cases}")).exits(0)
    };
    run("").says("PASS thread_exec::leader");
    run("CC=absent").says("SKIP thread_exec::leader: needs program: `absent` cannot be run");
    run("CC=false").says("SKIP thread_exec::leader: needs program: `false` cannot build");
    run("XDG_CACHE_HOME=$PWD/file").says("SKIP thread_exec::leader: needs scratch_folder");
    run("XDG_CACHE_HOME=$PWD/file CC=absent").says("SKIP thread_exec::leader: needs program");
    project
        .sh("perfspec shrink --builtin --exact --filter thread_exec::leader")
        .exits(2)
        .says("in a clone of perfspec");
}

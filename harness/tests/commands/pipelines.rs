//! The scripts behind the pipeline files.

use crate::project::{Project, names};
use crate::support::{self, perf_events, program};
use serde_json::json;

fn script(name: &str, arguments: &str) -> String {
    format!("PERFSPEC=$(command -v perfspec) '{}/ci/pipelines/{name}' {arguments}", support::project().display())
}

#[test]
fn a_runner_leaves_only_todays_results() {
    let Some(_) = perf_events().and(program("bash")) else { return };
    if !nix::unistd::geteuid().is_root() {
        return support::skip("the script would call sudo").unwrap_or(());
    }
    let project = Project::with(&[("any.yaml", "class: any\nmay_skip: ['*']\n"), ("results/yesterday/run.json", "")]);
    let case = project.sh("perfspec list --builtin").exits(0).stdout.lines().next().unwrap().to_owned();
    // The verdict is this machine's business: its log may hold a warning from long ago.
    project.sh(&script("run-suite", &format!("spr-1 any.yaml --exact --filter '{case}'")));
    assert!(project.files("results").iter().all(|file| file.starts_with("spr-1/")));
    assert!(project.read("junit.xml").contains("<testcase"));
    project.sh(&script("review", "baseline results")).exits(0).says("no baseline yet");
}

#[test]
fn the_review_publishes_a_regression_and_fails() {
    let Some(_) = program("bash") else { return };
    let project = Project::new();
    project.results("baseline/spr-1", "6.1.0", None, &[json!({ "name": "x" })]);
    project.results("results/spr-1", "6.12.0", None, &[json!({ "name": "x", "verdict": "skip" })]);
    project.sh(&script("review", "baseline results")).exits(1).says("x: pass -> skip");
    assert_eq!(names(&project.sh("cat review/diff.json").json()["regressions"]), ["x"]);
    assert!(
        project.read("review/diff.md").contains("1 regression")
            && project.read("review/diff.html").contains("1 regression")
    );
}

//! No input or result of a run is ignored without a message.

use crate::project::{Project, rerun_line, running, touching, wait_for};
use crate::support::perf_events;
use serde_json::json;

#[test]
fn files_that_take_no_part_are_named() {
    let Some(()) = perf_events() else { return };
    let project = Project::with(&[
        ("specs/a.yaml", &touching(4)),
        ("specs/B.YAML", &touching(4)),
        ("specs/notes.md", "about: x"),
    ]);
    assert_eq!(project.sh("perfspec run --update").exits(0).says("2 pass").stderr.matches("warning").count(), 0);
    project.sh("cp specs/a.yaml specs/c.yaml.txt; cp specs/a.yaml specs/d; cp specs/a.yaml specs/a.yaml~").exits(0);
    project.sh("cd snapshots; mkdir old; cp a.snap old/gone.snap; cp a.snap 'a[n=1].snap'").exits(0);
    for command in ["run", "check"] {
        let ran = project.sh(&format!("perfspec {command}")).exits(0);
        let named: Vec<&str> =
            ran.stderr.lines().filter_map(|line| line.strip_prefix("warning: ")?.split(' ').next()).collect();
        assert_eq!(named, ["specs/c.yaml.txt", "specs/d", "snapshots/a[n=1].snap", "snapshots/old/gone.snap"]);
    }
}

#[test]
fn a_later_skip_does_not_hide_a_changed_transcript() {
    let Some(()) = perf_events() else { return };
    let spec = "about: x\nevents: { e: 'dummy:u' }\nworkload: [command: [./program]]\n";
    let project = Project::with(&[("specs/a.yaml", spec), ("program", "#!/bin/sh\nchmod -x \"$0\"\n")]);
    project.sh("chmod +x program; perfspec run --update").exits(0);
    project.sh("chmod +x program; perfspec run --repeat 2 -j1").exits(2).says("skip in 1 of 2 runs");
    project.sh("chmod +x program; echo more >> snapshots/a.snap; perfspec run --repeat 2 -j1").exits(1).says("-more");
}

#[test]
fn every_byte_of_a_value_is_in_the_snapshot() {
    let Some(()) = perf_events() else { return };
    let spec = "about: x\nevents: { e: 'dummy:u' }
workload: [ioctl: { event: e, request: 0x2401, arg: { words: [0, 2, 3, 4, 5] }, name: id }]
snapshot: { calls: id, fields: [data] }\n";
    let project = Project::with(&[("specs/a.yaml", spec)]);
    project.sh("perfspec run --update").exits(0);
    let whole = project.read("snapshots/a.snap");
    project.edit("specs/a.yaml", "4, 5]", "4, 6]");
    project.sh("perfspec run").exits(1).says("differs from the snapshot");
    // The first snapshots hold 32 bytes of a longer value.
    project.write("snapshots/a.snap", &whole.replace("0500000000000000", "...(40 bytes)"));
    project.sh("perfspec run").exits(0).says("holds only the start");
    project.sh("perfspec run --update; grep 0600000000000000 snapshots/a.snap").exits(0).says("updated");
}

#[test]
fn a_capture_is_judged_only_as_the_case_that_made_it() {
    let Some(()) = perf_events() else { return };
    let spec = touching(4).replace("16K", "$size") + "matrix: { size: [16K, 20K] }\nsnapshot: none\n";
    let project = Project::with(&[("specs/a.yaml", &spec)]);
    project.sh("perfspec record specs/a.yaml --filter 16K -o a.data").exits(0);
    let judged = |filter: &str| project.sh(&format!("perfspec run --from a.data --filter {filter}"));
    judged("20K").exits(2).says("was recorded for the case [size=16K]");
    project.edit("specs/a.yaml", "count: 4", "count: '> 3'");
    judged("16K").exits(0);
    project.edit("specs/a.yaml", "minor-faults", "major-faults");
    judged("16K").exits(2).says("another `events`");
}

#[test]
fn a_capture_spec_fails_for_an_event_or_a_field_that_the_file_lacks() {
    let Some(()) = perf_events() else { return };
    let project = Project::with(&[("a.yaml", &touching(4))]);
    project.sh("perfspec record a.yaml -o a.data").exits(0);
    for (expectation, words) in [
        ("samples: fautls, count: 0", "no event `fautls`"),
        ("samples: faults, none: { cpu: 0 }", "do not record `cpu`"),
    ] {
        project.write("b.yaml", &format!("about: x\ncapture: a.data\nexpect: [{{ {expectation} }}]\n"));
        project.sh("perfspec run b.yaml --no-snapshots").exits(1).says(words);
    }
}

#[test]
fn two_results_of_one_case_are_refused_and_a_shadow_file_is_not_one() {
    let project = Project::new();
    let passed = [json!({ "name": "a", "verdict": "pass" })];
    project.results("old", "6.1.0", None, &passed);
    project.results("new", "6.1.0", None, &passed);
    project.sh("cd new/cases; for f in *.json; do printf '\\0\\5' > \"._$f\"; done").exits(0);
    project.sh("perfspec diff old new").exits(0);
    project
        .sh("cd new/cases; cp *.json 'a copy.json'; cd ../..; perfspec diff old new")
        .exits(2)
        .says("both results of a");
}

#[test]
fn markdown_fits_a_comment_however_much_changed() {
    let project = Project::new();
    let cases = |verdict| {
        let case =
            |index| json!({ "name": format!("case{index}"), "verdict": verdict, "reason": "why ".repeat(index) });
        (0..600).map(case).collect::<Vec<_>>()
    };
    project.results("old", "6.1.0", None, &cases("pass"));
    project.results("new", "6.1.0", None, &cases("fail"));
    let ran = project.sh("perfspec diff old new --format markdown").exits(1).says("lines are left out for length");
    assert!((60_000..=65_536).contains(&ran.stdout.len()), "{}", ran.stdout.len());
}

#[test]
fn control_characters_survive_a_snapshot_a_rerun_line_and_xml() {
    let Some(()) = perf_events() else { return };
    let project = Project::with(&[("specs/a\t'\u{85}\u{9b}\u{fffe}.yaml", &touching(4))]);
    let ran = project.sh("perfspec run").exits(1);
    project.write("rerun", rerun_line(&ran));
    project.sh("bash rerun").exits(1).says("is missing");
    assert!(!project.sh("perfspec run --format junit").stdout.contains(['\u{85}', '\u{9b}', '\u{fffe}']));
    project.sh("perfspec run --update && perfspec run").exits(0);
}

#[test]
fn time_in_which_the_run_was_suspended_is_no_timeout() {
    let Some(()) = perf_events() else { return };
    let script = "touch began; until [ -e resumed ]; do sleep 0.05; done";
    let project = Project::with(&[("specs/a.yaml", &(running(script) + "timeout: 3s\n"))]);
    let mut child = project.shell("exec perfspec run --no-snapshots > report").spawn().unwrap();
    wait_for("the workload", || project.path("began").exists().then_some(()));
    project.sh(&format!("kill -STOP {0}; sleep 4; kill -CONT {0}; touch resumed", child.id())).exits(0);
    assert!(child.wait().unwrap().success(), "{}", project.read("report"));
}

#[test]
fn coverage_names_an_assertion_that_cannot_fail() {
    let Some(()) = perf_events() else { return };
    let project = Project::with(&[("specs/a.yaml", &(touching(4) + "    all: { addr: '>= 0' }\n"))]);
    project.sh("perfspec coverage").exits(0).says("1 of the 2 assertions");
    let coverage = project.sh("perfspec coverage --format json").exits(0).json();
    assert_eq!(coverage["cannot_fail"], json!(["a, line 10: samples[faults].all.addr"]));
}

#[test]
fn a_failure_gives_the_ends_of_a_range_that_depends_on_the_run() {
    let Some(()) = perf_events() else { return };
    let spec = "about: x\nevents: { faults: minor-faults:u }\n\
        workload: [map: { name: heap, size: 8K }, touch: heap, read: { event: faults, name: early }]\n\
        expect: [{ counter: faults, is: { value: 3..early.value * 5 } }]\n";
    let ran = Project::with(&[("specs/range.yaml", spec)]).sh("perfspec run --format json").exits(1);
    let failure = &ran.json()["cases"][0]["failures"][0];
    assert!(failure["message"].as_str().unwrap().contains("(from 3 to 10)"), "{failure}");
    assert_eq!(failure["wanted"], "3..early.value * 5");
}

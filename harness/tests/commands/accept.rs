//! `accept`.

use crate::project::{Project, touching};
use crate::support::perf_events;
use serde_json::json;

/// Results for the case `x` from runners given as folder, kernel, class and transcript.
fn fleet(runners: &[(&str, &str, Option<&str>, &str)]) -> Project {
    let project = Project::with(&[("specs/x.yaml", ""), ("snapshots/x.snap", "---\ndescription: x\n---\nusual\n")]);
    for &(folder, kernel, class, transcript) in runners {
        project.results(&format!("fleet/{folder}"), kernel, class, &[json!({ "name": "x", "transcript": transcript })]);
    }
    project
}

#[test]
fn what_was_accepted_passes_and_what_failed_is_refused() {
    let Some(()) = perf_events() else { return };
    let project = Project::with(&[("p/specs/mem/good.yaml", &touching(4)), ("p/specs/bad.yaml", &touching(5))]);
    project.sh("cd p && perfspec run --out ../out").exits(1);
    project.sh("perfspec accept out --dry-run").exits(1).says("would write");
    assert!(project.files("p/snapshots").is_empty());
    project.sh("perfspec accept out").exits(1).says("refused bad: its expectations did not hold");
    assert_eq!(project.files("p/snapshots"), ["mem/good.snap"]);
    project.sh("perfspec run p/specs/mem && perfspec accept out --filter good").exits(0).says("wrote 0 snapshots");

    project.sh("mv p q; rm -r q/snapshots; perfspec accept out").exits(2).says("--specs");
    project.sh("perfspec accept out --filter good --specs q/specs && perfspec run q/specs/mem").exits(0);
}

#[test]
fn a_class_that_differs_gets_a_variant() {
    let project = fleet(&[
        ("a", "6.1.0", Some("spr"), "odd"),
        ("b", "6.1.0", Some("spr"), "odd"),
        ("c", "6.1.0", Some("milan"), "usual"),
    ]);
    project.sh("perfspec accept fleet").exits(0);
    assert_eq!(project.files("snapshots"), ["x.snap", "x@spr.snap"]);
    assert!(project.read("snapshots/x.snap").ends_with("usual\n"));
    assert!(project.read("snapshots/x@spr.snap").ends_with("runner: \"spr\"\n---\nodd\n"));
}

#[test]
fn runners_of_one_class_must_agree() {
    let project = fleet(&[("a", "6.1.0", Some("spr"), "odd"), ("b", "6.1.0", Some("spr"), "other")]);
    project.sh("perfspec accept fleet").exits(1).says("fleet/a and fleet/b, both of class spr, disagree");
    assert_eq!(project.files("snapshots"), ["x.snap"]);
    assert!(project.read("snapshots/x.snap").ends_with("usual\n"));
}

#[test]
fn core_types_must_agree() {
    let project = fleet(&[]);
    let on = |core: &str| json!({ "name": format!("x[core:{core}]"), "spec": "specs/x.yaml", "spec_name": "x", "transcript": core });
    project.results("hybrid", "6.1.0", None, &[on("cpu_atom"), on("cpu_core")]);
    project.sh("perfspec accept hybrid").exits(1).says("x[core:cpu_atom] and x[core:cpu_core] disagree");
}

#[test]
fn a_scope_takes_only_its_own_runs_and_overlaps_no_other() {
    let project =
        fleet(&[("a", "6.1.0", None, "usual"), ("b", "6.12.3", None, "newer"), ("c", "7.0.0", None, "newest")]);
    project.sh("perfspec accept fleet/a fleet/b --on-kernel '>=6.12'").exits(0);
    assert_eq!(project.files("snapshots"), ["x.snap", "x@from-6.12.snap"]);
    project.sh("perfspec accept fleet --on-kernel '>=7'").exits(1).says("x@from-6.12.snap applies there too");
    project.sh("perfspec accept fleet --on-kernel 5.10").exits(2).says("none of these results is from kernel 5.10");
}

#[test]
fn a_result_cannot_aim_a_snapshot_elsewhere() {
    let project = Project::with(&[("p/specs/x.yaml", "")]);
    let case = json!({ "name": "x/../../../escaped", "spec": "specs/x.yaml", "spec_name": "x", "transcript": "t" });
    project.results("p/out", "6.1.0", None, &[case]);
    project.sh("cd p && perfspec accept out && rm -r out specs").exits(0);
    assert_eq!(project.files(""), ["p/snapshots/x%2F..%2F..%2F..%2Fescaped.snap"]);
}

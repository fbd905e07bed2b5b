//! A vendor's kernel: its profile, its known failures, and results that say which build ran.

use crate::project::{Project, names, touching, verdicts};
use crate::support::{self, perf_events, program};
use serde_json::{Value, json};

/// Returns a profile that accepts any kernel warning, since this machine's log may have unrelated ones.
fn profile(more: &str) -> String {
    format!("class: c\nknown_failures:\n  - {{ cases: (kernel log), key: '*', link: log }}\n{more}")
}

fn verdict(project: &Project, arguments: &str) -> String {
    verdicts(&project.sh(&format!("perfspec run --runner p.yaml --format json {arguments}"))).remove(0)
}

#[test]
fn a_known_failure_is_an_xfail_only_for_the_keys_that_it_pins() {
    let Some(()) = perf_events() else { return };
    let project = Project::with(&[("specs/x.yaml", &(touching(5) + "snapshot: none\n"))]);
    let with = |entry: &str| {
        project.write("p.yaml", &profile(&format!("  - {{ {entry}, link: 'https://example.org/1' }}\n")));
        verdict(&project, "")
    };
    assert_eq!(with("cases: 'x*'"), "x xfail");
    project.sh("perfspec run --runner p.yaml").exits(0).says("XFAIL x: known failure https://example.org/1: ");
    assert_eq!(with("cases: y"), "x fail");
    project.sh("perfspec run --runner p.yaml").says("the known failure `y` (https://example.org/1) matches no case");
    assert_eq!(with("cases: x, key: snapshot"), "x fail");
    assert_eq!(with("cases: x, key: 'samples[faults].count'"), "x xfail");

    project.edit("specs/x.yaml", "count: 5", "count: 5\n    all: { addr: 0 }");
    project.sh("perfspec run --runner p.yaml").exits(1).says("`samples[faults].all.addr` is not a key");
    project.write("specs/x.yaml", &(touching(4) + "snapshot: none\n"));
    project.sh("perfspec run --runner p.yaml").exits(0).says("unexpected pass: the profile lists it");
}

#[test]
fn a_transcript_that_is_known_to_be_wrong_never_becomes_the_snapshot() {
    let Some(()) = perf_events() else { return };
    let known = profile("  - { cases: x, key: snapshot, link: l }\n");
    let project =
        Project::with(&[("specs/x.yaml", &touching(4)), ("snapshots/x.snap", "---\n---\nright\n"), ("p.yaml", &known)]);
    assert_eq!(verdict(&project, "--update --out out"), "x xfail");
    project.sh("perfspec accept out --filter x").exits(0).says("wrote 0 snapshots");
    assert!(project.read("snapshots/x.snap").contains("right"));
}

#[test]
fn the_profiles_kernel_decides_since_known_bugs_and_variants() {
    let Some(()) = perf_events() else { return };
    let bug = "known_bug: { link: l, on: { kernel: '3.10' }, expect: [{ samples: faults, count: 4 }] }\n";
    let refused = touching(4).replace("minor-faults:u", "software/config=99/u") + "since: '4.0'\n";
    let project = Project::with(&[
        ("specs/bug.yaml", &(touching(5) + bug)),
        ("specs/since.yaml", &refused),
        ("specs/variant.yaml", &touching(4)),
        ("p.yaml", &profile("kernel: 3.10\nmay_skip: ['*']\n")),
    ]);
    project.sh("perfspec run specs/variant.yaml --runner p.yaml --out out").exits(1).says("(as 3.10)");
    project.sh("perfspec accept out --filter variant --on-kernel '<4.0'").exits(0).says("variant@before-4.0.snap");
    let ran = project.sh("perfspec run --runner p.yaml --format json").exits(0);
    assert_eq!(verdicts(&ran)[..3], ["bug xfail", "since skip", "variant pass"]);
    assert_eq!(verdicts(&project.sh("perfspec run --format json")), ["bug fail", "since fail", "variant fail"]);
}

#[test]
fn accept_adds_known_failures_however_the_list_is_written() {
    let project = Project::new();
    let failed = |name: &str, key: &str| json!({ "name": name, "verdict": "fail", "failures": [{ "key": key, "message": "m" }] });
    project.results("out", "6.1.0", Some("c"), &[failed("a[n=\"1\"]", "workload"), json!({ "name": "b" })]);
    for list in [
        "",
        "known_failures: [] # none\n",
        "known_failures: [{ cases: z, link: l }]\n",
        "known_failures: # ours\r\n\r\n# first\r\n- cases: z\r\n  link: l\r\nprovides: [thp]\r\n",
    ] {
        project.write("p.yaml", &format!("\u{feff}class: c # kept\n{list}"));
        project.sh("perfspec accept out --known-failures p.yaml").exits(0).says("added 1 known failure");
        project.sh("perfspec accept out --known-failures p.yaml").exits(0).says("added 0 known failures");
        assert!(project.read("p.yaml").contains("# kept"));
    }
    project.write("p.yaml", "{ class: c }");
    project.sh("perfspec accept out --known-failures p.yaml").exits(2).says("key: \"workload\"");
    assert_eq!(project.read("p.yaml"), "{ class: c }");

    project.results("other", "6.1.0", None, &[failed("new", "snapshot.missing"), failed("lacks", "skip[thp]")]);
    project.sh("perfspec accept other --known-failures p.yaml").exits(1).says("refused 2 cases").says("may_skip");
}

#[test]
fn results_name_the_build_and_diff_warns_if_the_kernel_is_the_same_or_the_suite_is_not() {
    let Some(()) = perf_events() else { return };
    let project = Project::with(&[("specs/x.yaml", &touching(4))]);
    project.sh("perfspec run --update --out a && perfspec run --out b").exits(0);
    let run: Value = serde_json::from_str(&project.read("a/run.json")).unwrap();
    assert_eq!(run["machine"]["version"], project.sh("uname -v").stdout.trim_end());
    assert_eq!(run["machine"]["host"], project.sh("uname -n").stdout.trim_end());
    project.sh("perfspec diff a b").exits(0).says("warning: both sides ran the same build").says("No differences");

    project.sh("echo '# more' >> specs/x.yaml; perfspec run --out b").exits(0);
    project.edit("b/run.json", "\"version\": \"", "\"version\": \"rebuilt ");
    let report = project.sh("perfspec diff a b --format json").exits(0).json();
    assert_eq!(names(&report["facts"]), ["suite_hash", "version"]);
    assert!(
        matches!(&report["warnings"].as_array().unwrap()[..], [only] if only.to_string().contains("suites differ"))
    );
}

#[test]
fn nothing_runs_on_another_kernel_than_the_expected_one() {
    let Some(()) = perf_events() else { return };
    let project = Project::with(&[("specs/x.yaml", &(touching(4) + "snapshot: none\n"))]);
    project.sh("perfspec run --expect-kernel \"$(uname -r)\" && perfspec run --expect-kernel '*.*'").exits(0);
    let ran = project.sh("PERFSPEC_EXPECT_KERNEL='2.4.*' perfspec run").exits(2).says("not the expected 2.4.*");
    assert_eq!(ran.stdout, "");
    project.sh("PERFSPEC_HAZARDOUS=maybe perfspec run").exits(2).says("set it to 1 or 0");
}

#[test]
fn kcidbs_own_package_takes_the_submission() {
    let Some(_) = perf_events().and(program("python3")) else { return };
    let project = Project::with(&[
        ("specs/fails.yaml", &touching(5)),
        ("specs/odd name é.yaml", &(touching(4) + "matrix: { n: ['1.5', 'a b'] }\ntags: [$n]\nsnapshot: none\n")),
        ("specs/skips.yaml", &crate::project::skipping()),
    ]);
    if project.sh("python3 -c 'import kcidb_io'").code != Some(0) {
        return support::skip("the Python package kcidb-io is not installed").unwrap_or(());
    }
    let validate = "python3 -c 'import json, kcidb_io; kcidb_io.schema.V5_3.validate_exactly(json.load(open(\"k\")))'";
    for (options, builds) in [("", 1), ("--kcidb-origin acme --kcidb-build acme:7", 0)] {
        let report =
            project.sh(&format!("perfspec run --format kcidb {options} | tee k && {validate}")).exits(0).json();
        let statuses: Vec<&Value> = report["tests"].as_array().unwrap().iter().map(|test| &test["status"]).collect();
        assert_eq!(statuses, ["FAIL", "PASS", "PASS", "SKIP"]);
        assert_eq!(report["builds"].as_array().unwrap().len(), builds);
    }
}

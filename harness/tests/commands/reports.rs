//! The formats of `run`.

use crate::project::{Project, skipping, touching};
use crate::support::{perf_events, program};

/// A failure with markup, a directive and an escape sequence in its name, then a pass and a skip.
fn hostile() -> Option<Project> {
    perf_events()?;
    let name = "specs/a <b>&\" # SKIP\nok 9 \x1b[31m.yaml";
    Some(Project::with(&[(name, &touching(5)), ("specs/b.yaml", &touching(4)), ("specs/c.yaml", &skipping())]))
}

#[test]
fn ktap_is_flat_and_names_stay_text() {
    let Some(project) = hostile() else { return };
    let ktap = project.sh("perfspec run --no-snapshots --format ktap").exits(1).stdout;
    let lines: Vec<&str> = ktap.lines().filter(|line| !line.starts_with('#')).collect();
    assert_eq!(lines[..4], ["KTAP version 1", "1..4", r#"not ok 1 a <b>&" %23 SKIP\nok 9 \u{1b}[31m"#, "ok 2 b"]);
    assert!(lines[4].starts_with("ok 3 c # SKIP needs pmu:no_such_pmu"), "{ktap}");
    assert!(lines.len() == 6 && lines[5].starts_with("ok 4 (kernel log)"), "{ktap}");
}

#[test]
fn a_stored_run_gives_the_same_reports_and_the_same_status() {
    let Some(project) = hostile() else { return };
    for format in ["json", "junit", "ktap", "kcidb", "tmt"] {
        let ran = project.sh(&format!("perfspec run --no-snapshots --out \"$PWD/out\" --format {format}")).exits(1);
        assert!(ran.stderr.contains("FAIL a <b>"), "the log does not say what failed: {}", ran.stderr);
        let stored = project.sh(&format!("perfspec report \"$PWD/out\" --format {format}")).exits(1).stdout;
        let live = ran.stdout.lines().filter(|line| !line.starts_with("# starting "));
        assert_eq!(Vec::from_iter(stored.lines()), Vec::from_iter(live), "{format}");
    }
    let printed = |cases: &str| project.sh(&format!("perfspec report out --cases {cases}")).exits(1).stdout;
    let shown = ["all", "failed", "none"].map(printed).map(|text| [text.contains("PASS b"), text.contains("rerun:")]);
    assert_eq!(shown, [[true, true], [false, true], [false, false]]);
    project.sh("perfspec report specs").exits(2).says("holds no results");
}

#[test]
fn ktap_keeps_its_plan_when_the_run_stops_early() {
    let Some(project) = hostile() else { return };
    let ktap = project.sh("perfspec run --no-snapshots --format ktap --fail-fast").exits(1);
    ktap.says("\n1..4\n").says("ok 2 b # SKIP the run stopped before this case").says("ok 4 (kernel log)");
}

#[test]
fn json_and_result_folders_give_each_failure_as_data() {
    let Some(()) = perf_events() else { return };
    let project = Project::with(&[("specs/a.yaml", &touching(5)), ("specs/b.yaml", &touching(4))]);
    let report = project.sh("perfspec run --format json --out results").exits(1).json();
    let (miscounted, unreviewed) = (&report["cases"][0]["failures"][0], &report["cases"][1]["failures"][0]);
    assert!(miscounted["key"].as_str().unwrap().ends_with("].count"), "{miscounted}");
    assert_eq!([&miscounted["file"], &miscounted["wanted"], &miscounted["seen"]], ["specs/a.yaml", "5", "4"]);
    assert_eq!((&miscounted["line"], &miscounted["message"]), (&9.into(), &report["cases"][0]["reason"]));
    assert_eq!(unreviewed["key"], "snapshot.missing");
    assert_eq!(&project.sh("cat results/cases/a.json").json()["failures"][0], miscounted);
}

#[test]
fn junit_is_well_formed_and_counts_each_verdict() {
    let Some((project, _)) = hostile().zip(program("xmllint")) else { return };
    project.sh("perfspec run --no-snapshots --format junit > junit.xml").exits(1);
    let query = "concat(count(//testcase), count(//failure), count(//skipped), count(//b), //testcase[1]/@name)";
    project.sh(&format!("xmllint --xpath '{query}' junit.xml")).exits(0).says("3110a <b>&\" # SKIP");
}

#[test]
fn colour_comes_only_from_us_and_only_when_wanted() {
    let Some(project) = hostile() else { return };
    let has_colour = |settings: &str| {
        let ran =
            project.sh(&format!("unset NO_COLOR CLICOLOR_FORCE; {settings} perfspec run --no-snapshots")).exits(1);
        assert!(!ran.stdout.contains("9 \x1b"));
        (ran.stdout + &ran.stderr).contains('\x1b')
    };
    assert_eq!(["", "CLICOLOR_FORCE=1", "CLICOLOR_FORCE=1 NO_COLOR=1"].map(has_colour), [false, true, false]);
}

#[test]
fn a_reader_that_left_does_not_make_a_failure_green() {
    let Some(project) = hostile() else { return };
    for format in ["pretty", "json"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = crate::support::run(project.shell(&format!("perfspec run --format {format}")).stdout(writer));
        assert!(matches!(ran.code, Some(1 | 2)) && !ran.stderr.contains("pipe"), "{ran:?}");
    }
    project.sh("perfspec run specs/b.yaml --no-snapshots --format json > /dev/full").exits(2).says("No space left");
}

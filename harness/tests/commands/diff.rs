//! Result folders, and `diff` between them.

use crate::project::{Project, names, touching};
use crate::support::perf_events;
use serde_json::json;

const FORMATS: [&str; 4] = ["text", "markdown", "html", "json"];

#[test]
fn real_runs_differ_only_where_their_cases_do() {
    let Some(()) = perf_events() else { return };
    let project = Project::new();
    ["a", "b", "c", "d"].iter().for_each(|name| project.write(&format!("specs/{name}.yaml"), &touching(4)));
    let run = "perfspec run --no-snapshots --out";
    project.sh(&format!("{run} old && {run} new && perfspec diff old new")).exits(0).says("No differences");
    project
        .sh(&format!("{run} s/1 --shard 1/2 && {run} s/2 --shard 2/2 && perfspec diff old s"))
        .exits(0)
        .says("No differences");

    project.write("specs/a.yaml", &touching(5));
    project.edit("specs/b.yaml", "heap", "other");
    project.sh(&format!("rm specs/c.yaml; {run} new")).exits(1);
    assert_eq!(project.files("new"), ["captures/a.data", "cases/a.json", "cases/b.json", "cases/d.json", "run.json"]);
    assert_eq!(
        names(&project.sh("perfspec diff old new --format json").exits(1).json()["regressions"]),
        ["a", "b", "c"]
    );
}

#[test]
fn a_value_that_the_first_release_cut_is_compared_as_far_as_it_goes() {
    let project = Project::new();
    for (folder, end, result) in
        [("cut", "...(34 bytes)", 0), ("whole", "0102", 0), ("longer", "010203", 0), ("other", "0102", 1)]
    {
        let transcript = format!("call  result={result} data={}{end}\n", "0a".repeat(32));
        project.results(folder, "6.1.0", None, &[json!({ "name": "x", "transcript": transcript })]);
    }
    project.sh("perfspec diff cut whole && perfspec diff whole cut").exits(0);
    project.sh("perfspec diff cut longer").exits(1).says("the transcript changed");
    let report = project.sh("perfspec diff cut other --format json").exits(1).json();
    assert_eq!(report["causes"][0]["id"], "result");

    project.write("specs/x.yaml", "");
    project.sh("perfspec accept whole cut && perfspec accept cut && grep 0a0102 snapshots/x.snap").exits(0);
}

#[test]
fn a_known_bug_of_the_first_release_may_have_had_more_failures_than_it_names() {
    let project = Project::new();
    let old = json!({ "name": "x", "verdict": "xfail", "reason": "known bug link: too few" });
    let mut new = old.clone();
    new["failures"] =
        json!([{ "key": "samples.count", "message": "too few" }, { "key": "samples.sum", "message": "m" }]);
    project.results("old", "6.1.0", None, &[old]);
    project.results("new", "6.1.0", None, &[new]);
    project.sh("perfspec diff old new").exits(0).says("No differences");
}

#[test]
fn a_new_warning_in_any_shard_is_a_regression() {
    let project = Project::new();
    let log = |verdict: &str, function: &str| {
        let failure = json!({ "key": format!("kernel.warning[{function}]"), "message": format!("in {function}") });
        json!({ "name": "(kernel log)", "verdict": verdict, "failures": [failure] })
    };
    project.results("old", "6.1.0", None, &[log("xfail", "perf_old")]);
    for (index, case) in [(1, log("xfail", "perf_old")), (2, log("fail", "perf_new"))] {
        project.results(&format!("new/{index}"), "6.1.0", None, &[case]);
        let shard = format!(r#""shard":{{"index":{index},"count":2}}"#);
        project.edit(&format!("new/{index}/run.json"), r#""shard":null"#, &shard);
    }
    let report = project.sh("perfspec diff old new --format json").exits(1).json();
    let change = &report["regressions"][0];
    assert_eq!((&change["new"], &change["new_failures"][0]["message"]), (&json!("fail"), &json!("in perf_new")));
}

#[test]
fn the_warning_of_one_runners_shard_is_not_given_to_the_next_runner() {
    let project = Project::new();
    let log = |function: &str| {
        let failure = json!({ "key": format!("kernel.warning[{function}]"), "message": format!("in {function}") });
        // As in a real result, `seconds` is the file's last key.
        format!(
            r#"{{"state":"finished","name":"(kernel log)","verdict":"fail","expectations":"fail","failures":[{failure}],"seconds":0}}"#
        )
    };
    project.results("old", "6.1.0", None, &[]);
    project.write("old/cases/log.json", &log("perf_old"));
    for (runner, index, function) in
        [("a", 1, Some("perf_old")), ("a", 2, Some("perf_new")), ("b", 1, Some("perf_old")), ("b", 2, None)]
    {
        let folder = format!("new/{runner}/{index}");
        project.results(&folder, "6.1.0", None, &[]);
        project.edit(
            &format!("{folder}/run.json"),
            r#""shard":null"#,
            &format!(r#""shard":{{"index":{index},"count":2}}"#),
        );
        function.into_iter().for_each(|function| project.write(&format!("{folder}/cases/log.json"), &log(function)));
    }
    let report = project.sh("perfspec diff old new --format json").exits(1).json();
    assert_eq!(
        [&report["regressions"][0]["runners"], &report["still_failing"][0]["runners"]],
        [&json!(["a"]), &json!(["b"])]
    );
}

#[test]
fn a_fleet_folds_like_changes_and_names_missing_runners() {
    let project = Project::new();
    for (runner, class, now) in
        [("s1", "spr", "new"), ("s2", "spr", "new"), ("m1", "milan", "old"), ("m2", "milan", "")]
    {
        let results = |side: &str, kernel, transcript| {
            project.results(
                &format!("{side}/{runner}"),
                kernel,
                Some(class),
                &[json!({ "name": "x", "transcript": transcript })],
            );
        };
        results("old", "6.1.0", "old");
        if !now.is_empty() {
            results("new", "6.12.0", now);
        }
    }
    for format in &FORMATS[..3] {
        let ran = project.sh(&format!("perfspec diff old new --format {format}")).exits(1);
        ran.says("on 2 of 3 runners, all of class spr: s1, s2").says("(runner m2)").says("on all 3 runners");
    }
    let report = project.sh("perfspec diff old new --format json").exits(1).json();
    assert_eq!(
        (&report["missing_runners"], &report["regressions"][1]["runners"]),
        (&json!(["m2"]), &json!(["s1", "s2"]))
    );

    project.edit("new/m1/run.json", "finished", "running");
    let ran = project.sh("perfspec diff old new").exits(2).says("(runner m1): the run is incomplete");
    assert!(!ran.says("new/m1: the run is incomplete").stdout.contains("perfspec accept"), "accept would refuse");
}

#[test]
fn a_kernel_warning_is_a_regression_though_every_case_passes() {
    let project = Project::new();
    project.results("old", "6.1.0", None, &[json!({ "name": "x" })]);
    project.results(
        "new",
        "6.1.0",
        None,
        &[json!({ "name": "x" }), json!({ "name": "(kernel log)", "verdict": "fail" })],
    );
    for format in FORMATS {
        project.sh(&format!("perfspec diff old new --format {format}")).exits(1).says("a new warning");
    }
    project.sh("perfspec diff new old").exits(0).says("1 fix");
}

#[test]
fn results_that_cannot_be_trusted_are_refused_with_the_cause() {
    let damages = [
        ("sed -i 's/\"format\":1/\"format\":2/' new/run.json", "newer format 2"),
        ("truncate -s 30 new/run.json", "run.json is damaged or half-written"),
        ("truncate -s 30 new/cases/0.json", "0.json is damaged or half-written"),
        ("rm new/cases/0.json", "the result of x is missing"),
        ("rm new/run.json", "cannot read run.json"),
        ("sed -i s/finished/running/ new/run.json new/cases/0.json", "stopped during x"),
        ("rm -r new/*", "holds no results"),
        ("rm -r new", "cannot read new"),
    ];
    for (damage, cause) in damages {
        let project = Project::new();
        ["old", "new"].iter().for_each(|side| project.results(side, "6.1.0", None, &[json!({ "name": "x" })]));
        project.sh(damage).exits(0);
        for command in ["diff old new", "diff new old", "accept new"] {
            project.sh(&format!("perfspec {command}")).exits(2).says(cause);
        }
    }
}

#[test]
fn names_and_transcripts_stay_text() {
    let project = Project::new();
    let hostile = "</td><script>alert(1)</script>`x`\n# title\x1b[2J";
    let case = |verdict, transcript| json!({ "name": hostile, "verdict": verdict, "reason": hostile, "transcript": transcript });
    project.results("old", "6.1.0", Some(hostile), &[case("pass", "```")]);
    project.results("new", hostile, None, &[case("fail", hostile)]);
    let [text, markdown, html, json] =
        FORMATS.map(|format| project.sh(&format!("perfspec diff old new --format {format}")).exits(1));
    for report in [&text.stdout, &markdown.stdout, &html.stdout] {
        assert!(!report.contains('\x1b'), "{report}");
    }
    assert!(!markdown.stdout.contains("\n# title") && markdown.stdout.contains("**`` </td>"), "{}", markdown.stdout);
    assert!(html.stdout.matches("<script").count() == 1 && html.stdout.contains("&lt;script&gt;"), "{}", html.stdout);
    assert_eq!(names(&json.json()["regressions"]), [hostile]);
}

#[test]
fn a_new_failure_of_a_case_that_failed_already_is_shown() {
    let Some(()) = perf_events() else { return };
    let spec = touching(9) + "  - { counter: faults, is: { value: 4 } }\nsnapshot: none\n";
    let project = Project::with(&[("specs/a.yaml", &spec)]);
    project
        .sh("perfspec run --out old; perfspec run --out new; perfspec diff old new")
        .exits(0)
        .says("1 still failing");
    project.edit("specs/a.yaml", "16K", "20K");
    project.sh("perfspec run --out new").exits(1);
    for format in FORMATS {
        project.sh(&format!("perfspec diff old new --format {format}")).exits(1).says("value was 5, not 4");
    }
}

#[test]
fn what_the_results_leave_open_is_no_success() {
    let [pass, error, skip] = ["pass", "error", "skip"].map(|verdict| json!({ "name": "x", "verdict": verdict }));
    let stop = "sed -i 's/finished/stopped_early/; s/\"plan\":\\[/&\"y\",/'";
    let unchecked = "sed -i 's/\"kernel_log_unchecked\":null/\"kernel_log_unchecked\":\"no access\"/' new/run.json";
    for (case, change, cause) in [
        (&error, "true", "An error on both sides"),
        (&skip, "true", "Every case skipped"),
        (&pass, &format!("{stop} old/run.json new/run.json"), "The new run stopped before the case"),
        (
            &pass,
            &format!("{stop} old/run.json; sed 's/\"x\"/\"y\"/' new/cases/0.json > new/cases/y.json"),
            "The old run stopped",
        ),
        (&pass, unchecked, "Only the old kernel's log was checked"),
    ] {
        let project = Project::new();
        ["old", "new"].iter().for_each(|side| project.results(side, "6.1.0", None, std::slice::from_ref(case)));
        project.sh(change).exits(0);
        project.sh("perfspec diff old new").exits(1).says(cause).says("1 undecided");
        project.sh("perfspec diff old new --bisect").exits(125);
    }
}

#[test]
fn every_run_of_a_repeat_counts() {
    let failure = json!([{ "key": "samples.count", "message": "m" }]);
    let failed = json!({ "name": "x", "verdict": "fail", "failures": failure, "transcript": "a", "runs": { "pass": 9, "fail": 1 } });
    for (key, value, words) in [
        ("runs", json!({ "pass": 7, "fail": 3 }), "1 still failing"),
        ("runs", json!({ "fail": 10 }), "it fails in far more of its runs"),
        ("other_transcripts", json!(["b"]), "+b"),
    ] {
        let (project, mut now) = (Project::new(), failed.clone());
        now[key] = value;
        project.results("old", "6.1.0", None, std::slice::from_ref(&failed));
        project.results("new", "6.1.0", None, &[now]);
        project.sh("perfspec diff old new").says(words);
    }
}

#[test]
fn a_shard_that_both_sides_lack_is_missed() {
    let Some(()) = perf_events() else { return };
    let project = Project::new();
    ["a", "b", "c"].iter().for_each(|name| project.write(&format!("specs/{name}.yaml"), &touching(4)));
    project.sh("for i in 1 3; do perfspec run --no-snapshots --shard $i/3 --out s/$i; done").exits(0);
    project.sh("perfspec diff s s").exits(1).says("The new results lack shard 2/3");
    project.sh("rm -r s/3; perfspec diff s s").exits(1).says("lack shard 3/3");
}

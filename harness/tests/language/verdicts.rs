//! `since`, `known_bug` and stored captures decide a verdict as documented.

use crate::{on_spec, support};

const FOUR_FAULTS: &str = "\
about: x
events:
  faults: { event: minor-faults:u, period: 1, sample: [ip, tid, time, addr] }
workload: [map: { name: heap, size: 16K }, mark: early, touch: heap, read: faults]
";

fn verdict(spec: &str) -> (String, String) {
    let report = on_spec(&["run", "--no-snapshots", "--format", "json"], spec).json();
    (report["cases"][0]["verdict"].as_str().unwrap().to_owned(), report["cases"][0].to_string())
}

#[test]
fn a_known_bug_excuses_only_its_own_result_on_its_own_kernels() {
    let Some(()) = support::perf_events() else { return };
    let with = |right: u32, wrong: u32, kernel: &str| {
        let bug = format!(
            "known_bug: {{ link: L, on: {{ kernel: '{kernel}' }}, expect: [{{ samples: faults, count: {wrong} }}] }}"
        );
        verdict(&format!("{FOUR_FAULTS}expect: [{{ samples: faults, count: {right} }}]\n{bug}\n"))
    };
    assert_eq!(with(5, 4, ">=3.0").0, "xfail");
    assert_eq!(with(5, 3, ">=3.0").0, "fail");
    assert_eq!(with(5, 4, "<3.0").0, "fail");
    let (passed, case) = with(4, 3, ">=3.0");
    assert_eq!(passed, "pass");
    assert!(case.contains("unexpected pass"), "{case}");
}

#[test]
fn a_known_bug_may_apply_to_one_case_of_a_matrix() {
    let Some(()) = support::perf_events() else { return };
    let with = |cases: &str| {
        let bug = format!("known_bug: {{ link: L, on: '>=3.0', {cases} expect: [{{ samples: faults, count: 4 }}] }}");
        let spec =
            format!("{FOUR_FAULTS}matrix: {{ n: [5, 6, 7] }}\nexpect: [{{ samples: faults, count: $n }}]\n{bug}\n");
        on_spec(&["run", "--no-snapshots"], &spec)
    };
    with("").exits(0).says("3 xfail");
    with("cases: { n: 6 },").exits(1).says("XFAIL spec[n=6]").says("1 xfail, 2 fail");
    with("cases: { n: [5, 7] },").exits(1).says("  FAIL spec[n=6]").says("2 xfail, 1 fail");
    with("cases: { n: 8 },").exits(2).says("unknown matrix value `8`");
    with("cases: { m: 5 },").exits(2).says("unknown matrix name `m`");
}

#[test]
fn a_refusal_skips_only_on_a_kernel_older_than_since() {
    let Some(()) = support::perf_events() else { return };
    let with = |since: &str, bits: &str| {
        verdict(&format!("about: x\nsince: '{since}'\nevents: {{ e: {{ event: dummy:u, bits: [{bits}] }} }}\n")).0
    };
    assert_eq!(with("99.0", "63"), "skip");
    assert_eq!(with("3.0", "63"), "fail");
    assert_eq!(with("99.0", ""), "pass");
}

#[test]
fn a_recording_is_judged_like_the_live_run_and_only_with_its_own_events() {
    let Some(()) = support::perf_events() else { return };
    let folder = tempfile::tempdir().unwrap();
    let perfspec = |spec: String, line: &str| {
        std::fs::write(folder.path().join("spec.yaml"), spec).unwrap();
        support::run(support::perfspec(line.split(' ')).current_dir(&folder))
    };
    let expecting = |count| {
        format!(
            "{FOUR_FAULTS}expect: [{{ samples: {{ ip: touch, task: main }}, between: [early, end], count: {count} }}]\n"
        )
    };
    let live = perfspec(expecting(4), "run spec.yaml --no-snapshots --show").exits(0).says("x4");
    perfspec(expecting(4), "record spec.yaml -o made.data").exits(0);
    let from = "run spec.yaml --no-snapshots --show --from made.data";
    assert_eq!(perfspec(expecting(4), from).exits(0).stdout, live.stdout);
    perfspec(expecting(5), from).exits(1).says("there were 4 samples");
    perfspec(
        expecting(4)
            .replace("faults:", "other:")
            .replace("read: faults", "yield")
            .replace("minor-other", "minor-faults"),
        from,
    )
    .exits(2)
    .says("not recorded with this spec's events");
    let stored = "about: x\ncapture: made.data\nexpect: [{ samples: faults, count: 4, stride: { addr: 4K } }]\n";
    perfspec(stored.to_owned(), "run spec.yaml --no-snapshots").exits(0);
}

#[test]
fn a_capture_that_perf_made_is_judged_with_its_loss() {
    let Some(capture) = support::shared("corpus/files/perf.data.lost_samples-4.4") else { return };
    let spec = format!(
        "about: x\ncapture: {}\nsnapshot: shape\nexpect:\n  - {{ samples: {{}}, count: 191 }}\n",
        capture.display()
    );
    on_spec(&["run", "--no-snapshots"], &spec).exits(1).says("LOST_SAMPLES reports 2 lost");
    on_spec(&["run", "--no-snapshots"], spec + "  - { records: LOST_SAMPLES, sum: { lost: 2 } }\n").exits(0);
}

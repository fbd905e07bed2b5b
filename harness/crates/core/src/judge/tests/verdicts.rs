//! How failures, early stops and known bugs decide the verdict.

use super::recording::Recording;
use crate::judge::{Failure, Verdict};

const WANTS_TWO: &str = "expect: [{ samples: faults, count: 2 }]\n";

fn with_bug(on: &str, wrong_result: &str) -> String {
    format!("{WANTS_TWO}known_bug: {{ link: somewhere, on: {{ {on} }}, {wrong_result} }}\n")
}

#[test]
fn every_failure_is_reported_and_the_first_is_the_reason() {
    let expect = "expect: [{ samples: faults, count: 2 }, { samples: faults, all: { period: 3 } }]";
    let outcome = Recording::of(&["period: 1"]).outcome(expect);
    assert_eq!(outcome.reason.as_deref(), Some("there was 1 sample { event: faults }, not 2"));
    assert!(outcome.details.contains("period was 1, not 3"), "{}", outcome.details);
}

#[test]
fn an_early_stop_is_a_failure_unless_the_harness_caused_it() {
    let whole = || Recording::of(&["", ""]);
    assert_eq!(whole().outcome(WANTS_TWO).verdict, Verdict::Pass);
    assert_eq!(whole().stopped_by(libc::EINVAL).outcome(WANTS_TWO).verdict, Verdict::Fail);
    assert_eq!(whole().stopped_by_the_harness().outcome(WANTS_TWO).verdict, Verdict::Error);
}

#[test]
fn a_known_bug_excuses_its_own_wrong_result_on_its_own_machines() {
    for (on, samples, verdict) in [
        ("kernel: '>=6.1, <6.2'", 1, Verdict::Xfail),
        ("arch: x86_64", 1, Verdict::Xfail),
        ("kernel: '6.1'", 2, Verdict::Pass),
        ("kernel: '6.1'", 3, Verdict::Fail),
        ("kernel: '>6.1'", 1, Verdict::Fail),
        ("kernel: '6.1', arch: aarch64", 1, Verdict::Fail),
        ("runner: lab", 1, Verdict::Fail),
    ] {
        let spec = with_bug(on, "expect: [{ samples: faults, count: 1 }]");
        assert_eq!(Recording::of(&vec![""; samples]).outcome(&spec).verdict, verdict, "{on}, with {samples}");
    }
}

#[test]
fn a_known_errno_excuses_only_a_stop_with_that_errno() {
    let spec = with_bug("kernel: '6.1'", "errno: EINVAL");
    assert_eq!(Recording::of(&[]).stopped_by(libc::EINVAL).outcome(&spec).verdict, Verdict::Xfail);
    assert_eq!(Recording::of(&[]).stopped_by(libc::EPERM).outcome(&spec).verdict, Verdict::Fail);
    assert_eq!(Recording::of(&[]).outcome(&spec).verdict, Verdict::Fail);
}

#[test]
fn an_expected_failure_keeps_its_data_and_another_failure_says_that_it_is_another() {
    let spec = with_bug("kernel: '6.1'", "expect: [{ samples: faults, count: 1 }]");
    assert_eq!(Recording::of(&[""]).outcome(&spec).failures[0].key.to_string(), "samples[faults].count");
    let other = Recording::of(&["", "", ""]).outcome(&spec);
    assert_eq!(other.notes, ["this is not the wrong result of the known bug somewhere"]);
}

#[test]
fn a_pass_in_spite_of_a_known_bug_is_noted() {
    let outcome = Recording::of(&["", ""]).outcome(&with_bug("kernel: '6.1'", "errno: EINVAL"));
    assert_eq!(outcome.notes, ["unexpected pass: this kernel is listed for the known bug somewhere"]);
}

/// Writes each failure as its key, its line and column, what was wanted and what was seen.
fn failures(recording: &Recording, rest: &str) -> Vec<String> {
    let show = |failure: Failure| {
        let place = failure.line.zip(failure.column).map(|(line, column)| format!(" at {line}:{column}"));
        format!(
            "{}{}: {:?} {:?}",
            failure.key,
            place.unwrap_or_default(),
            failure.wanted.unwrap().text,
            failure.seen.unwrap().text
        )
    };
    recording.outcome(rest).failures.into_iter().map(show).collect()
}

#[test]
fn a_failure_is_data() {
    let expect = "expect:\n  - samples: faults\n    count: 2\n    all: { period: 3 }\n  - records: COMM\n";
    assert_eq!(
        failures(&Recording::of(&["period: 1", "type: LOST, lost: 4"]), expect),
        [
            r#"invariant.loss: "0" "4""#,
            r#"samples[faults].count at 19:5: "2" "1""#,
            r#"samples[faults].all.period at 20:12: "3" "1""#,
            r#"records[COMM] at 21:5: ">= 1" "0""#,
        ]
    );
    assert_eq!(
        failures(&Recording::of(&[]).stopped_at(0, libc::EINVAL), WANTS_TWO),
        [r#"step.open[faults].errno at 4:3: "success" "EINVAL""#]
    );
}

#[test]
fn a_key_stays_the_same_whatever_is_seen_and_wherever_it_is_written() {
    let key = |row, gap: &str| {
        let outcome =
            Recording::of(&[row]).outcome(&format!("{gap}expect: [{{ samples: faults, all: {{ period: 3 }} }}]"));
        outcome.failures[0].key.clone()
    };
    assert_eq!(key("period: 1", ""), key("period: 2", "\n\n"));
}

#[test]
fn only_expectations_that_could_share_a_key_are_numbered() {
    let assertions =
        ["all: { period: 1 }", "all: { addr: 9 }", "all: { period: 2 }", "any: { period: 2 }", "all: { period: 3 }"];
    let expect: String =
        assertions.iter().map(|assertion| format!("  - {{ samples: faults, {assertion} }}\n")).collect();
    let failures = Recording::of(&["period: 1, addr: 8"]).outcome(&format!("expect:\n{expect}")).failures;
    let keys = Vec::from_iter(failures.iter().map(|failure| failure.key.to_string().replace("samples[faults].", "")));
    assert_eq!(keys, ["all.addr", "all.period#2", "any.period", "all.period#3"]);
}

#[test]
fn a_failure_keeps_its_numbers_when_it_is_stored() {
    let expect = "expect: [{ samples: faults, count: '> 1K', all: { period: 4K }, sum: { addr: 0 } }]";
    let failures = Recording::of(&["period: 1, addr: 18446744073709551615"; 2]).outcome(expect).failures;
    assert_eq!(Vec::from_iter(failures.iter().map(Failure::distance)), [Some(1022), Some(4095), Some((1 << 65) - 2)]);
    assert_eq!(serde_json::from_value::<Vec<Failure>>(serde_json::to_value(&failures).unwrap()).unwrap(), failures);
}

#[test]
fn a_wrong_item_of_a_sequence_hides_no_other_field_and_not_its_length() {
    let expect = "expect: [{ samples: faults, sequence: [period: 7, period: 7, addr: 1, addr: 8] }]";
    let failures = Recording::of(&["period: 1, addr: 8"; 3]).outcome(expect).failures;
    let keys = Vec::from_iter(failures.iter().map(|failure| failure.key.to_string().replace("samples[faults].", "")));
    assert_eq!(keys, ["sequence.period", "sequence.addr", "sequence"]);
}

#[test]
fn a_long_list_of_failures_drops_no_value_in_silence() {
    let rows = Vec::from_iter((0..150).map(|row| format!("addr: {row}, period: {}", 2 + row / 120 * row)));
    let recording = Recording::of(&Vec::from_iter(rows.iter().map(String::as_str)));
    let failures = recording.outcome("expect: [{ samples: faults, each: addr, all: { period: 1 } }]").failures;
    let last = Vec::from_iter(failures[99..].iter().map(|failure| (failure.seen_text(), failure.more)));
    assert_eq!(last, [("2", 20), ("several values", 29)]);
}

#[test]
fn a_failure_is_far_worse_once_it_is_twice_as_bad() {
    for (assertion, [was, is], is_worse) in [
        ("sum: { period: 100 }", [[50, 60], [50, 69]], false),
        ("sum: { period: 100 }", [[50, 60], [50, 70]], true),
        ("sum: { period: '>= 100' }", [[50, 49], [50, 41]], false),
        ("sum: { period: '>= 100' }", [[50, 49], [1, 1]], true),
        ("sum: { period: 1..3 }", [[2, 2], [3, 4]], false),
        ("sum: { period: 1..3 }", [[2, 2], [4, 4]], true),
        ("all: { period: 1 }", [[1, 2], [2, 1]], false),
        ("all: { period: 1 }", [[1, 2], [2, 2]], true),
    ] {
        let [was, is] = [was, is].map(|periods| {
            let rows = periods.map(|period| format!("period: {period}"));
            let expect = format!("expect: [{{ samples: faults, {assertion} }}]");
            Recording::of(&rows.each_ref().map(String::as_str)).outcome(&expect).failures.remove(0)
        });
        assert_eq!(is.is_far_worse_than(&was), is_worse, "{is:?}");
    }
}

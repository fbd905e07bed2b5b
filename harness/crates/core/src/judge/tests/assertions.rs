//! Each assertion, with rows that it holds for, rows that it fails for, and what it says then.

use super::recording::Recording;

/// Each line is an assertion, the periods of samples that meet it, those of samples that do not, and the reason.
#[track_caller]
fn check(table: &[(&str, &[u64], &[u64], &str)]) {
    let samples = |periods: &[u64]| {
        periods.iter().fold(Recording::of(&[]), |recording, period| recording.then(&[&format!("period: {period}")]))
    };
    for (assertion, good, bad, reason) in table {
        let expectation = format!("samples: faults, {assertion}");
        samples(good).holds(&expectation);
        samples(bad).fails(&expectation, reason);
    }
}

#[rustfmt::skip]
#[test]
fn counts_and_single_rows() {
    check(&[
        ("count: 2", &[1, 1], &[1, 1, 1], "there were 3 samples { event: faults }, not 2"),
        ("count: 2", &[1, 1], &[1], "there was 1 sample { event: faults }, not 2"),
        ("count: 0", &[], &[1], "not 0"),
        ("count: 1..2", &[1], &[], "no sample matches"),
        ("is: { period: 1 }", &[1], &[2], "period was 2, not 1, in the sample"),
        ("is: { period: 1 }", &[1], &[1, 1], "2 samples { event: faults }, not one"),
        ("first: { period: 1 }", &[1, 2, 2], &[2, 1, 1], "period was 2, not 1, in the first of 3"),
        ("last: { period: 1 }", &[2, 2, 1], &[1, 1, 2], "period was 2, not 1, in the last of 3"),
        ("count: 0..1, first: { period: 1 }", &[1], &[], "no sample matches"),
    ]);
}

#[rustfmt::skip]
#[test]
fn all_any_none_and_share() {
    check(&[
        ("all: { period: 1 }", &[1, 1], &[1, 2, 1], "period was 2, not 1, in 1 of 3"),
        ("all: { period: 1 }", &[1], &[2, 3, 2, 4, 5], "period was 2 or 3 or 4 or others, not 1, in 5 of 5"),
        ("all: { period: 1 }", &[1], &[], "no sample matches"),
        ("any: { period: 1 }", &[2, 1, 2], &[2, 2], "none of the 2 samples { event: faults } has period 1"),
        ("none: { period: 1 }", &[2, 2], &[2, 1, 2], "1 of 3 samples { event: faults } had period 1"),
        ("none: { period: 1 }", &[2], &[], "no sample matches"),
        ("share: { of: { period: 1 }, is: '>= 75%' }", &[1, 1, 2, 1], &[1, 1, 2], "66.7% of 3"),
        ("share: { of: { period: 1 }, is: '>= 67%' }", &[1], &[1, 1, 2], "not >= 67%"),
        ("share: { of: { period: 1 }, is: '<= 33%' }", &[2], &[1, 2, 2], "33.3% of 3"),
    ]);
}

#[rustfmt::skip]
#[test]
fn sequences_and_cycles() {
    let sequence = "sequence: [{ period: 1, times: 2 }, { period: 2 }]";
    let cycle = "cycle: [{ period: 1 }, { period: 2 }]";
    check(&[
        (sequence, &[1, 1, 2], &[1, 2, 2], "period was 2, not 1, in number 2 of 3"),
        (sequence, &[1, 1, 2], &[1, 1], "2 samples { event: faults }, not 3"),
        (sequence, &[1, 1, 2], &[1, 1, 2, 1, 1, 2], "6 samples { event: faults }, not 3"),
        (cycle, &[1, 2], &[1, 2, 1], "not a multiple of 2"),
        (cycle, &[1, 2, 1, 2], &[1, 2, 2, 1], "in number 3 of 4"),
        (&format!("count: 0..2, {cycle}"), &[1, 2], &[], "not a multiple of 2"),
    ]);
}

#[rustfmt::skip]
#[test]
fn relations_between_rows() {
    check(&[
        ("increasing: period", &[1, 2, 9], &[1, 2, 2], "period did not rise, from 2 to 2, at number 3 of 3"),
        ("increasing: period", &[1], &[3, 2, 1], "at number 2 of 3 samples { event: faults }, and at 1 more"),
        ("stride: { period: 2 }", &[1, 3, 5], &[1, 3, 6], "period did not change by 2, from 3 to 6"),
        ("stride: { period: -2 }", &[5, 3, 1], &[1, 3], "did not change by -2"),
        ("distinct: period", &[3, 1, 2], &[1, 2, 1], "period was 1 in both number 1 and number 3"),
        ("same: period", &[2, 2, 2], &[2, 2, 3], "period changed, from 2 to 3"),
        ("sum: { period: 6 }", &[1, 5], &[2, 3], "period adds up to 5, not 6"),
    ]);
}

#[rustfmt::skip]
#[test]
fn groups() {
    check(&[
        ("each: period, count: 2", &[1, 2, 1, 2], &[1, 2, 1], "1 sample { event: faults } with period 2, not 2"),
        ("each: period, count: 1", &[1, 2], &[], "no sample matches"),
        ("each: period, groups: 2", &[1, 2, 1], &[1, 2, 3], "`period` takes 3 values, not 2"),
    ]);
}

#[test]
fn a_time_may_stay_the_same_but_not_fall() {
    let rising = "samples: faults, increasing: time";
    Recording::of(&["time: 1", "time: 1", "time: 2"]).holds(rising);
    Recording::of(&["time: 2", "time: 1"]).fails(rising, "time did not rise");
}

#[test]
fn a_field_that_a_row_lacks_satisfies_no_relation() {
    for assertion in ["increasing: period", "stride: { period: 0 }", "same: period"] {
        Recording::of(&["", ""]).fails(&format!("samples: faults, {assertion}"), "from absent to absent");
    }
    Recording::of(&["period: 1", ""]).fails("samples: faults, sum: { period: 1 }", "period is not a number in all");
}

#[test]
fn before_and_after_concern_every_row_of_both_selections() {
    let [before, after] = ["before", "after"].map(|key| format!("samples: faults, {key}: {{ records: EXIT }}"));
    let (sample, exit) = ("", "type: EXIT");
    Recording::of(&[sample, sample, exit, exit]).holds(&before);
    Recording::of(&[exit, exit, sample, sample]).holds(&after);
    let mixed = Recording::of(&[sample, exit, sample, exit, sample]);
    mixed.fails(&before, "2 of 3 samples { event: faults } did not come before the 2 records");
    mixed.fails(&after, "2 of 3 samples { event: faults } did not come after the 2 records");
    for expectation in [before, after] {
        Recording::of(&[sample]).fails(&expectation, "no record matches");
    }
}

#[test]
fn a_row_comes_neither_before_nor_after_itself() {
    for key in ["before", "after"] {
        Recording::of(&[""]).fails(&format!("samples: faults, {key}: {{ records: SAMPLE }}"), "did not come");
    }
}

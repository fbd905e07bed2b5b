//! What a failure of each assertion gives to a program and to a person: its key, its place and its label.

use super::recording::Recording;

/// Each line is an assertion, the end of its failure's key, the text that the failure points at, and the label there.
/// The samples have the periods 1, 2, 2 and 5.
#[rustfmt::skip]
const FAILURES: &[[&str; 4]] = &[
    ["count: 3", "count", "count", "it was 4"],
    ["is: { period: 1 }", "is", "is", ""],
    ["all: { period: 1 }", "all.period", "period", "1 had 1, 2 had 2, 1 had 5"],
    ["all: { period: '< 2' }", "all.period", "period", "1 had < 2, 2 had 2, 1 had 5"],
    ["all: { period: '< 5' }", "all.period", "period", "3 had < 5, 1 had 5"],
    ["all: { period: 9 }", "all.period", "period", "^ 1 had 1, 2 had 2, 1 had 5"],
    ["first: { period: 9 }", "first.period", "period", "it was 1"],
    ["last: { period: 9 }", "last.period", "period", "it was 5"],
    ["any: { period: 9 }", "any.period", "any", "none has"],
    ["any: { period: 1, addr: 9 }", "any", "any", "none has"],
    ["none: { period: 2 }", "none.period", "none", "2 had"],
    ["cycle: [{ period: '> 0', times: 3 }]", "cycle", "cycle", "there were 4"],
    ["increasing: period", "increasing.period", "increasing", "it went from 2 to 2"],
    ["same: period", "same.period", "same", "it went from 1 to 2"],
    ["stride: { period: 1 }", "stride.period", "period", "it went from 2 to 2"],
    ["distinct: period", "distinct.period", "distinct", "2 came twice"],
    ["sum: { period: 9 }", "sum.period", "period", "it was 10"],
    ["sum: { addr: 9 }", "sum.addr", "addr", ""],
    ["share: { of: { period: 2 }, is: 75% }", "share.period", "75%", "it was 50.0%"],
    ["after: { records: EXIT }", "after", "after", "4 did not"],
];

#[test]
fn a_failure_names_its_assertion_and_points_at_it() {
    let recording = Recording::of(&["period: 1", "period: 2", "period: 2", "period: 5", "type: EXIT"]);
    for [assertion, key, place, label] in FAILURES {
        let line = format!("  - {{ samples: faults, {assertion} }}");
        let outcome = recording.outcome(&format!("expect:\n{line}"));
        let [failure] = &outcome.failures[..] else { panic!("`{assertion}` gave {:?}", outcome.failures) };
        assert_eq!(failure.key.to_string(), format!("samples[faults].{key}"));
        assert!(line[failure.column.unwrap() - 1..].starts_with(place), "`{assertion}` gave {failure:?}");
        assert!(outcome.details.contains(&format!("{label}\n")), "`{assertion}` gave\n{}", outcome.details);
    }
}

#[test]
fn an_empty_selection_is_blamed_and_not_its_assertion() {
    let outcome = Recording::of(&[""]).outcome("expect:\n  - { samples: second, count: 1 }");
    assert_eq!((&*outcome.failures[0].key.to_string(), outcome.failures[0].column), ("samples[second]", Some(7)));
    assert!(outcome.details.contains("this selects nothing"), "{}", outcome.details);
    assert!(outcome.details.contains("1 of 1  faults"), "the rows on offer are not shown:\n{}", outcome.details);
}

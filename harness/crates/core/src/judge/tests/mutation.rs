//! The check that each assertion can fail.

use super::recording::Recording;

#[test]
fn an_assertion_that_holds_whatever_the_rows_is_found() {
    let recording = Recording::of(&["period: 1, addr: 0x10000", "period: 2, addr: 0x10008"]);
    let survivors = |assertion: &str| recording.mutated(&format!("samples: faults, {assertion}")).survivors;
    for sound in [
        "count: 2",
        "count: '>= 1'",
        "all: { addr: heap }",
        "none: { period: 3 }",
        "increasing: period",
        "sum: { period: 3 }",
    ] {
        assert_eq!(survivors(sound), [""; 0], "{sound}");
    }
    assert_eq!(survivors("count: '>= 0'"), ["line 18: samples[faults].count"]);
    assert_eq!(survivors("all: { addr: heap, period: '>= 0' }"), ["line 18: samples[faults].all.period"]);
    assert_eq!(survivors("all: { period: period }").len(), 1);
}

#[test]
fn a_count_that_only_lets_a_name_be_empty_is_checked_through_its_users() {
    let recording = Recording::of(&[""]).counter(&[[1, 0]]);
    let named = "samples: faults, count: '>= 0', name: seen";
    assert_eq!(recording.mutated(&format!("{named}\ncounter: faults, is: {{ value: seen.count }}")).survivors, [""; 0]);
    assert_eq!(recording.mutated(&format!("{named}\nsamples: faults, count: 1")).survivors.len(), 1);
}

#[test]
fn a_field_that_selects_is_mutated_within_the_selection() {
    let recording = Recording::of(&["type: COMM", "type: EXIT"]);
    assert_eq!(recording.mutated("records: { type: [COMM, EXIT] }, first: { type: COMM }").survivors, [""; 0]);
    assert_eq!(recording.mutated("records: COMM, first: { type: COMM }").survivors.len(), 1);
}

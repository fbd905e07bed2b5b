//! The check that each assertion can fail.

use super::recording::Recording;

#[test]
fn an_assertion_that_holds_whatever_the_rows_is_found() {
    let recording = Recording::of(&["period: 1, addr: 0x10000", "period: 2, addr: 0x10008"]);
    let empty = |assertion: &str| recording.spoiled(&format!("samples: faults, {assertion}")).empty;
    for sound in [
        "count: 2",
        "count: '>= 1'",
        "all: { addr: heap }",
        "none: { period: 3 }",
        "increasing: period",
        "sum: { period: 3 }",
    ] {
        assert_eq!(empty(sound), [""; 0], "{sound}");
    }
    assert_eq!(empty("count: '>= 0'"), ["line 18: samples[faults].count"]);
    assert_eq!(empty("all: { addr: heap, period: '>= 0' }"), ["line 18: samples[faults].all.period"]);
    assert_eq!(empty("all: { period: period }").len(), 1);
}

//! Loss is allowed for one event at a time, and only by `may_lose` or an expectation that accounts for it.

use super::recording::Recording;

const ANY: &str = "samples: faults, count: '>= 0'";
const OF_FAULTS: &str = "type: LOST, lost: 2, id: 7";
const OF_SECOND: &str = "type: LOST, lost: 3, id: 9, event: second";

fn allowing(rows: &[&str]) -> Recording {
    Recording::of(rows).with_spec_edit("sample: [addr], read: [lost]", "sample: [addr], read: [lost], may_lose: true")
}

#[test]
fn may_lose_allows_the_loss_of_its_own_event_alone() {
    allowing(&[OF_SECOND]).holds(ANY);
    allowing(&["type: LOST_SAMPLES, lost: 3, event: second"]).holds(ANY);
    allowing(&[OF_FAULTS]).fails(ANY, "LOST reports 2 lost");
    allowing(&[]).counter(&[[5, 1]]).fails(ANY, "a counter reports 1 lost");
}

#[test]
fn a_demand_for_no_loss_switches_no_check_off() {
    let counted = || Recording::of(&[""]).counter(&[[5, 4]]);
    counted().fails("records: LOST, count: 0", "a counter reports 4 lost");
    Recording::of(&[""]).with_full_ring().fails("records: LOST, count: 0", "ended full");
    Recording::of(&[OF_SECOND]).counter(&[[5, 0]]).fails("counter: faults, is: { lost: 0 }", "LOST reports 3 lost");
}

#[test]
fn accounting_for_one_event_does_not_excuse_another() {
    let both = Recording::of(&[OF_FAULTS, OF_SECOND]);
    both.fails("records: { type: LOST, event: faults }, count: 1", "LOST reports 3 lost");
    both.holds("records: LOST, count: 2");
}

#[test]
fn an_exact_number_of_samples_accounts_for_loss_and_a_bound_does_not() {
    let full = Recording::of(&["", ""]).with_full_ring();
    full.holds("samples: faults, count: 2");
    full.fails("samples: faults, count: '>= 2'", "ended full");
    full.fails("samples: second, count: 0", "ended full");
}

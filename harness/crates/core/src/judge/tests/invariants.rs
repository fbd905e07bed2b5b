//! What must hold in every case, whatever its spec expects.

use super::recording::Recording;

/// An expectation that holds for every recording here.
const ANY: &str = "samples: faults, count: '>= 0'";

#[test]
fn every_byte_of_a_known_record_is_explained() {
    Recording::of(&["unread: 0", "type: 99, unread: 8"]).holds(ANY);
    let longer = Recording::of(&["unread: 8, unknown: bytes 01"]);
    longer.fails(ANY, "1 record had bytes that no field explains, the first a SAMPLE with 8");
    longer.holds("samples: faults, is: { unknown: present }");
}

#[test]
fn timestamps_lie_within_twice_the_run_and_a_second() {
    Recording::of(&["time: 5", "time: 3000000005"]).holds(ANY);
    let apart = Recording::of(&["time: 7", "time: 3000000006", "time: 5"]);
    apart.fails(ANY, "timestamps run from 5 to 3000000006");
    for settable in ["realtime", "tai"] {
        apart.clone().with_spec_edit("monotonic", settable).holds(ANY);
    }
}

#[test]
fn timestamps_of_different_clocks_are_not_compared() {
    Recording::of(&["time: 5", "event: second, time: 9000000000"]).holds(ANY);
}

#[test]
fn reported_loss_fails() {
    for kind in ["LOST", "LOST_SAMPLES"] {
        let row = format!("type: {kind}, lost: 2");
        Recording::of(&[&row, &row]).fails(ANY, &format!("{kind} reports 4 lost"));
    }
}

#[test]
fn the_loss_that_perf_repeats_is_left_out() {
    let recording = Recording::of(&["type: LOST, lost: 2", "type: LOST_SAMPLES, lost: 2, from_perf: true"]);
    recording.fails(ANY, "LOST reports 2 lost");
    recording.holds("records: { lost: present, type: [LOST, LOST_SAMPLES] }, sum: { lost: 2 }");
}

#[test]
fn counted_loss_fails() {
    Recording::of(&[]).counter(&[[5, 0]]).holds(ANY);
    Recording::of(&[]).counter(&[[5, 0], [5, 1]]).fails(ANY, "a counter reports 1 lost");
}

#[test]
fn counted_loss_fails_in_a_group_read() {
    let grouped = || Recording::of(&[]).with_spec_edit("monotonic, read: [lost]", "monotonic, read: [group, lost]");
    grouped().group_counter(&[[5, 0], [5, 0]]).holds(ANY);
    grouped().group_counter(&[[5, 0], [5, 3]]).fails(ANY, "a counter reports 3 lost");
}

#[test]
fn a_count_does_not_account_for_a_full_ring_at_a_frequency() {
    let full = Recording::of(&["", ""]).with_full_ring().with_spec_edit("period: 1, clockid", "freq: 100, clockid");
    full.counter(&[[2, 0]]).fails(ANY, "ended full, so records may be lost");
}

#[test]
fn a_full_ring_fails_unless_the_count_accounts_for_its_samples() {
    let full = || Recording::of(&["", "", "type: COMM"]).with_full_ring();
    full().counter(&[[2, 0]]).holds(ANY);
    full().counter(&[[3, 0]]).fails(ANY, "ended full with 2 of 3 samples");
    full().fails(ANY, "ended full, so records may be lost");
    let every_other = || full().with_spec_edit("period: 1, clockid", "period: 2, clockid");
    every_other().counter(&[[5, 0]]).holds(ANY);
    every_other().counter(&[[6, 0]]).fails(ANY, "2 of 3 samples");
    Recording::of(&["", ""]).counter(&[[3, 0]]).holds(ANY);
}

#[test]
fn a_cut_or_damaged_trace_fails() {
    Recording::of(&["type: AUX, truncated: false"]).holds(ANY);
    Recording::of(&["type: AUX, truncated: true"]).fails(ANY, "the AUX area was truncated");
    Recording::of(&[]).with_trace_error("a bad packet").fails(ANY, "the trace has 1 error");
}

#[test]
fn loss_that_the_spec_expects_is_no_failure() {
    Recording::of(&["type: LOST, lost: 2"]).holds("records: LOST, is: { lost: 2 }");
    Recording::of(&["type: LOST_SAMPLES, lost: 2"]).holds("records: LOST_SAMPLES, is: { lost: 2 }");
    Recording::of(&[]).counter(&[[5, 1]]).holds("counter: faults, is: { lost: 1 }");
    Recording::of(&[]).counter(&[[5, 1]]).fails("counter: faults, is: { value: 5 }", "a counter reports 1 lost");
    Recording::of(&["type: AUX, truncated: true"]).holds("records: AUX, is: { truncated: true }");
    Recording::of(&[]).with_trace_error("a bad packet").holds("trace_errors: '*bad*', count: 1");
}

#[test]
fn expecting_one_kind_of_loss_does_not_excuse_the_other() {
    let both = Recording::of(&["type: LOST, lost: 2", "type: LOST_SAMPLES, lost: 3"]);
    both.fails("records: LOST, count: 1", "LOST_SAMPLES reports 3 lost");
    both.fails("records: LOST_SAMPLES, count: 1", "LOST reports 2 lost");
}

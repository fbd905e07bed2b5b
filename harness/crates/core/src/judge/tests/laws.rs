//! Each law holds for a correct recording, and fails for a recording that breaks it.

use super::recording::Recording;

#[track_caller]
fn assert_breaks(recording: &Recording, laws: &[&str]) {
    let failures = recording.outcome("laws: true\n").failures;
    assert_eq!(Vec::from_iter(failures.iter().map(|failure| failure.key.to_string())), laws, "{failures:?}");
}

#[test]
fn samples_and_losses_add_up_to_the_count() {
    let two = Recording::of(&["addr: 0x10000", "addr: 0x11000"]);
    assert_breaks(&two.clone().counter(&[[2, 0]]), &[]);
    assert_breaks(&two.clone().counter(&[[3, 0]]), &["law.samples[faults]"]);
    assert_breaks(&two.clone().with_full_ring().counter(&[[3, 1]]), &[]);
    assert_breaks(&two.clone().with_full_ring().counter(&[[3, 2]]), &["law.samples[faults]"]);
    assert_breaks(&two.counter(&[[3, 0]]).with_spec_edit("mark: middle", "reset: faults"), &[]);
}

#[test]
fn a_sample_has_the_ledgers_id_task_and_addresses() {
    assert_breaks(&Recording::of(&["id: 8, pid: 100, tid: 101, ip: 0x40480, addr: 0x10000"]), &[]);
    for row in ["id: 9", "pid: 100, tid: 102", "ip: 5", "addr: 0x50000"] {
        assert_breaks(&Recording::of(&[row]), &["law.ledger[faults]"]);
    }
}

#[test]
fn running_is_within_enabled_and_that_within_the_run() {
    let read = |enabled: u64, running: u64| {
        Recording::of(&[&format!("read: {{ time_enabled: {enabled}, time_running: {running} }}")])
    };
    assert_breaks(&read(5, 5), &[]);
    assert_breaks(&read(5, 6), &["law.running[faults]"]);
    assert_breaks(&read(9_000_000_000, 6), &["law.elapsed[faults]"]);
}

#[test]
fn a_time_is_on_the_chosen_clock() {
    let at = |time: u64| Recording::of(&[]).mark("start", 100).then(&[&format!("time: {time}")]).mark("end", 200);
    assert_breaks(&at(150), &[]);
    [99, 201].into_iter().for_each(|time| assert_breaks(&at(time), &["law.clock[faults]"]));
}

#[test]
fn a_timer_has_the_period_of_its_frequency() {
    let timer = |row| Recording::of(&[row]).with_spec_edit("'minor-faults:u', period: 1", "cpu-clock, freq: 1000");
    assert_breaks(&timer("period: 1000000"), &[]);
    assert_breaks(&timer("period: 1"), &["law.period[faults]"]);
}

#[test]
fn voluntary_switches_exceed_getrusage_by_at_most_one() {
    let switch = "type: SWITCH, pid: 100, tid: 100, switch_out: true, switch_out_preempt: false";
    assert_breaks(&Recording::of(&[switch; 14]), &[]);
    assert_breaks(&Recording::of(&[switch; 15]), &["law.switches[faults]"]);
}

#[test]
fn equal_events_agree() {
    let twins = |count| {
        let both = Recording::of(&[]).counter(&[[0, 0]]).counter_of_second(count);
        both.with_spec_edit("'page-faults:u', period: 1, sample: [addr]", "'minor-faults:u'")
    };
    assert_breaks(&twins(0), &[]);
    assert_breaks(&twins(1), &["law.twins[second]"]);
}

#[test]
fn a_groups_read_agrees_with_its_members() {
    let group = |count| {
        let both = Recording::of(&[]).group_counter(&[[0, 0], [4, 0]]).counter_of_second(count);
        both.with_spec_edit("read: [lost], sample_id_all", "read: [lost, group], sample_id_all")
            .with_spec_edit("period: 1, sample: [addr]", "group: faults")
    };
    assert_breaks(&group(4), &[]);
    assert_breaks(&group(5), &["law.group[faults]"]);
}

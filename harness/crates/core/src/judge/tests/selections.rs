//! Which rows an expectation is about.

use super::recording::Recording;

#[test]
fn rows_are_narrowed_by_type_event_and_field() {
    let recording = Recording::of(&["addr: 1", "addr: 2", "event: second, addr: 1", "type: COMM"]);
    for (selection, count) in [
        ("samples: faults", 2),
        ("samples: second", 1),
        ("samples: { addr: 1 }", 2),
        ("samples: { event: faults, addr: 1 }", 1),
        ("records: faults", 3),
        ("records: COMM", 1),
    ] {
        recording.holds(&format!("{selection}, count: {count}"));
        recording.fails(&format!("{selection}, count: 4"), &format!(" {count} "));
    }
}

#[test]
fn between_takes_what_came_from_one_mark_to_the_other() {
    let recording = Recording::of(&["period: 1"]).mark("start", 0).then(&["period: 2"]).mark("middle", 0);
    let recording = recording.early_read(6).then(&["period: 3"]).mark("end", 0).then(&["period: 4"]);
    recording.holds("samples: faults, between: [start, middle], is: { period: 2 }");
    recording.holds("samples: faults, between: [middle, end], is: { period: 3 }");
    recording.holds("reads: early, between: [middle, end], is: { value: 6 }");
    recording.fails("reads: early, between: [start, middle], count: 1", "no read matches");
    Recording::of(&[""]).fails("samples: faults, between: [start, middle], count: 0", "never reached start");
}

#[test]
fn rows_are_in_time_order_unless_arrival_is_asked_for() {
    let recording = Recording::of(&["period: 1, arrival: 2", "period: 2, arrival: 1", "type: EXIT, arrival: 0"]);
    recording.holds("samples: faults, first: { period: 1 }, before: { records: EXIT }");
    recording.holds("samples: faults, order: arrival, first: { period: 2 }, after: { records: EXIT }");
    recording.fails("samples: faults, order: arrival, increasing: period", "from 2 to 1");
}

#[test]
fn a_counter_is_summed_over_its_descriptors() {
    let recording = Recording::of(&[]).counter(&[[3, 0], [4, 0]]);
    recording.holds("counter: faults, is: { value: 7 }");
    recording.fails("counter: faults, is: { value: 3 }", "value was 7, not 3");
    recording.fails("counter: second, is: { value: 7 }", "no counter matches");
}

#[test]
fn a_later_expectation_refers_to_named_rows() {
    let recording = |value| Recording::of(&["period: 4", "period: 5", "period: 6"]).counter(&[[value, 0]]);
    for (term, value) in [("seen.count", 3), ("seen.first.period", 4), ("seen.last.period", 6), ("seen.sum.period", 15)]
    {
        let expectations = format!("samples: faults, name: seen, count: 3\ncounter: faults, is: {{ value: {term} }}");
        recording(value).holds(&expectations);
        recording(1).fails(&expectations, &format!("value was 1, not {term} ({value})"));
    }
}

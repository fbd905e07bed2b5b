//! Converts a capture from an earlier release to today's form as it is read, so that no other code sees an old form.
//!
//! The capture's journal is opaque here, and `perfspec-core` migrates it when it is parsed.

use crate::capture::Capture;
use serde::Deserialize;
use serde_json::Value;

/// `PERF_EVENT_IOC_PERIOD` in decimal, which is how a journal's identity stores numbers.
const PERIOD_REQUEST: &str = "1074275332";

/// The part of a journal that has the steps as they were written.
#[derive(Deserialize)]
struct Journal {
    identity: Identity,
}

#[derive(Deserialize)]
struct Identity {
    parts: Steps,
}

#[derive(Deserialize)]
struct Steps {
    #[serde(default)]
    setup: Value,
    #[serde(default)]
    workload: Value,
}

pub(super) fn migrate(capture: &mut Capture) {
    mark_changed_periods(capture);
}

/// Sets `period_changes`, which early captures lack, from the steps in the capture's journal.
fn mark_changed_periods(capture: &mut Capture) {
    if capture.events.iter().any(|event| event.period_changes) {
        return;
    }
    let Ok(Journal { identity: Identity { parts } }) = serde_json::from_str(&capture.journal) else { return };
    for event in &mut capture.events {
        event.period_changes = [&parts.setup, &parts.workload].iter().any(|steps| changes_period(steps, &event.name));
    }
}

/// Whether any of these steps, or a step nested in them, changes the event's period.
fn changes_period(steps: &Value, event: &str) -> bool {
    match steps {
        Value::Array(items) => items.iter().any(|item| changes_period(item, event)),
        Value::Object(members) => members.iter().any(|(key, value)| {
            let is_refused = members.contains_key("fails") || value.get("fails").is_some();
            (!is_refused && is_change(key, value, event)) || changes_period(value, event)
        }),
        _ => false,
    }
}

fn is_change(step: &str, keys: &Value, event: &str) -> bool {
    let is_request = |request: &Value| {
        let word = request.as_str().unwrap_or_default().to_ascii_lowercase();
        ["period", "perf_event_ioc_period", PERIOD_REQUEST].contains(&word.as_str())
    };
    match step {
        "period" => keys["event"] == event,
        "ioctl" => keys["event"] == event && is_request(&keys["request"]),
        // A file descriptor that is given by number, or is a call's result, may be any event's.
        "syscall" => is_request(&keys["args"][1]) && keys["args"][0].get("event").is_none_or(|own| own == event),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::capture::Event;
    use serde_json::json;

    #[test]
    fn only_the_events_whose_period_a_step_changed_are_marked() {
        let request = 0x4008_2404.to_string();
        for (step, marked) in [
            (json!({ "period": { "event": "a", "value": "4" } }), [true, false]),
            (json!({ "repeat": { "steps": [{ "period": { "event": "b", "value": "4" } }] } }), [false, true]),
            (json!({ "ioctl": { "event": "a", "request": "PERIOD" } }), [true, false]),
            (json!({ "syscall": { "call": "ioctl", "args": [{ "event": "b" }, request] } }), [false, true]),
            (json!({ "syscall": { "call": "ioctl", "args": ["3", request] } }), [true, true]),
            (json!({ "period": { "event": "a", "value": "0", "fails": "EINVAL" } }), [false, false]),
            (json!({ "modify": { "event": "a", "to": { "period": "4" } } }), [false, false]),
        ] {
            let mut capture = Capture {
                events: ["a", "b"].map(|name| Event { name: name.to_owned(), ..Event::default() }).into(),
                journal: json!({ "identity": { "parts": { "workload": [step] } } }).to_string(),
                ..Capture::default()
            };
            mark_changed_periods(&mut capture);
            assert_eq!(Vec::from_iter(capture.events.iter().map(|event| event.period_changes)), marked, "{step}");
        }
    }
}

//! Identifies the case that a capture recorded, so that the capture is never judged with another case's spec.

use super::Spec;
use super::syntax::{Kind, Node, scalar};
use perfspec_records::capture::Event;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

/// The parts of a case that decide what is recorded. Expectations are left out, so they can be edited after recording.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    labels: Vec<String>,
    /// The normalized value of each of `KEYS` that the spec has.
    parts: BTreeMap<String, Value>,
}

const KEYS: [&str; 10] =
    ["probes", "events", "setup", "workload", "ends", "refusals", "sysctl", "recorder", "inject", "readers"];

impl Identity {
    pub fn of(spec: &Spec) -> Identity {
        let part = |key: &str| Some((key.to_owned(), normalized(&spec.document.entry(key)?.1)));
        Identity { labels: spec.labels.clone(), parts: KEYS.into_iter().filter_map(part).collect() }
    }

    /// Fails, and names the difference, unless a capture with this identity and these events is a recording of `spec`.
    /// A spec with the key `capture` has no events or steps of its own, so it accepts any recording.
    pub fn check(&self, spec: &Spec, events: &[Event]) -> Result<(), String> {
        if spec.capture.is_some() {
            return Ok(());
        }
        let (names, expected) = (&spec.names.events, Identity::of(spec));
        if !events.iter().map(|event| &event.name).take(names.len()).eq(names) {
            return Err(format!("the capture was not recorded with this spec's events, {}", names.join(", ")));
        }
        if self.labels != expected.labels {
            let [recorded, expected] = [self, &expected].map(|identity| identity.labels.join(","));
            return Err(format!("the capture was recorded for the case [{recorded}], not [{expected}]"));
        }
        match KEYS.into_iter().find(|&key| self.parts.get(key) != expected.parts.get(key)) {
            Some(key) => Err(format!("the capture was recorded with another `{key}` than this spec has")),
            None => Ok(()),
        }
    }
}

/// Converts a node to JSON without what cannot affect a recording: `may_lose`, the order of keys, and how numbers are
/// spelt.
fn normalized(node: &Node) -> Value {
    match &node.kind {
        Kind::List(items) => items.iter().map(normalized).collect(),
        Kind::Map(entries) => {
            let members = entries.iter().map(|(key, value)| (scalar::text(key).unwrap_or_default(), normalized(value)));
            Value::Object(members.filter(|(key, _)| key != "may_lose").collect())
        }
        Kind::Null => "".into(),
        _ => scalar::integer(node)
            .map_or_else(|_| scalar::respelt(node).unwrap_or_default(), |number| number.to_string())
            .into(),
    }
}

//! What a recording depends on, so that a capture is never judged as another case's.

use super::Spec;
use super::syntax::{Kind, Node, scalar};
use perf_event_open_sys::bindings::PERF_TYPE_SOFTWARE;
use perfspec_records::abi::attr;
use perfspec_records::capture::Event;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

/// The parts of a case that decide what is recorded. Its expectations are no part of it, so they may be edited.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    labels: Vec<String>,
    /// The value of each of `KEYS` that is given, in one spelling.
    parts: BTreeMap<String, Value>,
}

const KEYS: [&str; 7] = ["probes", "events", "setup", "workload", "ends", "refusals", "sysctl"];

impl Identity {
    pub fn of(spec: &Spec) -> Identity {
        let part = |key: &str| Some((key.to_owned(), plain(&spec.document.entry(key)?.1)));
        Identity { labels: spec.labels.clone(), parts: KEYS.into_iter().filter_map(part).collect() }
    }

    /// Says how a recording with this identity differs from one of the spec's, if it does.
    fn difference(&self, spec: &Spec) -> Option<String> {
        let wanted = Identity::of(spec);
        if self.labels != wanted.labels {
            return Some(format!("it is of the case [{}], not [{}]", self.labels.join(","), wanted.labels.join(",")));
        }
        let key = KEYS.into_iter().find(|&key| self.parts.get(key) != wanted.parts.get(key))?;
        Some(format!("it was recorded with another `{key}` than this spec has"))
    }
}

/// Says why a capture with these events and this identity is no recording of the spec, if it is not.
pub fn difference(spec: &Spec, events: &[Event], identity: Option<&Identity>) -> Option<String> {
    let names = &spec.names.events;
    if spec.capture.is_some() {
        return None;
    } else if !events.iter().map(|event| &event.name).take(names.len()).eq(names) {
        return Some(format!("it was not recorded with this spec's events, {}", names.join(", ")));
    } else if let Some(identity) = identity {
        return identity.difference(spec);
    }
    // The first captures have no identity, which leaves what the spec's attrs say whatever the machine.
    spec.events.iter().zip(events).find_map(|(wanted, recorded)| {
        let (known, seen) = (&wanted.attr.known, &recorded.attr);
        let is_software = [known, seen].iter().all(|attr| attr.get(attr::TYPE) == u64::from(PERF_TYPE_SOFTWARE));
        let mut compared = is_software.then_some(attr::CONFIG).into_iter().chain([attr::SAMPLE_PERIOD]);
        let field = compared.find(|&field| known.get(field) != seen.get(field))?;
        Some(format!("its event \"{}\" has another `{}` than this spec's", wanted.name, field.name))
    })
}

/// Drops what only the judge reads, the order of keys, and the spelling of numbers.
fn plain(node: &Node) -> Value {
    match &node.kind {
        Kind::List(items) => items.iter().map(plain).collect(),
        Kind::Map(entries) => {
            let members = entries.iter().map(|(key, value)| (scalar::text(key).unwrap_or_default(), plain(value)));
            Value::Object(members.filter(|(key, _)| key != "may_lose").collect())
        }
        Kind::Null => "".into(),
        _ => scalar::integer(node)
            .map_or_else(|_| scalar::respelt(node).unwrap_or_default(), |number| number.to_string())
            .into(),
    }
}

//! Reads the journal of a stored capture, and brings what an earlier release wrote into today's form.
//!
//! | A capture may lack | The migration |
//! | --- | --- |
//! | `identity` | Checks the attrs against the spec, and then takes the spec's identity |
//! | An event's `period_changes` | Takes it from the spec's steps |
//! | `lapped`, `output` | Leaves them empty |
//! | `tool`, the ledger's `programs`, a stop's `command` | Leaves them empty, as for any case without a `recorder` |
//! | An observation's `step` | Leaves it `None`, as for an observation that the harness made |

use super::{Journal, Ledger, Observation, Stop, ToolRun, VERSION};
use crate::spec::{Identity, Spec};
use perf_event_open_sys::bindings::PERF_TYPE_SOFTWARE;
use perfspec_records::abi::attr;
use perfspec_records::capture::{Capture, Event};
use serde::Deserialize;
use std::borrow::Cow;

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

/// A journal as any release may have written it.
#[derive(Deserialize)]
struct StoredJournal {
    ledger: Ledger,
    observations: Vec<Observation>,
    stop: Option<Stop>,
    full_rings: Vec<usize>,
    #[serde(default)]
    lapped: Vec<usize>,
    notes: Vec<String>,
    identity: Option<Identity>,
    #[serde(default)]
    output: String,
    tool: Option<ToolRun>,
}

/// Returns a stored capture and its journal, ready to be judged with `spec`. Fails if the journal cannot be read, or if
/// the capture is a recording of another case.
pub fn open<'c>(capture: &'c Capture, spec: &Spec) -> Result<(Cow<'c, Capture>, Journal), String> {
    let StoredJournal { ledger, observations, stop, full_rings, lapped, notes, identity, output, tool } =
        parse(&capture.journal)?;
    let with_advice = |difference| format!("{difference}; record this case again, or judge it with its own spec");
    let identity = identity.map_or_else(|| assumed_identity(spec, &capture.events), Ok).map_err(with_advice)?;
    identity.check(spec, &capture.events).map_err(with_advice)?;
    let journal =
        Journal { version: VERSION, ledger, observations, stop, full_rings, lapped, notes, identity, output, tool };
    Ok((with_changed_periods(capture, spec), journal))
}

/// Returns the version of the `perf` tool that a stored capture's case used.
pub fn perf_version(capture: &Capture) -> Option<String> {
    capture.foreign.as_ref().and_then(|_| parse(&capture.journal).ok()?.tool?.version)
}

fn parse(text: &str) -> Result<StoredJournal, String> {
    let damaged = |error| format!("the capture's journal is damaged: {error}");
    match serde_json::from_str(text).map_err(damaged)? {
        Versioned { version: ..=VERSION } => serde_json::from_str(text).map_err(damaged),
        Versioned { version } => {
            Err(format!("the capture's journal has version {version}, which needs a newer perfspec"))
        }
    }
}

/// Returns the spec's identity, unless the recorded attrs contradict the spec. Only the period and a software event's
/// `config` are compared, because they are the same on every machine.
fn assumed_identity(spec: &Spec, events: &[Event]) -> Result<Identity, String> {
    for (declared, recorded) in spec.events.iter().zip(events).filter(|(one, other)| one.name == other.name) {
        let (known, seen) = (&declared.attr.known, &recorded.attr);
        let is_software = [known, seen].iter().all(|attr| attr.get(attr::TYPE) == u64::from(PERF_TYPE_SOFTWARE));
        let mut compared = is_software.then_some(attr::CONFIG).into_iter().chain([attr::SAMPLE_PERIOD]);
        if let Some(field) = compared.find(|&field| known.get(field) != seen.get(field)) {
            return Err(format!(
                "the capture's event \"{}\" has another `{}` than this spec's",
                declared.name, field.name
            ));
        }
    }
    Ok(Identity::of(spec))
}

fn with_changed_periods<'c>(capture: &'c Capture, spec: &Spec) -> Cow<'c, Capture> {
    let mut marked = Cow::Borrowed(capture);
    for (index, event) in capture.events.iter().enumerate() {
        if spec.changes_period(index) && !event.period_changes {
            marked.to_mut().events[index].period_changes = true;
        }
    }
    marked
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::path::Path;

    const SPEC: &str = "
about: A step changes the period.
events:
  faults: { event: 'minor-faults:u', period: 1 }
  other: { event: 'major-faults:u', period: 1 }
workload: [period: { event: faults, value: 2 }, read: faults]
expect: [samples: faults]
";

    /// A journal in the form that the first release wrote.
    const FIRST_FORM: &str = r#"{
        "version": 1, "stop": null, "full_rings": [1], "notes": ["a note"],
        "observations": [{ "kind": "read", "name": null, "event": 0, "task": "main",
                           "parts": [{ "result": 8, "data": [5, 0, 0, 0, 0, 0, 0, 0], "cpu": null }] }],
        "ledger": { "cpus": [0], "regions": [], "tasks": [], "executable": "a", "images": [], "files": [],
                    "stacks": { "start": 0, "len": 0 }, "cgroups": [], "marks": [], "usage": null, "elapsed": 7 }
    }"#;

    fn load(text: &str) -> Spec {
        let no_file = |_: &Path| Err(std::io::ErrorKind::NotFound.into());
        let specs = crate::spec::load(Path::new("a.yaml"), text.as_bytes(), &no_file, perfspec_arch::Target::default());
        specs.unwrap_or_else(|report| panic!("{report}")).remove(0)
    }

    fn capture(journal: &str) -> Capture {
        let events = load(SPEC).events.into_iter();
        let events = events.map(|event| Event { name: event.name, attr: event.attr.known, ..Event::default() });
        Capture { events: events.collect(), journal: journal.to_owned(), ..Capture::default() }
    }

    fn refusal(journal: &str, from: &str, to: &str) -> String {
        open(&capture(journal), &load(&SPEC.replace(from, to))).unwrap_err()
    }

    #[test]
    fn the_first_form_keeps_its_contents_and_gains_the_rest_from_the_spec() {
        let (stored, spec) = (capture(FIRST_FORM), load(SPEC));
        let (capture, journal) = open(&stored, &spec).unwrap();
        assert_eq!(journal.identity, Identity::of(&spec));
        assert_eq!(Vec::from_iter(capture.events.iter().map(|event| event.period_changes)), [true, false]);
        assert!(journal.lapped.is_empty() && journal.output.is_empty());
        assert_eq!((journal.observations[0].step, journal.observations[0].parts[0].data[0]), (None, 5));
        assert_eq!((journal.ledger.elapsed, journal.full_rings, &*journal.notes[0]), (7, vec![1], "a note"));
    }

    #[test]
    fn the_first_form_is_refused_for_a_spec_with_other_events() {
        assert!(refusal(FIRST_FORM, "period: 1", "period: 3").contains("\"faults\" has another `sample_period`"));
        assert!(refusal(FIRST_FORM, "major", "minor").contains("\"other\" has another `config`"));
        assert!(refusal(FIRST_FORM, "other", "third").contains("not recorded with this spec's events"));
    }

    #[test]
    fn todays_form_is_read_unchanged_and_only_for_its_own_case() {
        let spec = load(SPEC);
        let identity = Identity::of(&spec);
        let text = Journal { identity, lapped: vec![1], output: "done".into(), ..Journal::new() }.to_json();
        assert_eq!(open(&capture(&text), &spec).unwrap().1.to_json(), text);
        assert!(refusal(&text, "value: 2", "value: 3").contains("another `workload`"));
    }

    #[test]
    fn a_damaged_or_later_journal_is_refused() {
        let spec = load(SPEC);
        assert!(open(&capture(r#"{ "version": 1 }"#), &spec).unwrap_err().contains("is damaged"));
        assert!(open(&capture(r#"{ "version": 2 }"#), &spec).unwrap_err().contains("needs a newer perfspec"));
    }
}

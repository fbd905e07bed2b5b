//! Works out expectations about counters and reads from what some runs had in common.

use super::proposals::{LEAST_UNSTEADY, at_least, range, roughly};
use super::quoted;
use crate::host::recorder::Recording;
use perfspec_core::journal::{Observation, ObservationKind};
use perfspec_core::spec::Spec;
use perfspec_core::spec::events::{EventSpec, Output};
use perfspec_records::abi::attr;
use perfspec_records::abi::bits::read;
use perfspec_records::value::{self, Value};

/// The values of more reads than this are not listed one by one.
const LONGEST_SEQUENCE: usize = 8;

/// Returns each expectation as an item of a YAML list.
pub fn propose(spec: &Spec, runs: &[Recording]) -> Vec<String> {
    let mut proposals = Vec::new();
    for (index, event) in spec.events.iter().enumerate().filter(|(_, event)| event.fails.is_none()) {
        let (name, member) = (quoted(&event.name), place_in_group(spec, index));
        let path = member.map_or_else(|| "value".to_owned(), |member| format!("values.{member}.value"));
        let of_runs = |kind| Vec::from_iter(runs.iter().map(|run| values(run, index, member, kind)));
        let (counters, reads) = (of_runs(ObservationKind::Counter.name()), of_runs("read"));
        if let Some(value) = matcher(spec, event, &counters, 0).filter(|_| !has_samples(event)) {
            proposals.push(format!("  - counter: {name}\n    is: {{ {path}: {value} }}\n"));
        }
        let Some(count @ 1..) = reads.first().map(Vec::len) else { continue };
        let read = |nth| matcher(spec, event, &reads, nth).map(|value| format!("{{ {path}: {value} }}"));
        let assertion = match (0..count).map(read).collect::<Option<Vec<_>>>() {
            Some(all) if count <= LONGEST_SEQUENCE => format!("sequence: [{}]", all.join(", ")),
            _ => format!(
                "count: {count}{}",
                read(count - 1).map(|last| format!("\n    last: {last}")).unwrap_or_default()
            ),
        };
        proposals.push(format!("  - reads: {{ event: {name} }}\n    {assertion}\n"));
    }
    proposals
}

pub fn has_samples(event: &EventSpec) -> bool {
    event.attr.known.has(attr::SAMPLE_PERIOD) && event.output != Output::None
}

/// Returns the expectation that an event can be read at the end, for when nothing more is known about it.
pub fn is_readable(event: &EventSpec) -> String {
    format!("  - {{ counter: {}, count: 1 }}\n", quoted(&event.name))
}

/// Returns the event's index among the values of a read, if a read gives those of its whole group.
fn place_in_group(spec: &Spec, index: usize) -> Option<usize> {
    let leader = spec.events[index].leader.unwrap_or(index);
    let siblings = spec.events[..=index].iter().filter(|event| event.leader == Some(leader) && event.fails.is_none());
    (spec.events[index].attr.known.get(attr::READ_FORMAT) & read::GROUP != 0).then(|| siblings.count())
}

/// Lists the counts that a run's observations of one kind had for an event.
fn values(run: &Recording, event: usize, member: Option<usize>, kind: &str) -> Vec<Option<u64>> {
    let seen = run.journal.observations.iter().filter(|seen| seen.event == Some(event) && seen.kind.name() == kind);
    let count = |seen: &Observation| {
        let all = seen.kind.result().decode(seen, run.capture.events.get(event)).ok()?;
        let own = match member.zip(value::field(&all, "values")) {
            Some((member, Value::List(values))) => {
                if let Value::Map(own) = values.get(member)? {
                    own
                } else {
                    &all
                }
            }
            _ => &all,
        };
        value::field(own, "value")?.number()?.try_into().ok()
    };
    seen.map(count).collect()
}

/// Returns a value that matches the `nth` count of each run, and should match that of later runs.
fn matcher(spec: &Spec, event: &EventSpec, runs: &[Vec<Option<u64>>], nth: usize) -> Option<String> {
    let counts: Vec<u64> = runs.iter().map(|run| *run.get(nth)?).collect::<Option<_>>()?;
    let (least, most) = range(counts.into_iter());
    let is_aimed = event.attr.syntax.as_ref().is_some_and(|(syntax, _)| syntax.is_breakpoint() || syntax.is_uprobe());
    let is_steady = (is_aimed || event.attr.counts_faults()) && !event.is_cpu_wide();
    match is_steady {
        true if least == most && (is_aimed || spec.names.commands.is_empty()) => Some(least.to_string()),
        true if least >= LEAST_UNSTEADY => Some(roughly(least, most)),
        _ => (least >= LEAST_UNSTEADY).then(|| at_least(least)),
    }
}

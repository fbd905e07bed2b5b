//! Checks the names in an expectation against a capture that the spec did not describe.
//!
//! The loader knows nothing of such a capture's events, so this does for it what the loader does for a live case.

use super::evidence::{Matching, Row};
use crate::spec::expect::{Condition, Expectation, Matcher, Path, Selection, Subject};
use crate::spec::syntax::Location;
use crate::suggest::closest;
use perfspec_records::abi::fields::{self, Role};
use perfspec_records::abi::{Arch, record_type};
use perfspec_records::capture::{Event, Gap};
use perfspec_records::text::matches_pattern;
use perfspec_records::value::Value;

/// Notes a doubt for each event and each field that the capture lacks.
pub(super) fn check(expectation: &Expectation, matching: &Matching<'_>) {
    let (selection, evidence) = (&expectation.selection, matching.evidence);
    let names = || evidence.events.iter().map(|event| event.name.as_str());
    for condition in expectation.conditions().filter(|condition| condition.role == Role::EventName) {
        for pattern in
            condition.matcher.texts().into_iter().filter(|pattern| !names().any(|name| matches_pattern(pattern, name)))
        {
            let hint = closest(pattern, names()).map_or_else(
                || format!("it has {}", Vec::from_iter(names()).join(", ")),
                |name| format!("did you mean `{name}`?"),
            );
            matching
                .doubt(condition.at, fields::EVENT.name, || format!("the capture has no event `{pattern}`; {hint}"));
        }
    }
    if !selection.subject.is_recorded() {
        return;
    }
    doubt_undecoded_trace(selection, matching);
    doubt_unlisted_mappings(expectation, matching);
    let recordable = recordable(selection, matching);

    let lacks = |at: Location, path: &Path| {
        let name = path.declared();
        let whole = Path::new(&name);
        let has_it =
            |row: &Row| (is_of_its_events(selection, row, matching) && row.value(&whole).is_some()).then_some(());
        if !name.is_empty() && !recordable.contains(&name) && evidence.find_map(selection.subject, has_it).is_none() {
            matching.doubt(at, &name, || format!("the capture's events do not record `{name}`"));
        }
    };
    let is_of_rows = |condition: &&Condition| expectation.paths().any(|path| *path == condition.path);
    for condition in
        expectation.conditions().filter(is_of_rows).filter(|condition| condition.matcher != Matcher::Absent)
    {
        lacks(condition.at, &condition.path);
    }
}

/// Doubts a selection that would take the samples in a trace, if that trace is not decoded.
fn doubt_undecoded_trace(selection: &Selection, matching: &Matching<'_>) {
    let evidence = matching.evidence;
    let Some(gap) = evidence.ending().gaps.iter().find(|gap| matches!(gap, Gap::Trace { .. })) else { return };
    let names_samples = selection.words(fields::TYPE).is_some_and(|types| types.contains(&"SAMPLE"));
    let takes = |(index, event): (usize, &Event)| {
        let (tracing, mut row) = (&evidence.census().tracing, Row::blank(Subject::Samples));
        row.set(&Path::of(fields::EVENT), Some(Value::text(&event.name)));
        (tracing.is_empty() || tracing.contains(&index)) && is_of_its_events(selection, &row, matching)
    };
    if (selection.subject == Subject::Samples || names_samples) && evidence.events.iter().enumerate().any(takes) {
        matching.doubt(selection.at, "", || format!("the capture has samples that were not read: {gap}"));
    }
}

/// Doubts a condition on a file or a symbol, if a sample has no file because its mapping may not have been listed.
fn doubt_unlisted_mappings(expectation: &Expectation, matching: &Matching<'_>) {
    let (evidence, selection) = (matching.evidence, &expectation.selection);
    let cut = &evidence.census().partly_mapped;
    let is_resolved = |condition: &&Condition| {
        matches!(condition.role, Role::File | Role::Symbol) && !condition.path.is(fields::FILENAME)
    };
    let Some(condition) = expectation.conditions().find(is_resolved).filter(|_| !cut.is_empty()) else { return };
    let (file, user) = (Path::new("dso"), Value::text("user"));
    let unmapped = |row: &Row| {
        let lacks_file = row.get(fields::CPUMODE) == Some(&user) && row.value(&file).is_none();
        row.number(fields::PID)
            .filter(|pid| cut.contains(pid) && lacks_file && is_of_its_events(selection, row, matching))
    };
    if let Some(pid) = evidence.find_map(Subject::Samples, unmapped) {
        matching.doubt(condition.at, &condition.path.to_string(), || format!("perf ran out of time while it listed the mappings of process {pid}, so some of its samples have no file"));
    }
}

fn is_of_its_events(selection: &Selection, row: &Row, matching: &Matching<'_>) -> bool {
    selection
        .conditions
        .iter()
        .filter(|condition| condition.path.is(fields::EVENT))
        .all(|condition| matching.holds(condition, row))
}

/// Lists the fields that the selected events record. A tracepoint's own, and the ledger's, show only in the rows.
fn recordable(selection: &Selection, matching: &Matching<'_>) -> Vec<String> {
    let kinds: Vec<u32> = match (selection.subject, selection.words(fields::TYPE)) {
        (Subject::Samples, _) => vec![record_type::SAMPLE],
        (_, Some(types)) => types.into_iter().filter_map(record_type::number).collect(),
        (_, None) => record_type::ALL.iter().map(|&(_, kind)| kind).collect(),
    };
    let named = selection.words(fields::EVENT);
    let events = matching
        .evidence
        .events
        .iter()
        .filter(|event| named.as_ref().is_none_or(|named| named.contains(&event.name.as_str())));
    let archs = [Arch::X86_64, Arch::Aarch64, Arch::Arm, Arch::Other];
    let mut paths: Vec<String> =
        events.flat_map(|event| selection.subject.paths(&kinds, &event.attr, &archs)).collect();
    let has_rows = matching.evidence.count(selection.subject) > 0;
    paths.retain(|path| path != fields::TASK.name && !(has_rows && path.starts_with("regs_") && path.contains('.')));
    paths
}

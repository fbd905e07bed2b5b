//! Checks the names in an expectation against the file that a spec's `capture` key names.
//!
//! Such a spec declares no events, so the loader cannot check event and field names as it does for a live case.

use super::evidence::{Matching, Row};
use crate::spec::expect::{Condition, Expectation, Matcher, Path, Selection, Subject};
use crate::spec::syntax::Location;
use crate::suggest::closest;
use perfspec_records::abi::fields::{self, Role};
use perfspec_records::abi::{Arch, record_type};
use perfspec_records::capture::{Event, Gap};
use perfspec_records::text::matches_pattern;
use perfspec_records::value::Value;

/// Marks a condition as undecidable if it names an event or a field that the capture lacks.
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
            matching.note_undecidable(condition.at, fields::EVENT.name, || {
                format!("the capture has no event `{pattern}`; {hint}")
            });
        }
    }
    if !selection.subject.is_recorded() {
        return;
    }
    check_undecoded_trace(selection, matching);
    check_group_members(expectation, matching);
    let recordable = recordable(selection, matching);

    let lacks = |at: Location, path: &Path| {
        let name = path.declared();
        let whole = Path::new(&name);
        let has_it =
            |row: &Row| (is_of_its_events(selection, row, matching) && row.value(&whole).is_some()).then_some(());
        if !name.is_empty() && !recordable.contains(&name) && evidence.find_map(selection.subject, has_it).is_none() {
            matching.note_undecidable(at, &name, || format!("the capture's events do not record `{name}`"));
        }
    };
    let is_of_rows = |condition: &&Condition| expectation.paths().any(|path| *path == condition.path);
    for condition in
        expectation.conditions().filter(is_of_rows).filter(|condition| condition.matcher != Matcher::Absent)
    {
        lacks(condition.at, &condition.path);
    }
}

/// Marks a selection as undecidable if it would select the samples in an AUX trace that was not decoded.
fn check_undecoded_trace(selection: &Selection, matching: &Matching<'_>) {
    let evidence = matching.evidence;
    let Some(gap) = evidence.ending().gaps.iter().find(|gap| matches!(gap, Gap::Trace { .. })) else { return };
    let tracing = &evidence.census().tracing;
    let takes = |(index, event): (usize, &Event)| {
        (tracing.is_empty() || tracing.contains(&index)) && takes_samples_of(selection, event, matching)
    };
    if selects_samples(selection) && evidence.events.iter().enumerate().any(takes) {
        matching.note_undecidable(selection.at, "", || format!("the capture has samples that were not read: {gap}"));
    }
}

/// Marks a condition as undecidable if it names a group member that has no samples of its own, only counts in its
/// leader's samples.
fn check_group_members(expectation: &Expectation, matching: &Matching<'_>) {
    let (selection, events) = (&expectation.selection, &matching.evidence.events);
    for member in events.iter().filter(|event| selects_samples(selection) && event.is_sampled_by_leader(events)) {
        let names_it = |condition: &&Condition| {
            condition.path.is(fields::EVENT)
                && condition.matcher.texts().into_iter().any(|pattern| matches_pattern(pattern, &member.name))
        };
        if let Some(condition) = expectation.conditions().find(names_it)
            && takes_samples_of(selection, member, matching)
        {
            matching.note_undecidable(condition.at, fields::EVENT.name, || {
                format!(
                    "{} has no samples of its own; its counts are in `read.values` of its leader's samples",
                    member.name
                )
            });
        }
    }
}

fn selects_samples(selection: &Selection) -> bool {
    selection.subject == Subject::Samples
        || selection.words(fields::TYPE).is_some_and(|types| types.contains(&"SAMPLE"))
}

fn takes_samples_of(selection: &Selection, event: &Event, matching: &Matching<'_>) -> bool {
    let mut row = Row::blank(Subject::Samples);
    row.set(&Path::of(fields::EVENT), Some(Value::text(&event.name)));
    is_of_its_events(selection, &row, matching)
}

pub(super) fn is_of_its_events(selection: &Selection, row: &Row, matching: &Matching<'_>) -> bool {
    selection
        .conditions
        .iter()
        .filter(|condition| condition.path.is(fields::EVENT))
        .all(|condition| matching.holds(condition, row))
}

/// Lists the fields that the attrs of the selected events imply. A tracepoint's own fields, and those that come from
/// the ledger, can be found only by looking at the rows.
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
    let mut paths: Vec<String> =
        events.flat_map(|event| selection.subject.paths(&kinds, &event.attr, &Arch::ALL)).collect();
    let has_rows = matching.evidence.count(selection.subject) > 0;
    paths.retain(|path| path != fields::TASK.name && !(has_rows && path.starts_with("regs_") && path.contains('.')));
    paths
}

//! What a person reviews after a kernel upgrade: the evidence, short, stable and in the spec's own words.

mod fold;
mod line;
mod masks;
mod shape;

use super::evidence::{Evidence, Matching, Row, value};
use crate::spec::Spec;
use crate::spec::expect::{Role, SnapshotKind, Subject};
use line::Writer;
use masks::Masks;
use perfspec_records::value::field;

pub fn transcript(spec: &Spec, evidence: &Evidence) -> Option<String> {
    let writer = Writer { evidence, masks: Masks::new(spec, evidence), fields: &spec.snapshot.fields };
    let text = match spec.snapshot.kind {
        SnapshotKind::None => return None,
        SnapshotKind::Shape => shape::shape(spec, &writer),
        SnapshotKind::Transcript => sections(spec, evidence).iter().map(|rows| section(spec, rows, &writer)).collect(),
    };
    Some(if text.is_empty() { "nothing\n".to_owned() } else { text })
}

/// Each event's records, in time order, and then what the steps saw. Events that fire together are kept
/// apart, because the kernel promises no order among them.
fn sections<'a>(spec: &Spec, evidence: &'a Evidence) -> Vec<Vec<(Subject, &'a Row)>> {
    let (mut records, observed): (Vec<_>, Vec<_>) = match &spec.snapshot.selection {
        Some(selection) => {
            let rows = Matching::new(evidence).select(selection).into_iter().map(|row| (selection.subject, row));
            rows.partition(|(subject, _)| subject.is_recorded())
        }
        None => {
            let is_news = |(subject, row): &&(Subject, Row)| match subject {
                Subject::Attr => field(&row.fields, "fails").is_some(),
                // An event that the hardware forced is not on every machine.
                Subject::Counter => row.event.is_some_and(|event| event < spec.events.len()),
                other => *other != Subject::Page,
            };
            let observed = evidence.observed.iter().filter(is_news).map(|(subject, row)| (*subject, row));
            (evidence.records.iter().map(|row| (Subject::Records, row)).collect(), observed.collect())
        }
    };
    records.sort_by_key(|(_, row)| row.event);
    records.chunk_by(|(_, one), (_, other)| one.event == other.event).map(<[_]>::to_vec).chain([observed]).collect()
}

fn section(spec: &Spec, rows: &[(Subject, &Row)], writer: &Writer<'_>) -> String {
    let mut rows = rows.to_vec();
    if let Some(path) = &spec.snapshot.each {
        // By name, since which task or CPU comes first is chance.
        let name =
            |row: &Row| value(row, path).map(|value| writer.evidence.show(&path.declared(), Role::of(path), &value));
        rows.sort_by_cached_key(|(_, row)| name(row));
    }
    fold::fold(&rows.iter().map(|&(subject, row)| writer.line(subject, row)).collect::<Vec<_>>())
}

//! What a person reviews after a kernel upgrade: the evidence, short, stable and in the spec's own words.

mod fold;
mod line;
mod masks;
mod read;
mod relations;
mod rows;
mod shape;

pub use read::read as read_transcript;
pub use rows::{RowRun, WrittenRow, print as print_transcript, unfold};

use super::evidence::{Evidence, Matching, Row};
use crate::spec::Spec;
use crate::spec::expect::{SnapshotKind, Subject};
use crate::spec::results;
use fold::RunFolder;
use line::Writer;
pub(super) use masks::Masks;
use perfspec_records::decode::FieldSet;
use std::collections::BTreeMap;

/// Gives the rows of the transcript, or nothing if the spec has none.
pub fn rows(spec: &Spec, evidence: &Evidence<'_>) -> Option<Vec<RowRun>> {
    let writer = Writer { evidence, masks: Masks::new(spec, evidence), fields: &spec.snapshot.fields };
    Some(match spec.snapshot.kind {
        SnapshotKind::None => return None,
        SnapshotKind::Shape => shape::shape(spec, &writer),
        SnapshotKind::Relations => {
            let of_section = |rows: Vec<Row>| {
                let mut section = Section::default();
                rows.iter().for_each(|row| section.push(spec, row, &writer));
                section.finish()
            };
            relations::Relations::new(spec, evidence, &writer.masks)
                .sections()
                .into_iter()
                .flat_map(of_section)
                .collect()
        }
        SnapshotKind::Transcript => sections(spec, &writer),
    })
}

/// Gives each event's records in time order, and then what the steps saw. Events that fire together are kept
/// apart, because the kernel promises no order among them.
fn sections(spec: &Spec, writer: &Writer<'_>) -> Vec<RowRun> {
    let is_news = |row: &&Row| match row.subject() {
        Subject::Attr => row.get(results::FAILS).is_some(),
        // An event that the hardware forced is not on every machine.
        Subject::Counter => row.event.is_some_and(|event| event < spec.events.len()),
        Subject::Page | Subject::Pending => false,
        _ => true,
    };
    let (evidence, mut sections) = (writer.evidence, BTreeMap::<_, Section>::new());
    let mut add = |row: &Row| {
        let place = if row.subject().is_recorded() { (false, row.event) } else { (true, None) };
        sections.entry(place).or_default().push(spec, row, writer);
    };
    match &spec.snapshot.selection {
        Some(selection) if selection.by_arrival => {
            Matching::new(evidence).select(selection, FieldSet::ALL).iter().for_each(add)
        }
        Some(selection) => Matching::new(evidence).each_selected(selection, FieldSet::ALL, add),
        None => {
            evidence.each(Subject::Records, FieldSet::ALL, &mut add);
            evidence.all_results().filter(is_news).for_each(add);
        }
    }
    sections.into_values().flat_map(Section::finish).collect()
}

/// Its lines are sorted by the value that `each` names, since which task or CPU comes first is chance.
#[derive(Default)]
struct Section(BTreeMap<Option<String>, RunFolder>);

impl Section {
    fn push(&mut self, spec: &Spec, row: &Row, writer: &Writer<'_>) {
        let key = spec.snapshot.each.as_ref().and_then(|path| writer.evidence.show_in(row, path));
        self.0.entry(key).or_default().push(writer.line(row));
    }

    fn finish(self) -> Vec<RowRun> {
        let mut folders = self.0.into_values();
        let mut whole = folders.next().unwrap_or_default();
        folders.for_each(|folder| whole.append(folder));
        whole.finish()
    }
}

//! Builds the transcript, which a person reviews after a kernel upgrade: the evidence as short, stable text that uses
//! the spec's own names.

mod caused;
mod decided;
mod fold;
mod line;
mod masks;
mod outline;
mod read;
mod relations;
mod respell;
mod rows;
mod shape;
mod steady;

pub use read::read as read_transcript;
pub use respell::in_bytes_and_names;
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

/// Returns the rows of the transcript, or `None` if the spec says `snapshot: none`.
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

/// Returns the text that a result folder keeps as the transcript of a case that has no snapshot.
pub fn outline(spec: &Spec, evidence: &Evidence<'_>) -> String {
    print_transcript(&outline::outline(spec, &Writer { evidence, masks: Masks::new(spec, evidence), fields: &[] }))
}

/// Returns each event's records in time order, and then the observations. Each event gets its own section, because the
/// kernel promises no order among events that fire together.
fn sections(spec: &Spec, writer: &Writer<'_>) -> Vec<RowRun> {
    let is_shown = |row: &&Row| match row.subject() {
        Subject::Attr => row.get(results::FAILS).is_some(),
        // An event that was added because the hardware requires it does not exist on every machine.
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
        None if spec.tool.is_some() => {
            evidence.each(Subject::Records, FieldSet::ALL, |row| {
                Some(row).filter(|row| caused::by_steps(row, spec, evidence)).into_iter().for_each(&mut add)
            });
            evidence.all_results().filter(is_shown).filter(|row| caused::by_steps(row, spec, evidence)).for_each(add);
        }
        None => {
            evidence.each(Subject::Records, FieldSet::ALL, &mut add);
            evidence.all_results().filter(is_shown).for_each(add);
        }
    }
    sections.into_values().flat_map(Section::finish).collect()
}

/// A section's lines, grouped by the value of the `each` field, because the order of tasks or CPUs varies between runs.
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

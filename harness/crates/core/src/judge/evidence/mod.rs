//! Everything that a case is judged on, as rows with named fields: records, and what the steps saw.

mod matching;
pub mod naming;
mod observed;

pub use matching::Matching;

use crate::journal::{Journal, Ledger};
use crate::spec::expect::{Path, Subject};
use perfspec_records::abi::{attr, record_type};
use perfspec_records::capture::Event;
use perfspec_records::stream::{Decoded, Replay};
use perfspec_records::value::{Value, field};
use std::borrow::Cow;
use std::collections::HashMap;

/// For a row that is no record, `offset` is its place among the observations.
pub type Row = Decoded;

pub struct Evidence {
    pub events: Vec<Event>,
    /// In time order.
    pub records: Vec<Row>,
    pub observed: Vec<(Subject, Row)>,
    /// Empty for a capture that another tool made.
    pub journal: Journal,
    /// Records that arrived behind a later one.
    pub late: u64,
    tasks: HashMap<u32, usize>,
}

impl Evidence {
    /// Fails if something that the kernel returned to a step cannot be decoded.
    pub fn new(replay: Replay, journal: Journal) -> Result<Evidence, String> {
        let tasks = journal.ledger.tasks.iter().enumerate().map(|(index, task)| (task.tid, index)).collect();
        let mut observed = observed::rows(&journal.observations, &replay.events)?;
        observed.extend(replay.trace_errors.into_iter().map(observed::trace_error));
        let mut evidence = Evidence {
            events: replay.events,
            records: Vec::new(),
            observed: Vec::new(),
            journal,
            late: replay.late,
            tasks,
        };
        let mut records = replay.records;
        // The loss that `perf record` repeats at its end has been counted already.
        records.retain(|row| row.kind != record_type::LOST_SAMPLES || field(&row.fields, "from_perf").is_none());
        records.iter_mut().for_each(|row| evidence.add_ledger_fields(row));
        observed.iter_mut().for_each(|(_, row)| evidence.count_cpus(&mut row.fields));
        (evidence.records, evidence.observed) = (records, observed);
        Ok(evidence)
    }

    pub fn ledger(&self) -> &Ledger {
        &self.journal.ledger
    }

    pub fn rows(&self, subject: Subject) -> Vec<&Row> {
        match subject {
            Subject::Samples => self.records.iter().filter(|row| row.kind == record_type::SAMPLE).collect(),
            Subject::Records => self.records.iter().collect(),
            _ => self.observed.iter().filter(|(of, _)| *of == subject).map(|(_, row)| row).collect(),
        }
    }

    pub fn task(&self, tid: i128) -> Option<&crate::journal::Task> {
        self.tasks.get(&u32::try_from(tid).ok()?).map(|&index| &self.ledger().tasks[index])
    }

    /// The clock of a row's timestamps, unless that is perf's own.
    pub fn clock(&self, row: &Row) -> Option<i32> {
        let attr = &self.events.get(row.event?)?.attr;
        attr.has(attr::USE_CLOCKID).then(|| attr.get(attr::CLOCKID) as i32)
    }

    fn add_ledger_fields(&self, row: &mut Row) {
        if self.ledger().tasks.is_empty() {
            return;
        }
        self.count_cpus(&mut row.fields);
        let number = |name| field(&row.fields, name).and_then(Value::number);
        if let Some(tid) = number("tid") {
            let task = self.task(tid).filter(|task| number("pid") == Some(task.pid.into()));
            row.fields.push(("task".into(), task.map_or(Value::Text("other".into()), |task| Value::text(&task.name))));
        }
        for (_, value) in row.fields.iter_mut().filter(|(name, _)| name == "stack_user") {
            if let Value::Map(stack) = value
                && let Some(Value::Bytes(data)) = field(stack, "data")
            {
                let words =
                    data.as_chunks().0.iter().take(4).map(|word| Value::Hex(u64::from_le_bytes(*word))).collect();
                stack.push(("words".into(), Value::List(words)));
            }
        }
    }

    /// Renumbers CPUs as the spec counts them. One that the run may not use becomes text, and so equals no number.
    fn count_cpus(&self, fields: &mut perfspec_records::value::Fields) {
        for (name, value) in fields {
            match (name.as_ref(), &mut *value) {
                ("sample_id", Value::Map(trailer)) => self.count_cpus(trailer),
                ("cpu", &mut Value::Unsigned(cpu)) => {
                    let index = self.ledger().cpus.iter().position(|&usable| u64::from(usable) == cpu);
                    *value = index
                        .map_or_else(|| Value::text(format!("unusable-{cpu}")), |index| Value::Unsigned(index as u64));
                }
                _ => {}
            }
        }
    }
}

pub fn value<'a>(row: &'a Row, path: &Path) -> Option<Cow<'a, Value>> {
    path.find(&row.fields, &row.bytes)
}

pub fn number(row: &Row, name: &str) -> Option<i128> {
    field(&row.fields, name)?.number()
}

/// The rows for each value of a field, in the order that the values first appear.
pub fn grouped<'a>(rows: &[&'a Row], by: &Path) -> Vec<Vec<&'a Row>> {
    let (mut groups, mut places) = (Vec::<Vec<&Row>>::new(), HashMap::new());
    for &row in rows {
        let place = *places.entry(value(row, by)).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(row);
    }
    groups
}

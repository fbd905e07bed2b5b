//! Iterates over the rows. Unless there are few records, each pass decodes them from their source again.

use super::census::{Census, Ending};
use super::{Evidence, Row, unnamed, unresolved};
use crate::spec::expect::{Path, Subject};
use perfspec_records::abi::{fields, record_type};
use perfspec_records::decode::FieldSet;
use perfspec_records::stream::{self, Decoded, Totals};
use perfspec_records::value::Value;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::ControlFlow::{self, Break, Continue};

/// A source of up to this many bytes is decoded once and kept in memory, where it takes about twenty times the space.
pub const MOST_HELD: u64 = 1 << 20;

impl<'a> Evidence<'a> {
    /// Keeps the records in memory, if they take no more than `most` bytes.
    pub fn hold(&mut self, most: u64) {
        let (mut rows, mut size) = (Vec::new(), 0);
        let mut keep = |row: &Row| {
            size += row.bytes.len() as u64;
            rows.push(row.clone());
            if size > most { Break(()) } else { Continue(()) }
        };
        if self.replay.size() <= most && self.read(FieldSet::ALL, || None, &mut keep).is_continue() {
            self.held = Some(rows);
            self.results.extend(
                self.ending.get_mut().map(|ending| std::mem::take(&mut ending.trace_errors)).unwrap_or_default(),
            );
        }
    }

    /// Returns the in-memory list that holds a subject's rows among others, or `None` if the records are not kept.
    pub fn held(&self, subject: Subject) -> Option<&[Row]> {
        if subject.is_recorded() { self.held.as_deref() } else { Some(&self.results) }
    }

    pub fn rows_mut(&mut self, subject: Subject) -> Option<&mut Vec<Row>> {
        if subject.is_recorded() { self.held.as_mut() } else { Some(&mut self.results) }
    }

    /// Lists the rows of a subject other than `samples` and `records`.
    pub fn results_of(&self, subject: Subject) -> Vec<&Row> {
        let errors = if subject == Subject::TraceErrors { &self.ending().trace_errors[..] } else { &[] };
        self.results.iter().filter(|row| row.subject() == subject).chain(errors).collect()
    }

    /// Returns the harness's final read of an event.
    pub fn counter(&self, event: usize) -> Option<&Row> {
        self.results.iter().rfind(|row| row.subject() == Subject::Counter && row.event == Some(event))
    }

    pub fn all_results(&self) -> impl Iterator<Item = &Row> {
        self.results.iter().chain(&self.ending().trace_errors)
    }

    /// Calls `visit` with each of a subject's rows. A sample may lack the fields that are not in `needed`.
    pub fn each(&self, subject: Subject, needed: FieldSet, mut visit: impl FnMut(&Row)) {
        _ = self.pass(subject, needed, |row| {
            visit(row);
            Continue(())
        });
    }

    /// Stops at the first row for which `find` returns a value.
    pub fn find_map<T>(&self, subject: Subject, mut find: impl FnMut(&Row) -> Option<T>) -> Option<T> {
        let mut found = None;
        _ = self.pass(subject, FieldSet::ALL, |row| {
            found = find(row);
            if found.is_some() { Break(()) } else { Continue(()) }
        });
        found
    }

    /// Returns the records that have these sequence numbers.
    pub fn records_at(&self, sequences: BTreeSet<usize>) -> Vec<Row> {
        if let Some(rows) = &self.held {
            return rows.iter().filter(|row| sequences.contains(&row.sequence)).cloned().collect();
        }
        let (mut rows, left) = (Vec::new(), RefCell::new(sequences.into_iter().peekable()));
        let next = || left.borrow_mut().peek().copied();
        // The first record cannot be asked for whole while the one before it is read.
        for (needed, last) in [(FieldSet::ALL, 0), (FieldSet::NONE, usize::MAX)] {
            let is_done = || next().is_none_or(|sequence| sequence > last);
            let mut keep = |row: &Row| {
                rows.extend(left.borrow_mut().next_if_eq(&row.sequence).map(|_| row.clone()));
                if is_done() { Break(()) } else { Continue(()) }
            };
            if !is_done() {
                _ = self.read(needed, next, &mut keep);
            }
        }
        rows
    }

    fn pass(
        &self,
        subject: Subject,
        needed: FieldSet,
        mut visit: impl FnMut(&Row) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut visit = |row: &Row| if row.is_of(subject) { visit(row) } else { Continue(()) };
        match &self.held {
            _ if !subject.is_recorded() => self.results_of(subject).into_iter().try_for_each(visit),
            Some(rows) => rows.iter().try_for_each(visit),
            None => self.read(needed, || None, &mut visit),
        }
    }

    /// Decodes the records from their source. The first pass that reaches the end also takes the census. `whole`
    /// gives the sequence number of a coming record that must have all of its fields.
    fn read(
        &self,
        mut needed: FieldSet,
        whole: impl Fn() -> Option<usize>,
        visit: &mut impl FnMut(&Row) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut census = self.census.get().is_none().then(|| Census::new(self.events.len()));
        let wants_task = needed.has(fields::TASK.name);
        needed = needed.and(FieldSet::of([fields::TIME.name]));
        if wants_task {
            needed = needed.and(FieldSet::of([fields::PID.name, fields::TID.name]));
        }
        if self.has_symbols {
            needed = self.with_signs_of_missing_frames(unnamed::with_addresses(needed));
        }
        needed = unresolved::with_prerequisites(needed, self.has_symbols);
        let mut reported = 0;
        let (mut row, mut sequences, mut totals) = (Row::blank(Subject::Records), 0.., Totals::default());
        let mut each = |record: &mut Decoded| {
            row.refill(sequences.next().unwrap_or(usize::MAX), record);
            let mut flow = Continue(());
            if row.is_record(record_type::SAMPLE) || keep_new_loss(&mut row, &mut reported) {
                self.complete(&mut row, wants_task || whole().is_some());
                census.iter_mut().for_each(|census| census.count(&row));
                flow = visit(&row);
            }
            record.wants_next_whole = whole().is_some_and(|sequence| sequence == row.sequence + 1);
            flow
        };
        match self.replay.read(needed, &mut each, &mut totals) {
            Err(stream::Error::Stopped) => return Break(()),
            Err(error) => _ = self.error.borrow_mut().get_or_insert(error),
            Ok(()) => {}
        }
        let Totals { late, misplaced, events, trace_errors, warnings, gaps, .. } = totals;
        let errors = (self.journal.observations.len() + self.results.len()..).zip(trace_errors);
        let trace_errors = errors.map(|(sequence, text)| Row::of_trace_error(sequence, text)).collect();
        _ = self.ending.set(Ending { late, misplaced, events, trace_errors, warnings, gaps });
        if let Some(census) = census {
            _ = self.census.set(census);
        }
        Continue(())
    }

    pub fn census(&self) -> &Census {
        if self.census.get().is_none() {
            _ = self.read(FieldSet::NONE, || None, &mut |_| Continue(()));
        }
        self.census.get().expect("a whole pass takes the census")
    }

    pub fn ending(&self) -> &Ending {
        self.census();
        self.ending.get().expect("the ending is set with the census")
    }

    /// Returns the first error that any pass met.
    pub fn take_error(&self) -> Option<stream::Error> {
        self.census();
        self.error.take()
    }
}

/// At its end, `perf record` reports each event's losses once more. This function reduces such a row to the losses that
/// no LOST record has reported, and returns whether to keep the row. `reported` counts the losses that LOST records
/// have reported and perf has not yet repeated.
///
/// A LOST record belongs to whichever event next writes to the ring, so only the totals over all events can be
/// compared.
fn keep_new_loss(row: &mut Row, reported: &mut i128) -> bool {
    let lost = row.number(fields::LOST).unwrap_or(0);
    if row.is_record(record_type::LOST) {
        *reported += lost;
    }
    if !row.is_closing_loss() {
        return true;
    } else if row.get(fields::FILTERED).is_some() {
        return false;
    }
    let repeated = lost.min(*reported);
    *reported -= repeated;
    row.set(&Path::of(fields::LOST), Some(Value::Unsigned((lost - repeated) as u64)));
    lost > repeated
}

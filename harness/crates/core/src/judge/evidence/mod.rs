//! Everything that a case is judged on, as rows with named fields: the records, and the steps' observations.

mod bound;
mod census;
mod ids;
mod matching;
pub mod naming;
mod notation;
mod passes;
mod row;
mod selector;
mod shortfall;
mod summary;
mod symbol_names;
mod terms;
mod tool;
mod unnamed;
mod unread;
mod unresolved;
mod witnesses;

pub use bound::{AllBound, Bound};
pub use census::RingCensus;
pub use matching::{Matching, Undecidable};
pub use passes::MOST_HELD;
pub use row::{OTHER_TASK, Row, RowKind};
pub use selector::{Lacking, Selector, fields_of};
pub use summary::Summary;
pub use unnamed::is_of_symbols;
pub use witnesses::{Witness, Witnesses};

use crate::journal::{Journal, Ledger, Mark, Task};
use crate::spec::expect::Subject;
use crate::spec::{Spec, results};
use census::{Census, Ending};
use notation::Notation;
use perfspec_records::abi::{attr, event_names, fields};
use perfspec_records::capture::Event;
use perfspec_records::stream::{self, Replay};
use perfspec_records::value::{Fields, Value, field};
use rustc_hash::FxHashMap;
use shortfall::Shortfall;
use std::cell::{OnceCell, RefCell};

pub struct Evidence<'a> {
    pub events: Vec<Event>,
    /// The rows that are not records, in the order that they were seen.
    results: Vec<Row>,
    /// The journal is empty for a capture that another tool made.
    pub journal: &'a Journal,
    pub notation: Notation,
    replay: &'a dyn Replay,
    has_symbols: bool,
    /// The names that the spec lists for a program's threads, and that no thread took.
    unnamed_threads: Vec<String>,
    /// All records in time order, if there are few enough to keep in memory.
    held: Option<Vec<Row>>,
    census: OnceCell<Census>,
    ending: OnceCell<Ending>,
    error: RefCell<Option<stream::Error>>,
    /// One entry for each event.
    shortfalls: Vec<Shortfall>,
    /// The index of each tid among the ledger's tasks.
    tasks: FxHashMap<u32, usize>,
}

impl<'a> Evidence<'a> {
    /// Fails if something that the kernel returned to a step cannot be decoded.
    pub fn new(
        spec: &Spec,
        replay: &'a dyn Replay,
        events: Vec<Event>,
        journal: &'a Journal,
    ) -> Result<Evidence<'a>, String> {
        let mut results = Vec::new();
        for (sequence, seen) in journal.observations.iter().enumerate().filter(|(_, seen)| !seen.parts.is_empty()) {
            results.push(Row::of_observation(sequence, seen, &events)?);
        }
        let shortfalls = events.iter().enumerate().map(|(index, event)| Shortfall::of(event, index, spec)).collect();
        let tasks = journal.ledger.tasks.iter().enumerate().map(|(index, task)| (task.tid, index)).collect();
        let (held, census, ending, error) = Default::default();
        let evidence = Evidence {
            events,
            results: Vec::new(),
            journal,
            notation: Notation::of(spec),
            replay,
            unnamed_threads: (spec.names.commands.iter().flat_map(|command| &command.threads))
                .filter(|name| journal.ledger.tasks.iter().all(|task| task.name != **name))
                .cloned()
                .collect(),
            has_symbols: replay.symbolizer().is_some(),
            held,
            census,
            ending,
            error,
            shortfalls,
            tasks,
        };
        for row in &mut results {
            evidence.renumber_cpus(&mut row.fields);
            if let Some(event) = evidence.trapping_event(row) {
                row.fields.push((fields::EVENT.name.into(), Value::text(&event.name)));
            }
        }
        ids::add_names(spec, &evidence.events, &mut results);
        results.extend(spec.tool.iter().zip(&journal.tool).flat_map(|(tool, run)| evidence.tool_rows(tool, run)));
        Ok(Evidence { results, ..evidence })
    }

    pub fn ledger(&self) -> &Ledger {
        &self.journal.ledger
    }

    /// Whether there is a ledger. A capture that another tool made has no ledger.
    pub fn has_ledger(&self) -> bool {
        !self.ledger().tasks.is_empty()
    }

    pub fn count(&self, subject: Subject) -> usize {
        match subject {
            Subject::Samples => self.census().samples,
            Subject::Records => self.census().records,
            _ => self.results_of(subject).len(),
        }
    }

    pub fn mark(&self, name: &str) -> Option<&Mark> {
        self.ledger().marks.iter().find(|mark| mark.name == name)
    }

    /// Lists the members of the event's group in the order of a group read: the leader, then the siblings as they were
    /// opened.
    pub fn group(&self, event: usize) -> Vec<usize> {
        let leader = self.events.get(event).and_then(|event| event.leader).unwrap_or(event);
        let mut siblings: Vec<usize> =
            (0..self.events.len()).filter(|&other| self.events[other].leader == Some(leader)).collect();
        if self.has_ledger() && self.journal.tool.is_none() {
            siblings.retain(|&sibling| !self.events[sibling].ids.is_empty());
            siblings.sort_by_key(|&sibling| self.events[sibling].ids.last());
        }
        [vec![leader], siblings].concat()
    }

    /// Whether the event is `cpu-clock` or `task-clock`.
    pub fn is_timer(&self, event: usize) -> bool {
        let attr = &self.events[event].attr;
        attr.get(attr::TYPE) == event_names::TYPE_SOFTWARE && event_names::is_timer(attr.get(attr::CONFIG))
    }

    /// Finds the event that sent a SIGTRAP: the only event with `sigtrap`, or the only one with that type and
    /// `sig_data`.
    fn trapping_event(&self, row: &Row) -> Option<&Event> {
        let sent = (row.number(results::PERF_TYPE)?, row.number(results::PERF_DATA)?);
        let mut senders: Vec<_> =
            self.events.iter().filter(|event| event.attr.has(attr::SIGTRAP) && !event.ids.is_empty()).collect();
        if senders.len() > 1 {
            senders.retain(|event| (event.attr.get(attr::TYPE).into(), event.attr.get(attr::SIG_DATA).into()) == sent);
        }
        if let [only] = senders[..] { Some(only) } else { None }
    }

    pub fn task(&self, tid: i128) -> Option<&Task> {
        self.tasks.get(&u32::try_from(tid).ok()?).map(|&index| &self.ledger().tasks[index])
    }

    /// Returns the clock of a row's timestamps, or `None` if they use perf's own clock.
    pub fn clock(&self, row: &Row) -> Option<i32> {
        if row.subject().is_tool_call() {
            Some(libc::CLOCK_MONOTONIC)
        } else {
            self.clock_of(row.event.or(self.events.len().checked_sub(1).filter(|_| row.subject() == Subject::Printed))?)
        }
    }

    pub fn clock_of(&self, event: usize) -> Option<i32> {
        let attr = &self.events.get(event)?.attr;
        attr.has(attr::USE_CLOCKID).then(|| attr.get(attr::CLOCKID) as i32)
    }

    /// Adjusts a record with what the event and the ledger say about it.
    #[inline]
    fn complete(&self, row: &mut Row, wants_task: bool) {
        match row.event.map(|event| self.shortfalls.get(event)) {
            Some(Some(Shortfall { period: true, .. })) => row.fields.retain(|(name, _)| name != fields::PERIOD.name),
            // A stream in pipe mode has described a new event, so the judge will start over.
            Some(None) => row.event = None,
            _ => {}
        }
        row.has_known_code = self.has_symbols && self.knows_code(row);
        if self.has_ledger() {
            self.add_ledger_fields(row, wants_task);
        }
    }

    fn add_ledger_fields(&self, row: &mut Row, wants_task: bool) {
        self.renumber_cpus(&mut row.fields);
        if wants_task && let Some(tid) = row.number(fields::TID) {
            let task = self.task(tid).filter(|task| row.number(fields::PID) == Some(task.pid.into()));
            row.fields.push((fields::TASK.name.into(), Value::text(task.map_or(OTHER_TASK, |task| &task.name))));
        }
        for (_, value) in row.fields.iter_mut().filter(|(name, _)| name == fields::STACK_USER.name) {
            if let Value::Map(stack) = value
                && let Some(Value::Bytes(data)) = field(stack, fields::STACK_DATA.name)
            {
                let words = data.as_chunks().0.iter().take(4).map(|word| Value::Hex(u64::from_le_bytes(*word)));
                stack.push((fields::STACK_WORDS.name.into(), Value::List(words.collect())));
            }
        }
    }

    /// Renumbers CPUs as the spec counts them. A CPU that the run may not use becomes text, and so equals no number.
    fn renumber_cpus(&self, members: &mut Fields) {
        for (name, value) in members {
            match &mut *value {
                Value::Map(trailer) if name == fields::SAMPLE_ID.name => self.renumber_cpus(trailer),
                &mut Value::Unsigned(cpu) if name == fields::CPU.name => {
                    *value = match self.ledger().cpus.iter().position(|&usable| u64::from(usable) == cpu) {
                        Some(index) => Value::Unsigned(index as u64),
                        None => Value::text(format!("unusable-{cpu}")),
                    };
                }
                _ => {}
            }
        }
    }
}

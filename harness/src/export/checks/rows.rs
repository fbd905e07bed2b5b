//! Lists where a selection's rows come from, and finds the fields of the rows that are not records.

use super::records::{self, Record};
use super::value::{Coding, Value};
use crate::export::c::{Condition, Section};
use crate::export::outline::{MOST_SIGNALS, Placed};
use crate::export::steps::SIGNAL_LOG;
use crate::export::variables::{Key, Outcome};
use crate::export::writer::{Style, Writer, with_tabs};
use crate::export::{Refusal, helpers};
use perfspec_core::spec::events::Output;
use perfspec_core::spec::expect::{Path, PathPart, Selection, Subject};
use perfspec_core::spec::steps::Yields;
use perfspec_records::abi::bits::open_flag;
use perfspec_records::abi::{attr, control_page, fields, record_type};
use perfspec_workloads::ioctl;
use perfspec_workloads::script::{Action, Argument};

/// The most results of one step, and the most bytes of one ring's records, that a program keeps.
const MOST_RESULTS: u64 = 1 << 16;
const MOST_BYTES: u64 = 64 << 20;

#[derive(Clone)]
pub enum Row<'a> {
    Record(Record),
    Counter(usize),
    /// The result of a step. One in a loop has an index.
    Step(Placed<'a>, Option<String>),
    Signal {
        is_pending: bool,
        index: String,
    },
    Page {
        event: usize,
        part: usize,
        mark: String,
    },
    Attr(usize),
}

/// One row, or a loop over rows.
pub struct Source<'a> {
    pub row: Row<'a>,
    /// The ring and its file descriptor, for records.
    part: usize,
}

impl<'a> Row<'a> {
    /// Returns the variable of the loop over such rows, and its type.
    pub fn cursor(&mut self) -> Option<(&mut String, &'static str)> {
        match self {
            Row::Record(record) => Some((&mut record.at, "union record *")),
            Row::Step(_, Some(index)) | Row::Signal { index, .. } => Some((index, "int")),
            _ => None,
        }
    }
}

impl<'a> Writer<'a> {
    /// Lists the sources of every row of the selection's subject. Nothing is declared for them yet.
    pub(super) fn sources(&self, selection: &Selection) -> Result<Vec<Source<'a>>, Refusal> {
        let (spec, subject) = (self.spec, selection.subject);
        let events = || (0..spec.events.len()).filter(|&event| self.outline.opens(spec, event));
        let parts = |event: usize| (0..self.cpus(event).len()).map(move |part| (event, part));
        let has_ring = |event: usize| matches!(spec.events[event].output, Output::Ring(_));
        let rows: Vec<(Row, usize)> = match subject {
            Subject::Samples | Subject::Records => {
                let is_named = |event: usize| {
                    selection.words(fields::EVENT).is_some_and(|names| names.contains(&&*spec.events[event].name))
                };
                let writes = |&event: &usize| {
                    has_ring(self.spec.ring_owner(event)) && (self.writes_records(event) || is_named(event))
                };
                let samples = |&event: &usize| {
                    subject == Subject::Records || is_named(event) || self.attr(event).has(attr::SAMPLE_PERIOD)
                };
                if self.outline.has(|action| matches!(action, Action::Ioctl { request: ioctl::SET_OUTPUT, .. }))
                    || spec.events.iter().any(|event| event.flags & open_flag::FD_OUTPUT != 0)
                {
                    return Err(Refusal::of("the records of a spec with a `redirect` step or the flag `fd_output`"));
                }
                events()
                    .filter(writes)
                    .filter(samples)
                    .flat_map(parts)
                    .map(|(event, part)| (self.record_of(event, selection), part))
                    .collect()
            }
            Subject::Counter => events().map(|event| (Row::Counter(event), 0)).collect(),
            Subject::Attr => (0..spec.events.len()).map(|event| (Row::Attr(event), 0)).collect(),
            Subject::Reads | Subject::Polls | Subject::Calls => {
                let yields = |placed: &&Placed| {
                    let site = &spec.names.sites[placed.step.id as usize];
                    matches!(site.step.yields, Yields::Result(kind) if kind.subject == subject)
                        && (subject != Subject::Calls || site.name.is_some())
                };
                let row = |placed: &Placed<'a>| (Row::Step(*placed, placed.repeats.then(|| "i".to_owned())), 0);
                self.outline.steps.iter().filter(yields).map(row).collect()
            }
            Subject::Signals | Subject::Pending => {
                vec![(Row::Signal { is_pending: subject == Subject::Pending, index: "i".to_owned() }, 0)]
            }
            Subject::Page => {
                let at = |mark: &'a str| {
                    events()
                        .filter(|&event| has_ring(event))
                        .flat_map(parts)
                        .map(move |(event, part)| (Row::Page { event, part, mark: mark.to_owned() }, part))
                };
                spec.names.marks().flat_map(at).collect()
            }
            _ => return Err(Refusal::of(format!("the selection `{}`", subject.key()))),
        };
        Ok(rows.into_iter().map(|(row, part)| Source { row, part }).collect())
    }

    fn record_of(&self, event: usize, selection: &Selection) -> Row<'a> {
        let all = records::kinds_of(self.attr(event), self.spec.events[event].is_cpu_wide());
        let record = match selection.subject {
            Subject::Samples => Record { event, at: "r".to_owned(), kinds: vec![record_type::SAMPLE], is_tested: true },
            _ => Record { event, at: "r".to_owned(), kinds: all, is_tested: false },
        };
        Row::Record(record).narrowed(&selection.conditions)
    }

    /// Returns the head of the loop over a source, and what a row must meet to belong to the source.
    pub(super) fn enter(
        &mut self,
        source: &Source<'a>,
        selection: &Selection,
    ) -> Result<(Option<String>, Condition), Refusal> {
        match (&source.row, &selection.between) {
            (Row::Record(record), _) => self.enter_ring(record, source.part, selection),
            (Row::Step(placed, index), between) => {
                let head = index.as_ref().map(|_| format!("for (int i = 0; i < {}; i++)", self.runs(placed)));
                Ok((head, between.as_ref().map_or(Ok(Condition::TRUE), |marks| self.is_between(placed, marks))?))
            }
            (_, Some(_)) => Err(Refusal::of(format!("`between` for `{}`", selection.subject.key()))),
            (Row::Signal { is_pending, .. }, None) => {
                Ok((Some(format!("for (int i = 0; i < {}.count; i++)", self.signal_log(*is_pending))), Condition::TRUE))
            }
            _ => Ok((None, Condition::TRUE)),
        }
    }

    fn enter_ring(
        &mut self,
        record: &Record,
        part: usize,
        selection: &Selection,
    ) -> Result<(Option<String>, Condition), Refusal> {
        let owner = self.spec.ring_owner(record.event);
        let cpu = self.cpus(record.event)[part];
        let ring = (owner, self.cpus(owner).iter().position(|&own| own == cpu).unwrap_or(0));
        self.read_rings.insert(owner);
        let is_backward = self.attr(owner).has(attr::WRITE_BACKWARD);
        // A closed event's ring is either unmapped, or still being written to while the checks run.
        let is_closed = self.outline.has(|action| matches!(*action, Action::Close { event, .. } if event == owner));
        let (start, size) = if is_backward || is_closed || self.drains(owner) > 0 {
            let bytes =
                (self.drains(owner) + 1).saturating_mul(self.ring_pages(owner).max(1) * self.spec.target.page());
            if bytes > MOST_BYTES {
                return Err(Refusal::of("more than 64 MiB of drained records"));
            }
            let copy = self.of_part(
                Key::Drained(ring.0, ring.1),
                ring,
                "records",
                &format!("_Alignas(8) char[{}]", crate::export::c::number(bytes)),
            );
            (copy, self.of_part(Key::DrainedSize(ring.0, ring.1), ring, "size", "size_t"))
        } else {
            let page = self.ring(ring.0, ring.1);
            (self.call(&helpers::DATA, &[&page]), format!("{page}->data_head"))
        };
        let (start, size) = match &selection.between {
            Some(_) if is_backward => return Err(Refusal::of("`between` for a backward ring")),
            Some((from, to)) => {
                let mut head_at = |mark: &String| {
                    self.of_part(Key::HeadAt(ring.0, ring.1, mark.clone()), ring, &format!("at_{mark}"), "__u64")
                };
                let (from, to) = (head_at(from), if to == "end" { size } else { head_at(to) });
                (format!("{start} + {from}"), format!("{to} - {from}"))
            }
            None => (start, size),
        };
        let loops = [&helpers::FOR_EACH_RECORD, &helpers::FOR_EACH_SAMPLE];
        // checkpatch.pl takes a macro that ends in an `if` for an error.
        let is_of_samples = selection.subject == Subject::Samples;
        let has_own_loop = is_of_samples && self.style == Style::Standalone;
        let loops = &loops[..if has_own_loop { 2 } else { 1 }];
        loops.iter().for_each(|own| self.file.add(Section::Accessors, own.name, with_tabs(own.text)));
        let others = self.plan.events[owner].redirected.iter().chain([&owner]).filter(|&&other| other != record.event);
        let is_shared = Vec::from_iter(others).into_iter().any(|&other| self.writes_records(other));
        let belongs = if is_shared { self.is_written_by(record, part)? } else { Condition::TRUE };
        let is_sample =
            (is_of_samples && !has_own_loop).then(|| Condition::compare("r->header.type", "==", "PERF_RECORD_SAMPLE"));
        let head = format!("{}(r, {start}, {size})", loops[loops.len() - 1].name);
        Ok((Some(head), Condition::all(is_sample.into_iter().chain([belongs]))))
    }

    /// Tells an event's samples from the others in a shared ring.
    fn is_written_by(&mut self, record: &Record, part: usize) -> Result<Condition, Refusal> {
        for field in [fields::IDENTIFIER, fields::ID]
            .into_iter()
            .filter(|_| record.is_tested && record.kinds == [record_type::SAMPLE])
        {
            if let Value::Number(id) = self.record_field(record, &Path::of(field))? {
                return Ok(Condition::compare(id, "==", self.id(record.event, part)));
            }
        }
        Err(Refusal::of("records of a shared ring, other than samples with an id"))
    }

    pub(super) fn id(&mut self, event: usize, part: usize) -> String {
        self.of_part(Key::Id(event, part), (event, part), "id", "__u64")
    }

    fn is_between(&self, placed: &Placed, (from, to): &(String, String)) -> Result<Condition, Refusal> {
        let steps = &self.outline.steps;
        let position = |id: u32| steps.iter().position(|own| own.step.id == id);
        let is_after = |mark: &str| match mark {
            "start" if placed.task == 0 => Some(!placed.in_setup),
            "end" => Some(false),
            _ => {
                let is_mark = |own: &&Placed| self.spec.names.sites[own.step.id as usize].mark() == Some(mark);
                let mark = steps
                    .iter()
                    .find(is_mark)
                    .filter(|own| own.task == placed.task && !own.repeats && !placed.in_handler)?;
                Some(position(placed.step.id) > position(mark.step.id))
            }
        };
        let (after_first, after_second) = is_after(from)
            .zip(is_after(to))
            .ok_or_else(|| Refusal::of("`between` marks of another task or in a loop"))?;
        Ok(Condition::Constant(after_first && !after_second))
    }

    /// Returns the name from which the variables of a step's results are made.
    fn label(&self, placed: &Placed) -> &'a str {
        let site = &self.spec.names.sites[placed.step.id as usize];
        site.name.as_deref().or(site.event.map(|event| &*self.spec.events[event].name)).unwrap_or(site.step.name)
    }

    pub(super) fn runs(&mut self, placed: &Placed) -> String {
        self.declare(Key::Runs(placed.step.id), (self.label(placed), "runs"), "int")
    }

    /// Returns the value at a path of a row.
    pub(super) fn value(&mut self, row: &Row<'a>, path: &Path) -> Result<Value, Refusal> {
        let name = if let PathPart::Name(name) = &path.parts()[0] { name.as_str() } else { "" };
        let event_name = |event: usize| Value::Word(self.spec.events[event].name.clone());
        let first = match *row {
            Row::Record(ref record) => Some(self.record_field(record, path)?),
            Row::Counter(event) | Row::Page { event, .. } | Row::Attr(event) if name == fields::EVENT.name => {
                Some(event_name(event))
            }
            Row::Counter(event) => self.counter_field(event, &path.parts()[0])?,
            Row::Step(ref placed, ref index) => self.result_field(placed, index.as_deref(), name)?,
            Row::Signal { is_pending, ref index } => {
                signal_field(&format!("{}.{SIGNAL_LOG}[{index} % {MOST_SIGNALS}]", self.signal_log(is_pending)), name)
            }
            Row::Page { event, part, ref mark } => self.page_field(event, part, mark, name),
            Row::Attr(event) => (name == attr::SIZE.name).then(|| Value::Number(self.attr_lvalue(event) + ".size")),
        };
        let first = first.ok_or_else(|| Refusal::of(format!("the field `{path}` here")))?;
        path.parts()[1..].iter().try_fold(first, Value::descend)
    }

    fn counter_field(&mut self, event: usize, part: &PathPart) -> Result<Option<Value>, Refusal> {
        let kind = self.counts_type(event)?;
        let reads = Vec::from_iter(
            (0..self.cpus(event).len()).map(|own| self.of_part(Key::Counter(event, own), (event, own), "count", &kind)),
        );
        let present = match self.attr(event).has(attr::PINNED) {
            true => Condition::compare(
                self.declare(Key::CounterSize(event), (&self.spec.events[event].name, "bytes"), "long"),
                ">",
                0,
            ),
            false => Condition::TRUE,
        };
        Ok(self.counts(event, &reads).only_if(present).descend(part).ok())
    }

    fn result_field(&mut self, placed: &Placed<'a>, index: Option<&str>, name: &str) -> Result<Option<Value>, Refusal> {
        let (spec, step) = (self.spec, placed.step);
        let site = &spec.names.sites[step.id as usize];
        if placed.runs > MOST_RESULTS
            || (site.by_descriptor && site.event.is_some_and(|event| self.cpus(event).len() > 1))
        {
            return Err(Refusal::of("this many results of one step"));
        }
        let label = self.label(placed);
        let kept = |out: &mut Writer, outcome: Outcome, suffix: &str, kind: &str| {
            let (element, dimensions) = kind.split_at(kind.find('[').unwrap_or(kind.len()));
            let all = if placed.repeats { format!("[{}]", placed.runs.max(1)) } else { String::new() };
            let variable =
                out.declare(Key::Result(step.id, outcome), (label, suffix), &format!("{element}{all}{dimensions}"));
            index.map_or(variable.clone(), |index| format!("{variable}[{index}]"))
        };
        let word = |word: Option<&String>| word.map_or(Value::Absent, |word| Value::Word(word.clone()));
        let polled = |out: &mut Writer, flag: &str| {
            Value::Number(format!("!!({} & {flag})", kept(out, Outcome::Returned, "revents", "int")))
        };
        Ok(Some(match (&step.action, name) {
            (_, "name") => word(site.name.as_ref()),
            (_, "event") => word(site.event.map(|event| &spec.events[event].name)),
            (_, "task") if !placed.in_handler => word(Some(&spec.names.tasks[placed.task])),
            (_, "step") => Value::Word(site.step.name.to_owned()),
            _ if step.fails.is_some() => return Ok(None),
            (Action::Read { .. }, "bytes") => Value::Signed(kept(self, Outcome::Returned, "bytes", "long")),
            (&Action::Read { event, .. }, _) => {
                let kind = self.counts_type(event)?;
                let reads = Vec::from_iter(
                    (0..self.cpus(event).len()).map(|part| kept(self, Outcome::Read(part), "read", &kind)),
                );
                let present = match self.attr(event).has(attr::PINNED) {
                    true => Condition::compare(kept(self, Outcome::Returned, "bytes", "long"), ">", 0),
                    false => Condition::TRUE,
                };
                return Ok(self.counts(event, &reads).only_if(present).descend(&PathPart::Name(name.to_owned())).ok());
            }
            (Action::Poll { .. }, "revents") => Value::Number(kept(self, Outcome::Returned, "revents", "int")),
            (Action::Poll { .. }, "in" | "hup" | "err") => {
                self.include(&["poll"]);
                polled(self, &format!("POLL{}", name.to_uppercase()))
            }
            (Action::Syscall { .. } | Action::Ioctl { .. }, "result") => {
                Value::Signed(kept(self, Outcome::Returned, "result", "long"))
            }
            (action @ (Action::Syscall { .. } | Action::Ioctl { .. }), "data") => {
                let sizes = action.arguments().filter_map(|argument| {
                    if let Argument::Data(bytes, _) = argument { Some(bytes.len()) } else { None }
                });
                let [size @ (1..)] = Vec::from_iter(sizes)[..] else { return Ok(None) };
                let data = kept(self, Outcome::Data, "data", &format!("_Alignas(8) char[{size}]"));
                Value::Bytes { at: data, len: size.to_string() }
            }
            (Action::ReadClocks, "wall_time") | (Action::Timed(_), "duration") => {
                Value::Number(kept(self, Outcome::WallTime, name, "__u64"))
            }
            (Action::ReadClocks | Action::Timed(_), "cpu_time") => {
                Value::Number(kept(self, Outcome::CpuTime, name, "__u64"))
            }
            _ => return Ok(None),
        }))
    }

    /// A program does not drain a ring by itself, so the tail is comparable only where a run does not either.
    fn page_field(&mut self, event: usize, part: usize, mark: &str, name: &str) -> Option<Value> {
        if name == "at" {
            return Some(Value::Word(mark.to_owned()));
        }
        let is_manual = matches!(self.spec.events[event].output, Output::Ring(ring) if ring.manual);
        control_page::members().find(|field| field.name == name && (is_manual || name != "data_tail"))?;
        self.ring(event, part);
        let suffix = format!("page_at_{mark}");
        let page = self.of_part(
            Key::PageAt(event, part, mark.to_owned()),
            (event, part),
            &suffix,
            "struct perf_event_mmap_page",
        );
        Some(match name {
            "offset" => Value::Signed(format!("{page}.{name}")),
            _ if name.starts_with("cap_") => Value::Number(format!("(int){page}.{name}")),
            _ => Value::Number(format!("{page}.{name}")),
        })
    }
}

/// Finds a field of a logged signal. libc has no names for the members that `sigtrap` adds after `si_addr`.
fn signal_field(entry: &str, name: &str) -> Option<Value> {
    let info = format!("{entry}.info");
    Some(match name {
        "task" => Value::Task { pid: None, tid: format!("{entry}.tid") },
        "event" => Value::Sender(info),
        "signal" => Value::Coded(Coding::Signal, format!("{info}.si_signo")),
        "code" => Value::Coded(Coding::SignalCode, format!("{info}.si_code")),
        "band" => Value::Number(format!("{info}.si_band")),
        "addr" => Value::Number(format!("(unsigned long){info}.si_addr")),
        "perf_data" => Value::Number(format!("(unsigned long)(&{info}.si_addr)[1]")),
        "perf_type" => Value::Number(format!("((__u32 *)(&{info}.si_addr + 2))[0]")),
        "perf_flags" => Value::Number(format!("((__u32 *)(&{info}.si_addr + 2))[1]")),
        _ => return None,
    })
}

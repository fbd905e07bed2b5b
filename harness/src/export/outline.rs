//! What is known about a case before any C is written: its tasks, where each step runs, and how memory is laid out.

use super::variables::{LAST_MEMORY, Memory};
use super::{Checked, Refusal};
use crate::host::plan::Plan;
use perfspec_core::spec::Spec;
use perfspec_core::spec::events::{Cpus, Output};
use perfspec_core::spec::expect::{Expectation, Matcher, Subject, Term};
use perfspec_records::abi::{attr, fields};
use perfspec_workloads::script::{Action, Argument, MAIN_TASK, Pages, Span, Step, TaskKind};
use std::collections::{BTreeMap, BTreeSet};

/// A program keeps at most this many results of a signal handler's step, and this many signals.
pub const MOST_SIGNALS: u64 = 4096;

/// A step, and where it runs.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub step: &'a Step,
    pub task: usize,
    /// The most times that the step runs.
    pub runs: u64,
    /// Whether the step is in a loop or in a signal handler.
    pub repeats: bool,
    /// The id of the innermost loop or handler, and whether another one encloses it.
    pub innermost: Option<(u32, bool)>,
    pub in_handler: bool,
    pub in_setup: bool,
}

#[derive(Clone, Copy)]
pub struct Task {
    /// The first task of the process.
    pub process: usize,
    pub repeats: bool,
}

pub struct Outline<'a> {
    /// The steps, in the order in which they are written.
    pub steps: Vec<Placed<'a>>,
    pub tasks: BTreeMap<usize, Task>,
    /// Whether a page fault that no step asks for would show.
    pub counts_faults: bool,
    /// Whether child processes share their parent's memory, so that starting one causes no page fault.
    pub shares_memory: bool,
    /// Whether regions have the fixed addresses that keep them apart, or any that mmap picks.
    pub has_fixed_addresses: bool,
    /// The CPUs on which an event that is opened on each CPU is opened.
    pub cpus: Vec<i32>,
    /// Whether the program must start by pinning itself to CPU 0, to stay on those CPUs.
    pub pins_first: bool,
    /// Whether a hang must be reported as a failure. Otherwise a plain alarm ends it.
    pub may_hang: bool,
}

impl<'a> Outline<'a> {
    pub fn new(spec: &'a Spec, plan: &Plan, checked: &Checked) -> Result<Outline<'a>, Refusal> {
        let main = Task { process: MAIN_TASK, repeats: false };
        let counts_faults = spec.events.iter().any(|event| event.attr.counts_faults());
        let mut outline = Outline {
            steps: Vec::new(),
            tasks: BTreeMap::from([(MAIN_TASK, main)]),
            counts_faults,
            shares_memory: false,
            has_fixed_addresses: true,
            cpus: Vec::new(),
            pins_first: false,
            may_hang: false,
        };
        for (steps, in_setup) in [(&spec.script.setup, true), (&spec.script.workload, false)] {
            for step in steps {
                outline.add(Placed {
                    step,
                    task: MAIN_TASK,
                    runs: 1,
                    repeats: false,
                    innermost: None,
                    in_handler: false,
                    in_setup,
                });
            }
        }
        outline.counts_faults |= outline.has(|action| is_raw_open(spec, action));
        outline.choose_cpus(spec);
        outline.has_fixed_addresses = outline.needs_fixed_addresses(spec, plan);
        if spec.script.effects().forks {
            outline.shares_memory = outline.choose_memory(spec, checked)?;
        }
        Ok(outline)
    }

    fn add(&mut self, placed: Placed<'a>) {
        self.steps.push(placed);
        let innermost = Some((placed.step.id, placed.repeats));
        let (steps, inner) = match placed.step.action {
            Action::Spawn { task, kind, ref steps, .. } => {
                let process = if kind == TaskKind::Thread { self.tasks[&placed.task].process } else { task };
                self.tasks.insert(task, Task { process, repeats: placed.repeats });
                (steps, Placed { task, ..placed })
            }
            Action::Repeat { times: 1, until: None, ref steps } => (steps, placed),
            Action::Repeat { times, ref steps, .. } => {
                (steps, Placed { runs: placed.runs.saturating_mul(times), repeats: true, innermost, ..placed })
            }
            Action::Handle { ref steps, .. } => {
                (steps, Placed { runs: MOST_SIGNALS, repeats: true, innermost, in_handler: true, ..placed })
            }
            Action::Timed(ref steps) => (steps, placed),
            _ => return,
        };
        steps.iter().for_each(|step| self.add(Placed { step, ..inner }));
    }

    pub fn actions(&self) -> impl Iterator<Item = &'a Action> {
        self.steps.iter().map(|placed| &placed.step.action)
    }

    pub fn has(&self, test: impl Fn(&Action) -> bool) -> bool {
        self.actions().any(test)
    }

    /// Whether a task waits for another.
    pub fn waits(&self) -> bool {
        self.tasks.len() > 1 || self.has(|action| matches!(action, Action::Await { .. }))
    }

    pub fn execs(&self) -> bool {
        self.has(|action| matches!(action, Action::Exec { .. }))
    }

    /// Returns the address space in which the program starts. Each exec of the main task counts it down, to the one in
    /// which the checks run.
    pub fn first_memory(&self) -> Memory {
        let is_exec = |placed: &&Placed| placed.task == MAIN_TASK && matches!(placed.step.action, Action::Exec { .. });
        LAST_MEMORY + self.steps.iter().filter(is_exec).count()
    }

    /// Returns the step that opens an event, unless it is opened before the workload.
    pub fn opener(&self, event: usize) -> Option<&Placed<'a>> {
        self.steps.iter().find(|placed| placed.step.action.opens(event))
    }

    /// Counts the steps that open the event and are meant to succeed.
    pub fn successful_opens(&self, event: usize) -> usize {
        self.steps.iter().filter(|placed| placed.step.action.opens(event) && placed.step.fails.is_none()).count()
    }

    /// Whether an open of the event is meant to succeed.
    pub fn opens(&self, spec: &Spec, event: usize) -> bool {
        spec.events[event].fails.is_none() && (self.successful_opens(event) > 0 || self.opener(event).is_none())
    }

    /// Keeps the program on the CPUs that its steps name, so that few events are needed to cover it.
    fn choose_cpus(&mut self, spec: &Spec) {
        let cpu = |action: &Action| if let Action::Migrate { cpu } = *action { Some(cpu as i32) } else { None };
        let starts_pinned = spec.script.setup.first().is_some_and(|first| cpu(&first.action).is_some());
        let cpus: BTreeSet<i32> = self.actions().filter_map(cpu).chain((!starts_pinned).then_some(0)).collect();
        self.cpus = Vec::from_iter(cpus);
        let has_map = |action: &Action| matches!(action, Action::LoadBpf { program, .. } if program.output.or(program.read).is_some());
        self.pins_first =
            !starts_pinned && (spec.events.iter().any(|event| event.cpus == Cpus::Each) || self.has(has_map));
    }

    fn needs_fixed_addresses(&self, spec: &Spec, plan: &Plan) -> bool {
        let regions = &spec.names.regions;
        let is_in_region = |address: u64| regions.iter().any(|region| region.span.holds(address));
        let overlap = |index: usize| regions[..index].iter().any(|earlier| earlier.span.overlaps(regions[index].span));
        let uses_addresses = |event: &crate::host::plan::Planned| {
            let attr = &event.described.attr;
            [attr::MMAP, attr::MMAP_DATA].into_iter().any(|field| attr.has(field))
                || [attr::BP_ADDR, attr::SIG_DATA].into_iter().any(|field| is_in_region(attr.get(field)))
        };
        let reshapes = |action: &Action| match action {
            Action::Remap { .. } | Action::Exec { .. } => true,
            Action::Spawn { kind, .. } => *kind != TaskKind::Thread,
            Action::Syscall { arguments, .. } => {
                arguments.iter().any(|argument| matches!(*argument, Argument::Number(at) if is_in_region(at)))
            }
            _ => false,
        };
        let maps_in_loop = |placed: &Placed| placed.repeats && matches!(placed.step.action, Action::Map(_));
        plan.events.iter().any(uses_addresses)
            || !spec.modified.is_empty()
            || self.has(reshapes)
            || self.steps.iter().any(maps_in_loop)
            || (0..regions.len()).any(|index| overlap(index) || regions[index].pages == Pages::Transparent)
    }

    /// Decides whether child processes share memory. After a real fork, libc and the stack take page faults that the
    /// steps do not ask for, and a ring that a child maps is out of its parent's reach.
    fn choose_memory(&self, spec: &Spec, checked: &Checked) -> Result<bool, Refusal> {
        let is_mapped_by_child = |event: usize| {
            matches!(spec.events[event].output, Output::Ring(_))
                && spec.events[event].attr.writes_records()
                && self.opener(event).is_some_and(|placed| self.tasks[&placed.task].process != MAIN_TASK)
        };
        let would_help = self.counts_faults || (0..spec.events.len()).any(is_mapped_by_child);
        let Some(region) = self.region_of_two_processes(spec) else { return Ok(would_help) };
        match checked.values().find(|expectation| self.counts_faults && sees_stray_faults(spec, expectation)) {
            None => Ok(false),
            Some(expectation) => Err(Refusal::at(
                expectation.selection.at,
                format!("a check that stray page faults could change, while two processes use the region `{region}`"),
            )),
        }
    }

    /// Finds a region whose pages two processes use, or which one of them changes while another uses it.
    fn region_of_two_processes(&self, spec: &'a Spec) -> Option<&'a str> {
        let used = |action: &Action| match *action {
            Action::Run(ref run) if run.address != 0 => {
                Some(Span { start: run.address, len: run.count.saturating_sub(1).saturating_mul(run.stride) + 1 })
            }
            Action::Protect { span, .. } | Action::Advise { span, .. } | Action::Unmap(span) => Some(span),
            Action::Remap { from, .. } => Some(from),
            Action::Map(ref map) if map.populate || map.locked => Some(map.span),
            _ => None,
        };
        let page = spec.target.page();
        let pages = |span: Span| Span {
            start: span.start - span.start % page,
            len: (span.start % page + span.len).next_multiple_of(page),
        };
        let uses =
            self.steps.iter().filter_map(|placed| Some((self.tasks[&placed.task], pages(used(&placed.step.action)?))));
        let uses: Vec<(Task, Span)> = uses.collect();
        let clash = uses.iter().find(|(task, span)| {
            let is_other = |(other, own): &(Task, Span)| other.process != task.process && span.overlaps(*own);
            self.tasks[&task.process].repeats || uses.iter().any(is_other)
        });
        spec.names
            .regions
            .iter()
            .find(|region| clash.is_some_and(|(_, span)| region.span.overlaps(*span)))
            .map(|region| &*region.name)
    }
}

/// Whether the step opens an event that the spec does not declare.
pub fn is_raw_open(spec: &Spec, action: &Action) -> bool {
    matches!(*action, Action::Syscall { number, .. } if spec.call_name(number) == "perf_event_open")
}

/// Whether page faults outside the regions could change the expectation's result.
fn sees_stray_faults(spec: &Spec, expectation: &Expectation) -> bool {
    let selection = &expectation.selection;
    let counts_faults = |name: &&str| spec.events.iter().any(|event| event.name == *name && event.attr.counts_faults());
    let is_by_region = selection.conditions.iter().any(|condition| {
        let is_region = condition.matcher.terms().iter().any(|term| matches!(term, Term::Region(_)));
        condition.path.is(fields::ADDR)
            && is_region
            && matches!(condition.matcher, Matcher::Is { .. } | Matcher::Range(..))
    });
    let reads_counts = expectation.paths().any(|path| path.first_name() == Some(fields::READ.name));
    let may_be_of_faults = selection.words(fields::EVENT).is_none_or(|names| names.iter().any(counts_faults));
    let may_be_sample = selection.words(fields::TYPE).is_none_or(|kinds| kinds.contains(&"SAMPLE"));
    match selection.subject {
        Subject::Samples | Subject::Records => reads_counts || (may_be_of_faults && may_be_sample && !is_by_region),
        _ => true,
    }
}

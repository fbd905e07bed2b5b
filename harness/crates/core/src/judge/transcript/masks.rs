//! Decides which values a transcript masks, because they would differ between healthy runs.

use crate::judge::evidence::{Evidence, Row};
use crate::spec::events::{Cpus, EventSpec};
use crate::spec::expect::Path;
use crate::spec::{Spec, probes};
use perf_event_open_sys::bindings as perf;
use perfspec_records::abi::attr;
use perfspec_records::abi::fields::{FieldInfo, SAMPLE_ID, STACK_USER, Varies};
use perfspec_records::capture::Event;
use perfspec_records::value::{Value, field};
use perfspec_workloads::script::Action;

/// A value's place in a row.
#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub row: &'a Row,
    /// The dotted path, without indexes.
    pub path: &'a str,
    pub field: FieldInfo,
    /// The event that a count in this cell belongs to. In a group read, that may not be the row's event.
    pub counted: Option<usize>,
}

impl<'a> Cell<'a> {
    pub fn new(row: &'a Row, path: &'a str, field: FieldInfo) -> Cell<'a> {
        Cell { row, path, field, counted: row.event }
    }
}

pub struct Masks {
    /// For each event, whether the steps decide its count. The list is empty for a spec with the key `capture`.
    exact: Vec<bool>,
    /// For each event, whether the steps decide which samples it takes in the workload's tasks.
    sampled: Vec<bool>,
    /// For each event, whether the spec decides the CPU that it fires on.
    placed: Vec<bool>,
    by_spec: Vec<String>,
    /// Whether the spec checks a stored capture, in which nothing varies.
    is_stored: bool,
    /// Whether the spec decides the CPU of another recorder's events.
    is_foreign_placed: bool,
}

impl Masks {
    pub fn new(spec: &Spec, evidence: &Evidence<'_>) -> Masks {
        let mut first_steps = spec.script.setup.iter().chain(spec.script.workload.first());
        let is_pinned = first_steps.any(|step| matches!(step.action, Action::Migrate { .. }));
        let is_placed = |event: &EventSpec| is_pinned || matches!(&event.cpus, Cpus::These(cpus) if cpus.len() == 1);
        let runs_other_code = spec.script.effects().runs_other_code;
        let events = || spec.events.iter().zip(&evidence.events);
        let is_exact = |(declared, event): (&EventSpec, &Event)| {
            is_dummy(event) || (steps_decide_hits(declared, event, runs_other_code) && !declared.is_on_every_task())
        };
        // With a CPU-wide event, other tasks use up part of each period.
        let is_sampled = |(declared, event): (&EventSpec, &Event)| {
            steps_decide_hits(declared, event, runs_other_code)
                && !event.attr.has(attr::FREQ)
                && (!declared.is_on_every_task() || event.attr.get(attr::SAMPLE_PERIOD) == 1)
        };
        Masks {
            exact: events().map(is_exact).collect(),
            sampled: events().map(is_sampled).collect(),
            placed: spec.events.iter().map(is_placed).collect(),
            by_spec: spec.snapshot.mask.iter().map(Path::declared).collect(),
            is_stored: spec.events.is_empty() && spec.tool.is_none(),
            is_foreign_placed: spec.tool.is_some() && is_pinned,
        }
    }

    pub fn is_exact(&self, event: Option<usize>) -> bool {
        event.is_some_and(|event| self.exact.get(event) == Some(&true))
    }

    pub fn has_decided_samples(&self, event: usize) -> bool {
        self.sampled.get(event) == Some(&true)
    }

    pub fn hides(&self, cell: Cell<'_>) -> bool {
        let by_rule = match cell.field.varies {
            _ if self.is_stored => false,
            Varies::UnlessPlaced if self.is_foreign_placed || cell.row.subject().is_tool_call() => false,
            Varies::Always => true,
            Varies::UnlessExact => !self.is_exact(cell.counted),
            Varies::UnlessPlaced => cell.row.event.is_none_or(|event| self.placed.get(event) != Some(&true)),
            Varies::IfPartlyFilled => has_partial_stack(cell.row),
            Varies::Never | Varies::UnlessZero | Varies::AbovePageOffset | Varies::WithFile(_) => false,
        };
        let outside_trailer = cell.path.strip_prefix(SAMPLE_ID.name).and_then(|rest| rest.strip_prefix('.'));
        by_rule || self.by_spec.iter().any(|masked| masked == cell.path || outside_trailer == Some(masked))
    }
}

fn has_partial_stack(row: &Row) -> bool {
    let Some(Value::Map(dump)) = row.get(STACK_USER) else { return false };
    let [size, filled] = ["size", "dyn_size"].map(|name| field(dump, name).and_then(Value::number).unwrap_or(0));
    (1..size).contains(&filled)
}

fn is_dummy(event: &Event) -> bool {
    [attr::TYPE, attr::CONFIG].map(|field| event.attr.get(field))
        == [perf::PERF_TYPE_SOFTWARE, perf::PERF_COUNT_SW_DUMMY].map(u64::from)
}

/// Whether the steps decide how often the event happens in the workload's own tasks.
fn steps_decide_hits(declared: &EventSpec, event: &Event, runs_other_code: bool) -> bool {
    const BY_SCHEDULER: [u32; 3] =
        [perf::PERF_COUNT_SW_CONTEXT_SWITCHES, perf::PERF_COUNT_SW_CPU_MIGRATIONS, perf::PERF_COUNT_SW_CGROUP_SWITCHES];
    let is_software = event.attr.get(attr::TYPE) == u64::from(perf::PERF_TYPE_SOFTWARE);
    let is_software_event = |config: u32| is_software && event.attr.get(attr::CONFIG) == u64::from(config);
    if is_dummy(event) {
        return true;
    }
    let varies = match &event.tracepoint {
        Some(tracepoint) => tracepoint.system != probes::SYSTEM && (tracepoint.system != "syscalls" || runs_other_code),
        None => (is_software && runs_other_code) || BY_SCHEDULER.into_iter().any(is_software_event),
    };
    !varies && !declared.attr.is_statistical()
}

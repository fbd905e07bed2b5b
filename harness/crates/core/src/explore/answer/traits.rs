//! What one event reacts to, and what it can write.

use crate::event::syntax::EventKind;
use crate::spec::Spec;
use crate::spec::events::{AttrSpec, EventSpec, Output};
use crate::spec::expect::Selection;
use crate::spec::expect::Subject;
use perf_event_open_sys::bindings as perf;
use perfspec_records::abi::attr::{self, Field};
use perfspec_records::abi::{event_names, fields, record_type as record};
use perfspec_workloads::code::Function;
use perfspec_workloads::ioctl;
use perfspec_workloads::script::{Action, Argument, Span, Step};

/// The system calls that no step but `syscall` makes.
const ONLY_RAW_CALLS: [&str; 5] = ["lseek", "getuid", "geteuid", "getgid", "getegid"];

const OF_MAPPINGS: &[u32] = &[record::MMAP, record::MMAP2, record::FORK, record::EXIT];

/// Each sideband bit, with the types of record that it can add or change.
pub(super) const TRACKED: [(Field, &[u32]); 13] = [
    (attr::MMAP, OF_MAPPINGS),
    (attr::MMAP2, OF_MAPPINGS),
    (attr::MMAP_DATA, OF_MAPPINGS),
    (attr::BUILD_ID, &[record::MMAP2]),
    (attr::COMM, &[record::COMM, record::FORK, record::EXIT]),
    (attr::COMM_EXEC, &[record::COMM]),
    (attr::TASK, &[record::FORK, record::EXIT]),
    (attr::CONTEXT_SWITCH, &[record::SWITCH, record::SWITCH_CPU_WIDE]),
    (attr::NAMESPACES, &[record::NAMESPACES]),
    (attr::CGROUP, &[record::CGROUP]),
    (attr::KSYMBOL, &[record::KSYMBOL]),
    (attr::BPF_EVENT, &[record::BPF_EVENT]),
    (attr::TEXT_POKE, &[record::TEXT_POKE]),
];

/// What makes an event count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trigger {
    Nothing,
    /// A page fault in user space.
    Fault,
    /// A store to these addresses in user space, and perhaps a load too.
    Access {
        span: Span,
        loads: bool,
    },
    /// A call of this built-in function.
    Call(Function),
    /// A system call that only a `syscall` step makes.
    RawCall,
    /// Time, the hardware, or something in the kernel. Any step may matter.
    Unknown,
}

impl Trigger {
    pub fn of(event: &AttrSpec) -> Trigger {
        let (known, Some((syntax, _))) = (&event.known, &event.syntax) else { return Trigger::Unknown };
        if known.has(attr::FREQ) || event.names_symbol {
            return Trigger::Unknown;
        }
        let (in_user_space, access) = (known.has(attr::EXCLUDE_KERNEL), known.get(attr::BP_TYPE));
        let call = |name: &str| {
            let function = Function::named(name).filter(|_| Function::callable().contains(&name));
            function.filter(|function| event.code_offset == Some(function.offset())).map(Trigger::Call)
        };
        let trigger = match &syntax.kind {
            EventKind::Generic(_) if event.counts_faults() => in_user_space.then_some(Trigger::Fault),
            EventKind::Generic(generic) => {
                let dummy = (event_names::TYPE_SOFTWARE, u64::from(perf::PERF_COUNT_SW_DUMMY));
                ((generic.kind, generic.config) == dummy).then_some(Trigger::Nothing)
            }
            EventKind::Breakpoint(Some(place)) if access == u64::from(perf::HW_BREAKPOINT_X) => call(&place.name),
            EventKind::Breakpoint(Some(_)) if in_user_space && event.code_offset.is_none() => {
                let span = Span { start: known.get(attr::BP_ADDR), len: known.get(attr::BP_LEN) };
                Some(Trigger::Access { span, loads: access & u64::from(perf::HW_BREAKPOINT_R) != 0 })
            }
            EventKind::Uprobe { place, .. } => call(&place.name),
            EventKind::Tracepoint { system, name } if system == "syscalls" => {
                let call = name.strip_prefix("sys_enter_").or(name.strip_prefix("sys_exit_"));
                call.filter(|call| ONLY_RAW_CALLS.contains(call)).map(|_| Trigger::RawCall)
            }
            _ => None,
        };
        trigger.unwrap_or(Trigger::Unknown)
    }

    /// Lists what an event may react to, as it is declared and after each `modify` step.
    pub fn all_of(spec: &Spec, event: usize) -> Vec<Trigger> {
        let mut all = vec![Trigger::of(&spec.events[event].attr)];
        for argument in ioctls(spec, event, ioctl::MODIFY_ATTRIBUTES) {
            let modified = match argument {
                Argument::Attr(index) => index.checked_sub(spec.events.len()).map(|index| &spec.modified[index]),
                _ => None,
            };
            all.push(modified.map_or(Trigger::Unknown, Trigger::of));
        }
        all
    }
}

/// Lists the arguments with which steps make this request on an event.
pub(super) fn ioctls(spec: &Spec, on: usize, wanted: u64) -> impl Iterator<Item = &Argument> {
    spec.script.steps().into_iter().filter_map(move |step| match &step.action {
        Action::Ioctl { event, request, argument } if (*event, *request) == (on, wanted) => Some(argument),
        _ => None,
    })
}

/// Lists the events that a step names.
pub(super) fn events_of(spec: &Spec, step: &Step) -> Vec<usize> {
    let mut all = match &step.action {
        Action::Open(events) => events.clone(),
        Action::LoadBpf { program, .. } => program.output.into_iter().chain(program.read).collect(),
        other => Vec::from_iter(other.arguments().filter_map(|argument| match *argument {
            Argument::Event(event) | Argument::Attr(event) => Some(event),
            _ => None,
        })),
    };
    all.extend(spec.names.sites[step.id as usize].event);
    // The attrs of `modify` steps are numbered after those of the events.
    all.retain(|&event| event < spec.events.len());
    all
}

/// Returns the types of record that a selection can hold, or `None` if it can hold any.
pub(super) fn record_types(selection: &Selection) -> Option<Vec<u32>> {
    match selection.subject {
        Subject::Samples => Some(vec![record::SAMPLE]),
        _ => selection.words(fields::TYPE)?.into_iter().map(record::number).collect(),
    }
}

/// Whether an event's own sideband bits or sampling period decide that it writes this type of record.
pub(super) fn is_requested(kind: u32) -> bool {
    kind == record::SAMPLE || TRACKED.iter().any(|(_, kinds)| kinds.contains(&kind))
}

pub(super) fn may_write(event: &EventSpec, kind: u32) -> bool {
    let known = &event.attr.known;
    match kind {
        _ if !is_requested(kind) => event.attr.writes_records() || event.aux.is_some(),
        record::SAMPLE => known.has(attr::SAMPLE_PERIOD) || event.aux.is_some() || !is_software(event),
        _ => TRACKED.iter().any(|(bit, kinds)| known.has(*bit) && kinds.contains(&kind)),
    }
}

pub(super) fn kind(event: &EventSpec) -> Option<&EventKind> {
    event.attr.syntax.as_ref().map(|(syntax, _)| &syntax.kind)
}

/// Whether the event surely needs no counter of a PMU, and so cannot keep another event from running.
pub(super) fn is_software(event: &EventSpec) -> bool {
    kind(event).is_some_and(|kind| match kind {
        EventKind::Generic(generic) => generic.kind == event_names::TYPE_SOFTWARE,
        EventKind::Raw | EventKind::Sysfs { .. } => false,
        EventKind::Tracepoint { .. }
        | EventKind::Breakpoint(_)
        | EventKind::Uprobe { .. }
        | EventKind::Usdt(_)
        | EventKind::Kprobe { .. } => true,
    })
}

/// Whether the event may see the calls that open and enable other events.
pub(super) fn sees_other_events(event: &EventSpec) -> bool {
    let is_on_from_open = !event.attr.known.has(attr::DISABLED) && event.leader.is_none();
    match kind(event) {
        _ if Trigger::of(&event.attr) != Trigger::Unknown => false,
        _ if is_on_from_open => true,
        Some(EventKind::Tracepoint { system, name }) => match system.as_str() {
            "syscalls" => name.ends_with("_ioctl"),
            "sched" | "task" => false,
            _ => true,
        },
        Some(EventKind::Kprobe { .. }) | None => true,
        Some(_) => false,
    }
}

/// Whether the spec limits the room for the event's records. Otherwise the harness makes room for all of them.
pub(super) fn has_tight_ring(spec: &Spec, event: usize) -> bool {
    let owner = spec.ring_owner(event);
    let is_unbounded = spec.events[event].attr.is_statistical() || spec.script.effects().runs_other_code;
    let is_limited = match spec.events[owner].output {
        Output::Ring(ring) => ring.pages.is_some() || ring.read_only && is_unbounded,
        Output::None | Output::With(_) => false,
    };
    let is_paused = [event, owner].into_iter().any(|event| ioctls(spec, event, ioctl::PAUSE_OUTPUT).next().is_some());
    is_limited || is_paused || spec.events[event].aux.is_some()
}

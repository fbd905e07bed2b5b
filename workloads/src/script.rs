//! Describes what a workload does, with every name already resolved to an address or an index.

use crate::OneOf;
use crate::code::Function;
use std::collections::BTreeSet;
use std::time::Duration;

pub use crate::op::TaskKind;
pub use crate::protocol::{EVENT_SIGNALS, MAIN_TASK};

/// The number of runs that [`Script::walk`] assumes for a signal handler, since the real number is not known in
/// advance.
const USUAL_HANDLER_RUNS: u64 = 64;

#[derive(Clone, Debug, Default)]
pub struct Script {
    pub setup: Vec<Step>,
    pub workload: Vec<Step>,
    /// The number of tasks, including the main task.
    pub tasks: usize,
    /// The wait statuses that the main task may end with, if it is expected to end before its last step.
    pub ends: Option<OneOf>,
    /// The ids of the steps whose calls may fail with any errno, which is then logged.
    pub refusable: BTreeSet<u32>,
}

#[derive(Clone, Debug)]
pub struct Step {
    /// The step's id, which its entries in the log carry.
    pub id: u32,
    pub action: Action,
    /// If set, the step's call must fail with one of these errnos.
    pub fails: Option<OneOf>,
    /// Whether the result of an ioctl or a system call is logged. The results of reads and polls always are.
    pub observed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub start: u64,
    pub len: u64,
}

impl Span {
    /// An empty span holds its start.
    pub fn holds(self, address: u64) -> bool {
        address.checked_sub(self.start).is_some_and(|offset| offset < self.len.max(1))
    }

    pub fn overlaps(self, other: Span) -> bool {
        self.holds(other.start) || other.holds(self.start)
    }
}

#[derive(Clone, Debug)]
pub enum Action {
    Map(Map),
    Protect {
        span: Span,
        prot: i32,
    },
    Advise {
        span: Span,
        advice: i32,
    },
    Remap {
        from: Span,
        to: Span,
    },
    Unmap(Span),

    Run(FunctionRun),
    Syscall {
        number: i64,
        arguments: Vec<Argument>,
        depth: u64,
    },

    Spawn {
        task: usize,
        kind: TaskKind,
        /// The wait statuses that the new task may end with.
        ends: OneOf,
        steps: Vec<Step>,
    },
    /// Executes the workload's own program under another name, and continues there with the next step.
    Exec {
        image: usize,
    },
    /// Replaces the task with another program.
    Command {
        command: usize,
        /// Whether the program sets marks or reports values through `perfspec.h`.
        reports: bool,
    },
    Wait {
        task: usize,
        /// If false, the task is left as a zombie.
        reaps: bool,
    },
    Post {
        gate: usize,
    },
    Await {
        gate: usize,
        busy: bool,
    },
    /// Waits until the task is asleep or has ended.
    Settle {
        task: usize,
    },
    Rename(String),
    Migrate {
        cpu: usize,
    },
    Sleep(Duration),
    Yield,
    Unshare {
        flags: i32,
    },
    MakeCgroup(String),
    EnterCgroup(String),
    DropPrivilege,
    Mask {
        signal: i32,
        block: bool,
    },
    Handle {
        signal: i32,
        steps: Vec<Step>,
    },
    /// Sets a signal's disposition to SIG_IGN or SIG_DFL.
    Disposition {
        signal: i32,
        ignored: bool,
    },
    Kill {
        task: usize,
        signal: i32,
        process: bool,
    },
    Hotplug {
        cpu: usize,
        online: bool,
    },
    /// Stops a child, writes each value to the debug register of that number, and resumes the child.
    SetDebugRegisters {
        task: usize,
        values: Vec<(u64, Argument)>,
    },
    LoadBpf {
        index: usize,
        program: BpfProgram,
    },
    UnloadBpf {
        program: usize,
    },

    Open(Vec<usize>),
    Close {
        event: usize,
        keep: Keep,
    },
    Duplicate {
        event: usize,
    },
    /// Sends or receives an event's file descriptors over a socket.
    Pass {
        event: usize,
        sends: bool,
    },
    Watch {
        event: usize,
        mask: u32,
    },
    Ioctl {
        event: usize,
        request: u64,
        argument: Argument,
    },
    Prctl {
        enable: bool,
    },
    Read {
        event: usize,
        size: usize,
    },
    Poll {
        event: usize,
        timeout: Duration,
        /// The poll events to ask for. With `None`, the step waits on the event's epoll set instead.
        mask: Option<u16>,
    },
    /// Reads a counter through the control page at this address.
    ReadPage(u64),
    ReadClocks,
    /// Runs these steps between two readings of the clocks.
    Timed(Vec<Step>),
    /// Maps the event's ring buffer in the workload and unmaps it again, to test whether the kernel allows that.
    TryRing {
        event: usize,
        len: u64,
        offset: u64,
        prot: i32,
        flags: i32,
        unmap: u64,
    },
    Drain {
        event: usize,
    },
    Mark,

    Repeat {
        times: u64,
        until: Option<Goal>,
        steps: Vec<Step>,
    },
}

/// What stays open after a `close` step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    Nothing,
    Mapping,
    Event,
}

/// A condition that ends a loop early.
#[derive(Clone, Copy, Debug)]
pub enum Goal {
    /// All tasks together have received this many signals.
    Signals(u64),
    Posted(usize),
    Ended(usize),
}

#[derive(Clone, Debug, Default)]
pub struct BpfProgram {
    pub name: String,
    pub kind: u32,
    pub returns: i32,
    /// The program returns 0 at once for a sample whose address is outside this range.
    pub within: Option<Span>,
    /// The program returns 0 at once, except on every Nth run.
    pub every: Option<u64>,
    /// The event that the program writes a sample to.
    pub output: Option<usize>,
    /// The event whose value goes into that sample.
    pub read: Option<usize>,
    pub reads_own: bool,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Map {
    pub span: Span,
    pub prot: i32,
    pub shared: bool,
    pub locked: bool,
    pub pages: Pages,
    /// The size of each page that `pages` asks for.
    pub page_size: u64,
    pub file: Option<usize>,
    /// The event whose ring buffer is mapped instead of a file.
    pub event: Option<usize>,
    pub offset: u64,
    pub populate: bool,
    /// Whether the region starts with a copy of the built-in functions. For a file, the harness writes the copy
    /// beforehand.
    pub code: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pages {
    Base,
    Transparent,
    Hugetlb,
    Any,
}

/// A call of one built-in function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FunctionRun {
    pub function: Function,
    /// The address of a copy of the built-in functions to run instead of the executable's own.
    pub copy: Option<u64>,
    pub address: u64,
    /// The number of accesses or iterations in one call.
    pub count: u64,
    /// The bytes between accesses. For `chase` this is the size of the region, and for `zigzag` it is how many out of
    /// 256 branches are taken.
    pub stride: u64,
    pub width: u64,
    pub depth: u64,
    /// Values for the registers `val0` to `val9`.
    pub registers: [u64; 10],
    /// The words at the stack pointer during an access.
    pub stack: [u64; 4],
    pub until: Until,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Until {
    Calls(u64),
    /// Calls the function for this much CPU time. Wall time would give less work on a busy machine.
    CpuTime(Duration),
}

#[derive(Clone, Debug)]
pub enum Argument {
    Number(u64),
    /// A pointer to these bytes. Each listed 64-bit word is filled in with its argument when the step runs.
    Data(Vec<u8>, Vec<(usize, Argument)>),
    /// A pointer to this text, which ends in a NUL.
    Text(Vec<u8>),
    /// An event's file descriptor. If the event has one for each CPU, the one for the call's CPU is used.
    Event(usize),
    Bpf(usize),
    /// A pointer to one of [`crate::WorkloadConfig::attrs`].
    Attr(usize),
    /// A task's id.
    Task(usize),
    /// What the call of the step with this id last returned.
    Result(u32),
    /// The address at this offset into the built-in functions.
    Code(u64),
}

impl Argument {
    fn may_be_event(&self) -> bool {
        match self {
            Argument::Event(_) | Argument::Result(_) => true,
            Argument::Data(_, gaps) => gaps.iter().any(|(_, inner)| inner.may_be_event()),
            _ => false,
        }
    }
}

impl Script {
    /// Calls `visit` with every step and the total number of times that it runs.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Step, u64)) {
        fn walk<'a>(steps: &'a [Step], runs: u64, visit: &mut dyn FnMut(&'a Step, u64)) {
            for step in steps {
                visit(step, runs);
                let inner_runs = match step.action {
                    Action::Repeat { times, .. } => runs.saturating_mul(times),
                    Action::Handle { .. } => USUAL_HANDLER_RUNS,
                    _ => runs,
                };
                walk(step.action.inner_steps(), inner_runs, visit);
            }
        }
        walk(&self.setup, 1, visit);
        walk(&self.workload, 1, visit);
    }

    /// Lists all the steps, including nested ones.
    pub fn steps(&self) -> Vec<&Step> {
        let mut all = Vec::new();
        self.walk(&mut |step, _| all.push(step));
        all
    }

    /// Returns the combined side effects of all the steps.
    pub fn effects(&self) -> Effects {
        let mut effects = Effects::default();
        self.walk(&mut |step, _| step.action.add_effects(&mut effects));
        effects
    }
}

/// The side effects of steps that planning, recording and judging must allow for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effects {
    /// A program's start-up code runs, which causes faults and mappings that no step describes.
    pub runs_other_code: bool,
    /// A child process gets a copy of the memory.
    pub forks: bool,
    /// Pages are filled in without a fault.
    pub populates: bool,
    /// A major fault may follow.
    pub reads_disk: bool,
    /// A store may dirty a page that belongs to a file or to an event's ring.
    pub dirties_shared_pages: bool,
    pub drops_privilege: bool,
    pub blocks_signals: bool,
    /// A step sends signals, in addition to any that events send.
    pub sends_signals: bool,
    /// A step may poll an event, or make one send signals that the spec does not declare.
    pub looks_for_wakeups: bool,
}

impl Action {
    pub fn inner_steps(&self) -> &[Step] {
        use Action::*;
        match self {
            Spawn { steps, .. } | Timed(steps) | Repeat { steps, .. } | Handle { steps, .. } => steps,
            _ => &[],
        }
    }

    pub fn opens(&self, event: usize) -> bool {
        matches!(self, Action::Open(events) if events.contains(&event))
    }

    /// Lists the arguments of a system call or an ioctl, and those in the words that they point to.
    pub fn arguments(&self) -> impl Iterator<Item = &Argument> {
        let mut all = match self {
            Action::Syscall { arguments, .. } => Vec::from_iter(arguments),
            Action::Ioctl { argument, .. } => vec![argument],
            _ => Vec::new(),
        };
        std::iter::from_fn(move || {
            let argument = all.pop()?;
            if let Argument::Data(_, gaps) = argument {
                all.extend(gaps.iter().map(|(_, inner)| inner));
            }
            Some(argument)
        })
    }

    /// The match has no default arm, so that each new action has to declare its effects.
    fn add_effects(&self, effects: &mut Effects) {
        use Action::*;
        match self {
            Map(map) => {
                effects.populates |= map.populate || map.code || map.locked;
                effects.dirties_shared_pages |= map.shared || map.event.is_some();
            }
            Advise { advice, .. } => effects.reads_disk |= *advice == libc::MADV_PAGEOUT,
            Spawn { kind, .. } => effects.forks |= *kind != TaskKind::Thread,
            Mask { block, .. } => effects.blocks_signals |= block,
            Kill { .. } | SetDebugRegisters { .. } => effects.sends_signals = true,
            Exec { .. } => (effects.runs_other_code, effects.reads_disk) = (true, true),
            Command { .. } => effects.runs_other_code = true,
            DropPrivilege => effects.drops_privilege = true,
            Poll { .. } => effects.looks_for_wakeups = true,
            Syscall { arguments, .. } => effects.looks_for_wakeups |= arguments.iter().any(Argument::may_be_event),
            Protect { .. } | Remap { .. } | Unmap(_) | Run(_) | Repeat { .. } => {}
            Wait { .. }
            | Settle { .. }
            | Post { .. }
            | Await { .. }
            | Rename(_)
            | Migrate { .. }
            | Sleep(_)
            | Yield => {}
            Unshare { .. } | MakeCgroup(_) | EnterCgroup(_) | Hotplug { .. } | LoadBpf { .. } | UnloadBpf { .. } => {}
            Open(_) | Close { .. } | Ioctl { .. } | Prctl { .. } | Read { .. } => {}
            TryRing { .. } | Drain { .. } | Mark | ReadPage(_) | ReadClocks | Timed(_) => {}
            Handle { .. } | Disposition { .. } | Duplicate { .. } | Pass { .. } | Watch { .. } => {}
        }
    }
}

//! What a workload does, with every name already turned into an address or an index.

use crate::OneOf;
use crate::code::Function;
use std::collections::BTreeSet;
use std::time::Duration;

pub use crate::op::TaskKind;
pub use crate::protocol::{BASE_PAGE, EVENT_SIGNALS, MAIN_TASK};

/// Regions live here, far from anything the kernel places by itself.
pub const ARENA: u64 = 0x2000_0000_0000;
pub const HUGE_PAGE: u64 = 2 << 20;

/// How often a handler runs is not known ahead, so what is sized by the steps allows for this many runs.
const USUAL_HANDLER_RUNS: u64 = 64;

#[derive(Clone, Debug, Default)]
pub struct Script {
    pub setup: Vec<Step>,
    pub workload: Vec<Step>,
    /// How many tasks it names, the main one included.
    pub tasks: usize,
    /// The wait statuses that the main task may end with, if it is not to reach its last step.
    pub ends: Option<OneOf>,
    /// The ids of the steps whose calls may fail with any errno, which is then logged.
    pub refusable: BTreeSet<u32>,
}

#[derive(Clone, Debug)]
pub struct Step {
    /// The step's number, which comes back in its entries of the log.
    pub id: u32,
    pub action: Action,
    /// The errnos that it must end with one of.
    pub fails: Option<OneOf>,
    /// Whether an ioctl or a system call has its result logged. Reads and polls always do.
    pub observed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub start: u64,
    pub len: u64,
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
        /// The wait statuses that it may end with.
        ends: OneOf,
        steps: Vec<Step>,
    },
    /// Starts this executable again under a name, and goes on with the next step there.
    Exec {
        image: usize,
    },
    /// Replaces the task with another program.
    Command {
        command: usize,
        /// Whether it sets marks or notes values.
        reports: bool,
    },
    Wait {
        task: usize,
        /// If this is not set, the task is left a zombie.
        reaps: bool,
    },
    Post {
        gate: usize,
    },
    Await {
        gate: usize,
        busy: bool,
    },
    /// Waits until the task is blocked or gone.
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
    /// Leaves a signal to the kernel.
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
    /// Stops a child, writes its debug registers of these numbers in order, and lets it go on.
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
    /// Sends or receives an event's descriptors.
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
        /// Without one, it waits on the event's epoll set.
        mask: Option<u16>,
    },
    /// Reads a counter through the control page at this address.
    ReadPage(u64),
    ReadClocks,
    /// Runs these steps between two readings of the clocks.
    Timed(Vec<Step>),
    /// Maps the event's ring in the workload itself and unmaps it again, to see whether it may.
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

/// What a `close` leaves of an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    Nothing,
    Mapping,
    Event,
}

/// What ends a loop early.
#[derive(Clone, Copy, Debug)]
pub enum Goal {
    /// The tasks have had this many signals between them.
    Signals(u64),
    Posted(usize),
    Ended(usize),
}

#[derive(Clone, Debug, Default)]
pub struct BpfProgram {
    pub name: String,
    pub kind: u32,
    pub returns: i32,
    /// It does nothing for a sample whose address is outside this.
    pub within: Option<Span>,
    /// It acts only once in this many runs.
    pub every: Option<u64>,
    /// The event that it writes a sample to.
    pub output: Option<usize>,
    /// The event whose value goes into that sample.
    pub read: Option<usize>,
    pub reads_own: bool,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug)]
pub struct Map {
    pub span: Span,
    pub prot: i32,
    pub shared: bool,
    pub locked: bool,
    pub pages: Pages,
    pub file: Option<usize>,
    /// The event whose ring this maps, in place of a file.
    pub event: Option<usize>,
    pub offset: u64,
    pub populate: bool,
    /// Whether it starts with a copy of the built-in functions. A file is given one beforehand.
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
#[derive(Clone, Debug)]
pub struct FunctionRun {
    pub function: Function,
    /// The address of a copy of the functions to use in place of the executable's.
    pub copy: Option<u64>,
    pub address: u64,
    /// Accesses or loops in one call.
    pub count: u64,
    /// Bytes between accesses; for `chase`, the size of the region; for `zigzag`, the share of branches taken, of 256.
    pub stride: u64,
    pub width: u64,
    pub depth: u64,
    /// Values for [`crate::code::REGISTERS`].
    pub registers: [u64; 10],
    /// The words at the stack pointer during an access.
    pub stack: [u64; 4],
    pub until: Until,
}

#[derive(Clone, Copy, Debug)]
pub enum Until {
    Calls(u64),
    /// CPU time, so that a busy machine does not shorten the work.
    CpuTime(Duration),
}

#[derive(Clone, Debug)]
pub enum Argument {
    Number(u64),
    /// A pointer to these bytes. The words with these indexes are filled in when the step runs.
    Data(Vec<u8>, Vec<(usize, Argument)>),
    /// A pointer to this text, which ends in a NUL.
    Text(Vec<u8>),
    /// An event's descriptor, on the same CPU where it has several.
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
    /// Calls `visit` on every step, with how often it runs in all.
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

    /// What its steps do between them, besides what each says.
    pub fn effects(&self) -> Effects {
        let mut effects = Effects::default();
        self.walk(&mut |step, _| step.action.add_effects(&mut effects));
        effects
    }
}

/// The side effects of steps that planning, recording and judging must allow for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effects {
    /// A program's start-up runs, which causes faults and mappings that no step says.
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
    /// A step, and not only an event, causes signals.
    pub sends_signals: bool,
    /// A step may poll an event, or have one send signals that its spec does not declare.
    pub looks_for_wakeups: bool,
}

impl Action {
    pub(crate) fn inner_steps(&self) -> &[Step] {
        use Action::*;
        match self {
            Spawn { steps, .. } | Timed(steps) | Repeat { steps, .. } | Handle { steps, .. } => steps,
            _ => &[],
        }
    }

    /// The match has no default, so that each new action must say what it does.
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

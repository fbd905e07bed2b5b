//! The flat operations that steps compile to. They hold no pointers into the harness's memory.

pub use super::code::Call;

use super::one_of::OneOf;

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Op {
    pub step: u32,
    pub kind: OpKind,
}

/// Addresses are those of the workload, where the shared area has a fixed place.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub enum OpKind {
    Syscall {
        number: i64,
        arguments: [Operand; 6],
        depth: u64,
        want: Want,
        save: Optional<u64>,
        log: Optional<LoggedBuffer>,
    },
    /// Calls `call.target`, an offset from `base`, `calls` times or for `nanoseconds` of CPU time.
    Run {
        base: Operand,
        call: Call,
        calls: u64,
        nanoseconds: u64,
    },
    Store {
        to: u64,
        value: Operand,
    },
    /// Stores to either half of a word.
    StoreHalf {
        to: u64,
        value: Operand,
    },
    CopyFunctions {
        to: u64,
    },
    /// The new task starts at the next operation, and the old one goes on at `resume`.
    Spawn {
        task: u32,
        kind: TaskKind,
        ends: OneOf,
        resume: u32,
    },
    Join {
        task: u32,
        ends: OneOf,
    },
    Exit,
    Post {
        gate: u64,
    },
    Await {
        gate: u64,
        busy: bool,
    },
    Sleep {
        nanoseconds: u64,
        /// Whether the signals of events wait until the sleep is over.
        holds_signals: bool,
    },
    /// Waits for the harness to act, handing it a descriptor if there is one.
    Ask {
        request: Request,
        descriptor: Optional<Operand>,
    },
    /// Counts the word at `counter` down and jumps to `start` until it is zero.
    Loop {
        counter: u64,
        start: u32,
    },
    /// Goes on at `to` if the value is at least this much.
    Jump {
        value: Operand,
        at_least: u64,
        to: u32,
    },
    /// Ends a signal handler.
    Return,
    /// Takes and logs the signals that are blocked and pending.
    TakePending,
    /// Logs a reading of the control page at this address.
    ReadPage(u64),
    /// Stores the time-stamp counter in the last word of the buffer, and logs that.
    LogWithTimestamp(LoggedBuffer),
}

/// An `Option` whose layout is the same in the harness and in the interpreter, which are compiled apart.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub enum Optional<T> {
    None,
    Some(T),
}

impl<T> Optional<T> {
    pub fn get(self) -> Option<T> {
        match self {
            Optional::None => None,
            Optional::Some(value) => Some(value),
        }
    }
}

impl<T> From<Option<T>> for Optional<T> {
    fn from(option: Option<T>) -> Optional<T> {
        option.map_or(Optional::None, Optional::Some)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum TaskKind {
    Thread,
    /// A process that shares its parent's table of descriptors.
    Fork,
    ForkWithOwnFiles,
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub enum Operand {
    Number(u64),
    /// The value is the word at this address.
    Word(u64),
    /// The value is the half of a word at this address.
    Half(u64),
    /// The value is the address at this offset into the image's built-in functions.
    Code(u64),
    Environment,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum Want {
    Success,
    Errno(OneOf),
    SuccessOr(OneOf),
    /// Any result will do, and an errno is logged.
    Noted,
    Anything,
}

/// The bytes that are copied to the log after a system call.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct LoggedBuffer {
    pub address: u64,
    pub len: u32,
    /// Which of an event's descriptors the call was on.
    pub part: u32,
}

/// Something that a task asks for, because only the harness can do it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub enum Request {
    /// The harness is to take the attached descriptor and map its ring.
    Opened {
        event: usize,
        part: usize,
    },
    Closing {
        event: usize,
    },
    /// The harness is to close its descriptors too, and keep the rings mapped.
    Releasing {
        event: usize,
    },
    Drain {
        event: usize,
    },
    Mark {
        step: u32,
    },
    /// The harness is to answer once the task has blocked.
    Settle {
        task: usize,
    },
    /// The task is about to run a command.
    Command,
    /// The events are open and the measured steps are next.
    Begin,
    /// The measured steps are over, and the events disabled.
    End,
    /// The log says why the workload cannot go on.
    Stopped,
}

/// The bit that is set in a message's first word if the task is in a signal handler.
pub(crate) const IN_HANDLER: u32 = 1 << 31;

impl Request {
    pub(crate) fn to_words(self) -> [u32; 3] {
        match self {
            Request::Opened { event, part } => [0, event as u32, part as u32],
            Request::Closing { event } => [1, event as u32, 0],
            Request::Drain { event } => [2, event as u32, 0],
            Request::Mark { step } => [3, step, 0],
            Request::Begin => [4, 0, 0],
            Request::End => [5, 0, 0],
            Request::Stopped => [6, 0, 0],
            Request::Releasing { event } => [7, event as u32, 0],
            Request::Settle { task } => [8, task as u32, 0],
            Request::Command => [9, 0, 0],
        }
    }

    pub(crate) fn from_words([kind, first, second]: [u32; 3]) -> Option<Request> {
        let event = first as usize;
        Some(match kind {
            0 => Request::Opened { event, part: second as usize },
            1 => Request::Closing { event },
            2 => Request::Drain { event },
            3 => Request::Mark { step: first },
            4 => Request::Begin,
            5 => Request::End,
            6 => Request::Stopped,
            7 => Request::Releasing { event },
            8 => Request::Settle { task: first as usize },
            9 => Request::Command,
            _ => return None,
        })
    }
}

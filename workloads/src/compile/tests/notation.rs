//! Prints operations in the notation that `operations.rs` pins them in.
//!
//! | Notation | Meaning |
//! | --- | --- |
//! | `a`, `a+8`, `half(a+4)` | The 64-bit or 32-bit word at that offset of a buffer. Buffers are lettered as they appear |
//! | `&a`, `"text"`, `code+128` | The address of a buffer, of a string, or of an offset in the built-in functions |
//! | `fd1.0`, `fd1.0@2` | The file descriptor of event 1, part 0, in the main task's table or in that of task 2 |
//! | `a = call(...)` | A system call whose result is saved. A call must succeed unless its line says otherwise |
//! | `log &a 16` | The call's result and 16 bytes at `&a` are copied to the log |
//! | `[step 2]` | The operations from here on belong to this step |
//! | `a: [1, {2, 3}]` | A buffer's initial words. Braces show the two 32-bit halves of a word, in memory order |
//!
//! An expected text names its constants, which [`expand`] replaces with this architecture's values. A line that ends in
//! `..` matches any line that starts the same way.

use crate::compile::{Buffer, Holds, Program, SharedWord};
use crate::op::{LoggedBuffer, OpKind, Operand, Want};
use crate::script::EVENT_SIGNALS;
use crate::script::MAIN_TASK;
use crate::{OneOf, area, code, ioctl, log};
use std::ops::Range;

macro_rules! from_libc {
    ($($name:ident)*) => { &[$((stringify!($name), libc::$name as i64)),*] };
}

/// Every system call that a compiled workload can make.
const SYSCALLS: &[(&str, i64)] = from_libc! {
    SYS_bpf SYS_clock_gettime SYS_close SYS_dup SYS_dup3 SYS_epoll_create1 SYS_epoll_ctl SYS_epoll_pwait SYS_execve
    SYS_fcntl SYS_getpid SYS_getrusage SYS_gettid SYS_ioctl SYS_kill SYS_madvise SYS_mkdirat SYS_mlock SYS_mmap
    SYS_mprotect SYS_mremap SYS_munlock SYS_munmap SYS_newfstatat SYS_openat SYS_perf_event_open SYS_ppoll SYS_prctl
    SYS_prlimit64 SYS_ptrace SYS_read SYS_recvmsg SYS_rt_sigaction SYS_rt_sigprocmask SYS_sched_setaffinity
    SYS_sched_setscheduler SYS_sched_yield SYS_sendmsg SYS_setresgid SYS_setresuid SYS_socketpair SYS_tkill SYS_unshare
    SYS_wait4 SYS_waitid SYS_write
};

const CONSTANTS: &[(&str, i64)] = from_libc! {
    AF_UNIX AT_FDCWD CLOCK_BOOTTIME CLOCK_MONOTONIC CLOCK_MONOTONIC_RAW CLOCK_REALTIME CLOCK_TAI CLOCK_THREAD_CPUTIME_ID
    CLONE_NEWUTS EINVAL EPOLL_CTL_ADD FD_CLOEXEC F_GETFD F_SETFL MADV_DONTNEED MADV_HUGEPAGE MADV_NOHUGEPAGE
    MADV_POPULATE_READ MADV_POPULATE_WRITE MAP_ANONYMOUS MAP_FIXED MAP_HUGETLB MAP_HUGE_2MB MAP_LOCKED MAP_POPULATE
    MAP_PRIVATE MAP_SHARED MREMAP_FIXED MREMAP_MAYMOVE O_ASYNC O_RDONLY O_RDWR O_WRONLY POLLIN PROT_EXEC PROT_READ
    PROT_WRITE PR_CAP_AMBIENT PR_CAP_AMBIENT_CLEAR_ALL
    PR_SET_DUMPABLE PR_SET_NAME PR_SET_PDEATHSIG PR_TASK_PERF_EVENTS_DISABLE PR_TASK_PERF_EVENTS_ENABLE
    PTRACE_DETACH PTRACE_INTERRUPT PTRACE_POKEUSER PTRACE_SEIZE P_PID RLIMIT_CORE RLIMIT_MEMLOCK RLIM_INFINITY
    RUSAGE_THREAD SCHED_FIFO SCHED_RESET_ON_FORK SCM_RIGHTS SIGIO SIGKILL SIGSEGV SIG_BLOCK SIG_IGN SIG_UNBLOCK SOCK_DGRAM
    SOL_SOCKET STDERR_FILENO STDOUT_FILENO WEXITED WNOHANG WNOWAIT __WALL
};

/// The constants that `libc` lacks, from the kernel's UAPI headers, and the sizes of structures.
const OTHER_CONSTANTS: &[(&str, i64)] = &[
    ("BPF_MAP_CREATE", 0),
    ("BPF_MAP_UPDATE_ELEM", 2),
    ("BPF_PROG_LOAD", 5),
    ("BPF_OBJ_GET_INFO_BY_FD", 15),
    ("BPF_MAP_TYPE_ARRAY", 2),
    ("BPF_MAP_TYPE_PERF_EVENT_ARRAY", 4),
    ("BPF_PROG_TYPE_PERF_EVENT", 7),
    ("F_SETSIG", 10),
    ("F_SETOWN_EX", 15),
    ("F_OWNER_PID", 1),
    ("PERF_FLAG_PID_CGROUP", 4),
    ("PERF_FLAG_FD_CLOEXEC", 8),
    ("NOTHING", area::NOTHING as i64),
    ("SIZEOF_RUSAGE", size_of::<libc::rusage>() as i64),
    ("SIZEOF_STAT", size_of::<libc::stat>() as i64),
];

fn number(value: i64) -> String {
    if value.unsigned_abs() < 0x1000 { value.to_string() } else { format!("{value:#x}") }
}

/// Replaces constants such as `PROT_READ|PROT_WRITE` with their value, and drops trailing arguments that are 0.
pub fn expand(line: &str) -> String {
    let value = |name: &str| {
        let ioctls = ioctl::ALL.map(|(name, request)| (name, request as i64));
        CONSTANTS
            .iter()
            .chain(OTHER_CONSTANTS)
            .chain(&ioctls)
            .find(|(known, _)| *known == name)
            .map(|&(_, value)| value)
    };
    let is_separator = |symbol: char| !symbol.is_ascii_alphanumeric() && !"_|".contains(symbol);
    let mut text = String::new();
    for piece in line.split_inclusive(is_separator) {
        let word = piece.trim_end_matches(is_separator);
        let bits = word.split('|').try_fold(0, |all, name| Some(all | value(name)?));
        text += &(bits.map_or(word.to_owned(), number) + &piece[word.len()..]);
    }
    while text.contains(", 0)") {
        text = text.replace(", 0)", ")");
    }
    text.replace("(0)", "()")
}

/// Prints a range of a program's operations, and then the initial contents of the buffers that they use.
pub fn print(program: &Program, range: Range<usize>) -> Vec<String> {
    let ops = &program.ops[range.clone()];
    let mut printer = Printer { program, lettered: Vec::new(), labels: Vec::new() };
    for op in ops {
        printer.labels.extend(match op.kind {
            OpKind::Jump { to, .. } | OpKind::Loop { start: to, .. } | OpKind::Spawn { resume: to, .. } => {
                Some(to as usize)
            }
            OpKind::Store { to, value: Operand::Number(start) } if printer.is_handler(to) => Some(start as usize),
            _ => None,
        });
    }
    printer.labels.sort_unstable();
    printer.labels.dedup();
    let (mut lines, mut step) = (Vec::new(), 1);
    for (index, op) in range.clone().zip(ops) {
        lines.extend(printer.labels.contains(&index).then(|| format!("{}:", printer.label(index))));
        if std::mem::replace(&mut step, op.step) != op.step {
            lines.push(match op.step {
                log::NO_STEP => "[no step]".to_owned(),
                log::WINDOW_START => "[start]".to_owned(),
                log::WINDOW_END => "[end]".to_owned(),
                log::USAGE => "[usage]".to_owned(),
                id => format!("[step {id}]"),
            });
        }
        lines.push(expand(&printer.operation(op.kind)));
    }
    lines.extend(printer.labels.contains(&range.end).then(|| format!("{}:", printer.label(range.end))));
    let mut next = 0;
    while let Some(&index) = printer.lettered.get(next) {
        lines.push(format!("{}: {}", printer.buffer(index), printer.contents(index)));
        next += 1;
    }
    lines
}

struct Printer<'a> {
    program: &'a Program,
    /// The indexes of the buffers that have been given a letter.
    lettered: Vec<usize>,
    /// The indexes of the operations that are jumped to.
    labels: Vec<usize>,
}

impl Printer<'_> {
    fn operation(&mut self, kind: OpKind) -> String {
        match kind {
            OpKind::Syscall { number, arguments, depth, want, save, log } => {
                let (name, _) = SYSCALLS.iter().find(|&&(_, known)| known == number).expect("add the call to SYSCALLS");
                let saved = save.get().map(|to| self.word(to) + " = ").unwrap_or_default();
                let arguments = arguments.map(|argument| self.operand(argument)).join(", ");
                let depth = if depth > 0 { format!(" depth {depth}") } else { String::new() };
                let want = match want {
                    Want::Success => String::new(),
                    Want::Errno(errnos) => format!(" fails {}", numbers(errnos)),
                    Want::SuccessOr(errnos) => format!(" may fail {}", numbers(errnos)),
                    Want::Noted => " errno logged".to_owned(),
                    Want::Anything => " unchecked".to_owned(),
                };
                let log = log.get().map(|log| format!(" log{}", self.logged(log))).unwrap_or_default();
                format!("{saved}{}({arguments}){depth}{want}{log}", name.trim_start_matches("SYS_"))
            }
            OpKind::Run { base, call, calls, nanoseconds } => {
                let function = code::NAMES[(call.target / code::FUNCTION_SIZE) as usize];
                let scalars = [
                    ("address", call.address),
                    ("count", call.count),
                    ("stride", call.stride),
                    ("width", call.width),
                    ("depth", call.depth),
                    ("calls", calls),
                    ("nanoseconds", nanoseconds),
                ];
                let mut line = format!("run {function} in {}", self.operand(base));
                for (name, value) in scalars.into_iter().filter(|&(_, value)| value != 0) {
                    line += &format!(" {name} {}", number(value as i64));
                }
                for (name, values) in [("registers", &call.registers[..]), ("stack", &call.stack)] {
                    line.extend(values.iter().any(|&value| value != 0).then(|| format!(" {name} {values:?}")));
                }
                line
            }
            OpKind::Store { to, value: Operand::Number(start) } if self.is_handler(to) => {
                format!("{} = {}", self.word(to), self.label(start as usize))
            }
            OpKind::Store { to, value } => format!("{} = {}", self.word(to), self.operand(value)),
            OpKind::StoreHalf { to, value } => format!("half({}) = {}", self.word(to), self.operand(value)),
            OpKind::CopyFunctions { to } => format!("copy functions to {to:#x}"),
            OpKind::Spawn { task, kind, ends, resume } => {
                format!("spawn {task} {kind:?} ends {}, parent goes to {}", numbers(ends), self.label(resume as usize))
            }
            OpKind::Join { task, ends } => format!("join {task} ends {}", numbers(ends)),
            OpKind::Exit => "exit".to_owned(),
            OpKind::Post { gate } => format!("post {}", self.word(gate)),
            OpKind::Await { gate, busy } => format!("await {}{}", self.word(gate), if busy { " busy" } else { "" }),
            OpKind::Sleep { nanoseconds, holds_signals } => {
                format!("sleep {nanoseconds}ns{}", if holds_signals { " holding signals" } else { "" })
            }
            OpKind::Ask { request, descriptor } => {
                format!(
                    "ask {request:?}{}",
                    descriptor.get().map(|fd| format!(" with {}", self.operand(fd))).unwrap_or_default()
                )
            }
            OpKind::Loop { counter, start } => {
                format!("if --{} > 0 goto {}", self.word(counter), self.label(start as usize))
            }
            OpKind::Jump { value, at_least, to } => {
                format!("if {} >= {} goto {}", self.operand(value), number(at_least as i64), self.label(to as usize))
            }
            OpKind::Return => "return".to_owned(),
            OpKind::TakePending => "take pending signals".to_owned(),
            OpKind::ReadPage(address) => format!("read control page {address:#x}"),
            OpKind::LogWithTimestamp(buffer) => format!("log with timestamp{}", self.logged(buffer)),
        }
    }

    fn logged(&mut self, LoggedBuffer { address, len, part }: LoggedBuffer) -> String {
        let bytes = if len > 0 { format!(" &{} {len}", self.word(address)) } else { String::new() };
        if part > 0 { format!("{bytes} part {part}") } else { bytes }
    }

    fn label(&self, index: usize) -> String {
        format!("L{}", self.labels.binary_search(&index).unwrap() + 1)
    }

    fn is_handler(&self, address: u64) -> bool {
        matches!(self.program.place(address), Some(Place::Handler(_)))
    }

    fn operand(&mut self, operand: Operand) -> String {
        match operand {
            Operand::Number(value) => self.pointer(value).unwrap_or(number(value as i64)),
            Operand::Word(address) => self.word(address),
            Operand::Half(address) => format!("half({})", self.word(address)),
            Operand::Code(offset) => format!("code+{offset}"),
            Operand::Environment => "environment".to_owned(),
        }
    }

    fn pointer(&mut self, address: u64) -> Option<String> {
        if let Place::Buffer { index, offset: 0 } = self.program.place(address)?
            && let buffer @ Buffer { holds: Holds::Text, .. } = &self.program.buffers[index]
        {
            let text = std::ffi::CStr::from_bytes_until_nul(self.program.first_contents(buffer));
            return Some(format!("{:?}", text.expect("a string ends in a NUL")));
        }
        Some(format!("&{}", self.word(address)))
    }

    fn word(&mut self, address: u64) -> String {
        match self.program.place(address).expect("the address is in the area") {
            Place::SignalCount => "signal_count".to_owned(),
            Place::Handler(signal) => format!("handler[{signal}]"),
            Place::Tid(task) => format!("tid{task}"),
            Place::Buffer { index, offset: 0 } => self.buffer(index),
            Place::Buffer { index, offset } => format!("{}+{offset}", self.buffer(index)),
        }
    }

    fn buffer(&mut self, index: usize) -> String {
        match self.program.buffers[index].holds {
            Holds::Attr(attr) => format!("attr{attr}"),
            Holds::Shared(SharedWord::Descriptor { event, part, table: MAIN_TASK }) => format!("fd{event}.{part}"),
            Holds::Shared(SharedWord::Descriptor { event, part, table }) => format!("fd{event}.{part}@{table}"),
            Holds::Shared(SharedWord::Channel(event)) => format!("sockets{event}"),
            Holds::Shared(SharedWord::ChannelEnd(event)) => format!("receiver{event}"),
            Holds::Shared(SharedWord::Epoll(event)) => format!("epoll{event}"),
            Holds::Shared(SharedWord::Result(step)) => format!("result{step}"),
            Holds::Shared(SharedWord::Gate(gate)) => format!("gate{gate}"),
            Holds::Shared(SharedWord::Bpf(program)) => format!("program{program}"),
            Holds::Words | Holds::Text => {
                if !self.lettered.contains(&index) {
                    self.lettered.push(index);
                }
                char::from(b'a' + self.lettered.iter().position(|&known| known == index).unwrap() as u8).to_string()
            }
        }
    }

    fn contents(&mut self, index: usize) -> String {
        let bytes = self.program.first_contents(&self.program.buffers[index]);
        if bytes.iter().all(|&byte| byte == 0) {
            return format!("{} zero bytes", bytes.len());
        }
        let word = |bytes: &[u8; 8]| {
            let whole = i64::from_ne_bytes(*bytes);
            let half = |index: usize| number(i32::from_ne_bytes(bytes.as_chunks().0[index]).into());
            let is_small = i32::try_from(whole).is_ok();
            self.pointer(whole as u64).unwrap_or(if is_small {
                number(whole)
            } else {
                format!("{{{}, {}}}", half(0), half(1))
            })
        };
        format!("[{}]", Vec::from_iter(bytes.as_chunks().0.iter().map(word)).join(", "))
    }
}

fn numbers(one_of: OneOf) -> String {
    Vec::from_iter(one_of.numbers().map(|number| number.to_string())).join(" or ")
}

/// What an address in the area stands for.
enum Place {
    SignalCount,
    Handler(i32),
    Tid(usize),
    Buffer { index: usize, offset: u64 },
}

impl Program {
    fn first_contents(&self, buffer: &Buffer) -> &[u8] {
        &self.data[(buffer.address - area::BASE) as usize..][..buffer.len as usize]
    }

    fn place(&self, address: u64) -> Option<Place> {
        let signal = EVENT_SIGNALS.iter().find(|&&(_, signal)| area::handler_address(signal) == Some(address));
        let task = || (0..self.layout.tasks as usize).find(|&task| area::tid_address(task) == address);
        let in_buffer = || {
            let index = self.buffers.partition_point(|buffer| buffer.address <= address).checked_sub(1)?;
            let offset = address - self.buffers[index].address;
            (offset < self.buffers[index].len.next_multiple_of(8)).then_some(Place::Buffer { index, offset })
        };
        let count = (address == area::SIGNAL_COUNT).then_some(Place::SignalCount);
        count
            .or(signal.map(|&(_, signal)| Place::Handler(signal)))
            .or_else(in_buffer)
            .or_else(|| task().map(Place::Tid))
    }
}

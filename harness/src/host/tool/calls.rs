//! Picks the uses of the perf interface out of a traced program's system calls.

use super::history::History;
use super::memory::path_at;
use super::ptrace::{self, SyscallStop};
use nix::errno::Errno;
use nix::time::{ClockId, clock_gettime};
use nix::unistd::Pid;
use perfspec_arch::Arch;
use perfspec_core::journal::{Call, CallKind, IoctlArgument, Open};
use perfspec_records::abi::attr::{self, Attr};
use perfspec_records::abi::number_at;
use perfspec_workloads::ioctl;
use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::time::Duration;

/// A program that makes more calls than this on its events fails its case.
const CALL_LIMIT: usize = 1 << 20;
/// The kernel reads no longer attr, filter or path than this.
const LONGEST_ARGUMENT: usize = 4096;
/// A task that makes this many writes in a row is taken to be recording the stops of the tracer.
const ECHO_WRITES: u32 = 1000;

#[derive(Default)]
pub struct CallLog {
    calls: Vec<Call>,
    /// The files that the program has opened or executed.
    pub files: BTreeSet<PathBuf>,
    /// Why the log is incomplete, if it is.
    pub problem: Option<String>,
    /// What else happened, if the command is studied.
    pub history: Option<History>,
    /// The call that each task is in, if it is one that matters.
    entered: HashMap<Pid, Entered>,
    /// For each process and descriptor of an event, the index of the call that opened the event.
    descriptors: HashMap<(Pid, i32), usize>,
    processes: HashMap<Pid, Pid>,
    /// Whether the program has opened a CPU-wide event, which may see the program's own context switches.
    sees_itself: bool,
    /// How many writes each task has made since its last call of another kind.
    writes: HashMap<Pid, u32>,
}

enum Entered {
    Event { time: u64, kind: CallKind, pointer: u64 },
    File(PathBuf),
    Duplicate { open: usize },
}

impl CallLog {
    /// Returns the calls in the order in which they ended.
    pub fn calls(&self) -> Vec<Call> {
        let mut used = BTreeSet::new();
        for call in &self.calls {
            if let CallKind::Mmap { open, .. } | CallKind::Ioctl { open, .. } | CallKind::Read { open } = call.kind {
                used.insert(open);
            }
        }
        let mut calls = self.calls.clone();
        for (index, call) in calls.iter_mut().enumerate() {
            if let (0.., CallKind::Open(open)) = (call.result, &mut call.kind) {
                open.is_used = used.contains(&index) || open.leader.is_some_and(|leader| used.contains(&leader));
            }
        }
        calls
    }

    pub(super) fn take_fork(&mut self, parent: Pid, child: Pid) {
        let parent = self.process(parent);
        let inherited = self.descriptors.iter().filter(|((owner, _), _)| *owner == parent);
        let inherited: Vec<_> = inherited.map(|(&(_, descriptor), &open)| ((child, descriptor), open)).collect();
        self.descriptors.extend(inherited);
    }

    /// Forgets the descriptors that a process has lost by an exec or by its end.
    pub(super) fn forget_closed(&mut self, process: Pid) {
        let is_open = |descriptor| std::fs::read_link(format!("/proc/{process}/fd/{descriptor}")).is_ok();
        self.descriptors.retain(|&(owner, descriptor), _| owner != process || is_open(descriptor));
    }

    /// Calls `note` with the history, if there is one, and with the number of calls so far.
    pub(super) fn in_history(&mut self, note: impl FnOnce(&mut History, usize)) {
        if let Some(history) = &mut self.history {
            note(history, self.calls.len());
        }
    }

    /// Returns false if the task must run freely for now. Each stop is a context switch, so a recorder of all switches
    /// would get new records with each write, and would never finish draining its ring.
    pub(super) fn take_stop(&mut self, task: Pid) -> bool {
        let stop = ptrace::syscall_stop(task);
        if let (Some(history), Ok(stop)) = (&mut self.history, &stop) {
            history.take_stop(task, stop, self.calls.len(), &self.descriptors);
        }
        match stop {
            Ok(SyscallStop::Entry { number, arguments }) => {
                let writes = self.writes.entry(task).or_default();
                // A study keeps the user's files safe at each call, so it never looks away.
                let may_echo = self.sees_itself && self.history.is_none();
                *writes = if number == libc::SYS_write && may_echo { *writes + 1 } else { 0 };
                if *writes == ECHO_WRITES {
                    *writes = 0;
                    return false;
                }
                let entered = self.enter(task, number, arguments);
                self.entered.extend(entered.map(|entered| (task, entered)));
            }
            Ok(SyscallStop::Exit { result }) => match self.entered.remove(&task) {
                Some(Entered::Event { time, kind, pointer }) => self.leave(task, Call { time, result, kind }, pointer),
                Some(Entered::File(path)) => self.files.extend((result >= 0).then_some(path)),
                Some(Entered::Duplicate { open }) if result >= 0 => {
                    let process = self.process(task);
                    self.descriptors.insert((process, result as i32), open);
                }
                Some(Entered::Duplicate { .. }) | None => {}
            },
            Err(Errno::ESRCH) => {}
            Err(errno) => {
                self.problem = Some(format!("ptrace does not describe system calls ({errno}); that needs Linux 5.3"))
            }
        }
        true
    }

    fn enter(&mut self, task: Pid, number: i64, arguments: [u64; 6]) -> Option<Entered> {
        let process = self.process(task);
        let event = |descriptor: u64| self.descriptors.get(&(process, descriptor as i32)).copied();
        let [first, second, third, fourth, fifth, sixth] = arguments;
        let kind = match number {
            libc::SYS_perf_event_open => CallKind::Open(Open {
                attr: attr_at(task, first),
                caller: task.as_raw() as u32,
                pid: second as i32,
                cpu: third as i32,
                leader: event(fourth),
                flags: fifth,
                is_used: false,
            }),
            libc::SYS_mmap if fourth as i32 & libc::MAP_ANONYMOUS == 0 => {
                CallKind::Mmap { open: event(fifth)?, len: second, offset: sixth, prot: third as u32 }
            }
            libc::SYS_ioctl => {
                let (open, request) = (event(first)?, u64::from(second as u32));
                let argument = match (request, event(third)) {
                    (ioctl::SET_OUTPUT, Some(other)) => IoctlArgument::Event(other),
                    (ioctl::SET_FILTER, _) => {
                        IoctlArgument::Text(String::from_utf8_lossy(&text_at(task, third)).into_owned())
                    }
                    _ => IoctlArgument::Number(third),
                };
                CallKind::Ioctl { open, request, argument }
            }
            libc::SYS_read => CallKind::Read { open: event(first)? },
            libc::SYS_close => {
                let open = self.descriptors.remove(&(process, first as i32))?;
                self.descriptors.values().all(|&other| other != open).then_some(CallKind::Close { open })?
            }
            _ if is_duplication(number, second) => return Some(Entered::Duplicate { open: event(first)? }),
            libc::SYS_openat => return Some(Entered::File(path_at(task, second))),
            libc::SYS_execve => return Some(Entered::File(path_at(task, first))),
            _ => return None,
        };
        let now = clock_gettime(ClockId::CLOCK_MONOTONIC).map_or(0, |time| Duration::from(time).as_nanos() as u64);
        // Marks have the kernel's own clock, which differs from this process's in a time namespace.
        let time = now.wrapping_sub_signed(crate::host::machine::clock_offset(libc::CLOCK_MONOTONIC));
        Some(Entered::Event { time, kind, pointer: third })
    }

    fn leave(&mut self, task: Pid, mut call: Call, pointer: u64) {
        if self.calls.len() == CALL_LIMIT {
            self.problem = Some(format!("it made more than the limit of {CALL_LIMIT} calls on events"));
            return;
        }
        match &mut call.kind {
            CallKind::Open(open) if call.result >= 0 => {
                self.sees_itself |= open.pid == -1;
                let process = self.process(task);
                self.descriptors.insert((process, call.result as i32), self.calls.len());
            }
            CallKind::Ioctl { request: ioctl::ID | ioctl::PERIOD, argument, .. } => {
                *argument = IoctlArgument::Number(number_at(&bytes_at(task, pointer, 8), 0, 8).unwrap_or(0));
            }
            _ => {}
        }
        self.calls.push(call);
    }

    fn process(&mut self, task: Pid) -> Pid {
        *self.processes.entry(task).or_insert_with(|| super::idle::process_of(task).unwrap_or(task))
    }
}

/// Names a system call of this machine. An unknown call has an empty name.
pub(super) fn name_of(number: i64) -> &'static str {
    Arch::native().facts().and_then(|facts| facts.syscall_name(number)).unwrap_or_default()
}

fn is_duplication(number: i64, second_argument: u64) -> bool {
    match name_of(number) {
        "dup" | "dup2" | "dup3" => true,
        "fcntl" => [libc::F_DUPFD, libc::F_DUPFD_CLOEXEC].contains(&(second_argument as i32)),
        _ => false,
    }
}

/// Reads up to `len` bytes of a task's memory. There are fewer where its mapping ends.
pub(super) fn bytes_at(task: Pid, address: u64, len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    let read = File::open(format!("/proc/{task}/mem")).and_then(|memory| memory.read_at(&mut bytes, address));
    bytes.truncate(read.unwrap_or(0));
    bytes
}

pub(super) fn text_at(task: Pid, address: u64) -> Vec<u8> {
    bytes_at(task, address, LONGEST_ARGUMENT).into_iter().take_while(|&byte| byte != 0).collect()
}

/// Reads as much of an attr as the kernel will.
pub(super) fn attr_at(task: Pid, address: u64) -> Attr {
    let bytes = bytes_at(task, address, LONGEST_ARGUMENT);
    let size = (Attr::from_bytes(&bytes).get(attr::SIZE) as usize).max(attr::FIRST_SIZE);
    Attr::from_bytes(&bytes[..size.min(bytes.len())])
}

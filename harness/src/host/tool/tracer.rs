//! Follows every task of a command with ptrace, so that its calls can be seen and none of its tasks outlives it.

use super::calls::CallLog;
use super::history::{History, Study};
use super::ptrace::{self, EVENT_STOP, Resume, SYSCALL_STOP};
use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::Pid;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The options for a command's tasks. Each task dies with its tracer.
pub const OPTIONS: i32 = libc::PTRACE_O_EXITKILL
    | libc::PTRACE_O_TRACESYSGOOD
    | libc::PTRACE_O_TRACECLONE
    | libc::PTRACE_O_TRACEFORK
    | libc::PTRACE_O_TRACEVFORK
    | libc::PTRACE_O_TRACEEXEC;

/// What to look at while a command runs.
#[derive(Clone, Default)]
pub struct Watch {
    /// Whether to stop at each system call, which slows the command down.
    pub calls: bool,
    /// A process that executes this file is a workload. Only its end is watched, and its own tasks are not followed.
    pub workload: Option<PathBuf>,
    /// Keeps a [`History`] beside the calls, and diverts the files that `perf` writes. This needs `calls`.
    pub study: Option<Study>,
}

/// What is known about a command so far.
#[derive(Default)]
pub struct Traced {
    /// The command's living tasks, without workloads.
    pub tasks: BTreeSet<Pid>,
    /// Those of them that a signal has stopped.
    pub stopped: BTreeSet<Pid>,
    /// Each workload, with its wait status once it has ended.
    pub workloads: BTreeMap<Pid, Option<i32>>,
    /// The wait status of the command's first process, once that has ended.
    pub status: Option<i32>,
    pub log: CallLog,
}

#[derive(Default)]
pub struct Shared(Mutex<Traced>);

impl Shared {
    pub fn lock(&self) -> MutexGuard<'_, Traced> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Serves the stops of a command's tasks. When `leader` ends, it kills the others, and returns once they are gone.
pub fn follow(leader: Pid, watch: &Watch, shared: &Shared) {
    shared.lock().log.history = watch.study.clone().map(History::new);
    shared.lock().executed(leader, watch);
    while let Ok((task, status)) = ptrace::wait(None, 0) {
        let mut traced = shared.lock();
        if libc::WIFSTOPPED(status) {
            let (how, signal) = traced.take_stop(task, status, watch);
            ptrace::resume(task, how, signal);
            continue;
        }
        traced.tasks.remove(&task);
        traced.log.forget_closed(task);
        traced.log.in_history(|history, calls| history.take_end(task, status, calls));
        traced.workloads.entry(task).and_modify(|ending| *ending = Some(status));
        if task == leader {
            traced.status = Some(status);
            _ = killpg(leader, Signal::SIGKILL);
            traced.kill_all();
        }
    }
}

impl Traced {
    pub fn kill_all(&self) {
        let workloads = self.workloads.iter().filter(|(_, ending)| ending.is_none()).map(|(pid, _)| pid);
        self.tasks.iter().chain(workloads).for_each(|&task| _ = kill(task, Signal::SIGKILL));
    }

    /// Returns how the task goes on, and with which signal.
    fn take_stop(&mut self, task: Pid, status: i32, watch: &Watch) -> (Resume, i32) {
        if !self.is_workload(task) {
            self.tasks.insert(task);
        }
        if self.status.is_some() {
            // The task was being started while the others were killed.
            _ = kill(task, Signal::SIGKILL);
        }
        self.stopped.remove(&task);
        self.log.in_history(|history, _| history.meet(task));
        let signal = match (status >> 16, libc::WSTOPSIG(status)) {
            (0, SYSCALL_STOP) if self.log.take_stop(task) => 0,
            // The task's next signal brings it back under watch.
            (0, SYSCALL_STOP) => return (Resume::Run, 0),
            (0, signal) => signal,
            (EVENT_STOP, libc::SIGSTOP | libc::SIGTSTP | libc::SIGTTIN | libc::SIGTTOU) => {
                self.stopped.insert(task);
                return (Resume::Listen, 0);
            }
            (libc::PTRACE_EVENT_EXEC, _) => {
                // A thread that calls exec takes over the id of its process.
                ptrace::event_task(task).into_iter().for_each(|former| _ = self.tasks.remove(&former));
                self.log.forget_closed(task);
                self.log.in_history(|history, _| history.take_exec(task));
                self.executed(task, watch);
                0
            }
            (event @ (libc::PTRACE_EVENT_FORK | libc::PTRACE_EVENT_VFORK | libc::PTRACE_EVENT_CLONE), _) => {
                for child in ptrace::event_task(task).into_iter() {
                    if event != libc::PTRACE_EVENT_CLONE {
                        self.log.take_fork(task, child);
                    }
                    // The child may not have stopped yet, and the command must not seem idle while its parent waits for it.
                    if super::idle::is_traced(child) && !self.is_workload(child) {
                        self.tasks.insert(child);
                    }
                }
                0
            }
            _ => 0,
        };
        let is_profiled = self.log.history.as_ref().is_some_and(|history| history.is_profiled(task));
        (
            if watch.calls && !self.is_workload(task) && !is_profiled { Resume::ToNextSyscall } else { Resume::Run },
            signal,
        )
    }

    fn is_workload(&self, task: Pid) -> bool {
        self.workloads.get(&task) == Some(&None)
    }

    fn executed(&mut self, process: Pid, watch: &Watch) {
        if watch.workload.is_some() && std::fs::read_link(format!("/proc/{process}/exe")).ok() == watch.workload {
            ptrace::set_options(process, libc::PTRACE_O_EXITKILL);
            self.tasks.remove(&process);
            self.workloads.insert(process, None);
        } else {
            self.tasks.insert(process);
        }
    }
}

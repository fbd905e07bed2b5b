//! What a draft needs to know about a command besides its calls on events: its tasks, the programs that they executed,
//! and what the calls' arguments stood for. A moment is given as the number of calls on events that came before it.

use super::calls::attr_at;
use super::divert::{Diversion, named_files};
use super::idle::{parent_of, process_of};
use super::memory::{path_at, words_at};
use super::ptrace::{self, SyscallStop};
use nix::unistd::Pid;
use perfspec_records::abi::attr::{self, Attr};
use perfspec_records::abi::event_names::TYPE_BREAKPOINT;
use perfspec_workloads::ioctl;
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

const F_SETSIG: i32 = 10;

#[derive(Clone)]
pub struct Study {
    /// The folder that gets the files that `perf` writes.
    pub folder: PathBuf,
    /// A process that tries to pass one of these words from `perf` to a program is killed first.
    pub forbidden: Vec<OsString>,
}

pub struct History {
    pub execs: Vec<Exec>,
    /// Each detail with its moment. For a detail of a call on an event, that is the call's index.
    pub details: Vec<(usize, Detail)>,
    /// The tracepoints whose ids the command looked up, as `system:name`.
    pub tracepoints: HashMap<u64, String>,
    /// The forbidden word for which a process was killed.
    pub forbidden_word: Option<OsString>,
    /// Why a process was killed before it could change a file.
    pub diversion_error: Option<io::Error>,
    forbidden: Vec<OsString>,
    tasks: HashMap<Pid, Task>,
    diversion: Diversion,
    /// The exec that each process is in.
    entered_execs: HashMap<Pid, Exec>,
    /// The detail of the call that each task is in.
    entered_details: HashMap<Pid, Detail>,
}

#[derive(Clone, Copy)]
struct Task {
    process: Pid,
    parent: Option<Pid>,
    /// Whether the process runs `perf`. It shows that by looking for perf's configuration, whatever its file is called.
    is_perf: bool,
    /// Whether the process is a program that `perf` measures, or descends from one. Its calls are not watched.
    is_profiled: bool,
    /// The wait status and the moment.
    end: Option<(i32, usize)>,
}

pub struct Exec {
    pub process: Pid,
    pub moment: usize,
    /// The file as `execve` got it, which may be relative to `folder`.
    pub path: PathBuf,
    pub arguments: Vec<OsString>,
    pub environment: Vec<OsString>,
    pub folder: PathBuf,
    /// Whether `perf` started the program while it had events open.
    is_profiled: bool,
}

pub enum Detail {
    /// What `config1` of an open points to, if it is a pointer: a kprobe's symbol or a uprobe's file.
    Probed(PathBuf),
    /// The argument of `MODIFY_ATTRIBUTES`.
    Modified(Attr),
    /// A task enabled or disabled all of its events with `prctl`.
    Prctl { enables: bool },
    /// An event got `O_ASYNC`.
    Async { open: usize },
    /// An event got its signal with `F_SETSIG`.
    Signal { open: usize, signal: i32 },
}

impl History {
    pub(super) fn new(Study { folder, forbidden }: Study) -> History {
        let (execs, details, tracepoints, tasks, entered_execs, entered_details) = Default::default();
        History {
            execs,
            details,
            tracepoints,
            forbidden_word: None,
            diversion_error: None,
            forbidden,
            tasks,
            diversion: Diversion::to(folder),
            entered_execs,
            entered_details,
        }
    }

    /// Returns a task's process. A task outside the command stands for itself.
    pub fn process(&self, task: Pid) -> Pid {
        self.tasks.get(&task).map_or(task, |task| task.process)
    }

    pub fn descends_from(&self, task: Pid, ancestor: Pid) -> bool {
        let parent = |task: &Pid| self.tasks.get(task)?.parent;
        // A pid that was used twice could close a circle.
        std::iter::successors(parent(&task), parent).take(self.tasks.len()).any(|own| own == self.process(ancestor))
    }

    pub fn is_perf(&self, task: Pid) -> bool {
        self.tasks.get(&self.process(task)).is_some_and(|process| process.is_perf)
    }

    /// Returns a process's wait status, and the moment at which it ended.
    pub fn end(&self, process: Pid) -> Option<(i32, usize)> {
        self.tasks.get(&process)?.end
    }

    pub(super) fn is_profiled(&self, task: Pid) -> bool {
        self.tasks.get(&self.process(task)).is_some_and(|process| process.is_profiled)
    }

    pub(super) fn meet(&mut self, task: Pid) {
        if self.tasks.get(&task).is_none_or(|known| known.end.is_some()) {
            let (process, parent) = (process_of(task).unwrap_or(task), parent_of(task));
            let is_profiled = parent.is_some_and(|parent| self.is_profiled(parent));
            self.tasks.insert(task, Task { process, parent, is_perf: false, is_profiled, end: None });
        }
    }

    pub(super) fn take_end(&mut self, task: Pid, status: i32, moment: usize) {
        self.tasks.entry(task).and_modify(|task| task.end = Some((status, moment)));
    }

    pub(super) fn take_exec(&mut self, process: Pid) {
        let Some(mut exec) = self.entered_execs.remove(&process) else { return };
        if exec.path.as_os_str().is_empty() || exec.path.starts_with("/proc") || exec.path.starts_with("/dev/fd") {
            exec.path = fs::read_link(format!("/proc/{process}/exe")).unwrap_or(exec.path);
        }
        self.tasks.entry(process).and_modify(|task| (task.is_perf, task.is_profiled) = (false, exec.is_profiled));
        self.execs.push(exec);
    }

    /// `events` has the index of the open for each process and descriptor.
    pub(super) fn take_stop(&mut self, task: Pid, stop: &SyscallStop, moment: usize, events: &Descriptors) {
        let diverted = match *stop {
            SyscallStop::Entry { number, arguments } => {
                match (number, arguments) {
                    (libc::SYS_execve, [path, words, variables, ..])
                    | (libc::SYS_execveat, [_, path, words, variables, ..]) => {
                        self.enter_exec(task, [path, words, variables], moment, events);
                    }
                    _ => {
                        let event = events.get(&(self.process(task), arguments[0] as i32)).copied();
                        self.entered_details.extend(detail(task, number, arguments, event).map(|found| (task, found)));
                    }
                }
                self.enter_files(task, number, arguments)
            }
            SyscallStop::Exit { .. } => {
                self.details.extend(self.entered_details.remove(&task).map(|detail| (moment, detail)));
                self.diversion.leave(task)
            }
        };
        // A task that is gone has changed nothing.
        if let Some(error) = diverted.err().filter(|error| error.raw_os_error() != Some(libc::ESRCH)) {
            ptrace::signal(task, libc::SIGKILL);
            self.diversion_error = Some(error);
        }
    }

    fn enter_exec(&mut self, task: Pid, [path, words, variables]: [u64; 3], moment: usize, events: &Descriptors) {
        let (process, arguments) = (self.process(task), words_at(task, words));
        let perf = self.tasks.get(&process).and_then(|process| process.parent).filter(|&parent| self.is_perf(parent));
        if let Some(word) = arguments.iter().find(|word| perf.is_some() && self.forbidden.contains(word)) {
            self.forbidden_word = Some(word.clone());
            return ptrace::signal(task, libc::SIGKILL);
        }
        let exec = Exec {
            process,
            moment,
            path: path_at(task, path),
            arguments,
            environment: words_at(task, variables),
            folder: fs::read_link(format!("/proc/{task}/cwd")).unwrap_or_default(),
            is_profiled: events.keys().any(|&(holder, _)| Some(holder) == perf),
        };
        self.entered_execs.insert(process, exec);
    }

    fn enter_files(&mut self, task: Pid, number: i64, arguments: [u64; 6]) -> io::Result<()> {
        let files = named_files(task, number, arguments);
        for file in &files {
            if file.path.as_os_str().as_encoded_bytes().ends_with(b"perfconfig") {
                self.tasks.entry(self.process(task)).and_modify(|process| process.is_perf = true);
            }
            self.tracepoints.extend(tracepoint(task, &file.path));
        }
        self.diversion.enter(task, arguments, &files, self.is_perf(task))
    }
}

type Descriptors = HashMap<(Pid, i32), usize>;

/// `event` is the open of the call's first argument, if that is an event.
fn detail(task: Pid, number: i64, [first, second, third, ..]: [u64; 6], event: Option<usize>) -> Option<Detail> {
    match (number, event) {
        (libc::SYS_perf_event_open, _) => {
            let attr = Some(attr_at(task, first)).filter(|attr| attr.get(attr::TYPE) > TYPE_BREAKPOINT)?;
            attr.has(attr::CONFIG1).then(|| Detail::Probed(path_at(task, attr.get(attr::CONFIG1))))
        }
        (libc::SYS_prctl, _) => match first as i32 {
            libc::PR_TASK_PERF_EVENTS_ENABLE => Some(Detail::Prctl { enables: true }),
            libc::PR_TASK_PERF_EVENTS_DISABLE => Some(Detail::Prctl { enables: false }),
            _ => None,
        },
        (libc::SYS_ioctl, Some(_)) if u64::from(second as u32) == ioctl::MODIFY_ATTRIBUTES => {
            Some(Detail::Modified(attr_at(task, third)))
        }
        (libc::SYS_fcntl, Some(open)) => match second as i32 {
            libc::F_SETFL if third as i32 & libc::O_ASYNC != 0 => Some(Detail::Async { open }),
            F_SETSIG => Some(Detail::Signal { open, signal: third as i32 }),
            _ => None,
        },
        _ => None,
    }
}

/// Reads a file such as `events/sched/sched_switch/id` as the task sees it, since it may have mounted tracefs itself.
fn tracepoint(task: Pid, path: &Path) -> Option<(u64, String)> {
    let parts: Vec<&str> = path.to_str()?.split('/').filter(|part| !part.is_empty()).collect();
    let [.., "events", system, name, "id"] = parts[..] else { return None };
    let seen = PathBuf::from(format!("/proc/{task}/root{}", path.display()));
    let id = fs::read_to_string(Some(seen).filter(|seen| seen.is_file())?).ok()?.trim().parse().ok()?;
    Some((id, format!("{system}:{name}")))
}

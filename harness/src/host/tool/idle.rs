//! Finds out from `/proc` whether a recorder has its events open and has nothing left to do.

use super::tracer::Traced;
use nix::unistd::Pid;
use std::collections::BTreeSet;
use std::fs;

fn status_line(status: &str, key: &str) -> Option<String> {
    Some(status.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(':'))?.trim().to_owned())
}

fn read(task: Pid, file: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&fs::read(format!("/proc/{task}/{file}")).ok()?).into_owned())
}

pub fn process_of(task: Pid) -> Option<Pid> {
    status_line(&read(task, "status")?, "Tgid")?.parse().ok().map(Pid::from_raw)
}

pub fn parent_of(task: Pid) -> Option<Pid> {
    status_line(&read(task, "status")?, "PPid")?.parse().ok().map(Pid::from_raw)
}

/// A task counts as traced until its tracer has been told of its end.
pub fn is_traced(task: Pid) -> bool {
    read(task, "status").and_then(|status| status_line(&status, "TracerPid")).is_some_and(|tracer| tracer != "0")
}

/// Lists the processes of these tasks that have a perf event open.
pub fn event_holders(tasks: &BTreeSet<Pid>) -> BTreeSet<Pid> {
    let holds_event = |task: &&Pid| {
        let mut descriptors = fs::read_dir(format!("/proc/{task}/fd")).into_iter().flatten().flatten();
        descriptors
            .any(|entry| fs::read_link(entry.path()).is_ok_and(|file| file.as_os_str() == "anon_inode:[perf_event]"))
    };
    tasks.iter().filter(holds_event).filter_map(|&task| process_of(task)).collect()
}

/// The tasks of a command, each with how often it has left its CPU. If two of these are equal, the tasks all slept at once.
#[derive(PartialEq, Eq)]
pub struct Sleepers(Vec<(Pid, Option<String>)>);

impl Sleepers {
    /// Returns `None` if some task is at work. A task that waits for the harness to take its output counts as at work.
    pub fn of(traced: &Traced) -> Option<Sleepers> {
        let sleeper = |&task: &Pid| {
            let status = read(task, "status")?;
            let call = read(task, "syscall").and_then(|text| text.split(' ').next()?.parse().ok());
            let is_writing = matches!(call, Some(libc::SYS_write | libc::SYS_writev));
            let is_asleep = status_line(&status, "State")?.starts_with(['S', 'Z']) && !is_writing;
            (is_asleep || traced.stopped.contains(&task))
                .then(|| (task, status_line(&status, "voluntary_ctxt_switches")))
        };
        traced.tasks.iter().map(sleeper).collect::<Option<_>>().map(Sleepers)
    }
}

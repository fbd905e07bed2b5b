//! Helps an inherited probe to follow a command's threads and processes, and explains it when the probe could not.
//!
//! The events that this file opens are dummies of the harness's own, and nothing of them goes into the capture.

use super::drain::Memory;
use super::mapping::{DATA_HEAD, SharedPages};
use crate::host::machine::sys;
use crate::host::plan::{Inheritance, Obstacle};
use crate::host::proc;
use nix::errno::Errno;
use perf_event_open_sys::bindings::{PERF_RECORD_COMM, PERF_RECORD_FORK, PERF_RECORD_MISC_COMM_EXEC};
use perfspec_core::journal::{Journal, Stop};
use perfspec_records::abi::bits::{open_flag, sample};
use perfspec_records::abi::{attr, number_at};
use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

/// A ring of this size holds the first thousand starts and ends of tasks on its CPU.
const WATCH_PAGES: u64 = 16;
const MISSED_HITS: &str = "a thread or a child of the program started another, and this kernel may swap their inherited events, so that a uprobe misses hits; use Linux 6.12 or later, or give the event a `cgroup` as its `target`";

pub struct Follower<'a> {
    plan: &'a Inheritance,
    cpus: &'a [u32],
    /// The events that keep contexts apart, each with the task that it is on.
    anchors: Vec<(u32, OwnedFd)>,
    /// For each command that may still run, its task and the rings that get the records of its execs and new tasks.
    watches: Vec<(u32, Vec<SharedPages>)>,
    /// What the commands did whose tasks are gone.
    seen: Seen,
    /// Whether the kernel lacks a way to keep the contexts of a task's grandchildren apart.
    swaps_grandchildren: bool,
}

#[derive(Clone, Copy, Default)]
struct Seen {
    /// There was an exec besides the one that started the command.
    further_exec: bool,
    /// A thread or a child of the command's task started another.
    grandchild: bool,
}

impl<'a> Follower<'a> {
    pub fn new(plan: &'a Inheritance, cpus: &'a [u32]) -> Follower<'a> {
        Follower {
            plan,
            cpus,
            anchors: Vec::new(),
            watches: Vec::new(),
            seen: Seen::default(),
            swaps_grandchildren: false,
        }
    }

    /// Stops the kernel from swapping a task's events with those of its children. A uprobe fires only in the address
    /// space of the task that its copy of the event was made for, so it misses hits after a swap.
    pub fn keep_contexts(&mut self, task: u32) -> io::Result<()> {
        self.anchors.retain(|&(task, _)| is_there(task));
        if !self.plan.keeps_contexts || self.anchors.iter().any(|&(own, _)| own == task) {
            return Ok(());
        }
        // Since Linux 6.12, an inherited event whose samples have counts prevents the swap for all descendants. Earlier
        // kernels refuse it, and an event that is not inherited then does so for the task and its children.
        let mut inherited = sys::dummy();
        inherited.set(attr::INHERIT, 1);
        inherited.set(attr::SAMPLE_TYPE, sample::READ | sample::TID);
        let anchor = match sys::open_disabled(&inherited, task.cast_signed(), -1, None) {
            Err(Errno::EINVAL) => {
                self.swaps_grandchildren = true;
                sys::open_disabled(&sys::dummy(), task.cast_signed(), -1, None)
            }
            opened => opened,
        };
        self.anchors.push((task, anchor?));
        Ok(())
    }

    /// Call this while a task waits to execute a command's program.
    pub fn meet_command(&mut self, task: u32) -> io::Result<()> {
        self.keep_contexts(task)?;
        if (self.plan.reread_by.is_none() && !self.swaps_grandchildren) || self.plan.obstacle.is_some() {
            return Ok(());
        }
        for watch in self.watches.extract_if(.., |(task, _)| !is_there(*task)) {
            self.seen = self.seen.and(&watch);
        }
        let mut event = sys::dummy();
        [attr::INHERIT, attr::COMM].into_iter().for_each(|field| event.set(field, 1));
        let ring = |&cpu: &u32| {
            let opened =
                sys::perf_event_open(&event, task.cast_signed(), cpu.cast_signed(), None, open_flag::FD_CLOEXEC);
            SharedPages::ring(&File::from(opened?), WATCH_PAGES, true)
        };
        self.watches.push((task, self.cpus.iter().map(ring).collect::<io::Result<_>>()?));
        Ok(())
    }

    /// Adds to the journal what may have kept a probe from following the program.
    pub fn explain(&self, journal: &mut Journal) {
        let seen = self.watches.iter().fold(self.seen, Seen::and);
        if seen.grandchild && self.swaps_grandchildren {
            journal.notes.push(MISSED_HITS.to_owned());
        }
        if let Some(event) = &self.plan.reread_by {
            self.explain_refusal(event, seen.further_exec, journal);
        }
    }

    /// A program that cannot start a task may end in any way. If the kernel had a reason to refuse it one, this makes
    /// that the cause of the stop.
    fn explain_refusal(&self, event: &str, has_exec: bool, journal: &mut Journal) {
        let privileges = Vec::from_iter(self.watches.iter().map(|&(task, _)| has_kept_privilege(task)));
        let seen = privileges.contains(&Some(false)).then_some(Obstacle::Unprivileged);
        let obstacle = self.plan.obstacle.or(seen).or(has_exec.then_some(Obstacle::FurtherExec));
        let is_of_program = |stop: &&mut Stop| !stop.is_error && stop.errno.is_none() && stop.step.is_some();
        let (stop, remedy) = (journal.stop.as_mut().filter(is_of_program), "define the probe under `probes`");
        let start = format!("the inherited event \"{event}\" can make `fork` and `pthread_create` fail");
        match (obstacle, stop) {
            (Some(obstacle), Some(stop)) => {
                let reason = format!("{start} {obstacle}; {remedy}");
                *stop = Stop { step: stop.step, output: std::mem::take(&mut stop.output), ..Stop::error(reason) };
            }
            (Some(obstacle), None) => journal.notes.push(format!("{start} {obstacle}; if it did, {remedy}")),
            (None, Some(_)) if privileges.contains(&None) => {
                journal.notes.push(format!("{start} {}; if it did, {remedy}", Obstacle::Unprivileged))
            }
            (None, _) => {}
        }
    }
}

/// Whether a task still has those of the harness's capabilities that a probe needs, or `None` if the task is gone.
fn has_kept_privilege(task: u32) -> Option<bool> {
    const SYS_ADMIN_AND_PERFMON: u64 = 1 << 21 | 1 << 38;
    Some(proc::capabilities(std::process::id())? & SYS_ADMIN_AND_PERFMON & !proc::capabilities(task)? == 0)
}

fn is_there(task: u32) -> bool {
    Path::new(&format!("/proc/{task}")).exists()
}

impl Seen {
    /// Adds what a command's rings show. They never wrap, because their tails stay at 0.
    fn and(mut self, (task, rings): &(u32, Vec<SharedPages>)) -> Seen {
        const PARENT_TID: usize = 20;
        let mut execs = 0;
        for ring in rings {
            let (mut bytes, mut at) = (Vec::new(), 0);
            ring.append(0, ring.load(DATA_HEAD).min(ring.size()), &mut bytes);
            while let [Some(kind), Some(misc), Some(size @ 1..)] =
                [(0, 4), (4, 2), (6, 2)].map(|(offset, len)| number_at(&bytes, at + offset, len))
            {
                match kind as u32 {
                    PERF_RECORD_COMM => execs += usize::from(misc as u32 & PERF_RECORD_MISC_COMM_EXEC != 0),
                    PERF_RECORD_FORK => {
                        self.grandchild |= number_at(&bytes, at + PARENT_TID, 4) != Some((*task).into())
                    }
                    _ => {}
                }
                at += size as usize;
            }
        }
        Seen { further_exec: self.further_exec || execs > 1, ..self }
    }
}

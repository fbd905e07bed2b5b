//! The table holds the threads and processes that are alive, or were a moment ago.

use super::space::{AddressSpace, FileSpan};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// A task can still be sampled just after its EXIT record, so it is forgotten only after this many more exits.
const REMEMBERED_EXITS: usize = 512;

struct Thread {
    pid: u32,
    comm: Option<u32>,
    /// The serial number of the thread's EXIT, which distinguishes the thread from a later one with the same tid.
    exit: Option<u64>,
}

#[derive(Default)]
struct Process {
    space: AddressSpace,
    threads: usize,
}

#[derive(Default)]
pub struct TaskTable {
    threads: FxHashMap<u32, Thread>,
    processes: FxHashMap<u32, Process>,
    exited: VecDeque<(u32, u64)>,
    exits: u64,
}

impl TaskTable {
    pub fn comm(&self, tid: u32) -> Option<u32> {
        self.threads.get(&tid)?.comm
    }

    pub fn pid(&self, tid: u32) -> Option<u32> {
        self.threads.get(&tid).map(|thread| thread.pid)
    }

    pub fn span(&self, pid: u32, address: u64) -> FileSpan {
        self.processes.get(&pid).map_or(FileSpan::UNMAPPED, |process| process.space.span(address))
    }

    pub fn space_mut(&mut self, pid: u32) -> &mut AddressSpace {
        &mut self.processes.entry(pid).or_default().space
    }

    pub fn name(&mut self, pid: u32, tid: u32, comm: Option<u32>) {
        self.processes.entry(pid).or_default().threads += 1;
        if let Some(replaced) = self.threads.insert(tid, Thread { pid, comm, exit: None }) {
            self.leave(replaced.pid);
        }
    }

    pub fn fork(&mut self, (ppid, ptid): (u32, u32), (pid, tid): (u32, u32), inherits_mappings: bool) {
        self.name(pid, tid, self.comm(ptid));
        if pid != ppid && pid == tid {
            *self.space_mut(pid) = match self.processes.get_mut(&ppid) {
                Some(parent) if inherits_mappings => parent.space.fork(),
                _ => AddressSpace::default(),
            };
        }
    }

    pub fn exit(&mut self, tid: u32) {
        let Some(thread) = self.threads.get_mut(&tid) else { return };
        self.exits += 1;
        thread.exit = Some(self.exits);
        self.exited.push_back((tid, self.exits));
        if self.exited.len() > REMEMBERED_EXITS
            && let Some((tid, exit)) = self.exited.pop_front()
            && let Some(pid) =
                self.threads.get(&tid).filter(|thread| thread.exit == Some(exit)).map(|thread| thread.pid)
        {
            self.threads.remove(&tid);
            self.leave(pid);
        }
    }

    fn leave(&mut self, pid: u32) {
        if let Some(process) = self.processes.get_mut(&pid) {
            process.threads -= 1;
            if process.threads == 0 {
                self.processes.remove(&pid);
            }
        }
    }
}

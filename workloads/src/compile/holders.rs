//! The harness holds its own file descriptor for each event, which must not keep the event alive. This module asks the
//! harness to close it wherever an exec or an exit closes the workload's last one.

use super::{Compiler, number, syscall};
use crate::area;
use crate::config::{Followed, WorkloadConfig};
use crate::op::{OpKind, Operand, Request};
use crate::script::{Action, Argument, MAIN_TASK, Script, Step, TaskKind};

const FLAG_FD_CLOEXEC: u64 = 1 << 3;

/// Describes which tasks hold an event's file descriptors.
#[derive(Clone, Default)]
pub(super) struct Holders {
    /// The tables of file descriptors in which the event is opened. A child's copies do not count, since they are
    /// closed before the originals.
    tables: Vec<usize>,
    is_sent: bool,
    may_close_at_exec: bool,
}

/// Finds the holders of each event.
pub(super) fn of_events(script: &Script, config: &WorkloadConfig) -> Vec<Holders> {
    let from_flags = |flags: u64| Holders { may_close_at_exec: flags & FLAG_FD_CLOEXEC != 0, ..Holders::default() };
    let mut all: Vec<Holders> = config.events.iter().map(|event| from_flags(event.flags)).collect();
    config.open_first.iter().for_each(|&event| all[event].tables.push(MAIN_TASK));
    for steps in [&script.setup, &script.workload] {
        note(steps, MAIN_TASK, &mut all);
    }
    all
}

fn note(steps: &[Step], table: usize, all: &mut [Holders]) {
    for step in steps {
        match &step.action {
            Action::Open(events) => events.iter().for_each(|&event| all[event].tables.push(table)),
            Action::Pass { event, sends: true } => all[*event].is_sent = true,
            Action::Syscall { number: libc::SYS_fcntl | libc::SYS_ioctl, arguments, .. } => {
                if let Some(Argument::Event(event)) = arguments.first() {
                    all[*event].may_close_at_exec = true;
                }
            }
            Action::Spawn { task, kind: TaskKind::ForkWithOwnFiles, steps, .. } => note(steps, *task, all),
            action => note(action.inner_steps(), table, all),
        }
    }
}

impl Compiler<'_> {
    /// Lists the events that only this process holds, with siblings before their leaders.
    fn held_only_by(&self, process: usize) -> Vec<usize> {
        let is_alone = |&event: &usize| {
            let Holders { tables, is_sent, .. } = &self.holders[event];
            !is_sent && !tables.is_empty() && tables.iter().all(|&table| table == process)
        };
        let mut events: Vec<usize> = (0..self.holders.len()).filter(is_alone).collect();
        events.sort_by_key(|&event| self.config.events[event].leader.is_none());
        events
    }

    /// Makes the harness release each event that has FD_CLOEXEC, so that the exec really closes it. Steps can change
    /// that flag, so it is read at run time.
    pub(super) fn release_before_exec(&mut self) {
        for event in self.held_only_by(self.at.process) {
            if !self.holders[event].may_close_at_exec {
                continue;
            }
            let (descriptor, flags) = (self.descriptor(event, 0), self.words(&[0]));
            self.emit(syscall(libc::SYS_fcntl, [descriptor, number(libc::F_GETFD)]).unchecked().save(flags));
            let not_open = self.jump_if(Operand::Word(flags), area::NOTHING);
            let closes = self.jump_if(Operand::Word(flags), libc::FD_CLOEXEC as u64);
            let stays = self.jump_if(Operand::Word(flags), 0);
            self.land(closes);
            self.ask(Request::Closing { event });
            for part in self.parts(event) {
                let to = self.slot(event, part);
                self.push(OpKind::Store { to, value: number(area::NOTHING) });
            }
            self.land(not_open);
            self.land(stays);
        }
    }

    /// Makes the harness close the events that only this child held. An event that monitored the child itself has
    /// already ended.
    pub(super) fn release_after_exit(&mut self, child: usize) {
        for event in self.held_only_by(child) {
            let subject = &self.config.events[event].subject;
            if ![Followed::Opener, Followed::Pid(0), Followed::Task(child)].contains(subject) {
                self.ask(Request::Closing { event });
            }
        }
    }
}

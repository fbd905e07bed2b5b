//! Compiles the steps that close, duplicate, send and poll an event's file descriptors.

use super::{Compiler, SharedWord, number, syscall};
use crate::OneOf;
use crate::area;
use crate::op::{OpKind, Operand, Request};
use crate::script::Keep;
use std::time::Duration;

/// The offset of `revents` in a `pollfd`.
const REVENTS: u64 = 6;

impl Compiler<'_> {
    /// Returns the address of the word that holds one of the event's file descriptors, in the current task's table.
    pub(super) fn slot(&mut self, event: usize, part: usize) -> u64 {
        self.shared(SharedWord::Descriptor { event, part, table: self.at.table })
    }

    /// Copies the words that hold the parent's file descriptors, for a child that is about to get its own table.
    pub(super) fn copy_table(&mut self, table: usize) {
        for event in 0..self.config.events.len() {
            for part in self.parts(event) {
                let value = self.descriptor(event, part);
                let to = self.shared(SharedWord::Descriptor { event, part, table });
                self.push(OpKind::Store { to, value });
            }
        }
    }

    pub(super) fn close_event(&mut self, event: usize, keep: Keep) {
        match keep {
            Keep::Nothing => self.ask(Request::Closing { event }),
            Keep::Mapping => self.ask(Request::Releasing { event }),
            Keep::Event => {}
        }
        self.each_part(event, |compiler, part| {
            let slot = compiler.slot(event, part);
            compiler.close(slot);
        });
    }

    pub(super) fn duplicate(&mut self, event: usize) {
        self.each_part(event, |compiler, part| {
            let (slot, original) = (compiler.slot(event, part), compiler.words(&[0]));
            compiler.push(OpKind::Store { to: original, value: Operand::Word(slot) });
            compiler.emit(syscall(libc::SYS_dup, [Operand::Word(original)]).save(slot));
            compiler.close(original);
        });
    }

    /// Opens the sockets that an event is sent through. This must happen before any task gets its own table.
    pub(super) fn open_channel(&mut self, event: usize) {
        let ends = self.shared(SharedWord::Channel(event));
        self.emit(syscall(
            libc::SYS_socketpair,
            [number(libc::AF_UNIX), number(libc::SOCK_DGRAM), number(0), number(ends)],
        ));
        let receiving = self.shared(SharedWord::ChannelEnd(event));
        self.push(OpKind::Store { to: receiving, value: Operand::Half(ends + 4) });
    }

    pub(super) fn pass(&mut self, event: usize, sends: bool) {
        const CONTROL_LEN: u64 = 20;
        for part in self.parts(event) {
            let (slot, byte) = (self.slot(event, part), self.words(&[0]));
            let data = self.words(&[byte, 1]);
            let rights = self.words(&[CONTROL_LEN, (libc::SCM_RIGHTS as u64) << 32 | libc::SOL_SOCKET as u64, 0]);
            let message = self.words(&[0, 0, data, 1, rights, CONTROL_LEN, 0]);
            if sends {
                let socket = Operand::Half(self.shared(SharedWord::Channel(event)));
                self.push(OpKind::StoreHalf { to: rights + 16, value: Operand::Word(slot) });
                self.emit(syscall(libc::SYS_sendmsg, [socket, number(message)]));
            } else {
                let socket = Operand::Word(self.shared(SharedWord::ChannelEnd(event)));
                self.emit(syscall(libc::SYS_recvmsg, [socket, number(message)]));
                self.push(OpKind::Store { to: slot, value: Operand::Half(rights + 16) });
            }
        }
    }

    /// Polls the event, and logs a `pollfd` for each descriptor.
    pub(super) fn poll(&mut self, event: usize, timeout: Duration, mask: u16, fails: Option<OneOf>) {
        let count = self.parts(event).len();
        let entries = self.words(&vec![u64::from(mask) << 32; count]);
        for part in self.parts(event) {
            let value = self.descriptor(event, part);
            self.push(OpKind::StoreHalf { to: entries + 8 * part as u64, value });
        }
        // The kernel overwrites the timeout with the time that is left, so it is set again before each call.
        let left = self.words(&[0, 0]);
        self.push(OpKind::Store { to: left, value: number(timeout.as_secs()) });
        self.push(OpKind::Store { to: left + 8, value: number(timeout.subsec_nanos()) });
        let call = syscall(libc::SYS_ppoll, [number(entries), number(count as u64), number(left)]);
        self.emit(call.fails(fails).log(entries, 8 * count, 0));
    }

    pub(super) fn watch(&mut self, event: usize, mask: u32, fails: Option<OneOf>) {
        let (set, interest) = (self.shared(SharedWord::Epoll(event)), self.words(&[mask.into(), 0]));
        self.emit(syscall(libc::SYS_epoll_create1, [number(0)]).save(set));
        self.each_part(event, |compiler, part| {
            let arguments =
                [Operand::Word(set), number(libc::EPOLL_CTL_ADD), compiler.descriptor(event, part), number(interest)];
            compiler.emit(syscall(libc::SYS_epoll_ctl, arguments).fails(fails));
        });
    }

    /// Waits on the event's epoll set. The ready events are stored at the offset of `revents`, so that the log entry
    /// looks like that of a poll.
    pub(super) fn epoll_wait(&mut self, event: usize, timeout: Duration, fails: Option<OneOf>) {
        let (set, entry) = (self.shared(SharedWord::Epoll(event)), self.words(&[0; 3]));
        self.push(OpKind::Store { to: entry, value: number(0) });
        let milliseconds = timeout.as_millis().min(i32::MAX as u128) as u64;
        let arguments = [Operand::Word(set), number(entry + REVENTS), number(1), number(milliseconds)];
        self.emit(syscall(libc::SYS_epoll_pwait, arguments).fails(fails).log(entry, 8, 0));
    }

    /// Calls `emit` for each part of the event. If the open was allowed to fail, the operations are skipped for a part
    /// that is not open.
    pub(super) fn each_part(&mut self, event: usize, mut emit: impl FnMut(&mut Self, usize)) {
        for part in self.parts(event) {
            let descriptor = self.descriptor(event, part);
            let unopened = self.may_be_refused(event).then(|| self.jump_if(descriptor, area::NOTHING));
            emit(self, part);
            unopened.into_iter().for_each(|jump| self.land(jump));
        }
    }
}

//! Compiles the steps that handle, block and send signals.

use super::{Compiler, Position, number, syscall};
use crate::OneOf;
use crate::area;
use crate::op::{OpKind, Operand};
use crate::script::Step;

impl Compiler<'_> {
    /// Emits the handler's operations with a jump over them, and then installs them for the signal.
    pub(super) fn handler(&mut self, signal: i32, steps: &[Step]) {
        let (id, over) = (self.at.step, self.jump_if(number(0), 0));
        let start = self.ops.len() as u64;
        // The handler has only one set of buffers, so the gate lets one task at a time run it.
        let gate = self.words(&[1]);
        let inside = Position { runs: self.signal_room, children: Vec::new(), ..self.at };
        let outside = std::mem::replace(&mut self.at, inside);
        self.push(OpKind::Await { gate, busy: false });
        self.steps(steps);
        self.push(OpKind::Post { gate });
        self.push(OpKind::Return);
        self.at = Position { step: id, ..outside };
        self.land(over);
        if let Some(to) = area::handler_address(signal) {
            self.push(OpKind::Store { to, value: number(start) });
        }
    }

    /// Sets the signal's disposition to SIG_IGN or SIG_DFL, and disables core dumps in case the signal kills the
    /// process.
    pub(super) fn set_disposition(&mut self, signal: i32, ignored: bool) {
        let no_core = self.words(&[0, 0]);
        self.emit(syscall(libc::SYS_prlimit64, [number(0), number(libc::RLIMIT_CORE), number(no_core)]));
        let action = self.words(&[if ignored { libc::SIG_IGN } else { libc::SIG_DFL } as u64, 0, 0, 0]);
        self.emit(syscall(libc::SYS_rt_sigaction, [number(signal), number(action), number(0), number(8)]));
    }

    /// Lets a fault kill the process if `ends` expects that. Otherwise the workload catches the fault and reports a
    /// crash.
    pub(super) fn allow_faults(&mut self, ends: Option<OneOf>) {
        for signal in [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL] {
            if ends.is_some_and(|ends| ends.contains(signal)) {
                self.set_disposition(signal, false);
            }
        }
    }

    pub(super) fn mask(&mut self, signal: i32, block: bool) {
        let (how, set) = (if block { libc::SIG_BLOCK } else { libc::SIG_UNBLOCK }, self.words(&[1 << (signal - 1)]));
        self.emit(syscall(libc::SYS_rt_sigprocmask, [number(how), number(set), number(0), number(8)]));
    }

    pub(super) fn kill(&mut self, step: &Step, task: usize, signal: i32, process: bool) {
        let call = if process { libc::SYS_kill } else { libc::SYS_tkill };
        self.emit_as(step, syscall(call, [Operand::Word(area::tid_address(task)), number(signal)]));
    }

    /// Logs the signals that are still blocked and pending when the task ends.
    pub(super) fn take_pending(&mut self) {
        if self.blocks_signals {
            self.push(OpKind::TakePending);
        }
    }
}

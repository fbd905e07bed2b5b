//! A handler puts the signals that events send, and those that end the workload, in the log. It then runs any
//! steps that the spec gives it.

use crate::protocol::EVENT_SIGNALS;
use crate::protocol::area::{self, STACK_SIZE};
use crate::protocol::log::{Kind, SIGINFO_BYTES};
use crate::run::RunningTask;
use crate::{arch, linux, sys};
use core::sync::atomic::Ordering::Relaxed;

const FATAL: [i32; 5] = [linux::SIGSEGV, linux::SIGBUS, linux::SIGILL, linux::SIGFPE, linux::SIGSYS];

/// The kernel's `struct sigaction`.
#[repr(C)]
struct Action {
    handler: usize,
    flags: u64,
    restorer: usize,
    mask: u64,
}

/// Installs the handler. It reads the area, so signals must stay blocked until that is mapped.
pub fn install() {
    // An ignored signal stays ignored across an exec, and the harness's caller may have ignored these.
    for signal in [linux::SIGCHLD, linux::SIGPIPE] {
        set_action(signal, &Action { handler: linux::SIG_DFL, flags: 0, restorer: 0, mask: 0 });
    }
    let caught = Action {
        handler: handle as *const () as usize,
        flags: (linux::SA_SIGINFO | linux::SA_RESTART) as u64 | arch::SA_RESTORER,
        restorer: arch::return_from_signal as *const () as usize,
        mask: u64::MAX,
    };
    for signal in FATAL.into_iter().chain(EVENT_SIGNALS.map(|(_, signal)| signal)) {
        set_action(signal, &caught);
    }
}

fn set_action(signal: i32, action: &Action) {
    // SAFETY: the kernel only reads the action, whose handler has the signature that its flags ask for.
    unsafe { sys::call(linux::SYS_rt_sigaction, [signal as u64, &raw const *action as u64, 0, 8]) };
}

extern "C" fn handle(signal: i32, info: &[u8; SIGINFO_BYTES], _context: usize) {
    // The kernel put `info` on the stack of the task it interrupted.
    let layout = *RunningTask::new(0).area.layout();
    let index = (info.as_ptr() as u64).wrapping_sub(area::BASE + layout.stacks) / STACK_SIZE;
    if index >= layout.tasks {
        // The process is still on the stack that the kernel provided, so no step has run.
        if FATAL.contains(&signal) {
            arch::trap();
        }
        return;
    }
    let task = RunningTask { in_handler: true, ..RunningTask::new(index as usize) };
    if FATAL.contains(&signal) {
        task.stop(Kind::Crashed, 0, signal.into(), info);
    }
    if task.word(area::SIGNAL_COUNT).load(Relaxed) < layout.logged_signals {
        task.log(Kind::Signal, 0, signal.into(), info);
    }
    task.word(area::SIGNAL_COUNT).fetch_add(1, Relaxed);
    if let Some(first @ 1..) = area::handler_address(signal).map(|address| task.word(address).load(Relaxed)) {
        let position = &task.area.task(task.index).op;
        let interrupted = position.swap(first as u32, Relaxed);
        task.run_operations();
        position.store(interrupted, Relaxed);
    }
}

impl RunningTask {
    pub fn take_pending(&self) {
        let blocked = sys::mask_signals(linux::SIG_BLOCK, 0);
        while let Some((signal, info)) = sys::take_signal(blocked) {
            self.log(Kind::Pending, 0, signal, &info[..SIGINFO_BYTES]);
        }
    }
}

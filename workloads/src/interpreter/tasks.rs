//! Starts tasks, waits for them, and does the handshakes between them.

use crate::protocol::EVENT_SIGNALS;
use crate::protocol::area::NOTHING;
use crate::protocol::log::Kind;
use crate::protocol::one_of::OneOf;
use crate::protocol::op::TaskKind;
use crate::run::RunningTask;
use crate::{linux, spawn_stub, sys};
use core::sync::atomic::AtomicU64;
use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

const FORK: i32 = linux::CLONE_PARENT_SETTID | linux::SIGCHLD;
const THREAD: i32 = linux::CLONE_VM
    | linux::CLONE_FS
    | linux::CLONE_FILES
    | linux::CLONE_SIGHAND
    | linux::CLONE_THREAD
    | linux::CLONE_PARENT_SETTID
    | linux::CLONE_CHILD_CLEARTID;

type SpawnStub =
    unsafe extern "C" fn(flags: u64, stack: u64, parent_tid: *mut u64, child_tid: *mut u32, task: u64) -> i64;

impl RunningTask {
    pub fn spawn(&self, task: usize, kind: TaskKind, first_op: u32) {
        let thread = kind == TaskKind::Thread;
        let block = self.area.task(task);
        block.op.store(first_op, Relaxed);
        block.running.store(1, Relaxed);
        block.is_thread.store(thread.into(), Relaxed);
        // SAFETY: start-up put the stub there, and it has this signature.
        let stub = unsafe { core::mem::transmute::<u64, SpawnStub>(spawn_stub::address(self.area.layout())) };
        let flags = match kind {
            TaskKind::Thread => THREAD,
            TaskKind::Fork => FORK | linux::CLONE_FILES,
            TaskKind::ForkWithOwnFiles => FORK,
        } as u64;
        let stack = self.area.layout().stack_top(task);
        // SAFETY: the caller's join left the stack unused, and the kernel writes only to the two atomics.
        let tid = unsafe { stub(flags, stack, block.tid.as_ptr(), block.running.as_ptr(), task as u64) };
        if tid < 0 {
            self.stop(Kind::Unexpected, linux::SYS_clone as u32, tid, &[]);
        }
        let pid = if thread { sys::pid() } else { tid };
        self.log(Kind::Spawned, task as u32, tid, &pid.to_ne_bytes());
    }

    /// Returns once the task is gone, its EXIT record written and its counts handed to the parent.
    pub fn join(&self, task: usize, ends: OneOf) {
        let block = self.area.task(task);
        let tid = block.tid.load(Relaxed);
        if tid == NOTHING {
            return;
        }
        if block.is_thread.load(Relaxed) == 1 {
            while block.running.load(Acquire) == 1 {
                sys::futex_wait(&block.running, 1);
            }
            // The kernel clears that word before it has finished with the thread's events.
            let pid = sys::pid() as u64;
            while sys::thread_exists(pid, tid) {
                sys::nanosleep(20_000);
            }
        } else {
            let status = sys::wait(tid);
            const DUMPED_CORE: i32 = 0x80;
            if !ends.contains(status & !DUMPED_CORE) {
                self.stop(Kind::ChildFailed, task as u32, status.into(), &[]);
            }
        }
        block.tid.store(NOTHING, Relaxed);
    }
}

pub fn post(gate: &AtomicU64) {
    gate.fetch_add(1, AcqRel);
    sys::futex_wake_all(gate);
}

pub fn take(gate: &AtomicU64, busy: bool) {
    loop {
        match gate.load(Acquire) {
            0 if busy => core::hint::spin_loop(),
            0 => sys::futex_wait_while_zero(gate),
            posts if gate.compare_exchange(posts, posts - 1, AcqRel, Acquire).is_ok() => return,
            _ => {}
        }
    }
}

/// Sleeps so that the task blocks exactly once. A signal would wake it, and the switch that follows may send another.
pub fn sleep(nanoseconds: u64, holds_signals: bool) {
    if !holds_signals {
        return block_for(nanoseconds);
    }
    // A task gets a SIGTRAP only for what it does itself, and a blocked one is reported otherwise.
    let held = EVENT_SIGNALS.iter().filter(|(_, signal)| *signal != linux::SIGTRAP);
    let earlier = sys::mask_signals(linux::SIG_BLOCK, held.fold(0, |set, (_, signal)| set | 1 << (signal - 1)));
    block_for(nanoseconds);
    sys::mask_signals(linux::SIG_SETMASK, earlier);
}

/// On a stalled CPU a short timer can expire before the task has left it, so this sleeps until it has.
fn block_for(nanoseconds: u64) {
    let before = sys::voluntary_switches();
    while sys::voluntary_switches() == before {
        sys::nanosleep(nanoseconds);
    }
}

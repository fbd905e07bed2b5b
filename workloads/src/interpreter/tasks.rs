//! Starting tasks, waiting for them, and the handshakes between them.

use super::{SPAWN_STUB, Task, call, futex_wait};
use crate::log::Kind;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

/// Forks share the descriptor table too, so an event is open or closed for all tasks alike.
const FORK: i32 = libc::CLONE_FILES | libc::CLONE_PARENT_SETTID | libc::SIGCHLD;
const THREAD: i32 = libc::CLONE_VM
    | libc::CLONE_FS
    | libc::CLONE_FILES
    | libc::CLONE_SIGHAND
    | libc::CLONE_THREAD
    | libc::CLONE_PARENT_SETTID
    | libc::CLONE_CHILD_CLEARTID;

type SpawnStub = extern "C" fn(flags: u64, stack: u64, parent_tid: *mut u64, child_tid: *mut u32, task: u64) -> i64;

impl Task {
    pub(super) fn spawn(&self, task: usize, thread: bool, first_op: u32) {
        // In a loop, the last task of this name may still be on the stack.
        self.join(task);
        let block = self.area.task(task);
        block.op.store(first_op, Relaxed);
        block.running.store(1, Relaxed);
        block.is_thread.store(thread.into(), Relaxed);
        // SAFETY: start-up put the stub there, and it has this signature.
        let stub = unsafe { std::mem::transmute::<u64, SpawnStub>(SPAWN_STUB.load(Relaxed)) };
        let flags = if thread { THREAD } else { FORK } as u64;
        let tid =
            stub(flags, self.area.layout.stack_top(task), block.tid.as_ptr(), block.running.as_ptr(), task as u64);
        if tid < 0 {
            self.stop(Kind::Unexpected, libc::SYS_clone as u32, tid, &[]);
        }
        let pid = if thread { call(libc::SYS_getpid, []) } else { tid };
        self.log(Kind::Spawned, task as u32, tid, &pid.to_ne_bytes());
    }

    /// Returns once the task is gone, its EXIT record written and its counts handed to the parent.
    pub(super) fn join(&self, task: usize) {
        let block = self.area.task(task);
        let tid = block.tid.load(Relaxed);
        if tid == 0 {
            return;
        }
        if block.is_thread.load(Relaxed) == 1 {
            while block.running.load(Acquire) == 1 {
                futex_wait(block.running.as_ptr(), 1);
            }
            // The kernel clears that word before it has finished with the thread's events.
            let pid = call(libc::SYS_getpid, []) as u64;
            while call(libc::SYS_tgkill, [pid, tid, 0]) == 0 {
                nanosleep(20_000);
            }
        } else {
            let mut status = 0i32;
            while call(libc::SYS_wait4, [tid, &raw mut status as u64]) == -i64::from(libc::EINTR) {}
            if status != 0 {
                self.stop(Kind::ChildFailed, task as u32, status.into(), &[]);
            }
        }
        block.tid.store(0, Relaxed);
    }
}

pub(super) fn post(gate: &AtomicU64) {
    gate.fetch_add(1, AcqRel);
    call(libc::SYS_futex, [gate.as_ptr() as u64, libc::FUTEX_WAKE as u64, i32::MAX as u64]);
}

pub(super) fn take(gate: &AtomicU64, busy: bool) {
    loop {
        match gate.load(Acquire) {
            0 if busy => std::hint::spin_loop(),
            0 => futex_wait(gate.as_ptr().cast(), 0),
            posts if gate.compare_exchange(posts, posts - 1, AcqRel, Acquire).is_ok() => return,
            _ => {}
        }
    }
}

/// Blocks exactly once. On a stalled CPU a short timer can expire before the task has left it.
pub(super) fn sleep(nanoseconds: u64) {
    let before = voluntary_switches();
    while voluntary_switches() == before {
        nanosleep(nanoseconds);
    }
}

fn nanosleep(nanoseconds: u64) {
    let mut left = [nanoseconds / 1_000_000_000, nanoseconds % 1_000_000_000];
    let left = left.as_mut_ptr() as u64;
    while call(libc::SYS_nanosleep, [left, left]) == -i64::from(libc::EINTR) {}
}

fn voluntary_switches() -> i64 {
    // SAFETY: a C struct of integers.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    call(libc::SYS_getrusage, [libc::RUSAGE_THREAD as u64, &raw mut usage as u64]);
    usage.ru_nvcsw
}

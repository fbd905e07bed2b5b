//! Runs a compiled program in the workload process.
//!
//! Once a task runs operations it does not allocate, call libc's wrappers or write to private
//! memory: any of those would cause faults and mappings that no step asked for.
#![allow(unsafe_code)]

mod signals;
mod start;
mod tasks;

pub use start::take_over_if_asked;
pub(crate) use start::{ROLE_FLAG, segments};

use crate::arch;
use crate::area::{self, Area};
use crate::code::{self, Call, Function};
use crate::log::{self, LogEntry};
use crate::op::{Kind, Log, Op, Operand, Request, Want};
use std::sync::atomic::Ordering::{Acquire, Relaxed};
use std::sync::atomic::{AtomicU32, AtomicU64};

/// Fixed numbers, so that they are known again after an exec.
const AREA_FD: i32 = 3;
const SOCKET_FD: i32 = 4;

/// Written once for each image, before any task starts.
static ENVIRONMENT: AtomicU64 = AtomicU64::new(0);
static SPAWN_STUB: AtomicU64 = AtomicU64::new(0);

/// A system call whose pointer arguments the interpreter itself provides.
fn call<const N: usize>(number: i64, given: [u64; N]) -> i64 {
    let mut arguments = [0; 6];
    arguments[..N].copy_from_slice(&given);
    // SAFETY: callers pass only pointers to their own locals or into the area, of the right type.
    unsafe { arch::syscall(number, arguments) }
}

fn futex_wait(word: *const u32, seen: u32) {
    call(libc::SYS_futex, [word as u64, libc::FUTEX_WAIT as u64, seen.into()]);
}

fn cpu_time() -> u64 {
    let mut time = [0u64; 2];
    call(libc::SYS_clock_gettime, [libc::CLOCK_THREAD_CPUTIME_ID as u64, time.as_mut_ptr() as u64]);
    time[0] * 1_000_000_000 + time[1]
}

struct Task {
    area: Area,
    index: usize,
}

extern "C" fn task_entry(index: u64) -> ! {
    let task = Task::new(index as usize);
    // A fork starts without this, and must not outlive a harness that is killed.
    call(libc::SYS_prctl, [libc::PR_SET_PDEATHSIG as u64, libc::SIGKILL as u64]);
    let position = &task.area.task(task.index).op;
    loop {
        let at = position.load(Relaxed);
        let next = task.execute(task.area.op(at), at + 1);
        position.store(next, Relaxed);
    }
}

impl Task {
    fn new(index: usize) -> Task {
        // SAFETY: start-up maps the area there before any task runs, and never unmaps it.
        Task { area: unsafe { Area::at(area::BASE as *mut u8) }, index }
    }

    /// Returns the index of the operation to run next.
    fn execute(&self, op: &Op, next: u32) -> u32 {
        match op.kind {
            Kind::Syscall { number, ref arguments, depth, want, save, log } => {
                let result = self.syscall(number, arguments, depth);
                if let Some(address) = save {
                    self.word(address).store(result.max(-1) as u64, Relaxed);
                }
                self.account(number, result, want, log);
            }
            Kind::Run { base, ref call, calls, nanoseconds } => self.run(self.value(base), call, calls, nanoseconds),
            Kind::Store { to, value } => self.word(to).store(self.value(value), Relaxed),
            Kind::StoreLow { to, value } => {
                let high = self.word(to).load(Relaxed) >> 32 << 32;
                self.word(to).store(high | u64::from(self.value(value) as u32), Relaxed);
            }
            // SAFETY: the operations before this one mapped at least a page there, writable.
            Kind::CopyFunctions { to } => unsafe {
                (to as *mut u8).copy_from(code::bytes().as_ptr(), code::bytes().len())
            },
            Kind::Spawn { task, thread, resume } => {
                self.spawn(task as usize, thread, next);
                return resume;
            }
            Kind::Join { task } => self.join(task as usize),
            Kind::Exit => _ = call(libc::SYS_exit, [0]),
            Kind::Post { gate } => tasks::post(self.word(gate)),
            Kind::Await { gate, busy } => tasks::take(self.word(gate), busy),
            Kind::Sleep { nanoseconds } => tasks::sleep(nanoseconds),
            Kind::Ask { request, descriptor } => {
                self.ask(request, descriptor.map(|operand| self.value(operand) as i32))
            }
            Kind::Loop { counter, start } => {
                if self.word(counter).fetch_sub(1, Relaxed) > 1 {
                    return start;
                }
            }
        }
        next
    }

    fn word(&self, address: u64) -> &AtomicU64 {
        self.area.word(address - area::BASE)
    }

    fn value(&self, operand: Operand) -> u64 {
        match operand {
            Operand::Number(number) => number,
            Operand::Word(address) => self.word(address).load(Relaxed),
            Operand::Code(offset) => code::bytes().as_ptr() as u64 + offset,
            Operand::Environment => ENVIRONMENT.load(Relaxed),
        }
    }

    fn syscall(&self, number: i64, arguments: &[Operand; 6], depth: u64) -> i64 {
        loop {
            let mut call = Call { target: Function::SYSCALL.offset(), depth, ..Call::default() };
            call.syscall[0] = number as u64;
            for (slot, &operand) in call.syscall[1..].iter_mut().zip(arguments) {
                *slot = self.value(operand);
            }
            enter(self.value(Operand::Code(0)), &mut call);
            if call.syscall[0] as i64 != -i64::from(libc::EINTR) {
                return call.syscall[0] as i64;
            }
        }
    }

    fn account(&self, number: i64, result: i64, want: Want, log: Option<Log>) {
        if let Some(Log { address, len, part }) = log {
            let bytes = self.area.pointer(address - area::BASE, len as usize);
            // SAFETY: the buffer is in the area, and belongs to this operation alone.
            self.log(log::Kind::Called, part, result, unsafe { std::slice::from_raw_parts(bytes, len as usize) });
        }
        let as_wanted = match want {
            Want::Success => !(-4095..0).contains(&result),
            Want::Errno(errno) => result == -i64::from(errno),
            Want::Anything => true,
        };
        if !as_wanted {
            self.stop(log::Kind::Unexpected, number as u32, result, &[]);
        }
    }

    fn run(&self, base: u64, template: &Call, calls: u64, nanoseconds: u64) {
        let deadline = if nanoseconds > 0 { cpu_time() + nanoseconds } else { 0 };
        let mut call = *template;
        let mut done = 0;
        while done < calls || (deadline > 0 && cpu_time() < deadline) {
            call = Call { seed: call.seed, ..*template };
            enter(base, &mut call);
            done += 1;
        }
    }

    fn log(&self, kind: log::Kind, part: u32, result: i64, data: &[u8]) {
        let step = self.area.op(self.area.task(self.index).op.load(Relaxed)).step;
        log::append(&self.area, &LogEntry { kind, step, task: self.index, part, result, data });
    }

    fn stop(&self, kind: log::Kind, part: u32, result: i64, data: &[u8]) -> ! {
        self.log(kind, part, result, data);
        loop {
            self.ask(Request::Stopped, None);
        }
    }

    fn ask(&self, request: Request, descriptor: Option<i32>) {
        #[repr(C)]
        struct Rights {
            header: libc::cmsghdr,
            descriptor: i32,
        }
        let [kind, first, second] = request.to_words();
        let mut words = [self.index as u32, kind, first, second];
        let mut data = libc::iovec { iov_base: words.as_mut_ptr().cast(), iov_len: size_of_val(&words) };
        // SAFETY: both are C structs, for which all zeroes mean empty.
        let (mut message, mut rights): (libc::msghdr, Rights) = unsafe { std::mem::zeroed() };
        message.msg_iov = &raw mut data;
        message.msg_iovlen = 1;
        if let Some(descriptor) = descriptor {
            rights.header.cmsg_len = (size_of::<libc::cmsghdr>() + size_of::<i32>()) as _;
            rights.header.cmsg_level = libc::SOL_SOCKET;
            rights.header.cmsg_type = libc::SCM_RIGHTS;
            rights.descriptor = descriptor;
            message.msg_control = (&raw mut rights).cast();
            message.msg_controllen = size_of::<Rights>() as _;
        }
        let answered: &AtomicU32 = &self.area.task(self.index).answered;
        answered.store(0, Relaxed);
        if call(libc::SYS_sendmsg, [SOCKET_FD as u64, &raw const message as u64, libc::MSG_NOSIGNAL as u64]) < 0 {
            call(libc::SYS_exit_group, [1]);
        }
        while answered.load(Acquire) == 0 {
            futex_wait(answered.as_ptr(), 0);
        }
    }
}

/// Runs the function at offset `call.target` in the copy of the functions at `base`.
fn enter(base: u64, call: &mut Call) {
    call.target += base;
    // SAFETY: `enter` comes first in any copy of the functions and follows the C convention. What it
    // touches is what the spec asked for; a bad address crashes only this process, and is reported.
    unsafe { arch::enter(base, call) }
}

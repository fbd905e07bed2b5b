//! The loop that runs a task's operations.

use crate::budget::CpuBudget;
use crate::protocol::SOCKET_FD;
use crate::protocol::area::{self, Area};
use crate::protocol::code::{Call, Function};
use crate::protocol::log::{self, Entry};
use crate::protocol::op::{IN_HANDLER, LoggedBuffer, Op, OpKind, Operand, Request, Want};
use crate::{arch, linux, readings, socket, sys, tasks};
use core::sync::atomic::Ordering::{Acquire, Relaxed};
use core::sync::atomic::{AtomicU32, AtomicU64};

/// The address of the environment. It is written once, before any task starts.
pub static ENVIRONMENT: AtomicU64 = AtomicU64::new(0);

pub struct RunningTask {
    pub area: Area<'static>,
    pub index: usize,
    pub in_handler: bool,
}

pub extern "C" fn task_entry(index: u64) -> ! {
    let task = RunningTask::new(index as usize);
    // A task must not outlive a harness that is killed, and a fork does not inherit this setting.
    sys::die_with_parent();
    task.run_operations();
    // Only a handler's operations come to an end.
    arch::trap()
}

impl RunningTask {
    pub fn new(index: usize) -> RunningTask {
        // SAFETY: start-up maps the area before it makes a task or installs a handler, and never unmaps it.
        RunningTask { area: unsafe { Area::in_workload() }, index, in_handler: false }
    }

    /// Runs from the task's position until a handler's last operation.
    pub fn run_operations(&self) {
        let position = &self.area.task(self.index).op;
        loop {
            let at = position.load(Relaxed);
            let op = self.op(at);
            if let OpKind::Return = op.kind {
                return;
            }
            // SAFETY: this process exists to run the program, in order. The compiler's own calls use buffers in the
            // area, and regions lie far from Rust's memory. Nothing can check a `syscall` step: like a C program, it
            // may wreck this process. The harness shares only the area with it, and trusts nothing that it finds there.
            let next = unsafe { self.execute(op, at + 1) };
            position.store(next, Relaxed);
        }
    }

    fn op(&self, index: u32) -> &'static Op {
        let layout = self.area.layout();
        assert!(u64::from(index) < layout.op_count);
        let offset = layout.ops + u64::from(index) * size_of::<Op>() as u64;
        // SAFETY: the harness wrote an `Op` there before the workload began, and start-up has made its page
        // read-only.
        unsafe { &*self.area.pointer(offset, size_of::<Op>()).cast() }
    }

    /// Runs an operation, and returns the index of the one to run next.
    ///
    /// # Safety
    /// The operation's system call or function must leave Rust's memory alone, and the code and memory that it names
    /// must have been mapped by the operations before it.
    unsafe fn execute(&self, op: &Op, next: u32) -> u32 {
        match op.kind {
            OpKind::Syscall { number, ref arguments, depth, want, save, log } => {
                // SAFETY: the caller vouches for the call.
                let result = unsafe { self.syscall(number, arguments, depth, want) };
                if let Some(address) = save.get() {
                    self.word(address)
                        .store(if sys::is_error(result) { area::NOTHING } else { result as u64 }, Relaxed);
                }
                self.account(number, result, want, log.get());
            }
            // SAFETY: the caller vouches for the code at `base` and for the memory that it accesses.
            OpKind::Run { base, ref call, calls, nanoseconds } => unsafe {
                self.run(self.value(base), call, calls, nanoseconds)
            },
            OpKind::Store { to, value } => self.word(to).store(self.value(value), Relaxed),
            OpKind::StoreHalf { to, value } => {
                let (word, shift) = (self.word(to & !7), to % 8 * 8);
                let other_half = word.load(Relaxed) & !(u64::from(u32::MAX) << shift);
                word.store(other_half | u64::from(self.value(value) as u32) << shift, Relaxed);
            }
            // SAFETY: the operations before this one mapped at least a page there, writable.
            OpKind::CopyFunctions { to } => unsafe {
                let copy = core::slice::from_raw_parts_mut(to as *mut u8, arch::functions().len());
                copy.copy_from_slice(arch::functions());
                arch::publish_code(copy);
            },
            OpKind::Spawn { task, kind, ends, resume } => {
                // In a loop, the last task of this name may still be on the stack.
                self.join(task as usize, ends);
                self.spawn(task as usize, kind, next);
                return resume;
            }
            OpKind::Join { task, ends } => self.join(task as usize, ends),
            OpKind::Exit => sys::exit_task(),
            OpKind::Post { gate } => tasks::post(self.word(gate)),
            OpKind::Await { gate, busy } => tasks::take(self.word(gate), busy),
            OpKind::Sleep { nanoseconds, holds_signals } => tasks::sleep(nanoseconds, holds_signals),
            OpKind::Ask { request, descriptor } => {
                self.ask(request, descriptor.get().map(|operand| self.value(operand) as i32))
            }
            OpKind::Loop { counter, start } => {
                if self.word(counter).fetch_sub(1, Relaxed) > 1 {
                    return start;
                }
            }
            OpKind::Jump { value, at_least, to } if self.value(value) >= at_least => return to,
            OpKind::Jump { .. } | OpKind::Return => {}
            OpKind::TakePending => self.take_pending(),
            OpKind::ReadPage(address) => {
                // SAFETY: the caller says that the operations before this one mapped the page.
                let words = unsafe { readings::control_page(address) };
                self.log(log::Kind::Called, 0, size_of_val(&words) as i64, words.map(u64::to_ne_bytes).as_flattened());
            }
            OpKind::LogWithTimestamp(buffer) => {
                self.word(buffer.address + u64::from(buffer.len) - 8).store(arch::timestamp(), Relaxed);
                self.account(0, 0, Want::Anything, Some(buffer));
            }
        }
        next
    }

    pub fn word(&self, address: u64) -> &AtomicU64 {
        self.area.word(address - area::BASE)
    }

    fn value(&self, operand: Operand) -> u64 {
        match operand {
            Operand::Number(number) => number,
            Operand::Word(address) => self.word(address).load(Relaxed),
            Operand::Half(address) => u64::from((self.word(address & !7).load(Relaxed) >> (address % 8 * 8)) as u32),
            Operand::Code(offset) => arch::functions().as_ptr() as u64 + offset,
            Operand::Environment => ENVIRONMENT.load(Relaxed),
        }
    }

    /// Makes a step's system call from the built-in function, `depth` frames down. An interrupted call is made again,
    /// unless that is the wanted result.
    ///
    /// # Safety
    /// The obligations are those of [`sys::call`].
    unsafe fn syscall(&self, number: i64, arguments: &[Operand; 6], depth: u64, want: Want) -> i64 {
        loop {
            let mut call = Call { target: Function::SYSCALL.offset(), depth, ..Call::default() };
            call.syscall[0] = number as u64;
            for (slot, &operand) in call.syscall[1..].iter_mut().zip(arguments) {
                *slot = self.value(operand);
            }
            // SAFETY: these are the interpreter's own functions, and the caller vouches for the system call.
            unsafe { enter(self.value(Operand::Code(0)), &mut call) };
            if matches!(want, Want::Errno(errnos) if errnos.contains(linux::EINTR))
                || !sys::is_interrupted(call.syscall[0] as i64)
            {
                return call.syscall[0] as i64;
            }
        }
    }

    fn account(&self, number: i64, result: i64, want: Want, log: Option<LoggedBuffer>) {
        if let Some(LoggedBuffer { address, len, part }) = log {
            let bytes = self.area.pointer(address - area::BASE, len as usize);
            // SAFETY: the buffer is in the area, and belongs to this operation alone.
            self.log(log::Kind::Called, part, result, unsafe { core::slice::from_raw_parts(bytes, len as usize) });
        }
        if want == Want::Noted && log.is_none() && sys::is_error(result) {
            self.log(log::Kind::Refused, 0, result, &[]);
        }
        let as_wanted = match want {
            Want::Success => !sys::is_error(result),
            Want::Errno(errnos) => sys::is_error(result) && errnos.contains(-result as i32),
            Want::SuccessOr(errnos) => !sys::is_error(result) || errnos.contains(-result as i32),
            Want::Noted | Want::Anything => true,
        };
        if !as_wanted {
            if number == linux::SYS_perf_event_open && !sys::is_error(result) {
                // An event that should have been refused must not outlive its leader, even if the run is killed.
                // SAFETY: the call takes no pointer, and nothing else knows of this descriptor.
                unsafe { sys::call(linux::SYS_close, [result as u64]) };
            }
            self.stop(log::Kind::Unexpected, number as u32, result, &[]);
        }
    }

    /// Calls a built-in function `calls` times, or for `nanoseconds` of CPU time.
    ///
    /// The function has its own frame, so that the code runs deeper in the stack than any system call of a step. A spec's own
    /// machine code may fork, and the child then shares this stack while its parent waits for it.
    ///
    /// # Safety
    /// The obligations are those of [`enter`].
    #[inline(never)]
    unsafe fn run(&self, base: u64, template: &Call, calls: u64, nanoseconds: u64) {
        let mut budget = (nanoseconds > 0).then(|| CpuBudget::new(nanoseconds));
        let mut call = *template;
        let mut done = 0;
        while done < calls || budget.as_mut().is_some_and(CpuBudget::lasts) {
            call = Call { seed: call.seed, ..*template };
            // SAFETY: the caller has the same obligations.
            unsafe { enter(base, &mut call) };
            done += 1;
        }
    }

    pub fn log(&self, kind: log::Kind, part: u32, result: i64, data: &[u8]) {
        let step = self.op(self.area.task(self.index).op.load(Relaxed)).step;
        log::append(&self.area, &Entry { kind, step, task: self.index, part, result, data });
    }

    pub fn stop(&self, kind: log::Kind, part: u32, result: i64, data: &[u8]) -> ! {
        self.log(kind, part, result, data);
        loop {
            self.ask(Request::Stopped, None);
        }
    }

    fn ask(&self, request: Request, descriptor: Option<i32>) {
        let [kind, first, second] = request.to_words();
        let words = [self.index as u32 | if self.in_handler { IN_HANDLER } else { 0 }, kind, first, second];
        let answered: &AtomicU32 = &self.area.task(self.index).answered[usize::from(self.in_handler)];
        answered.store(0, Relaxed);
        if socket::send(SOCKET_FD, &words, descriptor) < 0 {
            sys::exit_process(1);
        }
        while answered.load(Acquire) == 0 {
            sys::futex_wait(answered, 0);
        }
    }
}

/// Runs the function at offset `call.target` in the copy of the functions at `base`.
///
/// # Safety
/// A copy of the built-in functions must be mapped at `base`, and `call.target` must be the offset of one of them.
/// What that function accesses, or asks of the kernel, must leave Rust's memory alone.
unsafe fn enter(base: u64, call: &mut Call) {
    call.target += base;
    // SAFETY: `enter` comes first in any copy of the functions, and the caller vouches for the rest.
    unsafe { arch::enter(base, call) }
}

//! The system calls that the interpreter makes for its own needs.

use crate::{arch, linux};
use core::sync::atomic::{AtomicU32, AtomicU64};

/// Makes a system call with these first arguments, and zeros for the rest. It returns the result or a negated errno.
///
/// # Safety
/// Each pointer must be valid for what the call does with it. The call must not take away or change memory or a
/// descriptor that Rust code relies on.
pub unsafe fn call<const N: usize>(number: i64, given: [u64; N]) -> i64 {
    let mut arguments = [0; 6];
    arguments[..N].copy_from_slice(&given);
    // SAFETY: the caller has the same obligations.
    unsafe { arch::syscall(number, arguments) }
}

pub fn is_error(result: i64) -> bool {
    (-4095..0).contains(&result)
}

pub fn is_interrupted(result: i64) -> bool {
    result == -i64::from(linux::EINTR)
}

pub fn exit_task() {
    // SAFETY: the call takes no pointer, and no other task borrows from this one's stack.
    unsafe { call(linux::SYS_exit, [0]) };
}

pub fn exit_process(status: u64) -> ! {
    // SAFETY: the call takes no pointer, and ends all threads at once.
    unsafe { call(linux::SYS_exit_group, [status]) };
    arch::trap()
}

/// Returns the result of a call that start-up needs. If the call failed, this says so and ends the process.
pub fn required(name: &str, result: i64) -> u64 {
    if !is_error(result) {
        return result as u64;
    }
    let digits = [100, 10, 1].map(|unit| b'0' + (-result / unit % 10) as u8);
    let errno = &digits[digits.iter().take_while(|&&digit| digit == b'0').count()..];
    for text in [b"the workload could not start: ", name.as_bytes(), b" failed with errno ", errno, b"\n"] {
        // SAFETY: the kernel only reads the text.
        unsafe { call(linux::SYS_write, [2, text.as_ptr() as u64, text.len() as u64]) };
    }
    exit_process(2)
}

pub fn close(descriptor: i32) {
    // SAFETY: the call takes no pointer, and no Rust value in this program owns a descriptor.
    unsafe { call(linux::SYS_close, [descriptor as u64]) };
}

/// Makes a writable mapping where nothing is mapped yet.
pub fn map(address: u64, len: u64, sharing: i32, descriptor: i32) {
    let (prot, flags) = (linux::PROT_READ | linux::PROT_WRITE, sharing | linux::MAP_FIXED_NOREPLACE);
    // SAFETY: without `MAP_FIXED`, the call replaces no memory.
    required("mmap", unsafe { call(linux::SYS_mmap, [address, len, prot as u64, flags as u64, descriptor as u64]) });
}

/// # Safety
/// Nothing may use the pages afterwards in a way that `prot` forbids.
pub unsafe fn protect(address: u64, len: u64, prot: i32) {
    // SAFETY: the caller has the same obligations.
    required("mprotect", unsafe { call(linux::SYS_mprotect, [address, len, prot as u64]) });
}

pub fn die_with_parent() {
    // SAFETY: this option takes no pointer.
    unsafe { call(linux::SYS_prctl, [linux::PR_SET_PDEATHSIG as u64, linux::SIGKILL as u64]) };
}

pub fn pid() -> i64 {
    // SAFETY: the call takes no arguments.
    unsafe { call(linux::SYS_getpid, []) }
}

pub fn thread_exists(pid: u64, tid: u64) -> bool {
    // SAFETY: the call takes no pointer, and signal 0 is never delivered.
    unsafe { call(linux::SYS_tgkill, [pid, tid, 0]) == 0 }
}

/// Waits for a forked task to end, and returns its wait status.
pub fn wait(pid: u64) -> i32 {
    let mut status = 0i32;
    // SAFETY: the kernel writes one `int`, to a local.
    while is_interrupted(unsafe { call(linux::SYS_wait4, [pid, &raw mut status as u64]) }) {}
    status
}

/// Blocks while the word holds `seen`. It may return early.
pub fn futex_wait(word: &AtomicU32, seen: u32) {
    // SAFETY: the kernel only reads the word, which is borrowed.
    unsafe { call(linux::SYS_futex, [word.as_ptr() as u64, linux::FUTEX_WAIT as u64, seen.into()]) };
}

/// Blocks while the first half of the word is zero. It may return early.
pub fn futex_wait_while_zero(word: &AtomicU64) {
    // SAFETY: the kernel only reads the word, which is borrowed.
    unsafe { call(linux::SYS_futex, [word.as_ptr() as u64, linux::FUTEX_WAIT as u64, 0]) };
}

pub fn futex_wake_all(word: &AtomicU64) {
    // SAFETY: a wake only looks at the address.
    unsafe { call(linux::SYS_futex, [word.as_ptr() as u64, linux::FUTEX_WAKE as u64, i32::MAX as u64]) };
}

/// Returns the CPU time of this task, in nanoseconds.
pub fn cpu_time() -> u64 {
    let mut time = [0u64; 2];
    // SAFETY: the kernel writes one `timespec`, which is these two words.
    unsafe { call(linux::SYS_clock_gettime, [linux::CLOCK_THREAD_CPUTIME_ID as u64, time.as_mut_ptr() as u64]) };
    time[0] * 1_000_000_000 + time[1]
}

pub fn nanosleep(nanoseconds: u64) {
    let mut left = [nanoseconds / 1_000_000_000, nanoseconds % 1_000_000_000];
    let left = left.as_mut_ptr() as u64;
    // SAFETY: the kernel reads and writes one `timespec`, which is these two words.
    while is_interrupted(unsafe { call(linux::SYS_nanosleep, [left, left]) }) {}
}

/// Changes which signals this task blocks, and returns those that it blocked before.
pub fn mask_signals(how: i32, set: u64) -> u64 {
    let mut earlier = 0u64;
    // SAFETY: the kernel reads one word and writes another, both of them locals.
    unsafe { call(linux::SYS_rt_sigprocmask, [how as u64, &raw const set as u64, &raw mut earlier as u64, 8]) };
    earlier
}

/// Takes one of these signals if it is pending, and returns it with its `siginfo_t`.
pub fn take_signal(set: u64) -> Option<(i64, [u8; 128])> {
    let (mut info, no_wait) = ([0; 128], [0u64; 2]);
    let arguments = [&raw const set as u64, info.as_mut_ptr() as u64, no_wait.as_ptr() as u64, 8];
    // SAFETY: the kernel reads the set and the time, and writes one `siginfo_t`, all of them locals.
    let signal = unsafe { call(linux::SYS_rt_sigtimedwait, arguments) };
    (signal > 0).then_some((signal, info))
}

pub fn voluntary_switches() -> i64 {
    usage().voluntary_switches
}

pub fn switches() -> i64 {
    let usage = usage();
    usage.voluntary_switches + usage.involuntary_switches
}

/// The kernel's `struct rusage`.
#[derive(Default)]
#[repr(C)]
struct Usage {
    other_counts: [i64; 16],
    voluntary_switches: i64,
    involuntary_switches: i64,
}

fn usage() -> Usage {
    let mut usage = Usage::default();
    // SAFETY: the kernel writes one `rusage`, to a local.
    unsafe { call(linux::SYS_getrusage, [linux::RUSAGE_THREAD as u64, &raw mut usage as u64]) };
    usage
}

//! What the harness asks of an x86-64 CPU, and of a task that it traces.
#![allow(unsafe_code)]

use crate::trace::{GENERAL_REGISTERS, read_set, write_set};
use std::io;
use std::time::{Duration, Instant};

/// Returns EAX, EBX, ECX and EDX of a leaf's first subleaf. Other architectures have no such instruction.
pub fn cpuid(leaf: u32) -> Option<[u32; 4]> {
    let answer = std::arch::x86_64::__cpuid_count(leaf, 0);
    Some([answer.eax, answer.ebx, answer.ecx, answer.edx])
}

/// Whether the CPU is QEMU's emulation, which gives its name in CPUID's leaf for hypervisors.
pub fn is_emulated() -> bool {
    cpuid(0x4000_0000).is_some_and(|[_, name @ ..]| name.map(u32::to_le_bytes).as_flattened() == b"TCGTCGTCGTCG")
}

/// Returns the boot parameter that gives an emulated guest of this architecture the frequency of the time-stamp counter,
/// which it shares with the host. Linux supports it from 5.8 on.
///
/// A kernel calibrates the counter against other timers as it boots, and that can fail on a busy host. perf's clock is
/// then coarse, and differs between CPUs.
pub fn guest_clock_parameter() -> Option<String> {
    let (began, first) = reading();
    std::thread::sleep(Duration::from_millis(20));
    let (ended, last) = reading();
    Some(format!("tsc_early_khz={}", u128::from(last.wrapping_sub(first)) * 1_000_000 / (ended - began).as_nanos()))
}

/// Reads both clocks several times, and keeps the pair that was interrupted least.
fn reading() -> (Instant, u64) {
    let pairs = [(); 8].map(|()| {
        // SAFETY: every x86-64 CPU has the instruction, and it touches no memory.
        let (before, ticks) = (Instant::now(), unsafe { std::arch::x86_64::_rdtsc() });
        (before.elapsed(), before, ticks)
    });
    let (_, time, ticks) = pairs.into_iter().fold(pairs[0], Ord::min);
    (time, ticks)
}

/// The words of `user_regs_struct`, and the places of the stack pointer and of a system call's arguments among them.
const WORDS: usize = 27;
const STACK_POINTER: usize = libc::RSP as usize;
const ARGUMENTS: [i32; 6] = [libc::RDI, libc::RSI, libc::RDX, libc::R10, libc::R8, libc::R9];

/// Returns the address below which a stopped task does not use its stack.
pub fn free_stack(task: i32) -> io::Result<u64> {
    /// A function may keep data in this many bytes below the stack pointer.
    const RED_ZONE: u64 = 128;
    Ok(read_set::<WORDS>(task, GENERAL_REGISTERS)?[STACK_POINTER].wrapping_sub(RED_ZONE))
}

/// Sets the argument registers of a task that is stopped in a system call.
pub fn set_arguments(task: i32, arguments: [u64; 6], _has_returned: bool) -> io::Result<()> {
    let mut registers = read_set::<WORDS>(task, GENERAL_REGISTERS)?;
    ARGUMENTS.into_iter().zip(arguments).for_each(|(place, value)| registers[place as usize] = value);
    write_set(task, GENERAL_REGISTERS, registers)
}

/// Returns how many watchpoints a stopped task's CPU has.
pub fn watchpoints_of(_: i32) -> io::Result<u32> {
    Ok(4)
}

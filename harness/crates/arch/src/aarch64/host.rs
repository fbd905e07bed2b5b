//! What the harness asks of an AArch64 CPU, and of a task that it traces.

use crate::trace::{GENERAL_REGISTERS, read_set, write_set};
use std::io;

/// Only x86 has the instruction.
pub fn cpuid(_: u32) -> Option<[u32; 4]> {
    None
}

/// Whether the CPU is QEMU's `max`, whose implementer is the number that Arm reserves for software.
pub fn is_emulated() -> bool {
    let id = std::fs::read_to_string("/sys/devices/system/cpu/cpu0/regs/identification/midr_el1").unwrap_or_default();
    u64::from_str_radix(id.trim().trim_start_matches("0x"), 16).is_ok_and(|id| id >> 24 == 0)
}

/// A guest reads the frequency of its clock from a register, so it needs no parameter.
pub fn guest_clock_parameter() -> Option<String> {
    None
}

/// The words of `user_pt_regs`, and the place of the stack pointer among them.
const WORDS: usize = 34;
const STACK_POINTER: usize = 31;

/// Returns the address below which a stopped task does not use its stack.
pub fn free_stack(task: i32) -> io::Result<u64> {
    Ok(read_set::<WORDS>(task, GENERAL_REGISTERS)?[STACK_POINTER])
}

/// Sets the argument registers of a task that is stopped in a system call. Once the call has returned, the first of them
/// holds its result.
pub fn set_arguments(task: i32, arguments: [u64; 6], has_returned: bool) -> io::Result<()> {
    let (mut registers, first) = (read_set::<WORDS>(task, GENERAL_REGISTERS)?, usize::from(has_returned));
    registers[first..6].copy_from_slice(&arguments[first..]);
    write_set(task, GENERAL_REGISTERS, registers)
}

/// Returns how many watchpoints a stopped task's CPU has.
pub fn watchpoints_of(task: i32) -> io::Result<u32> {
    const NT_ARM_HW_WATCH: usize = 0x403;
    Ok(read_set::<1>(task, NT_ARM_HW_WATCH)?[0] as u32 & 0xff)
}

// Start-up, system calls and the built-in functions on AArch64. The workload's interpreter includes this file.

use core::arch::{asm, global_asm, naked_asm};

/// The flag of `sigaction` that says that the action has a restorer.
pub const SA_RESTORER: u64 = 0x0400_0000;

// The entry point, and the functions that the compiler expects of libc. `copy_within` and the like need `memmove` too, and
// the link fails if the interpreter comes to use them. `getauxval` is for a constructor of the atomics, which never runs.
global_asm!(
    ".globl _start, memcpy, memset, getauxval",
    ".balign 4",
    "_start:",
    "    mov x29, xzr",
    "    adrp x19, __ehdr_start",
    "    mov x0, x19",
    "    bl {relocate}",
    "    mov x0, sp",
    "    mov x1, x19",
    "    bl {start}",
    "getauxval:",
    "    udf #0",
    "memcpy:",
    "    cbz x2, 3f",
    "2:  subs x2, x2, #1",
    "    ldrb w3, [x1, x2]",
    "    strb w3, [x0, x2]",
    "    b.ne 2b",
    "3:  ret",
    "memset:",
    "    cbz x2, 3f",
    "2:  subs x2, x2, #1",
    "    strb w1, [x0, x2]",
    "    b.ne 2b",
    "3:  ret",
    relocate = sym crate::image::relocate,
    start = sym crate::start::start,
);

built_in_functions!(include_str!("functions.s"));

/// Makes a system call, and returns the result or a negated errno.
///
/// # Safety
/// The arguments must be sound for that call.
pub unsafe fn syscall(number: i64, arguments: [u64; 6]) -> i64 {
    let result;
    // SAFETY: this is the kernel's calling convention, and the caller vouches for the arguments.
    unsafe {
        asm!(
            "svc #0",
            in("x8") number, inlateout("x0") arguments[0] => result,
            in("x1") arguments[1], in("x2") arguments[2], in("x3") arguments[3],
            in("x4") arguments[4], in("x5") arguments[5],
            options(nostack),
        );
    }
    result
}

/// A signal handler returns here.
#[unsafe(naked)]
pub extern "C" fn return_from_signal() {
    naked_asm!("mov x8, #{}", "svc #0", const linux::SYS_rt_sigreturn)
}

/// Ends the task with SIGILL.
pub fn trap() -> ! {
    // SAFETY: the instruction never returns.
    unsafe { asm!("udf #0", options(noreturn)) }
}

/// Reads a performance counter. If the kernel does not allow that, the workload crashes and says so.
///
/// Each counter has an instruction of its own. Number 31 is the cycle counter, and 32 is the instruction counter.
pub fn counter(index: u32) -> u64 {
    assert!(index <= 32);
    let value;
    // SAFETY: the jump stays within the table, whose entries write only the result.
    unsafe {
        asm!(
            "adr {value}, 2f",
            "add {value}, {value}, {index}, lsl #3",
            "br {value}",
            "2:",
            ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30",
            r"mrs {value}, pmevcntr\n\()_el0",
            "b 3f",
            ".endr",
            "mrs {value}, pmccntr_el0",
            "b 3f",
            "mrs {value}, s3_3_c9_c4_0",
            "3:",
            value = out(reg) value, index = in(reg) u64::from(index),
            options(nostack),
        );
    }
    value
}

/// Reads the virtual count of the generic timer, once the instructions before have run.
pub fn timestamp() -> u64 {
    let ticks;
    // SAFETY: the instructions write only this register.
    unsafe { asm!("isb", "mrs {}, cntvct_el0", out(reg) ticks, options(nostack)) };
    ticks
}

/// Makes code that has just been written ready to run, by moving it from the data cache to the instruction cache.
pub fn publish_code(code: &[u8]) {
    const SHORTEST_LINE: usize = 16;
    for line in code.chunks(SHORTEST_LINE) {
        // SAFETY: the address is mapped, and no memory changes.
        unsafe { asm!("dc cvau, {0}", "dsb ish", "ic ivau, {0}", in(reg) line.as_ptr(), options(nostack)) };
    }
    // SAFETY: barriers change nothing.
    unsafe { asm!("dsb ish", "isb", options(nostack)) };
}

/// Calls `enter`.
///
/// # Safety
/// `functions` must be the address of a copy of the built-in functions, and the call must be sound for its target.
pub unsafe fn enter(functions: u64, call: &mut Call) {
    // SAFETY: `enter` follows the C convention.
    unsafe { asm!("blr x1", in("x0") call, in("x1") functions, clobber_abi("C")) };
}

/// # Safety
/// `top` must be the 16-byte aligned end of memory that nothing else uses.
pub unsafe fn run_on_stack(top: u64, entry: TaskEntry, task: u64) -> ! {
    // SAFETY: `entry` never returns, so the old stack is not needed again.
    unsafe {
        asm!("mov sp, x1", "mov x29, xzr", "blr x2", in("x0") task, in("x1") top, in("x2") entry, options(noreturn))
    }
}

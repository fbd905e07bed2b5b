// Start-up, system calls and the built-in functions on x86-64. The workload's interpreter includes this file.

use core::arch::{asm, global_asm, naked_asm};

/// The flag of `sigaction` that says that the action has a restorer.
pub const SA_RESTORER: u64 = 0x0400_0000;

// The entry point, and the functions that the compiler expects of libc. `copy_within` and the like need `memmove` too, and
// the link fails if the interpreter comes to use them.
global_asm!(
    ".globl _start, memcpy, memset",
    "_start:",
    "    xor ebp, ebp",
    "    lea rdi, [rip + __ehdr_start]",
    "    call {relocate}",
    "    mov rdi, rsp",
    "    lea rsi, [rip + __ehdr_start]",
    "    call {start}",
    "memcpy:",
    "    mov rax, rdi",
    "    mov rcx, rdx",
    "    rep movsb",
    "    ret",
    "memset:",
    "    mov r8, rdi",
    "    mov eax, esi",
    "    mov rcx, rdx",
    "    rep stosb",
    "    mov rax, r8",
    "    ret",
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
            "syscall",
            inlateout("rax") number => result,
            in("rdi") arguments[0], in("rsi") arguments[1], in("rdx") arguments[2],
            in("r10") arguments[3], in("r8") arguments[4], in("r9") arguments[5],
            out("rcx") _, out("r11") _,
            options(nostack),
        );
    }
    result
}

/// A signal handler returns here.
#[unsafe(naked)]
pub extern "C" fn return_from_signal() {
    naked_asm!("mov eax, {}", "syscall", const linux::SYS_rt_sigreturn)
}

/// Ends the task with SIGILL.
pub fn trap() -> ! {
    // SAFETY: the instruction never returns.
    unsafe { asm!("ud2", options(noreturn)) }
}

/// Reads a performance counter. If the kernel does not allow that, the workload crashes and says so.
pub fn counter(index: u32) -> u64 {
    let (low, high): (u32, u32);
    // SAFETY: the instruction writes only these two registers.
    unsafe { asm!("rdpmc", in("ecx") index, out("eax") low, out("edx") high, options(nostack)) };
    u64::from(high) << 32 | u64::from(low)
}

/// Reads the time-stamp counter, once the instructions before have run.
pub fn timestamp() -> u64 {
    let (low, high): (u32, u32);
    // SAFETY: the instructions write only these two registers.
    unsafe { asm!("lfence", "rdtsc", out("eax") low, out("edx") high, options(nostack)) };
    u64::from(high) << 32 | u64::from(low)
}

/// Makes code that has just been written ready to run. x86 does that by itself.
pub fn publish_code(_: &[u8]) {}

/// Calls `enter`, with the call's ten register values also in the XMM registers: `xmm0` holds the first two, and so
/// on, starting again at `xmm5`, `xmm10` and `xmm15`.
///
/// # Safety
/// `functions` must be the address of a copy of the built-in functions, and the call must be sound for its target.
pub unsafe fn enter(functions: u64, call: &mut Call) {
    // SAFETY: the loads stay within `call.registers`, and `enter` follows the C convention.
    unsafe {
        asm!(
            ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15",
            r"movups xmm\n, [rdi + 16 * (\n - \n / 5 * 5)]",
            ".endr",
            "call rsi",
            in("rdi") call, in("rsi") functions,
            clobber_abi("C"),
        );
    }
}

/// # Safety
/// `top` must be the 16-byte aligned end of memory that nothing else uses.
pub unsafe fn run_on_stack(top: u64, entry: TaskEntry, task: u64) -> ! {
    // SAFETY: `entry` never returns, so the old stack is not needed again.
    unsafe {
        asm!("mov rsp, rsi", "xor ebp, ebp", "call rdx", in("rdi") task, in("rsi") top, in("rdx") entry, options(noreturn))
    }
}

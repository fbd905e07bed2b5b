//! The built-in functions, as the harness sees them in the interpreter's file.

use crate::executable::INTERPRETER;
use crate::protocol::BASE_PAGE;

pub use crate::protocol::code::*;

/// The registers to which a step can give known values, in the order of `Call::registers`.
pub const REGISTERS: [&str; 10] = ["bx", "cx", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15"];

/// Returns the functions as position-independent bytes. An architecture with no interpreter has none.
pub fn bytes() -> &'static [u8] {
    INTERPRETER[file_offset() as usize..].get(..SIZE as usize).unwrap_or_default()
}

/// Returns the offset of the functions in the interpreter's file, which is how a uprobe names them.
pub fn file_offset() -> u64 {
    let has_mark =
        |page: &[u8]| page.get(SIZE as usize..).is_some_and(|rest| rest.starts_with(&END_MARK.to_ne_bytes()));
    INTERPRETER.chunks(BASE_PAGE as usize).position(has_mark).map_or(0, |page| page as u64 * BASE_PAGE)
}

/// Returns the x86-64 source of the functions and of the spawn stub, with its constants filled in.
pub fn assembly() -> String {
    use std::mem::offset_of;
    /// The numbers of `clone`, `mlock` and `madvise` on x86-64.
    const CALLS: [usize; 3] = [56, 149, 28];
    let constants = [
        ("size", FUNCTION_SIZE as usize),
        ("end_mark", END_MARK as usize),
        ("target", offset_of!(Call, target)),
        ("depth", offset_of!(Call, depth)),
        ("address", offset_of!(Call, address)),
        ("count", offset_of!(Call, count)),
        ("stride", offset_of!(Call, stride)),
        ("width", offset_of!(Call, width)),
        ("stack", offset_of!(Call, stack)),
        ("syscall", offset_of!(Call, syscall)),
        ("seed", offset_of!(Call, seed)),
        ("table", SPAWN_TABLE_OFFSET),
        ("clone", CALLS[0]),
        ("mlock", CALLS[1]),
        ("madvise", CALLS[2]),
        ("clone_vm", libc::CLONE_VM as usize),
        ("populate", libc::MADV_POPULATE_READ as usize),
    ];
    let fill = |text: String, (name, value): (&str, usize)| text.replace(&format!("{{{name}}}"), &value.to_string());
    // In the interpreter, a profiler sees the names that specs use. In a C program they would clash with libc's.
    let source = include_str!("interpreter/arch/x86_64.s").replace(r"SYMBOL \name", r"SYMBOL perfspec_\name");
    constants.into_iter().fold(source, fill)
}

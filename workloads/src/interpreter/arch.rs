//! The part of the interpreter that depends on the instruction set. It comes from the architecture's folder in the crate
//! `perfspec-arch`, which `build.rs` names.

use crate::linux;
use crate::protocol::code::{self, Call, SPAWN_TABLE_OFFSET};
use core::mem::offset_of;

/// The function that a new task runs first. Its argument is the task's index.
pub type TaskEntry = extern "C" fn(u64) -> !;

/// Assembles an architecture's built-in functions and its stub for starting tasks.
macro_rules! built_in_functions {
    ($source:expr) => {
        core::arch::global_asm!(
            $source,
            size = const code::FUNCTION_SIZE,
            end_mark = const code::END_MARK,
            target = const offset_of!(Call, target),
            depth = const offset_of!(Call, depth),
            address = const offset_of!(Call, address),
            count = const offset_of!(Call, count),
            stride = const offset_of!(Call, stride),
            width = const offset_of!(Call, width),
            stack = const offset_of!(Call, stack),
            syscall = const offset_of!(Call, syscall),
            seed = const offset_of!(Call, seed),
            table = const SPAWN_TABLE_OFFSET,
            clone = const linux::SYS_clone,
            clone_vm = const linux::CLONE_VM,
            mlock = const linux::SYS_mlock,
            madvise = const linux::SYS_madvise,
            populate = const linux::MADV_POPULATE_READ,
        );
    };
}

include!(concat!(env!("PERFSPEC_ARCH_FOLDER"), "/interpreter.rs"));

// SAFETY: `functions.s` defines both symbols, pads them to these sizes, and nothing writes to them.
unsafe extern "C" {
    #[link_name = "enter"]
    safe static FUNCTIONS: [u8; code::SIZE as usize];
    safe static perfspec_spawn: [u8; SPAWN_TABLE_OFFSET];
}

pub fn functions() -> &'static [u8] {
    &FUNCTIONS
}

pub fn spawn_stub() -> &'static [u8] {
    &perfspec_spawn
}

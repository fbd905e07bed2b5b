//! This module holds the part of the interpreter that depends on the instruction set.
#![allow(unsafe_code)]

#[cfg_attr(target_arch = "x86_64", path = "x86_64.rs")]
#[cfg_attr(not(target_arch = "x86_64"), path = "unsupported.rs")]
mod native;

pub use native::*;

/// A new task runs this function first, and passes it its index.
pub type TaskEntry = extern "C" fn(u64) -> !;

/// This table follows the spawn stub in its page. A forked child has no page tables for files or shared
/// memory, so the stub maps these ranges before anything touches them.
#[repr(C)]
pub struct SpawnTable {
    pub entry: TaskEntry,
    pub count: u64,
    /// Each range is a start and a length.
    pub ranges: [[u64; 2]; 128],
}

pub const SPAWN_TABLE_OFFSET: usize = 256;

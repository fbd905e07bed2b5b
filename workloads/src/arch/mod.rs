//! All that depends on the instruction set.
#![allow(unsafe_code)]

#[cfg_attr(target_arch = "x86_64", path = "x86_64.rs")]
#[cfg_attr(not(target_arch = "x86_64"), path = "unsupported.rs")]
mod native;

pub use native::*;

/// The first code a new task runs, given its index.
pub type TaskEntry = extern "C" fn(u64) -> !;

/// Follows the spawn stub in its page. A forked child has no page tables for files or shared
/// memory, so the stub maps these ranges before anything touches them.
#[repr(C)]
pub struct SpawnTable {
    pub entry: TaskEntry,
    pub count: u64,
    /// Start and length.
    pub ranges: [[u64; 2]; 128],
}

pub const SPAWN_TABLE_OFFSET: usize = 256;

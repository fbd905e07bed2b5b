//! The part of the interpreter that depends on the instruction set.

#[cfg_attr(target_arch = "x86_64", path = "x86_64.rs")]
mod native;

pub use native::*;

/// The function that a new task runs first. Its argument is the task's index.
pub type TaskEntry = extern "C" fn(u64) -> !;

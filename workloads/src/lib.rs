//! The measured side of perfspec: a process that runs a spec's steps, and causes nothing that the steps do not ask for.
//!
//! A [`Script`] and a [`WorkloadConfig`] compile to a [`Program`], which is a list of flat operations in one block of shared
//! memory. [`Workload::start`] forks the interpreter to run them, and the interpreter writes what it did to a log in that
//! block. The interpreter is a separate small executable, whose source is in `interpreter/`.
//!
//! This crate is a part of `perfspec` and has no stable interface of its own.
#![doc(hidden)]

mod area_file;
mod capabilities;
pub mod code;
mod compile;
pub mod config;
mod executable;
mod fork_server;
#[cfg(test)]
#[allow(dead_code)]
#[path = "interpreter/linux.rs"]
mod interpreter_constants;
pub mod ioctl;
pub mod log;
mod process;
mod protocol;
pub mod script;
#[cfg(test)]
mod tests;

use libc as linux;
use perfspec_arch::native;
use protocol::area;

pub use capabilities::has_file_capabilities;
pub use compile::{Program, assembler as bpf};
pub use config::WorkloadConfig;
pub use executable::{INTERPRETER, SUPPORTED, interpreter_path};
pub use fork_server::{NO_RSEQ, spawn};
pub use op::Request;
pub use process::{Message, Report, Reported, TaskMessage, Workload};
pub use protocol::one_of::OneOf;
pub use protocol::{ROLE_FLAG, op};
pub use script::Script;

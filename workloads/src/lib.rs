//! This crate is the measured side of perfspec: an interpreter of steps that causes nothing its steps do not say.
//!
//! A [`Script`] and a [`WorkloadConfig`] compile to a [`Program`]: flat operations in one block of shared
//! memory. [`Workload::start`] runs this same executable again to interpret it, and the interpreter
//! writes what it did to a log in that block.
//!
//! This crate is a part of `perfspec` and has no stable interface of its own.
#![doc(hidden)]

mod arch;
mod area;
pub mod code;
mod compile;
pub mod config;
mod interpreter;
pub mod ioctl;
mod launch;
pub mod log;
mod one_of;
pub mod op;
mod process;
pub mod script;

pub use arch::SUPPORTED;
pub use compile::{Buffer, Holds, Place, Program, SharedWord};
pub use config::WorkloadConfig;
pub use interpreter::{ROLE_FLAG, take_over_if_asked};
pub use launch::{HeadStart, NO_RSEQ};
pub use one_of::OneOf;
pub use op::Request;
pub use process::{Message, Report, TaskMessage, Workload};
pub use script::Script;

//! The command line, used as a person or a pipeline would.

#[path = "../support/mod.rs"]
pub mod support;

mod usage;

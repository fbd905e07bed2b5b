//! The machine under test: probing it, planning a case for it, and recording the case.

pub mod built_in;
pub mod lookup;
pub mod machine;
mod not_run;
pub mod plan;
mod proc;
pub mod program;
pub mod recorder;
pub mod tool;

pub use not_run::NotRun;

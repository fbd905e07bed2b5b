//! A declarative test harness and regression checker for Linux `perf_event`.
//!
//! Specs are run by the `perfspec` command, or under `cargo test` through [`test_specs!`]. [`reader`] reads perf.data files.

// In the order of the pipeline. A test holds each module to using only those above it.

// Basics that any stage may use.
mod value;
mod suggest;
mod terminal;
mod interrupt;
mod files;
mod yaml;

// The kernel's interface, and this machine.
mod abi;
mod capture;
mod decode;
mod machine;
mod event;

// From a spec to a capture.
mod spec;
mod plan;
mod journal;
mod record;

// From a capture, or a perf.data file, to ordered and resolved records.
mod pt;
mod perfdata;
mod order;
mod resolve;
mod stream;
mod print;
pub mod reader;

// From records to the outcome of one case.
mod evidence;
mod check;
mod transcript;
mod outcome;
mod coverage;
mod judge;
mod case;
mod explain;

// Many cases: snapshots, results, and other kernels.
mod suite;
mod snapshot;
mod results;
mod report;
mod run;
mod diff;
mod accept;
mod vm;

// Entry points.
mod roles;
mod cli;
mod cargo_test;

#[cfg(fuzzing)]
pub mod fuzzing;
#[cfg(test)]
mod testing;

#[doc(hidden)]
pub use cli::command_line;

/// What [`test_specs!`] expands to.
#[doc(hidden)]
pub mod macro_support {
    pub use crate::cargo_test::test_specs;
    pub use insta::assert_snapshot;
}

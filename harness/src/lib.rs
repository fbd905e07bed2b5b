//! A declarative test harness and regression checker for Linux `perf_event`.

mod abi;

mod accept;

mod capture;

mod cargo_test;

mod case;

mod check;

mod cli;

mod coverage;

mod decode;

mod diff;

mod event;

mod evidence;

mod explain;

mod files;

#[cfg(fuzzing)]
pub mod fuzzing;

mod interrupt;

mod journal;

mod judge;

mod machine;

mod order;

mod outcome;

mod perfdata;

mod print;

mod pt;

pub mod reader;

mod plan;

mod record;

mod report;

mod resolve;

mod results;

mod roles;

mod run;

mod snapshot;

mod spec;

mod stream;

mod suggest;

mod suite;

mod terminal;

#[cfg(test)]
mod testing;

mod transcript;

mod value;

mod vm;

mod yaml;

#[doc(hidden)]
pub use cli::command_line;

/// What [`test_specs!`] expands to.
#[doc(hidden)]
pub mod macro_support {
    pub use crate::cargo_test::test_specs;
    pub use insta::assert_snapshot;
}

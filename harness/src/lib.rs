//! A declarative test harness and regression checker for Linux `perf_event`.

mod abi;

mod capture;

mod case;

mod cli;

mod machine;

mod outcome;

mod roles;

mod terminal;

mod value;

#[doc(hidden)]
pub use cli::command_line;

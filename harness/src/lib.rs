//! A declarative test harness and regression checker for Linux `perf_event`.

mod abi;

mod capture;

mod case;

mod cli;

mod decode;

mod event;

mod machine;

mod order;

mod outcome;

mod resolve;

mod roles;

mod stream;

mod suggest;

mod terminal;

#[cfg(test)]
mod testing;

mod value;

#[doc(hidden)]
pub use cli::command_line;

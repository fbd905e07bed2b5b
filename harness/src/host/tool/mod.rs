//! Runs other programs that use the perf interface, such as the `perf` tool, and watches what they do.

mod calls;
mod divert;
mod history;
mod idle;
mod memory;
mod perf;
mod process;
mod ptrace;
mod tracer;

pub use history::{Detail, Exec, History, Study};
pub use perf::{Perf, environment, find_perf, named_perf};
pub use process::{Input, Output, Process, Setup};
pub use ptrace::is_allowed as may_trace;
pub use tracer::Watch;

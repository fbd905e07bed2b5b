//! perf's event syntax: parsed with no machine at hand, then resolved through sysfs and tracefs.

mod large_pebs;
mod leader;
mod modifiers;
mod names;
mod parse;
mod pmu;
mod precise;
mod resolve;
mod syntax;
mod terms;
#[cfg(test)]
mod tests;
mod tracepoint;

pub use large_pebs::large_pebs;
pub use leader::ForcedLeader;
pub use names::Generic;
pub use parse::parse;
pub use resolve::{Resolved, Unresolved, core_types, resolve};
pub use syntax::Syntax;

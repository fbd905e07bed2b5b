//! Parses perf's event syntax without looking at the machine. The host later looks the result up in sysfs and tracefs.

mod large_pebs;
mod modifiers;
mod parse;
pub mod syntax;
pub mod terms;
#[cfg(test)]
mod tests;

pub use large_pebs::large_pebs;
pub use parse::parse;
pub use syntax::Syntax;

//! Unwinds the copy of a user stack in a sample, as `perf record --call-graph dwarf` takes it.
//!
//! `gimli` interprets the tables. The walk is our own, because it must tell a whole stack from one that was cut short,
//! and so may never guess its way past a missing or damaged table.

#[cfg(any(test, fuzzing))]
pub mod made_up;
mod registers;
mod table;
#[cfg(test)]
mod tests;
mod walk;

pub use table::{Section, Sections, UnwindTable};
pub use walk::{Code, Frame, unwind};

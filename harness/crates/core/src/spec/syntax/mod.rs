//! Turns a file's bytes into checked tables and scalars, and ties every problem to its location.

mod key;
pub mod matrix;
mod merge;
mod problem;
pub mod scalar;
mod source;
mod table;

pub use crate::yaml::{Kind, Location, Node};
pub use key::{Choice, Draw, Key, Shape, key};
pub use merge::merged;
pub use problem::{Parsed, Problem, ProblemKind, Problems};
pub use source::Source;
pub use table::{Table, entries, items};

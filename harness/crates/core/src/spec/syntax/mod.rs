//! From a file's bytes to checked tables and scalars, with every problem tied to its place.

pub mod matrix;
mod merge;
mod problem;
pub mod scalar;
mod source;
mod table;

pub use crate::yaml::{Kind, Location, Node};
pub use merge::merged;
pub use problem::{Parsed, Problem, ProblemKind, Problems};
pub use source::Source;
pub use table::{Key, Shape, Table, entries, items, key};

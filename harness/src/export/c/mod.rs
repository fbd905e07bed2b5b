//! The pieces of C source. Nothing here knows about specs.

mod block;
mod condition;
mod file;
mod text;

pub use block::{Block, LINE_LENGTH, aggregate, wrapped};
pub use condition::Condition;
pub use file::{File, Section};
pub use text::{Identifiers, comment, filled, number, operand, string, sum};

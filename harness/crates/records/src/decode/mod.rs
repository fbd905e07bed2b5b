//! Decodes a record's bytes into fields.
//!
//! Each record type is described once, as calls on a [`Visitor`]. Text, JSON and [`Fields`](crate::value::Fields)
//! are visitors, and so is the check that a record is whole.

mod call_stack;
mod catalog;
mod cursor;
mod field_set;
mod fields;
mod frames;
mod interned;
mod layout;
mod name;
pub mod off_cpu;
mod record;
mod refill;
mod sample;
mod scalars;
mod sideband;
mod symbols;
#[cfg(test)]
mod tests;
pub mod tracepoint;
mod visitor;

pub use call_stack::{DeferredFrames, StackCopy, cookie};
pub use catalog::{Catalog, Described, Router};
pub use cursor::{Cursor, Endian, Malformed};
pub use field_set::FieldSet;
pub use fields::read_values;
pub use frames::{Framer, each_frame, frames};
pub use interned::{Sought, SymbolName, interned};
pub use layout::{Layout, SAMPLE_HEAD, TRAILER};
pub use name::{Name, Quoting, lossless_text};
pub use record::{Header, Record, Resolved, Source};
pub use refill::{Refiller, SymbolAt, Symbols};
pub use scalars::Scalars;
pub use symbols::{FrameName, Locate, Located, Place};
pub use visitor::{Nest, Visitor};

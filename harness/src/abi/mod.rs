//! The kernel's interface as data: layouts, bit numbers and their names.

pub mod attr;
pub mod bits;
pub mod record_type;

pub use attr::Attr;

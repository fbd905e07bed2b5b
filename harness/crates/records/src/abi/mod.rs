//! The kernel's interface as data: layouts, bit numbers and their names.

pub mod attr;
pub mod bits;
pub mod control_page;
pub mod data_src;
pub mod event_names;
pub mod misc;
pub mod record_type;
pub mod regs;

pub use attr::Attr;

//! The kernel's interface as data: layouts, bit numbers and their names.

pub mod attr;
pub mod bits;
pub mod callchain;
pub mod control_page;
pub mod data_src;
pub mod event_names;
pub mod fields;
pub mod ibs;
pub mod misc;
pub mod record_type;
pub mod registers;

pub use attr::Attr;
pub use perfspec_arch::Arch;

/// Reads a little-endian number of up to 8 bytes, if the bytes reach that far.
pub fn number_at(bytes: &[u8], offset: usize, width: usize) -> Option<u64> {
    let bytes = bytes.get(offset..)?.get(..width)?;
    Some(bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)))
}

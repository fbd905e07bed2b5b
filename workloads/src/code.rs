//! The built-in functions, as the harness sees them in the interpreter's file.

use crate::executable::INTERPRETER;
use crate::protocol::SMALLEST_PAGE;

pub use crate::protocol::code::*;

/// Returns the functions as position-independent bytes. An architecture with no interpreter has none.
pub fn bytes() -> &'static [u8] {
    INTERPRETER[file_offset() as usize..].get(..SIZE as usize).unwrap_or_default()
}

/// Returns the offset of the functions in the interpreter's file, which is how a uprobe names them.
pub fn file_offset() -> u64 {
    let has_mark =
        |page: &[u8]| page.get(SIZE as usize..).is_some_and(|rest| rest.starts_with(&END_MARK.to_ne_bytes()));
    INTERPRETER.chunks(SMALLEST_PAGE as usize).position(has_mark).map_or(0, |page| page as u64 * SMALLEST_PAGE)
}

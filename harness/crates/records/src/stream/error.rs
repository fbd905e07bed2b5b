//! The errors that can occur while records are read, ordered and delivered.

use crate::abi::record_type;
use crate::decode::Malformed;
use crate::perfdata;
use std::{fmt, io};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{place}: {} record of {size} bytes: {cause}", record_type::label(*kind))]
    Record { place: InputPosition, kind: u32, size: usize, cause: Malformed },
    #[error("{place}: {problem}")]
    Framing { place: InputPosition, problem: String },
    #[error("{name}: {error}")]
    InPart { name: String, error: Box<Error> },
    #[error(transparent)]
    File(#[from] perfdata::Error),
    #[error("cannot use a temporary file: {0}; set TMPDIR to a writable folder with free space")]
    Scratch(io::Error),
    #[error("cannot write the output: {0}")]
    Output(io::Error),
    /// The sink returned [`Refusal::Stop`](super::Refusal::Stop). The input may be valid.
    #[error("reading was stopped before the end of the input")]
    Stopped,
}

/// A bare I/O error comes from a temporary file, such as the sorter's.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        Error::Scratch(error)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct InputPosition {
    /// A position in a file has no ring.
    pub ring: Option<u32>,
    pub offset: u64,
}

impl fmt::Display for InputPosition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(ring) = self.ring {
            write!(f, "ring {ring}, ")?;
        }
        write!(f, "offset {:#x}", self.offset)
    }
}

//! The reasons why a file cannot be read. The caller adds the file's name.

use std::io;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("not a perf.data file: {0}")]
    NotPerfData(&'static str),
    #[error("the file is packed with {packer}; unpack it first: {command}")]
    Packed { packer: &'static str, command: String },
    #[error("offset {offset:#x}: {problem}")]
    Damaged { offset: u64, problem: String },
    #[error("the capture has format version {found}, but this perfspec reads only up to {known}; use a newer perfspec")]
    TooNew { found: u32, known: u32 },
}

impl Error {
    pub fn damaged(offset: u64, problem: impl ToString) -> Error {
        Error::Damaged { offset, problem: problem.to_string() }
    }
}

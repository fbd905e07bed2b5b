//! A gap is a part of a recording that its reader never sees, and that no record reports as lost.

use crate::text::counted;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    /// The writer never completed the header, so it left behind what its rings still held.
    Unfinished,
    /// A folder lacks the part with this number.
    MissingPart(u32),
    /// simpleperf dropped this many records after the kernel had delivered them.
    Dropped(u64),
    /// A trace is not decoded, so it gives none of its samples.
    Trace { is_intel_pt: bool },
}

impl fmt::Display for Gap {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Gap::Unfinished => {
                write!(out, "the data size is 0, so the writer was probably killed, and its last records are lost")
            }
            Gap::MissingPart(number) => write!(out, "data.{number} is missing from its folder, and so are its records"),
            Gap::Dropped(count) => {
                write!(out, "simpleperf lost {} in its own buffer", counted(count as usize, "record"))
            }
            Gap::Trace { is_intel_pt: true } => {
                write!(out, "its Intel PT trace is not followed; `decode --format packets` lists that")
            }
            Gap::Trace { is_intel_pt: false } => write!(out, "its AUX trace is not Intel PT, and is left out"),
        }
    }
}

//! A gap is a part of a recording that is missing or cannot be read, and that no record reports as lost.

use crate::text::counted;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    /// The writer never completed the header, so the records that were still in its ring buffers are lost.
    Unfinished,
    /// A `perf record --threads` folder lacks the `data.N` file with this number.
    MissingPart(u32),
    /// simpleperf dropped this many records after the kernel had delivered them.
    Dropped(u64),
    /// A trace is not decoded, so its samples are missing.
    Trace { is_intel_pt: bool },
}

impl fmt::Display for Gap {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Gap::Unfinished => {
                write!(out, "the data size is 0, so the writer was probably killed, and its last records are lost")
            }
            Gap::MissingPart(number) => {
                write!(out, "data.{number} is missing from the folder, so its records are missing too")
            }
            Gap::Dropped(count) => {
                write!(out, "simpleperf lost {} in its own buffer", counted(count as usize, "record"))
            }
            Gap::Trace { is_intel_pt: true } => {
                write!(
                    out,
                    "the Intel PT trace is not decoded into branches; `decode --format packets` lists its packets"
                )
            }
            Gap::Trace { is_intel_pt: false } => write!(out, "the AUX trace is not Intel PT, so it is not decoded"),
        }
    }
}

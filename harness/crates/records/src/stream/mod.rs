//! The stream is the one path from a live capture or a perf.data file to ordered, resolved records.

mod arrivals;
mod deferred;
mod error;
mod file;
pub mod order;
mod pipeline;
mod provenance;
mod replay;
mod rings;
mod sink;
mod stages;
mod tasks;
#[cfg(test)]
mod tests;
mod trace;
mod window;

pub use error::Error;
pub use file::read as read_file;
pub use replay::{Decoded, EachRecord, Replay, Stored, StoredReplay, look_up_symbols};
pub use rings::read as read_capture;
pub use sink::{Refusal, Sink, Totals};
#[cfg(any(test, fuzzing))]
pub use {file::read_records, replay::Replayed, replay::replay};

//! One path from a live capture or a perf.data file to ordered, resolved records.

mod error;
mod pipeline;
mod replay;
mod rings;

pub use error::Error;
pub use pipeline::{Refusal, Sink, Totals};
pub use replay::{Decoded, Replay, replay, replay_file};

//! Reads and writes the perf.data container, which is everything in a file but the kernel's records.

mod attrs;
mod error;
mod features;
mod folder;
mod format;
mod input;
mod lossless;
mod metadata;
mod migration;
mod packed;
mod project;
mod simpleperf;
mod tool_records;
mod tracing;
mod write;

pub use error::Error;
pub use format::tool;
pub(crate) use input::is_finished_file;
pub use input::{Data, Input};
pub use lossless::read_capture;
pub use metadata::Metadata;
pub use tool_records::{Buffer, TraceHeader, compressed_payload};
pub use write::write;

//! Decodes as much of Intel Processor Trace as PEBS needs: packets, time and blocks. Control flow is not reconstructed.
//!
//! The formats are those of the Intel SDM, volume 3, chapter "Intel Processor Trace".

mod clock;
mod config;
mod decoder;
mod items;
mod memory_source;
mod packet;
mod sample;

pub use config::{Config, PMU_NAME};
pub use decoder::{Decoder, TraceProblem, TraceReceiver};
pub use items::{Items, slot};
pub use packet::{PSB, Packet, Splitter};
pub use sample::{Owner, Synthesizer};

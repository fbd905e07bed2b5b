//! The machine under test: what it offers, how a spec becomes real attrs there, and the recording itself.

pub mod lookup;
pub mod machine;
pub mod plan;
pub mod recorder;

//! Tests of probing, event strings and access rights, on this machine and in guests.

#[path = "../support/mod.rs"]
pub mod support;

mod access;
mod against_perf;
mod containers;
mod probe;
mod quirks;
mod steady;
mod workload;

//! The spec language and the judge: given a spec's text and a run's records, this crate produces an outcome. It reads
//! no files and does not probe the machine.
//!
//! This crate is a part of `perfspec` and has no stable interface of its own.
#![forbid(unsafe_code)]

pub mod event;
pub mod explore;
pub mod journal;
pub mod judge;
pub mod needs;
pub mod number;
pub mod printed;
pub mod spec;
pub mod suggest;
pub mod yaml;

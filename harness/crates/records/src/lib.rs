//! Turns perf_event bytes into ordered, resolved records. The crate has the kernel's layouts, the perf.data format, an
//! Intel PT decoder and the output formats of `decode`.
//!
//! This crate is a part of `perfspec` and has no stable interface of its own. Use `perfspec::reader`.
#![forbid(unsafe_code)]

pub mod abi;
pub mod capture;
pub mod decode;
mod demangle;
pub mod linking;
pub mod perfdata;
pub mod print;
pub mod pt;
pub mod stream;
pub mod symbols;
#[cfg(test)]
mod testing;
pub mod text;
pub mod unwind;
pub mod value;

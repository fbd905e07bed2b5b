//! Takes the place of `host.rs` on an architecture that has no folder. perfspec reads captures there, and records nothing.

use std::io::{self, ErrorKind::Unsupported};

pub fn is_emulated() -> bool {
    false
}

pub fn cpuid(_: u32) -> Option<[u32; 4]> {
    None
}

pub fn guest_clock_parameter() -> Option<String> {
    None
}

pub fn free_stack(_: i32) -> io::Result<u64> {
    Err(Unsupported.into())
}

pub fn set_arguments(_: i32, _: [u64; 6], _: bool) -> io::Result<()> {
    Err(Unsupported.into())
}

pub fn watchpoints_of(_: i32) -> io::Result<u32> {
    Err(Unsupported.into())
}

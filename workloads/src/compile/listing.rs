//! Describes each part of a program's data, so that the compiler's tests can print a program.
#![cfg_attr(not(test), allow(dead_code))]

use super::{Compiler, SharedWord};

#[derive(Clone, Debug)]
pub(super) struct Buffer {
    pub address: u64,
    pub len: u64,
    pub holds: Holds,
}

#[derive(Clone, Debug)]
pub(super) enum Holds {
    Words,
    Text,
    /// The attr with this index in the config.
    Attr(usize),
    Shared(SharedWord),
}

impl Compiler<'_> {
    /// Places the bytes as `buffer` does, and records what they are.
    pub(super) fn holding(&mut self, bytes: &[u8], holds: Holds) -> u64 {
        let address = self.buffer(bytes);
        if let Some(last) = self.buffers.last_mut().filter(|last| last.address == address) {
            last.holds = holds;
        }
        address
    }
}

//! Describes each part of a program's data, so that the program can be printed or translated to another language.

use super::{Compiler, Program, SharedWord};
use crate::area;
use crate::op::Op;
use crate::script::EVENT_SIGNALS;

#[derive(Clone, Debug)]
pub struct Buffer {
    pub address: u64,
    pub len: u64,
    /// The step that first used the buffer.
    pub step: u32,
    pub holds: Holds,
}

#[derive(Clone, Debug)]
pub enum Holds {
    Words,
    Text,
    /// The attr with this index in the config.
    Attr(usize),
    /// An environment with these variables, plus those that a command inherits.
    Environment(Vec<String>),
    Shared(SharedWord),
}

/// What an address in the area stands for.
pub enum Place {
    SignalCount,
    Handler(i32),
    Tid(usize),
    Buffer { index: usize, offset: u64 },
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

impl Program {
    pub fn ops(&self) -> &[Op] {
        &self.ops
    }

    /// Lists the buffers, by address.
    pub fn buffers(&self) -> &[Buffer] {
        &self.buffers
    }

    pub fn first_contents(&self, buffer: &Buffer) -> &[u8] {
        &self.data[(buffer.address - area::BASE) as usize..][..buffer.len as usize]
    }

    pub fn log_size(&self) -> u64 {
        self.layout.stacks - self.layout.log
    }

    pub fn place(&self, address: u64) -> Option<Place> {
        let signal = EVENT_SIGNALS.iter().find(|&&(_, signal)| area::handler_address(signal) == Some(address));
        let task = || (0..self.layout.tasks as usize).find(|&task| area::tid_address(task) == address);
        let in_buffer = || {
            let index = self.buffers.partition_point(|buffer| buffer.address <= address).checked_sub(1)?;
            let offset = address - self.buffers[index].address;
            (offset < self.buffers[index].len.next_multiple_of(8)).then_some(Place::Buffer { index, offset })
        };
        let count = (address == area::SIGNAL_COUNT).then_some(Place::SignalCount);
        count
            .or(signal.map(|&(_, signal)| Place::Handler(signal)))
            .or_else(in_buffer)
            .or_else(|| task().map(Place::Tid))
    }
}

//! This format has a line for each packet of an Intel PT trace: whose trace it is, the offset, the name and the bytes.

use super::{LineBuffer, Printer};
use crate::decode::Record;
use crate::perfdata;
use crate::pt::Packet;
use crate::stream::order::OrderEntry;
use crate::stream::{Refusal, Sink, Totals};
use std::io::{self, Write};

pub struct Packets<W> {
    buffer: Box<LineBuffer>,
    out: W,
}

impl<W> Packets<W> {
    pub fn new(out: W) -> Self {
        Packets { buffer: LineBuffer::new(), out }
    }
}

impl<W: Write> Sink for Packets<W> {
    const WANTS_PACKETS: bool = true;

    fn record(&mut self, _record: &Record, _entry: &OrderEntry) -> Result<(), Refusal> {
        Ok(())
    }

    fn packet(&mut self, trace: perfdata::Buffer, offset: u64, bytes: &[u8], packet: Packet) -> io::Result<()> {
        match trace {
            perfdata::Buffer::Cpu(cpu) => self.buffer.put(b"cpu=").unsigned(cpu.into()),
            perfdata::Buffer::Thread(tid) => self.buffer.put(b"tid=").unsigned(tid.into()),
        };
        self.buffer.put(b" 0x").hex(offset).put_between(b" ", packet.name(), b" ").hex_bytes(bytes).put(b"\n");
        self.buffer.drain_if_full(&mut self.out)
    }
}

impl<W: Write> Printer for Packets<W> {
    fn finish(mut self, _totals: &Totals) -> io::Result<()> {
        self.buffer.drain(&mut self.out)
    }
}

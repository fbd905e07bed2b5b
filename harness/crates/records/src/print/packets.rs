//! The packets format, which prints one line for each packet of an Intel PT trace: the CPU or thread, the offset, the
//! packet's name and its bytes.

use super::{LineBuffer, Printer};
use crate::abi::bits::sample;
use crate::abi::record_type;
use crate::decode::{FieldSet, Record, Refiller, Symbols};
use crate::perfdata::Buffer;
use crate::pt::{PSB, Packet, Splitter};
use crate::stream::order::OrderEntry;
use crate::stream::{Refusal, Sink, Totals};
use crate::text::counted;
use crate::value::{Fields, Value, field};
use std::io::{self, Write};

pub struct Packets<W> {
    buffer: Box<LineBuffer>,
    out: W,
    has_printed: bool,
    /// The number of bytes in samples' `aux` fields that belong to no packet.
    unsplit: usize,
}

impl<W: Write> Packets<W> {
    pub fn new(out: W) -> Self {
        Packets { buffer: Box::default(), out, has_printed: false, unsplit: 0 }
    }

    /// Prints the packets in a sample's `aux` field. The field holds the latest part of a trace and may begin within a
    /// packet, so splitting starts at the first PSB.
    fn of_sample(&mut self, trace: &[u8], owner: Buffer) -> io::Result<()> {
        let mut offset = 0;
        while offset < trace.len() {
            let skipped =
                trace[offset..].windows(PSB.len()).position(|bytes| bytes == PSB).unwrap_or(trace.len() - offset);
            (self.unsplit, offset) = (self.unsplit + skipped, offset + skipped);
            let mut splitter = Splitter::default();
            while let Ok((packet, len)) = splitter.next(&trace[offset..]) {
                self.packet(owner, offset as u64, &trace[offset..][..len], packet)?;
                offset += len;
            }
        }
        Ok(())
    }
}

impl<W: Write> Sink for Packets<W> {
    const WANTS_PACKETS: bool = true;

    fn record(&mut self, record: &Record, _entry: &OrderEntry) -> Result<(), Refusal> {
        if record.header.kind != record_type::SAMPLE || !record.layout.samples(sample::AUX) {
            return Ok(());
        }
        let mut fields = Fields::new();
        Refiller::default().refill(
            record,
            FieldSet::of(["aux", "cpu", "tid"]),
            &mut fields,
            &mut Symbols::default(),
        )?;
        let number = |name| Some(field(&fields, name)?.number()? as u32);
        let owner = number("cpu").map_or(Buffer::Thread(number("tid").unwrap_or(u32::MAX)), Buffer::Cpu);
        let Some(Value::Bytes(trace)) = field(&fields, "aux") else { return Ok(()) };
        self.of_sample(trace, owner).map_err(Refusal::Output)
    }

    fn packet(&mut self, trace: Buffer, offset: u64, bytes: &[u8], packet: Packet) -> io::Result<()> {
        match trace {
            Buffer::Cpu(cpu) => self.buffer.put(b"cpu=").unsigned(cpu.into()),
            Buffer::Thread(tid) => self.buffer.put(b"tid=").unsigned(tid.into()),
        };
        self.has_printed = true;
        self.buffer.put(b" 0x").hex(offset).end(b' ').put(packet.name().as_bytes()).end(b' ');
        self.buffer.hex_bytes(bytes).end(b'\n');
        self.buffer.drain_if_full(&mut self.out)
    }
}

impl<W: Write> Printer for Packets<W> {
    fn warning(&self) -> Option<String> {
        match (self.unsplit, self.has_printed) {
            (0, true) => None,
            (0, false) => Some("the file has no Intel PT trace, so there are no packets to print".to_owned()),
            (bytes, _) => Some(format!(
                "left out {} in samples' `aux` fields, because Intel PT can only be decoded from a PSB packet on",
                counted(bytes, "byte")
            )),
        }
    }

    fn finish(mut self, _totals: &Totals) -> io::Result<()> {
        self.buffer.drain(&mut self.out)
    }
}

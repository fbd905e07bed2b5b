//! The formats of `perfspec decode`.

mod buffer;
mod jsonl;
mod packets;
mod summary;
mod text;

pub use jsonl::Jsonl;
pub use packets::Packets;
pub use summary::Summary;
pub use text::Text;

use crate::decode::{Malformed, Record};
use crate::order::Entry;
use crate::stream::{Refusal, Sink, Totals};
use buffer::Buffer;
use std::io::{self, Write};

/// A sink that prints.
pub trait Printer: Sink {
    fn finish(self, totals: &Totals) -> io::Result<()>;
}

/// A format with one line for each record.
pub trait LineFormat {
    fn line(record: &Record, out: &mut Buffer) -> Result<(), Malformed>;
}

pub struct Lines<F, W> {
    buffer: Box<Buffer>,
    out: W,
    format: std::marker::PhantomData<F>,
}

impl<F, W> Lines<F, W> {
    pub fn new(out: W) -> Self {
        Lines { buffer: Buffer::new(), out, format: std::marker::PhantomData }
    }
}

impl<F: LineFormat, W: Write> Sink for Lines<F, W> {
    fn record(&mut self, record: &Record, _entry: &Entry) -> Result<(), Refusal> {
        let start = self.buffer.len();
        F::line(record, &mut self.buffer).inspect_err(|_| self.buffer.truncate(start))?;
        self.buffer.drain_if_full(&mut self.out).map_err(Refusal::Output)
    }
}

impl<F: LineFormat, W: Write> Printer for Lines<F, W> {
    fn finish(mut self, _totals: &Totals) -> io::Result<()> {
        self.buffer.drain(&mut self.out)
    }
}

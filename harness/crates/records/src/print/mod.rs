//! The output formats of `perfspec decode`.

mod background;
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
use crate::perfdata::Input;
use crate::stream::order::OrderEntry;
use crate::stream::{self, Refusal, Sink, Totals};
use crate::symbols::Symbolizer;
use background::Background;
use buffer::LineBuffer;
use std::fs::File;
use std::io::{self, Write};
use std::rc::Rc;

#[derive(Clone, Copy)]
pub enum Style {
    Text,
    Jsonl,
    Summary,
    Packets,
}

/// Prints all that can be read of a file. `progress` is called with the offset now and then, and with `None` when
/// reading ends.
///
/// The function is not generic, so that the decoder's hot loops are compiled once, in this crate.
pub fn print_file(
    input: Input,
    style: Style,
    symbolizer: Option<Rc<Symbolizer>>,
    out: File,
    progress: &(dyn Fn(Option<u64>) + Sync),
    totals: &mut Totals,
) -> Result<(), stream::Error> {
    match style {
        Style::Text => {
            print_with(input, Lines::<Text, _> { symbolizer, ..Lines::new(Background::new(out)) }, progress, totals)
        }
        Style::Jsonl => {
            print_with(input, Lines::<Jsonl, _> { symbolizer, ..Lines::new(Background::new(out)) }, progress, totals)
        }
        Style::Summary => print_with(input, Summary::new(out), progress, totals),
        Style::Packets => print_with(input, Packets::new(out), progress, totals),
    }
}

fn print_with(
    input: Input,
    mut printer: impl Printer,
    progress: &(dyn Fn(Option<u64>) + Sync),
    totals: &mut Totals,
) -> Result<(), stream::Error> {
    let reading = stream::read_file(input, &mut printer, |offset| progress(Some(offset)), totals);
    progress(None);
    totals.warnings.extend(printer.warning().filter(|_| reading.is_ok()));
    totals.warnings.extend(totals.unread_fields());
    if !matches!(reading, Err(stream::Error::Output(_))) {
        printer.finish(totals).map_err(stream::Error::Output)?;
    }
    reading
}

/// A printer is a sink that writes text, and may have more to write at the end.
pub trait Printer: Sink {
    /// Returns a warning about anything that the printer has left out.
    fn warning(&self) -> Option<String> {
        None
    }

    fn finish(self, totals: &Totals) -> io::Result<()>;
}

/// A format that prints one line for each record.
///
/// A format owns its buffer, because a pointer to the buffer would have to be loaded again after every write.
pub trait LineFormat: Default {
    fn buffer(&mut self) -> &mut LineBuffer;
    fn line(&mut self, record: &Record) -> Result<(), Malformed>;
}

pub struct Lines<F, W> {
    format: Box<F>,
    out: W,
    symbolizer: Option<Rc<Symbolizer>>,
}

impl<F: Default, W> Lines<F, W> {
    pub fn new(out: W) -> Self {
        Lines { format: Box::default(), out, symbolizer: None }
    }
}

impl<F: LineFormat, W: Write> Sink for Lines<F, W> {
    #[inline]
    fn record(&mut self, record: &Record, _entry: &OrderEntry) -> Result<(), Refusal> {
        let start = self.format.buffer().len();
        self.format.line(record).inspect_err(|_| self.format.buffer().truncate(start))?;
        self.format.buffer().drain_if_full(&mut self.out).map_err(Refusal::Output)
    }

    fn symbolizer(&self) -> Option<Rc<Symbolizer>> {
        self.symbolizer.clone()
    }
}

impl<F: LineFormat, W: Write> Printer for Lines<F, W> {
    fn finish(mut self, _totals: &Totals) -> io::Result<()> {
        self.format.buffer().drain(&mut self.out)?;
        self.out.flush()
    }
}

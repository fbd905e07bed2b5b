//! The text format, which prints one line for each record: the time, the type, the event, and `name=value` for the
//! other fields. A flag is printed as its name, and only if it is set.

use super::{LineBuffer, LineFormat};
use crate::abi::record_type;
use crate::decode::{Malformed, Name, Nest, Quoting, Record, Visitor, lossless_text};

/// The visitor ends every value with a space, which is taken back before a closing bracket or the end of the line.
#[derive(Default)]
pub struct Text(LineBuffer);

impl LineFormat for Text {
    fn buffer(&mut self) -> &mut LineBuffer {
        &mut self.0
    }

    #[inline(never)]
    fn line(&mut self, record: &Record) -> Result<(), Malformed> {
        if let Some(time) = record.time() {
            self.0.seconds(time).end(b' ');
        }
        match record_type::name(record.header.kind) {
            _ if record.header.kind == record_type::SAMPLE => self.word("SAMPLE"),
            Some(name) => self.word(name),
            None => self.key("type").unsigned(record.header.kind.into()),
        }
        if let Some(event) = record.event {
            self.name(&event.name);
        }
        record.describe(self)?;
        self.0.unput(b' ').end(b'\n');
        Ok(())
    }
}

impl Visitor for Text {
    const TERSE: bool = true;

    #[inline]
    fn key(&mut self, name: &'static str) -> &mut Self {
        self.custom_key(name)
    }

    #[inline]
    fn custom_key(&mut self, name: &str) -> &mut Self {
        self.0.put(name.as_bytes()).put(b"=");
        self
    }

    #[inline]
    fn flag(&mut self, name: &'static str, set: bool) {
        if set {
            self.word(name);
        }
    }

    #[inline(always)]
    fn unsigned(&mut self, value: u64) {
        self.0.unsigned(value).end(b' ');
    }

    #[inline(always)]
    fn signed(&mut self, value: i64) {
        self.0.signed(value).end(b' ');
    }

    #[inline(always)]
    fn hex(&mut self, value: u64) {
        self.0.put(b"0x").hex(value).end(b' ');
    }

    #[inline]
    fn word(&mut self, word: &'static str) {
        self.0.put(word.as_bytes()).end(b' ');
    }

    fn words(&mut self, words: impl Iterator<Item = &'static str>) {
        self.0.joined(words).end(b' ');
    }

    fn text(&mut self, text: &[u8]) {
        let is_plain = Quoting::of(text) == Quoting::None;
        if is_plain { self.0.put(text) } else { self.0.quoted(&lossless_text(text)) }.end(b' ');
    }

    #[inline]
    fn name(&mut self, name: &Name) {
        if name.quoting == Quoting::None { self.0.put_name(name) } else { self.0.quoted_name(name) }.end(b' ');
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.0.hex_bytes(bytes).end(b' ');
    }

    fn open(&mut self, nest: Nest) {
        self.0.put(if nest == Nest::Map { b"{" } else { b"[" });
    }

    fn close(&mut self, nest: Nest) {
        self.0.unput(b' ').put(if nest == Nest::Map { b"}" } else { b"]" }).end(b' ');
    }
}

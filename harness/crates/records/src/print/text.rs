//! This format has a line for each record: the time, the type, the event, and `name=value` for the rest. A set flag is
//! its name.

use super::{LineBuffer, LineFormat};
use crate::abi::record_type;
use crate::decode::{Malformed, Name, Nest, Record, Visitor, lossless_text};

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
            self.0.seconds(time).put(b" ");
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
        self.0.unput(b' ').put(b"\n");
        Ok(())
    }
}

impl Visitor for Text {
    const TERSE: bool = true;

    #[inline(always)]
    fn key(&mut self, name: &'static str) -> &mut Self {
        self.custom_key(name)
    }

    #[inline(always)]
    fn custom_key(&mut self, name: &str) -> &mut Self {
        self.0.put_between(b"", name, b"=");
        self
    }

    #[inline(always)]
    fn flag(&mut self, name: &'static str, set: bool) {
        if set {
            self.word(name);
        }
    }

    #[inline(always)]
    fn unsigned(&mut self, value: u64) {
        self.0.unsigned(value).put(b" ");
    }

    #[inline(always)]
    fn signed(&mut self, value: i64) {
        self.0.signed(value).put(b" ");
    }

    #[inline(always)]
    fn hex(&mut self, value: u64) {
        self.0.put(b"0x").hex(value).put(b" ");
    }

    #[inline(always)]
    fn word(&mut self, word: &'static str) {
        self.0.put(word.as_bytes()).put(b" ");
    }

    fn words(&mut self, words: impl Iterator<Item = &'static str>) {
        self.0.joined(words).put(b" ");
    }

    fn text(&mut self, text: &[u8]) {
        if Name::is_plain(text) { self.0.put(text) } else { self.0.quoted(&lossless_text(text)) }.put(b" ");
    }

    #[inline(always)]
    fn name(&mut self, name: &Name) {
        if name.plain { self.0.put_name(name) } else { self.0.quoted(&name.text) }.put(b" ");
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.0.hex_bytes(bytes).put(b" ");
    }

    #[inline(always)]
    fn open(&mut self, nest: Nest) {
        self.0.put(if nest == Nest::Map { b"{" } else { b"[" });
    }

    #[inline(always)]
    fn close(&mut self, nest: Nest) {
        self.0.unput(b' ').put(if nest == Nest::Map { b"} " } else { b"] " });
    }
}

//! The JSON Lines format, which prints one object for each record.

use super::{LineBuffer, LineFormat};
use crate::decode::{Malformed, Name, Nest, Record, Visitor, lossless_text};

/// The visitor ends every value with a comma, which is taken back before a closing bracket.
#[derive(Default)]
pub struct Jsonl(LineBuffer);

impl LineFormat for Jsonl {
    fn buffer(&mut self) -> &mut LineBuffer {
        &mut self.0
    }

    #[inline(never)]
    fn line(&mut self, record: &Record) -> Result<(), Malformed> {
        self.0.put(b"{");
        record.describe(self)?;
        self.0.unput(b',').put(b"}").end(b'\n');
        Ok(())
    }
}

impl Visitor for Jsonl {
    #[inline]
    fn key(&mut self, name: &'static str) -> &mut Self {
        self.custom_key(name)
    }

    #[inline]
    fn custom_key(&mut self, name: &str) -> &mut Self {
        self.0.put(b"\"").put(name.as_bytes()).put(b"\":");
        self
    }

    #[inline]
    fn flag(&mut self, name: &'static str, set: bool) {
        self.key(name);
        if set { self.0.put(b"true") } else { self.0.put(b"false") }.end(b',');
    }

    #[inline(always)]
    fn unsigned(&mut self, value: u64) {
        self.0.unsigned(value).end(b',');
    }

    #[inline(always)]
    fn signed(&mut self, value: i64) {
        self.0.signed(value).end(b',');
    }

    #[inline(always)]
    fn hex(&mut self, value: u64) {
        self.0.put(b"\"0x").hex(value).put(b"\"").end(b',');
    }

    #[inline]
    fn word(&mut self, word: &'static str) {
        self.0.put(b"\"").put(word.as_bytes()).put(b"\"").end(b',');
    }

    fn words(&mut self, words: impl Iterator<Item = &'static str>) {
        self.0.put(b"\"").joined(words).put(b"\"").end(b',');
    }

    fn text(&mut self, text: &[u8]) {
        self.0.quoted(&lossless_text(text)).end(b',');
    }

    #[inline]
    fn name(&mut self, name: &Name) {
        self.0.quoted_name(name).end(b',');
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.0.put(b"\"").hex_bytes(bytes).put(b"\"").end(b',');
    }

    fn open(&mut self, nest: Nest) {
        self.0.put(if nest == Nest::Map { b"{" } else { b"[" });
    }

    fn close(&mut self, nest: Nest) {
        self.0.unput(b',').put(if nest == Nest::Map { b"}" } else { b"]" }).end(b',');
    }
}

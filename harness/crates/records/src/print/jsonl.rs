//! This format has a JSON object for each record.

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
        self.0.unput(b',').put(b"}\n");
        Ok(())
    }
}

impl Visitor for Jsonl {
    #[inline(always)]
    fn key(&mut self, name: &'static str) -> &mut Self {
        self.custom_key(name)
    }

    #[inline(always)]
    fn custom_key(&mut self, name: &str) -> &mut Self {
        self.0.put_between(b"\"", name, b"\":");
        self
    }

    #[inline(always)]
    fn flag(&mut self, name: &'static str, set: bool) {
        if set {
            self.0.put_between(b"\"", name, b"\":true,")
        } else {
            self.0.put_between(b"\"", name, b"\":false,")
        };
    }

    #[inline(always)]
    fn unsigned(&mut self, value: u64) {
        self.0.unsigned(value).put(b",");
    }

    #[inline(always)]
    fn signed(&mut self, value: i64) {
        self.0.signed(value).put(b",");
    }

    #[inline(always)]
    fn hex(&mut self, value: u64) {
        self.0.put(b"\"0x").hex(value).put(b"\",");
    }

    #[inline(always)]
    fn word(&mut self, word: &'static str) {
        self.0.put(b"\"").put(word.as_bytes()).put(b"\",");
    }

    fn words(&mut self, words: impl Iterator<Item = &'static str>) {
        self.0.put(b"\"").joined(words).put(b"\",");
    }

    fn text(&mut self, text: &[u8]) {
        self.0.quoted(&lossless_text(text)).put(b",");
    }

    #[inline(always)]
    fn name(&mut self, name: &Name) {
        if name.plain {
            self.0.put(b"\"").put_name(name).put(b"\",");
        } else {
            self.0.quoted(&name.text).put(b",");
        }
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.0.put(b"\"").hex_bytes(bytes).put(b"\",");
    }

    #[inline(always)]
    fn open(&mut self, nest: Nest) {
        self.0.put(if nest == Nest::Map { b"{" } else { b"[" });
    }

    #[inline(always)]
    fn close(&mut self, nest: Nest) {
        self.0.unput(b',').put(if nest == Nest::Map { b"}," } else { b"]," });
    }
}

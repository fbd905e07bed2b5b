//! A visitor receives a record's fields.

use super::{FieldSet, FrameName, Name, SymbolName};
use crate::abi::fields::UNKNOWN_SYMBOL;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Nest {
    Map,
    List,
}

/// In a map, each value follows its key. In a list, values have no keys. By default a visitor ignores everything.
pub trait Visitor: Sized {
    /// A terse visitor does not receive the type, the event and the time, which start a line of text. It receives the
    /// trailer only once, as `sample_id`.
    const TERSE: bool = false;

    /// Whether the visitor has a use for a top-level field. The decoder may leave out one that takes work.
    fn wants(&self, _name: &'static str) -> bool {
        true
    }
    /// Like [`wants`](Visitor::wants), for a tracepoint's own field.
    fn wants_traced(&self, _field: FieldSet) -> bool {
        true
    }
    fn key(&mut self, _name: &'static str) -> &mut Self {
        self
    }
    /// Takes a key that is not known at compile time. It consists of letters, digits and underscores.
    fn custom_key(&mut self, _name: &str) -> &mut Self {
        self
    }
    fn flag(&mut self, _name: &'static str, _set: bool) {}
    fn unsigned(&mut self, _value: u64) {}
    fn signed(&mut self, _value: i64) {}
    fn hex(&mut self, _value: u64) {}
    fn word(&mut self, _word: &'static str) {}
    /// Takes one value, made of words joined by `|`.
    fn words(&mut self, _words: impl Iterator<Item = &'static str>) {}
    fn text(&mut self, _text: &[u8]) {}
    fn name(&mut self, name: &Name) {
        self.text(name.text.as_bytes());
    }
    fn symbol(&mut self, name: &'static SymbolName) {
        self.name(&name.shown);
    }
    /// Takes the name of a frame in a call stack.
    #[inline(always)]
    fn frame(&mut self, _address: u64, (function, _): FrameName) {
        match function {
            Some(name) => self.symbol(name),
            None => self.word(UNKNOWN_SYMBOL),
        }
    }
    /// Learns that an address lies in a file that should have debug information, and has none.
    fn lacks_source(&mut self, _address: u64, _path: &'static str) {}
    fn bytes(&mut self, _bytes: &[u8]) {}
    fn open(&mut self, _nest: Nest) {}
    fn close(&mut self, _nest: Nest) {}
}

/// A visitor that ignores every field, so that decoding only checks the record's bounds.
pub struct Skip;

impl Visitor for Skip {
    fn wants(&self, _name: &'static str) -> bool {
        false
    }
}

//! A visitor receives a record's fields.

use super::Name;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Nest {
    Map,
    List,
}

/// In a map each value follows its key; in a list values stand alone. By default everything is ignored.
pub trait Visitor: Sized {
    /// A terse visitor is not shown what a line of text shows elsewhere: the type, the event, the time, and the
    /// trailer's second copy.
    const TERSE: bool = false;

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
    fn bytes(&mut self, _bytes: &[u8]) {}
    fn open(&mut self, _nest: Nest) {}
    fn close(&mut self, _nest: Nest) {}
}

/// This visitor looks at nothing, which leaves only the bounds checks.
pub struct Skip;

impl Visitor for Skip {}

//! The visitor that turns a record into owned [`Fields`].

use super::{Cursor, Endian, Malformed, Nest, Record, Visitor, lossless_text, sample};
use crate::value::{Fields, Value};
use std::borrow::Cow;
use std::mem::{replace, take};

impl Record<'_> {
    /// Returns the fields, and the number of bytes that belong to no known field.
    pub fn fields(&self) -> Result<(Fields, usize), Malformed> {
        // Most records have one field for each word, and a few more from the header and the resolver.
        let mut builder =
            Builder { members: Vec::with_capacity(self.bytes.len().min(128) / 8 + 9), ..Builder::default() };
        let unread = self.describe(&mut builder)?;
        Ok((builder.members, unread))
    }
}

/// Decodes what `read(2)` returned for an event, in the form of a sample's `read` field.
pub fn read_values(read_format: u64, bytes: &[u8]) -> Result<Fields, Malformed> {
    let mut cursor = Cursor::new(bytes, Endian::Little);
    let mut builder = Builder::default();
    sample::read_values(read_format, &mut cursor, &mut builder)?;
    match cursor.rest().len() {
        0 => Ok(builder.members),
        left => Err(Malformed::LeftOver(left)),
    }
}

#[derive(Default)]
struct Builder {
    key: Cow<'static, str>,
    /// The members of the innermost open map or list. The members of a list have empty keys.
    members: Fields,
    /// For each open map or list, its key and the members that its parent has so far.
    outer: Vec<(Cow<'static, str>, Fields)>,
}

impl Builder {
    fn push(&mut self, value: Value) {
        self.members.push((take(&mut self.key), value));
    }

    /// Ends the innermost map or list, and returns it.
    fn finish(&mut self, nest: Nest) -> Value {
        let (key, outer) = self.outer.pop().expect("descriptions close only what they opened");
        let members = replace(&mut self.members, outer);
        self.key = key;
        match nest {
            Nest::Map => Value::Map(members),
            Nest::List => Value::List(members.into_iter().map(|(_, value)| value).collect()),
        }
    }
}

impl Visitor for Builder {
    fn key(&mut self, name: &'static str) -> &mut Self {
        self.key = name.into();
        self
    }

    fn custom_key(&mut self, name: &str) -> &mut Self {
        self.key = name.to_owned().into();
        self
    }

    fn flag(&mut self, name: &'static str, set: bool) {
        self.key(name).push(Value::Bool(set));
    }

    fn unsigned(&mut self, value: u64) {
        self.push(Value::Unsigned(value));
    }

    fn signed(&mut self, value: i64) {
        self.push(Value::Signed(value));
    }

    fn hex(&mut self, value: u64) {
        self.push(Value::Hex(value));
    }

    fn word(&mut self, word: &'static str) {
        self.push(Value::Text(word.into()));
    }

    fn words(&mut self, words: impl Iterator<Item = &'static str>) {
        self.push(Value::text(words.collect::<Vec<_>>().join("|")));
    }

    fn text(&mut self, text: &[u8]) {
        self.push(Value::text(lossless_text(text)));
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.push(Value::Bytes(bytes.to_vec()));
    }

    fn open(&mut self, _nest: Nest) {
        self.outer.push((take(&mut self.key), take(&mut self.members)));
    }

    fn close(&mut self, nest: Nest) {
        let whole = self.finish(nest);
        self.push(whole);
    }
}

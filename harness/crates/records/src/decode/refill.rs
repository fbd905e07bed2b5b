//! Decodes selected fields of a record, and reuses the memory that held the previous record's fields.

use super::fields::Builder;
use super::{Malformed, Name, Nest, Record, Visitor, lossless_text};
use crate::value::{Fields, Value};
use std::borrow::Cow;

/// A set of top-level fields. The set stores one bit for each name's hash, so it may also contain fields that were not
/// added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FieldSet(u64);

impl FieldSet {
    pub const NONE: FieldSet = FieldSet(0);
    pub const ALL: FieldSet = FieldSet(u64::MAX);

    pub fn of<'a>(names: impl IntoIterator<Item = &'a str>) -> FieldSet {
        FieldSet(names.into_iter().fold(0, |bits, name| bits | bit(name)))
    }

    pub fn and(self, other: FieldSet) -> FieldSet {
        FieldSet(self.0 | other.0)
    }

    #[inline]
    pub fn has(self, name: &str) -> bool {
        self.0 & bit(name) != 0
    }
}

/// Hashes a name to one bit. The decoder's keys are constants, so their bits are computed at compile time.
#[inline]
fn bit(name: &str) -> u64 {
    let [first, last] =
        [name.as_bytes().first(), name.as_bytes().last()].map(|byte| byte.map_or(0, |&byte| byte as usize));
    1 << ((first * 5 + last * 3 + name.len() * 11) % 64)
}

impl Record<'_> {
    /// Replaces `fields` with the selected fields of this record, and returns the number of bytes that belong to no
    /// known field.
    pub fn refill(&self, selected: FieldSet, fields: &mut Fields) -> Result<usize, Malformed> {
        let mut refill =
            Refill { selected, fields, filled: 0, key: "", is_selected: false, depth: 0, nested: Builder::default() };
        let unread = self.describe(&mut refill);
        if refill.fields.len() > refill.filled {
            refill.fields.truncate(refill.filled);
        }
        unread
    }
}

struct Refill<'a> {
    selected: FieldSet,
    fields: &'a mut Fields,
    filled: usize,
    /// The top-level field that is being visited.
    key: &'static str,
    is_selected: bool,
    depth: usize,
    /// The builder for the contents of a map or a list.
    nested: Builder,
}

impl Refill<'_> {
    #[inline]
    fn put(&mut self, value: impl FnOnce() -> Value) {
        if self.is_selected {
            self.store(value());
        }
    }

    /// Stores a value. Most records have the same fields as the previous one, so `update` first tries to change the old
    /// value in place.
    #[inline]
    fn update(&mut self, update: impl FnOnce(&mut Value) -> Option<()>, value: impl FnOnce() -> Value) {
        if self.is_selected
            && self.depth == 0
            && let Some((Cow::Borrowed(key), earlier)) = self.fields.get_mut(self.filled)
            && update(earlier).is_some()
        {
            (*key, self.filled) = (self.key, self.filled + 1);
        } else {
            self.put(value);
        }
    }

    #[inline(never)]
    fn store(&mut self, value: Value) {
        if self.depth > 0 {
            return self.nested.push(value);
        }
        match self.fields.get_mut(self.filled) {
            Some(field) => *field = (self.key.into(), value),
            None => self.fields.push((self.key.into(), value)),
        }
        self.filled += 1;
    }

    #[inline]
    fn put_text(&mut self, text: &str) {
        self.update(|earlier| (earlier.as_str() == Some(text)).then_some(()), || Value::text(text));
    }
}

/// Makes an update that works on a value of this variant.
macro_rules! replace {
    ($variant:path, $new:expr) => {
        |earlier| {
            let $variant(own) = earlier else { return None };
            *own = $new;
            Some(())
        }
    };
}

impl Visitor for Refill<'_> {
    #[inline]
    fn key(&mut self, name: &'static str) -> &mut Self {
        if self.depth == 0 {
            (self.key, self.is_selected) = (name, self.selected.has(name));
        } else if self.is_selected {
            self.nested.key(name);
        }
        self
    }

    fn custom_key(&mut self, name: &str) -> &mut Self {
        if self.is_selected {
            self.nested.custom_key(name);
        }
        self
    }

    #[inline]
    fn flag(&mut self, name: &'static str, set: bool) {
        self.key(name).update(replace!(Value::Bool, set), || Value::Bool(set));
    }

    #[inline]
    fn unsigned(&mut self, value: u64) {
        self.update(replace!(Value::Unsigned, value), || Value::Unsigned(value));
    }

    #[inline]
    fn signed(&mut self, value: i64) {
        self.update(replace!(Value::Signed, value), || Value::Signed(value));
    }

    #[inline]
    fn hex(&mut self, value: u64) {
        self.update(replace!(Value::Hex, value), || Value::Hex(value));
    }

    #[inline]
    fn word(&mut self, word: &'static str) {
        self.update(replace!(Value::Text, word.into()), || Value::Text(word.into()));
    }

    fn words(&mut self, words: impl Iterator<Item = &'static str>) {
        self.put(|| Value::text(words.collect::<Vec<_>>().join("|")));
    }

    fn text(&mut self, text: &[u8]) {
        if self.is_selected {
            self.put_text(&lossless_text(text));
        }
    }

    #[inline]
    fn name(&mut self, name: &Name) {
        self.put_text(&name.text);
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.put(|| Value::Bytes(bytes.to_vec()));
    }

    fn open(&mut self, nest: Nest) {
        self.depth += 1;
        if self.is_selected {
            self.nested.open(nest);
        }
    }

    fn close(&mut self, nest: Nest) {
        self.depth -= 1;
        if self.is_selected {
            let whole = self.nested.finish(nest);
            self.store(whole);
        }
    }
}

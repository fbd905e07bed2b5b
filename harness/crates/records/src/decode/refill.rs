//! Decodes selected fields of a record, and reuses the memory that held the previous record's fields.

use super::{
    FieldSet, FrameName, Locate, Located, Malformed, Name, Nest, Place, Record, SymbolName, Visitor, interned,
    lossless_text,
};
use crate::abi::fields::{SYMBOL, UNKNOWN_SYMBOL};
use crate::value::{Fields, Value};
use std::borrow::Cow;
use std::mem::replace;

/// What lies at the addresses in a record's fields.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Symbols {
    pub found: Vec<SymbolAt>,
    /// The function in the field `symbol`.
    pub function: Option<&'static SymbolName>,
    /// The address and the function of each frame in `callchain_symbols`.
    pub frames: Vec<(u64, Option<&'static SymbolName>)>,
    /// Addresses in files whose symbols could not be read, each with the file's path.
    pub unread: Vec<(u64, &'static str)>,
    /// Addresses with no symbol in the user's own stripped files or anonymous code, each with its path.
    pub nameless: Vec<(u64, &'static str)>,
    /// Addresses whose source was asked for, in files that should have debug information and have none.
    pub sourceless: Vec<(u64, &'static str)>,
}

impl Symbols {
    pub fn is_empty(&self) -> bool {
        self.found.is_empty() && self.unread.is_empty() && self.nameless.is_empty()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SymbolAt {
    pub address: u64,
    pub symbol: Located,
}

/// A map or a list that is being filled, and the number of its values so far. Those after them are left from an
/// earlier record.
type Level = (Value, usize);

/// The memory that refilling needs for itself.
#[derive(Default)]
pub struct Refiller {
    outer: Vec<Level>,
}

impl Refiller {
    /// Replaces `fields` with the selected fields of a record, and `symbols` with what lies at their addresses. Returns
    /// the number of bytes that belong to no known field.
    #[inline(always)]
    pub fn refill(
        &mut self,
        record: &Record,
        selected: FieldSet,
        fields: &mut Fields,
        symbols: &mut Symbols,
    ) -> Result<usize, Malformed> {
        let Symbols { found, function, frames, unread, nameless, sourceless } = symbols;
        *function = None;
        frames.clear();
        found.clear();
        [unread, nameless, sourceless].into_iter().for_each(Vec::clear);
        let mut refill = Refill {
            selected,
            is_selected: false,
            key: "",
            depth: 0,
            fields,
            filled: 0,
            inner: (BLANK, 0),
            inner_key: "",
            outer: &mut self.outer,
            locate: record.resolved.symbols,
            symbols,
        };
        let unread = record.describe(&mut refill);
        let Refill { fields, filled, outer, .. } = refill;
        cut(fields, filled);
        // A malformed record can end within a map.
        cut(outer, 0);
        unread
    }
}

struct Refill<'a> {
    selected: FieldSet,
    /// The top-level field that is being visited, and whether it is selected.
    key: &'static str,
    is_selected: bool,
    depth: usize,
    fields: &'a mut Fields,
    filled: usize,
    /// The innermost map or list, and those between it and `fields`.
    inner: Level,
    inner_key: &'static str,
    outer: &'a mut Vec<Level>,
    locate: Option<&'a dyn Locate>,
    symbols: &'a mut Symbols,
}

const BLANK: Value = Value::Bool(false);

/// Returns the first item that has not been filled, and counts it as filled.
#[inline(always)]
fn slot<'l, T>(list: &'l mut Vec<T>, filled: &mut usize, blank: T) -> &'l mut T {
    #[cold]
    fn grow<T>(list: &mut Vec<T>, blank: T) {
        list.push(blank);
    }
    if *filled == list.len() {
        grow(list, blank)
    } else {
        std::mem::forget(blank)
    }
    *filled += 1;
    &mut list[*filled - 1]
}

#[inline(always)]
fn member<'l>(members: &'l mut Fields, filled: &mut usize, name: &'static str) -> &'l mut Value {
    let (key, value) = slot(members, filled, (Cow::Borrowed(""), BLANK));
    *key = name.into();
    value
}

/// Most values own no memory, and checking that here saves a call.
#[inline(always)]
fn overwrite(place: &mut Value, value: Value) {
    match place {
        Value::Unsigned(_) | Value::Signed(_) | Value::Hex(_) | Value::Bool(_) | Value::Text(Cow::Borrowed(_)) => {
            std::mem::forget(replace(place, value));
        }
        _ => *place = value,
    }
}

/// Removes the items that are left from an earlier record.
#[inline(always)]
fn cut<T>(list: &mut Vec<T>, filled: usize) {
    if list.len() > filled {
        list.truncate(filled);
    }
}

impl Refill<'_> {
    /// Returns the place of the next value, which has what the last record had there.
    #[inline(always)]
    fn next(&mut self) -> &mut Value {
        match &mut self.inner {
            _ if self.depth == 0 => member(self.fields, &mut self.filled, self.key),
            (Value::List(items), filled) => slot(items, filled, BLANK),
            (Value::Map(members), filled) => member(members, filled, self.inner_key),
            (other, _) => other,
        }
    }

    #[inline(always)]
    fn put(&mut self, value: impl FnOnce() -> Value) {
        if self.is_selected {
            overwrite(self.next(), value());
        }
    }

    #[inline]
    fn put_text(&mut self, text: &str) {
        match self.next() {
            Value::Text(Cow::Owned(earlier)) => text.clone_into(earlier),
            place => *place = Value::text(text),
        }
    }

    /// Notes an address whose symbol is not known.
    #[inline(always)]
    fn note_unnamed(&mut self, address: u64, place: Place) {
        match place {
            Place::Unread(path) => self.symbols.unread.push((address, path)),
            Place::Nameless(path) => self.symbols.nameless.push((address, path)),
            Place::Symbol(_) | Place::Nowhere => {}
        }
    }

    #[inline(always)]
    fn enter(&mut self, nest: Nest) {
        let place = self.next();
        if !matches!((&*place, nest), (Value::List(_), Nest::List) | (Value::Map(_), Nest::Map)) {
            *place = if nest == Nest::List { Value::List(Vec::new()) } else { Value::Map(Vec::new()) };
        }
        let level = (replace(place, BLANK), 0);
        let outer = replace(&mut self.inner, level);
        if self.depth > 0 { self.outer.push(outer) } else { std::mem::forget(outer) }
    }

    #[inline(always)]
    fn leave(&mut self) {
        let (mut whole, filled) = replace(&mut self.inner, self.outer.pop().unwrap_or((BLANK, 0)));
        match &mut whole {
            Value::List(items) => cut(items, filled),
            Value::Map(members) => cut(members, filled),
            _ => {}
        }
        let place = match &mut self.inner {
            (Value::List(items), filled) => &mut items[*filled - 1],
            (Value::Map(members), filled) => &mut members[*filled - 1].1,
            _ => &mut self.fields[self.filled - 1].1,
        };
        overwrite(place, whole);
    }
}

impl Visitor for Refill<'_> {
    #[inline(always)]
    fn wants(&self, name: &'static str) -> bool {
        self.selected.has(name)
    }

    #[inline]
    fn wants_traced(&self, field: FieldSet) -> bool {
        self.selected.has_traced(field)
    }

    #[inline(always)]
    fn key(&mut self, name: &'static str) -> &mut Self {
        if self.depth == 0 {
            (self.key, self.is_selected) = (name, self.selected.has(name));
        } else {
            self.inner_key = name;
        }
        self
    }

    fn custom_key(&mut self, name: &str) -> &mut Self {
        self.key(interned(name))
    }

    #[inline(always)]
    fn flag(&mut self, name: &'static str, set: bool) {
        self.key(name).put(|| Value::Bool(set));
    }

    #[inline(always)]
    fn unsigned(&mut self, value: u64) {
        self.put(|| Value::Unsigned(value));
    }

    #[inline(always)]
    fn signed(&mut self, value: i64) {
        self.put(|| Value::Signed(value));
    }

    #[inline(always)]
    fn hex(&mut self, value: u64) {
        if self.is_selected {
            self.put(|| Value::Hex(value));
            match self.locate.map_or(Place::Nowhere, |locate| locate.at(value)) {
                Place::Symbol(symbol) => self.symbols.found.push(SymbolAt { address: value, symbol }),
                place => self.note_unnamed(value, place),
            }
        }
    }

    #[inline(always)]
    fn word(&mut self, word: &'static str) {
        self.put(|| Value::Text(word.into()));
    }

    fn words(&mut self, words: impl Iterator<Item = &'static str>) {
        self.put(|| Value::text(words.collect::<Vec<_>>().join("|")));
    }

    fn text(&mut self, text: &[u8]) {
        if self.is_selected {
            self.put_text(&lossless_text(text));
        }
    }

    #[inline(always)]
    fn name(&mut self, name: &Name) {
        self.put(|| Value::Text(name.lasting().into()));
    }

    #[inline(always)]
    fn symbol(&mut self, name: &'static SymbolName) {
        if self.depth == 0 && self.key == SYMBOL.name {
            self.symbols.function = Some(name);
        }
        self.word(name.text());
    }

    #[inline(always)]
    fn frame(&mut self, address: u64, (function, is_unnamed): FrameName) {
        overwrite(self.next(), Value::Text(function.map_or(UNKNOWN_SYMBOL, SymbolName::text).into()));
        if let Some(locate) = self.locate.filter(|_| is_unnamed) {
            self.note_unnamed(address, locate.at(address));
        }
        self.symbols.frames.push((address, function));
    }

    fn lacks_source(&mut self, address: u64, path: &'static str) {
        self.symbols.sourceless.push((address, path));
    }

    #[inline]
    fn bytes(&mut self, bytes: &[u8]) {
        if self.is_selected {
            match self.next() {
                Value::Bytes(earlier) => bytes.clone_into(earlier),
                place => *place = Value::Bytes(bytes.to_vec()),
            }
        }
    }

    #[inline(always)]
    fn open(&mut self, nest: Nest) {
        if self.is_selected {
            self.enter(nest);
        }
        self.depth += 1;
    }

    #[inline(always)]
    fn close(&mut self, _nest: Nest) {
        self.depth -= 1;
        if self.is_selected {
            self.leave();
        }
    }
}

//! Decodes selected fields of a record, and reuses the memory that held the previous record's fields.

use super::{FieldSet, Locate, Located, Malformed, Name, Nest, Place, Record, SymbolName, Visitor, lossless_text};
use crate::value::{Fields, Value};
use std::borrow::Cow;
use std::mem::{replace, take};

/// What lies at the addresses in a record's fields.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Symbols {
    pub found: Vec<SymbolAt>,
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

/// A map or a list that is being filled. Its values from `filled` on are left from an earlier record.
#[derive(Default)]
struct Level {
    is_list: bool,
    members: Fields,
    items: Vec<Value>,
    filled: usize,
    /// The key of the value that comes next, if this is a map.
    key: Cow<'static, str>,
}

/// The memory that refilling needs for itself.
#[derive(Default)]
pub struct Refiller {
    outer: Vec<Level>,
}

impl Refiller {
    /// Replaces `fields` with the selected fields of a record, and `symbols` with what lies at their addresses. Returns
    /// the number of bytes that belong to no known field.
    #[inline]
    pub fn refill(
        &mut self,
        record: &Record,
        selected: FieldSet,
        fields: &mut Fields,
        symbols: &mut Symbols,
    ) -> Result<usize, Malformed> {
        let Symbols { found, unread, nameless, sourceless } = symbols;
        found.clear();
        [unread, nameless, sourceless].into_iter().for_each(Vec::clear);
        let mut refill = Refill {
            selected,
            is_selected: false,
            key: "",
            depth: 0,
            fields,
            filled: 0,
            inner: Level::default(),
            outer: &mut self.outer,
            locate: record.resolved.symbols,
            symbols,
        };
        let unread = record.describe(&mut refill);
        let Refill { fields, filled, outer, .. } = refill;
        if fields.len() > filled {
            fields.truncate(filled);
        }
        // A malformed record can end within a map.
        if !outer.is_empty() {
            outer.clear();
        }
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
    outer: &'a mut Vec<Level>,
    locate: Option<&'a dyn Locate>,
    symbols: &'a mut Symbols,
}

const BLANK: Value = Value::Bool(false);

/// Returns the item at `index`, which is at most the length.
#[inline(always)]
fn slot<T>(list: &mut Vec<T>, index: usize, blank: T) -> &mut T {
    #[cold]
    fn grow<T>(list: &mut Vec<T>, blank: T) {
        list.push(blank);
    }
    if index == list.len() { grow(list, blank) } else { std::mem::forget(blank) }
    &mut list[index]
}

impl Refill<'_> {
    /// Returns the place of the next value, which has what the last record had there.
    #[inline(always)]
    fn next(&mut self) -> &mut Value {
        if self.depth > 0 {
            return self.inner.next();
        }
        self.filled += 1;
        let (key, value) = slot(self.fields, self.filled - 1, (Cow::Borrowed(""), BLANK));
        *key = self.key.into();
        value
    }

    #[inline(always)]
    fn put(&mut self, value: impl FnOnce() -> Value) {
        if self.is_selected {
            let place = self.next();
            // Most values own no memory, and checking that here saves a call.
            match place {
                Value::Unsigned(_) | Value::Signed(_) | Value::Hex(_) | Value::Bool(_) | Value::Text(Cow::Borrowed(_)) => {
                    std::mem::forget(replace(place, value()));
                }
                _ => *place = value(),
            }
        }
    }

    #[inline]
    fn put_text(&mut self, text: &str) {
        match self.next() {
            Value::Text(Cow::Owned(earlier)) => text.clone_into(earlier),
            place => *place = Value::text(text),
        }
    }

    #[inline(always)]
    fn look_up(&mut self, address: u64) {
        match self.locate.map(|locate| locate.at(address)) {
            Some(Place::Symbol(symbol)) => self.symbols.found.push(SymbolAt { address, symbol }),
            Some(Place::Unread(path)) => self.symbols.unread.push((address, path)),
            Some(Place::Nameless(path)) => self.symbols.nameless.push((address, path)),
            Some(Place::Nowhere) | None => {}
        }
    }

    #[inline(never)]
    fn enter(&mut self, nest: Nest) {
        let mut level = Level { is_list: nest == Nest::List, ..Level::default() };
        match self.next() {
            Value::List(items) if level.is_list => level.items = take(items),
            Value::Map(members) if !level.is_list => level.members = take(members),
            _ => {}
        }
        let outer = replace(&mut self.inner, level);
        if self.depth > 0 {
            self.outer.push(outer);
        }
    }

    #[inline(never)]
    fn leave(&mut self) {
        let outer = if self.depth > 0 { self.outer.pop().expect("descriptions close only what they opened") } else { Level::default() };
        let Level { is_list, mut members, mut items, filled, .. } = replace(&mut self.inner, outer);
        let place = match &mut self.inner {
            _ if self.depth == 0 => &mut self.fields[self.filled - 1].1,
            Level { is_list: true, items, filled, .. } => &mut items[*filled - 1],
            Level { members, filled, .. } => &mut members[*filled - 1].1,
        };
        *place = if is_list {
            items.truncate(filled);
            Value::List(items)
        } else {
            members.truncate(filled);
            Value::Map(members)
        };
    }
}

impl Level {
    #[inline(always)]
    fn next(&mut self) -> &mut Value {
        self.filled += 1;
        if self.is_list {
            return slot(&mut self.items, self.filled - 1, BLANK);
        }
        let (key, value) = slot(&mut self.members, self.filled - 1, (Cow::Borrowed(""), BLANK));
        std::mem::swap(key, &mut self.key);
        value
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
        } else if self.is_selected {
            self.inner.key = name.into();
        }
        self
    }

    fn custom_key(&mut self, name: &str) -> &mut Self {
        if self.is_selected {
            self.inner.key = name.to_owned().into();
        }
        self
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
            self.look_up(value);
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
        if self.is_selected {
            self.put_text(&name.text);
        }
    }

    #[inline(always)]
    fn symbol(&mut self, name: &'static SymbolName) {
        self.word(name.text());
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

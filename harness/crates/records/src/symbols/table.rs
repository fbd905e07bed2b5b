//! The symbols of one file, sorted by address. A name is demangled when it is first shown.

use super::demangle::{demangled, is_exactly, is_named, last_identifier};
use crate::decode::{Located, SymbolName, lossless_text};
use std::borrow::Cow;
use std::cell::Cell;
use std::cmp::Reverse;

/// A lookup goes back through this many symbols, since a nested symbol can lie between an address and the start of the
/// symbol that holds it.
const MOST_NESTED: usize = 8;
/// A linker can fold thousands of empty functions into one. Only this many of its names select it.
const MOST_ALIASES: usize = 256;

#[derive(Clone, Copy)]
pub struct Symbol {
    pub start: u64,
    pub size: u64,
    /// The offset of the symbol's NUL-terminated name in the table's text.
    pub name: u32,
    /// Whether the symbol has as good a claim to name its address as the symbol before it, so that their names decide.
    pub is_tied: bool,
}

impl Symbol {
    /// Makes a symbol whose name is about to be appended to `text`.
    pub fn at_end_of(text: &[u8], start: u64, size: u64) -> Symbol {
        Symbol { start, size, name: text.len().try_into().unwrap_or(u32::MAX), is_tied: false }
    }
}

/// A symbol's start, size and name.
pub type Listed = (u64, u64, String);

#[derive(Default)]
pub struct SymbolTable {
    text: Vec<u8>,
    /// Of the symbols with one start, the first or one that is tied with it names the address, and the others are aliases.
    symbols: Vec<Symbol>,
    /// The name of each symbol that a lookup has found.
    found: Vec<Cell<Option<&'static SymbolName>>>,
    /// The addresses from the first symbol's on are split into ranges of `1 << shift` bytes. For each range, this has the
    /// number of symbols that start before it, which narrows a search to a few symbols.
    before_range: Vec<u32>,
    shift: u32,
    /// Whether the file is stripped of all names but those that it exports or imports.
    pub is_stripped: bool,
}

impl SymbolTable {
    /// If several symbols have the same address, the first in `symbols` gives it its name.
    pub fn new(text: Vec<u8>, mut symbols: Vec<Symbol>) -> SymbolTable {
        symbols.sort_by_key(|symbol| symbol.start);
        // The last few symbols may lie far from the others, as a kernel's data and modules do.
        let [first, far] = [0, symbols.len() * 7 / 8].map(|index| symbols.get(index).map_or(0, |symbol| symbol.start));
        let shift = ((far - first) / (symbols.len() as u64 / 4 + 1)).max(1).ilog2();
        let mut before_range = Vec::new();
        for (index, symbol) in
            (0..).zip(&symbols).take_while(|(_, symbol)| (symbol.start - first) >> shift < symbols.len() as u64)
        {
            before_range.resize(((symbol.start - first) >> shift) as usize + 1, index);
        }
        SymbolTable {
            text,
            found: vec![Cell::new(None); symbols.len()],
            symbols,
            before_range,
            shift,
            is_stripped: false,
        }
    }

    pub fn of_list<N: AsRef<[u8]>>(list: impl IntoIterator<Item = (u64, u64, N)>) -> SymbolTable {
        SymbolTable::default().with(list)
    }

    /// Adds more symbols.
    pub fn with<N: AsRef<[u8]>>(self, list: impl IntoIterator<Item = (u64, u64, N)>) -> SymbolTable {
        let SymbolTable { mut text, mut symbols, is_stripped, .. } = self;
        for (start, size, name) in list {
            symbols.push(Symbol::at_end_of(&text, start, size));
            text.extend(name.as_ref());
            text.push(0);
        }
        SymbolTable::new(text, symbols).stripped(is_stripped)
    }

    pub fn stripped(self, is_stripped: bool) -> SymbolTable {
        SymbolTable { is_stripped, ..self }
    }

    pub fn at(&self, address: u64) -> Option<Located> {
        let range =
            (address.checked_sub(self.symbols.first()?.start)? >> self.shift).min(self.before_range.len() as u64 - 1);
        let [low, high] = [range, range + 1]
            .map(|range| self.before_range.get(range as usize).map_or(self.symbols.len(), |&count| count as usize));
        let mut end = low + self.symbols[low..high].partition_point(|symbol| symbol.start <= address);
        for _ in 0..MOST_NESTED {
            let index = self.first_of(end.checked_sub(1)?);
            let Symbol { start, size, .. } = self.symbols[index];
            if address - start < size {
                let name = self.found[index].get().unwrap_or_else(|| self.name_of(index));
                self.found[index].set(Some(name));
                return Some(Located { name, offset: address - start, size, is_data: false });
            }
            end = index;
        }
        None
    }

    /// Returns the index of the first symbol with the same start.
    fn first_of(&self, index: usize) -> usize {
        let (before, start) = (&self.symbols[..index], self.symbols[index].start);
        // Most addresses have one name or two, but some have thousands.
        let near = before.iter().rev().take(8).position(|symbol| symbol.start < start);
        near.map_or_else(|| before.partition_point(|symbol| symbol.start < start), |same| index - same)
    }

    fn name_of(&self, index: usize) -> &'static SymbolName {
        let mut names = self.names_of(index);
        let shown = names.remove(0);
        SymbolName::intern(&shown, names.into_iter().map(Cow::into_owned).collect())
    }

    /// Lists the different names of the address at which a symbol starts. The first is the one that `perf` shows.
    fn names_of(&self, index: usize) -> Vec<Cow<'_, str>> {
        let same = self.symbols[index..].iter().take_while(|symbol| symbol.start == self.symbols[index].start);
        let (mut raw, mut names, mut tied) = (Vec::new(), Vec::new(), 0);
        for symbol in same.take(1 + MOST_ALIASES) {
            if !raw.contains(&self.raw(symbol)) {
                raw.push(self.raw(symbol));
                let (name, is_tied) = (self.shown(symbol), names.is_empty() || symbol.is_tied && tied == names.len());
                if !names.contains(&name) {
                    names.push(name);
                    tied += usize::from(is_tied);
                }
            }
        }
        names[..tied].sort_by_key(|name| (name.bytes().take_while(|&byte| byte == b'_').count(), Reverse(name.len())));
        names
    }

    fn raw(&self, symbol: &Symbol) -> &[u8] {
        name_at(&self.text, symbol.name as usize)
    }

    fn shown(&self, symbol: &Symbol) -> Cow<'_, str> {
        match lossless_text(self.raw(symbol)) {
            Cow::Borrowed(raw) => demangled(raw),
            escaped => escaped,
        }
    }

    /// Lists the index of each address's first symbol.
    fn firsts(&self) -> impl Iterator<Item = usize> {
        (0..self.symbols.len())
            .filter(|&index| index == 0 || self.symbols[index - 1].start != self.symbols[index].start)
    }

    /// Counts the addresses that have a name.
    pub fn count(&self) -> usize {
        self.firsts().count()
    }

    /// Lists a symbol, and its aliases after it.
    fn listed(&self, index: usize) -> impl Iterator<Item = Listed> {
        let Symbol { start, size, .. } = self.symbols[index];
        self.names_of(index).into_iter().map(move |name| (start, size, name.into_owned()))
    }

    pub fn list(&self) -> impl Iterator<Item = Listed> {
        self.firsts().flat_map(|index| self.listed(index))
    }

    /// Lists the symbols that lookups have found so far.
    pub fn sampled(&self) -> impl Iterator<Item = Listed> {
        self.firsts().filter(|&index| self.found[index].get().is_some()).flat_map(|index| self.listed(index))
    }

    /// Whether a lookup has found a symbol that fits the pattern.
    pub fn has_sampled(&self, pattern: &str) -> bool {
        self.found.iter().filter_map(Cell::get).any(|name| name.fits(pattern))
    }

    /// Lists the names of the first symbol that fits the pattern. The list is empty if none does.
    pub fn first_like(&self, pattern: &str) -> Vec<Listed> {
        let fits = |&index: &usize| {
            let name = self.shown(&self.symbols[index]);
            is_named(pattern, &name) && (is_exactly(pattern, &name) || self.names_of(self.first_of(index))[0] == name)
        };
        // Demangling is slow. A mangled name nearly always has the pattern's last identifier, so those come first.
        let identifier = memchr::memmem::Finder::new(last_identifier(pattern));
        let is_likely = |index: &usize| identifier.find(self.raw(&self.symbols[*index])).is_some();
        let is_mangled = |index: &usize| {
            self.text
                .get(self.symbols[*index].name as usize..)
                .is_some_and(|name| matches!(name, [b'_', b'Z' | b'R', ..]))
        };
        let all = 0..self.symbols.len();
        let first = all.clone().filter(is_likely).chain(all.filter(is_mangled)).find(fits);
        first.into_iter().flat_map(|index| self.listed(self.first_of(index))).collect()
    }

    pub fn start_of(&self, raw: &str) -> Option<u64> {
        let offsets = Vec::from_iter(memchr::memmem::find_iter(&self.text, &[raw.as_bytes(), &[0]].concat()));
        let has_name = |symbol: &&Symbol| offsets.binary_search(&(symbol.name as usize)).is_ok();
        self.symbols.iter().find(has_name).map(|symbol| symbol.start)
    }

    /// Returns the mangled name of the symbol that starts at an address.
    pub fn raw_name_at(&self, start: u64) -> Option<&[u8]> {
        let symbol = self.symbols.get(self.symbols.partition_point(|symbol| symbol.start < start))?;
        (symbol.start == start).then(|| self.raw(symbol))
    }

    /// Finds the start and size of each symbol that has this name in any form: mangled or not, and also as an alias.
    pub fn named(&self, name: &str) -> Vec<(u64, u64)> {
        let has_name = |symbol: &&Symbol| self.raw(symbol) == name.as_bytes() || is_named(name, &self.shown(symbol));
        let mut found: Vec<_> =
            self.symbols.iter().filter(has_name).map(|symbol| (symbol.start, symbol.size)).collect();
        found.dedup_by_key(|(start, _)| *start);
        found
    }
}

impl SymbolName {
    /// Whether a spec's name for a symbol means this one. A pattern with `*` is compared only with the name that is
    /// shown.
    pub fn fits(&self, pattern: &str) -> bool {
        is_named(pattern, self.text()) || self.aliases.iter().any(|alias| is_exactly(pattern, alias))
    }
}

/// Returns the name at an offset of a string table. A name with no NUL, as in a damaged file, is cut short.
pub fn name_at(text: &[u8], offset: usize) -> &[u8] {
    const LONGEST: usize = 4096;
    let rest = text.get(offset..).unwrap_or_default();
    let rest = &rest[..rest.len().min(LONGEST)];
    &rest[..memchr::memchr(0, rest).unwrap_or(rest.len())]
}

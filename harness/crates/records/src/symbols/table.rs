//! The symbols of one file, sorted by address. A name is demangled when it is first shown.

use super::demangle::{demangled, is_named};
use crate::decode::{Located, Name, lossless_text};
use std::borrow::Cow;
use std::cell::OnceCell;

/// A lookup goes back through this many symbols, since a nested symbol can lie between an address and the start of the
/// symbol that holds it.
const MOST_NESTED: usize = 8;

#[derive(Clone, Copy)]
pub struct Symbol {
    pub start: u64,
    pub size: u64,
    /// The offset of the symbol's NUL-terminated name in the table's text.
    pub name: usize,
}

#[derive(Default)]
pub struct SymbolTable {
    text: Vec<u8>,
    /// One symbol for each address, with its demangled name once that has been needed.
    symbols: Vec<(Symbol, OnceCell<Box<Name>>)>,
    /// The other names of those addresses.
    aliases: Vec<Symbol>,
    /// Whether the file is stripped of all names but those that it exports or imports.
    pub is_stripped: bool,
}

impl SymbolTable {
    /// If several symbols have the same address, the first in `symbols` gives it its name.
    pub fn new(text: Vec<u8>, mut symbols: Vec<Symbol>) -> SymbolTable {
        symbols.sort_by_key(|symbol| symbol.start);
        let mut table = SymbolTable { text, ..SymbolTable::default() };
        for same in symbols.chunk_by(|one, next| one.start == next.start) {
            table.symbols.push((same[0], OnceCell::new()));
            table.aliases.extend(&same[1..]);
        }
        table
    }

    pub fn of_list<'a>(list: impl IntoIterator<Item = (u64, u64, &'a str)>) -> SymbolTable {
        let (mut text, mut symbols) = (Vec::new(), Vec::new());
        for (start, size, name) in list {
            symbols.push(Symbol { start, size, name: text.len() });
            text.extend(name.bytes().chain([0]));
        }
        SymbolTable::new(text, symbols)
    }

    pub fn stripped(self, is_stripped: bool) -> SymbolTable {
        SymbolTable { is_stripped, ..self }
    }

    pub fn at(&self, address: u64) -> Option<Located<'_>> {
        let before = &self.symbols[..self.symbols.partition_point(|(symbol, _)| symbol.start <= address)];
        let (symbol, shown) =
            before.iter().rev().take(MOST_NESTED).find(|(symbol, _)| address - symbol.start < symbol.size)?;
        let name = shown.get_or_init(|| Box::new(Name::new(self.shown(symbol), 0)));
        Some(Located { name, offset: address - symbol.start, size: symbol.size })
    }

    fn raw(&self, symbol: &Symbol) -> Cow<'_, str> {
        lossless_text(name_at(&self.text, symbol.name))
    }

    fn shown(&self, symbol: &Symbol) -> String {
        demangled(&self.raw(symbol)).into_owned()
    }

    pub fn count(&self) -> usize {
        self.symbols.len()
    }

    /// Lists each symbol's start, size and name.
    pub fn list(&self) -> impl Iterator<Item = (u64, u64, String)> {
        self.symbols.iter().map(|(symbol, _)| (symbol.start, symbol.size, self.shown(symbol)))
    }

    /// Lists the symbols that lookups have found so far.
    pub fn sampled(&self) -> impl Iterator<Item = (u64, u64, String)> {
        self.symbols.iter().filter_map(|(symbol, shown)| Some((symbol.start, symbol.size, shown.get()?.text.clone())))
    }

    pub fn first_like(&self, pattern: &str) -> Option<(u64, u64, String)> {
        self.sampled().chain(self.list()).find(|(.., name)| is_named(pattern, name))
    }

    pub fn start_of(&self, raw: &str) -> Option<u64> {
        let mut all = self.aliases.iter().chain(self.symbols.iter().map(|(symbol, _)| symbol));
        all.find(|symbol| name_at(&self.text, symbol.name) == raw.as_bytes()).map(|symbol| symbol.start)
    }

    /// Finds the start and size of each symbol that has this name in any form: mangled or not, and also as an alias.
    pub fn named(&self, name: &str) -> Vec<(u64, u64)> {
        let all = self.symbols.iter().map(|(symbol, _)| symbol).chain(&self.aliases);
        let has_name = |symbol: &&Symbol| self.raw(symbol) == name || is_named(name, &self.shown(symbol));
        let mut found: Vec<_> = all.filter(has_name).map(|symbol| (symbol.start, symbol.size)).collect();
        found.sort_unstable();
        found.dedup_by_key(|(start, _)| *start);
        found
    }
}

/// Returns the name at an offset of a string table. A name with no NUL, as in a damaged file, is cut short.
pub fn name_at(text: &[u8], offset: usize) -> &[u8] {
    const LONGEST: usize = 4096;
    let rest = text.get(offset..).unwrap_or_default();
    let rest = &rest[..rest.len().min(LONGEST)];
    std::ffi::CStr::from_bytes_until_nul(rest).map_or(rest, |name| name.to_bytes())
}

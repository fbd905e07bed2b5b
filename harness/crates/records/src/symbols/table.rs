//! The symbols of one file, sorted by address. A name is demangled when it is first shown.

use crate::decode::{Located, SymbolName, lossless_text};
use crate::demangle::{demangled, is_exactly, is_named, last_identifier};
use std::borrow::Cow;
use std::cell::Cell;
use std::cmp::Reverse;

/// A lookup goes back through this many symbols, since a nested symbol can lie between an address and the start of the
/// symbol that holds it.
const MOST_NESTED: usize = 8;
/// A linker can fold thousands of empty functions into one. Only this many of its names select it.
const MOST_ALIASES: usize = 256;
/// Nearly all symbols of a file lie within this distance of the middle one.
const NEAR: u64 = 256 << 20;

#[derive(Clone)]
pub struct Symbol {
    pub start: u64,
    pub size: u64,
    /// The offset of the symbol's NUL-terminated name in the table's text.
    pub name: u32,
    /// Whether the symbol has as good a claim to name its address as the symbol before it, so that their names decide.
    pub is_tied: bool,
    /// For the first symbol at an address, the number of symbols there, or 0 if they are too many to count.
    same: u16,
    /// The names of the symbol's address, once a lookup has found it.
    found: Cell<Option<&'static SymbolName>>,
}

impl Symbol {
    pub fn new(start: u64, size: u64, name: usize) -> Symbol {
        Symbol {
            start,
            size,
            name: name.try_into().unwrap_or(u32::MAX),
            is_tied: false,
            same: 0,
            found: Cell::new(None),
        }
    }
}

/// The symbols of a table, while they are being read.
#[derive(Default)]
pub struct Listing {
    pub text: Vec<u8>,
    pub symbols: Vec<Symbol>,
}

impl Listing {
    #[inline]
    pub fn add(&mut self, start: u64, size: u64, name: &[u8]) {
        self.symbols.push(Symbol::new(start, size, self.text.len()));
        self.text.extend(name);
        self.text.push(0);
    }
}

/// A symbol's start, size and name.
pub type Listed = (u64, u64, String);

#[derive(Default)]
pub struct SymbolTable {
    text: Vec<u8>,
    /// Of the symbols with one start, the first or one that is tied with it names the address, and the others are aliases.
    symbols: Vec<Symbol>,
    /// The addresses from `base` on are split into ranges of `1 << shift` bytes. For each range, this has the symbol at
    /// its start. A lookup is limited by the speed of memory, and from there it reads a symbol or two.
    hints: Vec<u32>,
    base: u64,
    shift: u32,
    /// Whether the file is stripped of all names but those that it exports or imports.
    pub is_stripped: bool,
}

impl SymbolTable {
    /// If several symbols have the same address, the first in the listing gives it its name.
    pub fn new(Listing { text, mut symbols }: Listing) -> SymbolTable {
        symbols.sort_by_key(|symbol| symbol.start);
        // A few symbols may lie far from the others, as a kernel's per-CPU variables and modules do.
        let middle = symbols.get(symbols.len() / 2).map_or(0, |symbol| symbol.start);
        let [low, high] = [middle.saturating_sub(NEAR), middle.saturating_add(NEAR)]
            .map(|end| symbols.partition_point(|symbol| symbol.start < end));
        let near = &mut symbols[low..high];
        let [base, last] = [near.first(), near.last()].map(|symbol| symbol.map_or(0, |symbol| symbol.start));
        let shift = ((last - base) / (near.len() as u64 + 1)).max(1).ilog2();
        let (mut hints, mut index, mut before) = (Vec::new(), low as u32, low as u32);
        for same in near.chunk_by_mut(|one, other| one.start == other.start) {
            same[0].same = same.len().try_into().unwrap_or(0);
            hints.resize((same[0].start - base).div_ceil(1 << shift) as usize, before);
            (before, index) = (index, index + same.len() as u32);
        }
        SymbolTable { text, symbols, hints, base, shift, is_stripped: false }
    }

    pub fn of_list<N: AsRef<[u8]>>(list: impl IntoIterator<Item = (u64, u64, N)>) -> SymbolTable {
        let mut listing = Listing::default();
        list.into_iter().for_each(|(start, size, name)| listing.add(start, size, name.as_ref()));
        SymbolTable::new(listing)
    }

    pub fn stripped(self, is_stripped: bool) -> SymbolTable {
        SymbolTable { is_stripped, ..self }
    }

    pub fn at(&self, address: u64) -> Option<Located> {
        let searched =
            || Some(self.first_of(self.symbols.partition_point(|symbol| symbol.start <= address).checked_sub(1)?));
        let mut index = self.hinted(address).or_else(searched)?;
        for _ in 0..MOST_NESTED {
            let Symbol { start, size, found, .. } = &self.symbols[index];
            if address - start < *size {
                let name = found.get().unwrap_or_else(|| self.name_of(index));
                found.set(Some(name));
                return Some(Located { name, offset: address - start, size: *size, is_data: false });
            }
            index = self.first_of(index.checked_sub(1)?);
        }
        None
    }

    /// Finds the first symbol of the last start up to an address, if a hint leads there in a few steps.
    #[inline]
    fn hinted(&self, address: u64) -> Option<usize> {
        let mut index = *self.hints.get(usize::try_from(address.checked_sub(self.base)? >> self.shift).ok()?)? as usize;
        for _ in 0..16 {
            let next = index + usize::from(self.symbols[index].same);
            if self.symbols.get(next)?.start > address {
                return Some(index);
            }
            index = next;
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

    #[cold]
    fn name_of(&self, index: usize) -> &'static SymbolName {
        let mut names = self.names_of(index);
        let shown = names.remove(0);
        SymbolName::intern(&shown, names.into_iter().map(Cow::into_owned).collect())
    }

    /// Lists the different names of the address at which a symbol starts. The first is the one that `perf` shows.
    fn names_of(&self, index: usize) -> Vec<Cow<'_, str>> {
        if self.symbols[index].same == 1 {
            return vec![self.shown(&self.symbols[index])];
        }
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
        self.firsts().filter(|&index| self.symbols[index].found.get().is_some()).flat_map(|index| self.listed(index))
    }

    /// Whether a lookup has found a symbol that fits the pattern.
    pub fn has_sampled(&self, pattern: &str) -> bool {
        self.symbols.iter().filter_map(|symbol| symbol.found.get()).any(|name| name.fits(pattern))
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

    /// Finds the start and size of each symbol that has this name in any form: mangled or not, and also as an alias.
    pub fn named(&self, name: &str) -> Vec<(u64, u64)> {
        let has_name = |symbol: &&Symbol| self.raw(symbol) == name.as_bytes() || is_named(name, &self.shown(symbol));
        let mut found: Vec<_> =
            self.symbols.iter().filter(has_name).map(|symbol| (symbol.start, symbol.size)).collect();
        found.dedup_by_key(|(start, _)| *start);
        found
    }
}

/// Returns the name at an offset of a string table. A name with no NUL, as in a damaged file, is cut short.
pub fn name_at(text: &[u8], offset: usize) -> &[u8] {
    const LONGEST: usize = 4096;
    let rest = text.get(offset..).unwrap_or_default();
    let rest = &rest[..rest.len().min(LONGEST)];
    &rest[..memchr::memchr(0, rest).unwrap_or(rest.len())]
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_lookup_finds_the_last_symbol_that_starts_before_it(
            starts in prop::collection::vec((0..200u64, prop::sample::select(&[0, 0, 0, 1 << 20, 1 << 40, !255][..])), 0..60),
        ) {
            let starts = Vec::from_iter(starts.into_iter().map(|(offset, base)| base + offset));
            let table = SymbolTable::of_list((0..).zip(&starts).map(|(index, &start)| (start, u64::MAX, format!("n{index}"))));
            for address in starts.iter().flat_map(|start| [start.saturating_sub(1), *start, start + 9]) {
                let start = starts.iter().filter(|&&start| start <= address).max();
                let wanted = starts.iter().position(|own| Some(own) == start).map(|index| format!("n{index}"));
                prop_assert_eq!(table.at(address).map(|found| found.name.text()), wanted.as_deref());
            }
        }
    }
}

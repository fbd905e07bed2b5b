//! Handles addresses whose symbol is unknown, which is different from having no symbol.
//!
//! A symbol is unknown if its file's symbols could not be read. A pattern also cannot be ruled out in the user's own
//! stripped file or in anonymous code, where functions have lost their names.

use super::terms::Undecided;
use super::{Evidence, Row};
use crate::spec::expect::{Condition, Matcher, Path};
use perfspec_records::abi::fields::{self, Role};
use perfspec_records::decode::FieldSet;
use perfspec_records::value::Value;

/// Each field that comes from a symbol, and the field that has its address.
const ADDRESSES: [(&str, &str); 7] = [
    ("symbol", fields::IP.name),
    ("symbol_offset", fields::IP.name),
    ("addr_symbol", fields::ADDR.name),
    ("addr_symbol_offset", fields::ADDR.name),
    (fields::CALLCHAIN_SYMBOLS.name, fields::CALLCHAIN.name),
    ("from_symbol", "from"),
    ("to_symbol", "to"),
];

/// Adds the address field of each needed symbol field, since the address shows whether the symbol was read. The decoder
/// gives `ip` and the addresses of frames wherever they matter.
pub(super) fn with_addresses(needed: FieldSet) -> FieldSet {
    let addresses = ADDRESSES.into_iter().filter(|(symbol, _)| needed.has(symbol)).map(|(_, address)| address);
    needed.and(FieldSet::of(addresses.filter(|address| ![fields::IP.name, fields::CALLCHAIN.name].contains(address))))
}

/// Returns the entry of [`ADDRESSES`] for a path. A tracepoint's own fields are exempt, since they may have any name.
fn entry_of(path: &Path) -> Option<(&'static str, &'static str)> {
    let name = path.last_name().filter(|_| path.first_name() != Some(fields::TRACE.name))?;
    ADDRESSES.into_iter().find(|&(symbol, _)| symbol == name)
}

pub fn is_of_symbols(path: &Path) -> bool {
    entry_of(path).is_some()
}

pub(super) fn why(file: &str) -> String {
    format!("an address lies in {file}, whose symbols were not read")
}

pub(super) fn file_at(files: &[(u64, &'static str)], address: i128) -> Option<&'static str> {
    files.iter().find(|(own, _)| i128::from(*own) == address).map(|&(_, file)| file)
}

fn has_pattern(matcher: &Matcher) -> bool {
    use Matcher::*;
    match matcher {
        Is { text, .. } => text.contains('*'),
        List(all) | AnyOf(all) | AllOf(all) | StartsWith(all) | EndsWith(all) => all.iter().any(has_pattern),
        Not(inner) | Contains(inner) | Each(inner) => has_pattern(inner),
        Absent | Compare(..) | Range(..) | MultipleOf(_) => false,
    }
}

impl Row {
    /// Returns the file at an address, if its symbols were not read.
    pub(super) fn unread_file(&self, address: i128) -> Option<&str> {
        file_at(&self.symbols.unread, address)
    }

    /// Returns the file at an address that has no symbol, if that is the user's own stripped file or anonymous code.
    pub(super) fn nameless_file(&self, address: i128) -> Option<&str> {
        file_at(&self.symbols.nameless, address)
    }

    /// Like [`Row::with_unnamed`]. If the condition has a pattern, addresses in stripped or anonymous code are put in
    /// too.
    #[inline]
    pub(super) fn with_unnamed_for(&self, Condition { path, role, matcher, .. }: &Condition) -> Option<(Value, &str)> {
        if !self.symbols.nameless.is_empty() && *role == Role::Symbol && has_pattern(matcher) {
            self.put_addresses_in(path, |address| self.unread_file(address).or_else(|| self.nameless_file(address)))
        } else {
            self.with_unnamed(path)
        }
    }

    /// Returns the path's value with an address in place of each symbol that was not read, and the file of the first
    /// such symbol. Returns `None` if every symbol was read.
    #[inline]
    pub(super) fn with_unnamed(&self, path: &Path) -> Option<(Value, &str)> {
        if self.symbols.unread.is_empty() {
            None
        } else {
            self.put_addresses_in(path, |address| self.unread_file(address))
        }
    }

    #[cold]
    fn put_addresses_in<'r>(&self, path: &Path, file: impl Fn(i128) -> Option<&'r str>) -> Option<(Value, &'r str)> {
        let (symbol, address) = entry_of(path)?;
        let addresses = if symbol == fields::CALLCHAIN_SYMBOLS.name {
            let frames: Vec<Value> = self.symbols.frames.iter().map(|&(address, _)| Value::Hex(address)).collect();
            match path.first_index() {
                Some(_) => frames.get(path.index_among(frames.len())?)?.clone(),
                None => Value::List(frames),
            }
        } else {
            self.value(&path.ending_in(address))?.into_owned()
        };
        let file = |address: &Value| file(address.number()?);
        match (&addresses, self.value(path).as_deref()) {
            (Value::List(addresses), Some(Value::List(names))) => {
                let first = addresses.iter().find_map(file)?;
                let known = |(address, name): (&Value, &Value)| file(address).map_or(name, |_| address).clone();
                Some((Value::List(addresses.iter().zip(names).map(known).collect()), first))
            }
            (address, _) => Some((address.clone(), file(address)?)),
        }
    }
}

impl Evidence<'_> {
    /// Fails if the symbol at this address was not read, and may fit the pattern.
    pub(super) fn rule_out(&self, pattern: &str, address: i128, row: Option<&Row>) -> Result<(), Undecided> {
        if let Some(file) = row.and_then(|row| row.nameless_file(address)).filter(|_| pattern.contains('*')) {
            let hint = if file == "//anon" { "; a JIT compiler can list its code in /tmp/perf-PID.map" } else { "" };
            return Err(Undecided::Incomparable(format!(
                "an address lies in {file}, which has no symbol for it{hint}"
            )));
        }
        let Some((file, symbolizer)) = row.and_then(|row| row.unread_file(address)).zip(self.replay.symbolizer())
        else {
            return Ok(());
        };
        // The symbolizer knows all files only after a whole pass.
        self.census();
        if symbolizer.may_hide(file, pattern) { Err(Undecided::Incomparable(why(file))) } else { Ok(()) }
    }
}

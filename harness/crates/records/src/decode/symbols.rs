//! The fields that name the symbol at an address.

use super::{Cursor, Name, Nest, Record, Visitor};
use crate::abi::callchain::{FIRST_MARKER, USER_DEFERRED};
use std::rc::Rc;

/// Finds symbols for the process that a sample was taken in.
pub trait Locate {
    fn symbol_at(&self, address: u64) -> Option<Located<'_>>;

    /// Returns the path of the file at an address, if that file's symbols could not be read. Call this only after
    /// [`symbol_at`](Locate::symbol_at) has found nothing.
    fn unread_at(&self, _address: u64) -> Option<&Rc<str>> {
        None
    }

    /// Returns the path at an address that lies in the user's own stripped file or anonymous code. Call this only after
    /// the other two methods have found nothing.
    fn nameless_at(&self, _address: u64) -> Option<&Rc<str>> {
        None
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Located<'a> {
    pub name: &'a Name,
    pub offset: u64,
    pub size: u64,
}

#[inline(never)]
pub fn of_sample(record: &Record, symbols: &dyn Locate, out: &mut impl Visitor) {
    for (address, name, offset) in [
        (record.layout.ip(record.bytes), "symbol", "symbol_offset"),
        (record.layout.addr(record.bytes), "addr_symbol", "addr_symbol_offset"),
    ] {
        if let Some(found) = address.and_then(|address| symbols.symbol_at(address)) {
            out.key(name).name(found.name);
            out.key(offset).unsigned(found.offset);
        }
    }
}

/// Names the frames of the callchain at the start of `chain`. Context markers and a deferred chain's cookie are not
/// frames.
pub fn of_callchain(chain: Cursor, symbols: &dyn Locate, out: &mut impl Visitor) {
    let mut words = chain.words();
    let count = words.next().unwrap_or(0);
    out.key("callchain_symbols").open(Nest::List);
    for address in
        words.take(count as usize).take_while(|&word| word != USER_DEFERRED).filter(|&word| word < FIRST_MARKER)
    {
        match symbols.symbol_at(address) {
            Some(found) => out.name(found.name),
            None => out.word(crate::abi::fields::UNKNOWN_SYMBOL),
        }
    }
    out.close(Nest::List);
}

/// Names both ends of the branch that `entry` starts with.
pub fn of_branch(entry: Cursor, symbols: &dyn Locate, out: &mut impl Visitor) {
    for (name, address) in ["from_symbol", "to_symbol"].into_iter().zip(entry.words()) {
        match symbols.symbol_at(address) {
            Some(found) => out.key(name).name(found.name),
            None => out.key(name).word(crate::abi::fields::UNKNOWN_SYMBOL),
        }
    }
}

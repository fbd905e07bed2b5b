//! The fields that name the symbol at an address.

use super::{Cursor, Name, Nest, Record, Visitor};
use crate::abi::callchain::{FIRST_MARKER, USER_DEFERRED};
use std::rc::Rc;

/// Finds symbols for the process that a sample was taken in.
pub trait Locate {
    fn symbol_at(&self, address: u64) -> Option<Located<'_>>;

    /// Gives the path of the file at an address, if the symbols of that file could not be read. It is asked only
    /// after [`symbol_at`](Locate::symbol_at) has found nothing there.
    fn unread_at(&self, _address: u64) -> Option<&Rc<str>> {
        None
    }

    /// Gives the path of the user's own stripped file or anonymous code at an address. It is asked last.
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

/// Names the frames of the callchain that `chain` starts with. Its markers and a cookie are no frames.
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

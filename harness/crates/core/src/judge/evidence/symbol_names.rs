//! Decides whether a spec's name for a symbol means the symbol that a row shows, which may have other names too.

use super::Row;
use crate::spec::expect::{Condition, Matcher};
use perfspec_records::abi::fields::{CALLCHAIN_CUT, CALLCHAIN_SYMBOLS, SYMBOL, UNKNOWN_SYMBOL};
use perfspec_records::decode::{Sought, SymbolName};
use perfspec_records::symbols::is_named;
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::cell::RefCell;

/// Whether each symbol fits one name. The decoder stores a symbol's text once, apart from the same text with other
/// aliases, so the text's address identifies the symbol.
type Answers = FxHashMap<*const u8, bool>;

#[derive(Default)]
pub struct SymbolNames(RefCell<Vec<(String, Answers)>>);

impl SymbolNames {
    #[expect(clippy::ptr_arg, reason = "only a borrowed text has a lasting address")]
    pub fn means(&self, wanted: &str, seen: &Cow<'static, str>) -> bool {
        let &Cow::Borrowed(seen) = seen else { return is_named(wanted, seen) };
        let mut all = self.0.borrow_mut();
        let index = all.iter().position(|(name, _)| name == wanted).unwrap_or(all.len());
        if index == all.len() {
            all.push((wanted.to_owned(), Answers::default()));
        }
        let fits = || SymbolName::owning(seen).map_or_else(|| is_named(wanted, seen), |name| name.fits(wanted));
        *all[index].1.entry(seen.as_ptr()).or_insert_with(fits)
    }
}

/// The conditions that most specs about a profile have. In a row with [known code](Row::has_known_code), they are
/// decided without looking at its fields.
pub enum Shortcut {
    /// `symbol: NAME`
    Symbol(Sought),
    /// `callchain_symbols: { contains: NAME }`
    Frame(Sought),
    /// `callchain_cut: absent`
    Whole,
}

impl Shortcut {
    pub fn of(Condition { path, matcher, .. }: &Condition) -> Option<Shortcut> {
        let sought = |matcher: &Matcher| match matcher {
            Matcher::Is { text, number: None } if !is_named(text, UNKNOWN_SYMBOL) => Some(Sought::new(text)),
            _ => None,
        };
        match matcher {
            Matcher::Absent if path.is(CALLCHAIN_CUT) => Some(Shortcut::Whole),
            Matcher::AllOf(all) if path.is(CALLCHAIN_SYMBOLS) => {
                if let [Matcher::Contains(name)] = &all[..] {
                    sought(name).map(Shortcut::Frame)
                } else {
                    None
                }
            }
            _ => sought(matcher).filter(|_| path.is(SYMBOL)).map(Shortcut::Symbol),
        }
    }

    #[inline]
    pub fn holds(&self, Row { symbols, .. }: &Row) -> bool {
        match self {
            Shortcut::Symbol(sought) => symbols.function.is_some_and(|name| sought.is(name)),
            Shortcut::Frame(sought) => symbols.frames.iter().any(|(_, name)| name.is_some_and(|name| sought.is(name))),
            Shortcut::Whole => true,
        }
    }
}

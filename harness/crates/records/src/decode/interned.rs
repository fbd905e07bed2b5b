//! The names of symbols live as long as the process, and each is stored once. A row can then hold a hundred frames
//! without copying a name, and two names are the same if they have the same address.

use super::Name;
use crate::demangle::{is_exactly, is_named};
use rustc_hash::FxBuildHasher;
use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, PoisonError};

// The fields that the judge reads for each frame share a cache line.
#[derive(Debug)]
#[repr(C, align(64))]
pub struct SymbolName {
    /// Whether the name fits each of a few patterns. A slot has the pattern's number, and the answer in its lowest bit.
    answers: [AtomicU32; 4],
    pub shown: Name,
    /// The other names of the same address.
    pub aliases: Vec<String>,
}

/// Every name so far, by its text. Few texts come with more than one list of aliases.
static ALL: Mutex<HashMap<&str, Vec<&SymbolName>, FxBuildHasher>> = Mutex::new(HashMap::with_hasher(FxBuildHasher));

impl SymbolName {
    pub fn intern(shown: &str, aliases: Vec<String>) -> &'static SymbolName {
        let mut all = ALL.lock().unwrap_or_else(PoisonError::into_inner);
        all.get(shown).and_then(|same| same.iter().copied().find(|name| name.aliases == aliases)).unwrap_or_else(|| {
            let name: &SymbolName =
                Box::leak(Box::new(SymbolName { answers: Default::default(), shown: Name::new(shown, 0), aliases }));
            all.entry(name.text()).or_default().push(name);
            name
        })
    }

    /// Finds the name whose [`text`](SymbolName::text) is this very string, and not merely an equal one.
    pub fn owning(text: &str) -> Option<&'static SymbolName> {
        let all = ALL.lock().unwrap_or_else(PoisonError::into_inner);
        all.get(text)?.iter().copied().find(|name| std::ptr::eq(name.text(), text))
    }

    /// Whether a spec's name for a symbol means this one. A pattern with `*` is compared only with the name that is
    /// shown.
    pub fn fits(&self, pattern: &str) -> bool {
        is_named(pattern, self.text()) || self.aliases.iter().any(|alias| is_exactly(pattern, alias))
    }

    #[inline]
    pub fn text(&self) -> &str {
        &self.shown.text
    }
}

/// A spec's name for a symbol, which is compared with millions of frames. Each name remembers its answer.
pub struct Sought {
    pattern: String,
    number: u32,
}

impl Sought {
    pub fn new(pattern: &str) -> Sought {
        static COUNT: AtomicU32 = AtomicU32::new(1);
        Sought { pattern: pattern.to_owned(), number: COUNT.fetch_add(1, Ordering::Relaxed) }
    }

    #[inline]
    pub fn is(&self, name: &SymbolName) -> bool {
        let slot = &name.answers[self.number as usize % name.answers.len()];
        let mut answer = slot.load(Ordering::Relaxed);
        if answer >> 1 != self.number {
            answer = self.number << 1 | u32::from(name.fits(&self.pattern));
            slot.store(answer, Ordering::Relaxed);
        }
        answer & 1 == 1
    }
}

impl PartialEq for SymbolName {
    fn eq(&self, other: &SymbolName) -> bool {
        std::ptr::eq(self, other)
    }
}

/// Stores another text that rows share, such as the path of a file.
pub fn interned(text: &str) -> &'static str {
    SymbolName::intern(text, Vec::new()).text()
}

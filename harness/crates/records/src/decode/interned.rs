//! The names of symbols live as long as the process, and each is stored once. A row can then hold a hundred frames
//! without copying a name, and two names are the same if they have the same address.

use super::Name;
use rustc_hash::FxBuildHasher;
use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

#[derive(Debug)]
pub struct SymbolName {
    pub shown: Name,
    /// The other names of the same address.
    pub aliases: Vec<String>,
}

impl SymbolName {
    pub fn intern(shown: &str, aliases: Vec<String>) -> &'static SymbolName {
        type Key<'a> = (&'a str, &'a [String]);
        static ALL: Mutex<HashMap<Key, &SymbolName, FxBuildHasher>> = Mutex::new(HashMap::with_hasher(FxBuildHasher));
        let mut all = ALL.lock().unwrap_or_else(PoisonError::into_inner);
        let known: &HashMap<Key, &'static SymbolName, _> = &all;
        known.get(&(shown, &aliases[..])).copied().unwrap_or_else(|| {
            let name: &SymbolName = Box::leak(Box::new(SymbolName { shown: Name::new(shown, 0), aliases }));
            all.insert((name.text(), &name.aliases), name);
            name
        })
    }

    #[inline]
    pub fn text(&self) -> &str {
        &self.shown.text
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

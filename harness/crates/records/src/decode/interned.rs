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

/// Every name so far, by its text. Few texts come with more than one list of aliases.
static ALL: Mutex<HashMap<&str, Vec<&SymbolName>, FxBuildHasher>> = Mutex::new(HashMap::with_hasher(FxBuildHasher));

impl SymbolName {
    pub fn intern(shown: &str, aliases: Vec<String>) -> &'static SymbolName {
        let mut all = ALL.lock().unwrap_or_else(PoisonError::into_inner);
        all.get(shown).and_then(|same| same.iter().copied().find(|name| name.aliases == aliases)).unwrap_or_else(|| {
            let name: &SymbolName = Box::leak(Box::new(SymbolName { shown: Name::new(shown, 0), aliases }));
            all.entry(name.text()).or_default().push(name);
            name
        })
    }

    /// Finds the name whose [`text`](SymbolName::text) is this very string, and not merely an equal one.
    pub fn owning(text: &str) -> Option<&'static SymbolName> {
        let all = ALL.lock().unwrap_or_else(PoisonError::into_inner);
        all.get(text)?.iter().copied().find(|name| std::ptr::eq(name.text(), text))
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

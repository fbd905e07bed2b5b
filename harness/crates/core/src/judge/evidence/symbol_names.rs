//! Decides whether a spec's name for a symbol means the symbol that a row shows, which may have other names too.

use perfspec_records::decode::SymbolName;
use perfspec_records::symbols::is_named;
use perfspec_records::value::Value;
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::cell::{RefCell, RefMut};

/// Whether each symbol fits one name. The decoder stores a symbol's text once, apart from the same text with other
/// aliases, so the text's address identifies the symbol.
type Answers = FxHashMap<*const u8, bool>;

#[derive(Default)]
pub struct SymbolNames(RefCell<Vec<(String, Answers)>>);

impl SymbolNames {
    #[expect(clippy::ptr_arg, reason = "only a borrowed text has a lasting address")]
    pub fn means(&self, wanted: &str, seen: &Cow<'static, str>) -> bool {
        fits(&mut self.answers(wanted), wanted, seen)
    }

    /// Returns `None` on meeting an item that is not a name.
    pub fn is_among(&self, wanted: &str, items: &[Value]) -> Option<bool> {
        let answers = &mut *self.answers(wanted);
        for item in items {
            let Value::Text(seen) = item else { return None };
            if fits(answers, wanted, seen) {
                return Some(true);
            }
        }
        Some(false)
    }

    fn answers(&self, wanted: &str) -> RefMut<'_, Answers> {
        RefMut::map(self.0.borrow_mut(), |all| {
            let index = all.iter().position(|(name, _)| name == wanted).unwrap_or(all.len());
            all.extend((index == all.len()).then(|| (wanted.to_owned(), Answers::default())));
            &mut all[index].1
        })
    }
}

#[inline(always)]
#[expect(clippy::ptr_arg, reason = "only a borrowed text has a lasting address")]
fn fits(answers: &mut Answers, wanted: &str, seen: &Cow<'static, str>) -> bool {
    let &Cow::Borrowed(seen) = seen else { return is_named(wanted, seen) };
    answers.get(&seen.as_ptr()).copied().unwrap_or_else(|| {
        let fits = SymbolName::owning(seen).map_or_else(|| is_named(wanted, seen), |name| name.fits(wanted));
        answers.insert(seen.as_ptr(), fits);
        fits
    })
}

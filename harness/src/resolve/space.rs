//! One address space: which file lies where.

use std::collections::BTreeMap;
use std::rc::Rc;

/// The addresses from `first` to `last`, which have one file or none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub first: u64,
    pub last: u64,
    /// An index of a name.
    pub file: Option<u32>,
}

impl Span {
    pub const EMPTY: Span = Span { first: 1, last: 0, file: None };

    #[inline(always)]
    fn holds(&self, address: u64) -> bool {
        self.first <= address && address <= self.last
    }

    /// Serves as a cache: `look_up` replaces the span only if the address lies outside it.
    #[inline(always)]
    pub fn file_at(&mut self, address: u64, look_up: impl FnOnce() -> Span) -> Option<u32> {
        if !self.holds(address) {
            *self = look_up();
        }
        self.file
    }
}

/// Cheap to clone: a child shares its parent's table until one of them changes it.
#[derive(Clone, Default)]
pub struct Space {
    /// By first address: the last address and the file. No two overlap.
    mappings: Rc<BTreeMap<u64, (u64, u32)>>,
}

impl Space {
    /// The kernel reports no unmapping, so a new mapping cuts away whatever lay beneath it.
    pub fn map(&mut self, first: u64, len: u64, file: u32) {
        let Some(last) = len.checked_sub(1).map(|extent| first.saturating_add(extent)) else { return };
        let mappings = Rc::make_mut(&mut self.mappings);
        while let Some((&old_first, &(old_last, old_file))) = mappings.range(..=last).next_back()
            && old_last >= first
        {
            if old_last > last {
                mappings.insert(last + 1, (old_last, old_file));
            }
            if old_first < first {
                mappings.insert(old_first, (first - 1, old_file));
            } else {
                mappings.remove(&old_first);
            }
        }
        mappings.insert(first, (last, file));
    }

    /// The mapping or the gap around an address.
    pub fn span(&self, address: u64) -> Span {
        let first = match self.mappings.range(..=address).next_back() {
            Some((&first, &(last, file))) if address <= last => return Span { first, last, file: Some(file) },
            Some((_, &(last, _))) => last + 1,
            None => 0,
        };
        let last = self.mappings.range(address..).next().map_or(u64::MAX, |(&next, _)| next - 1);
        Span { first, last, file: None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn the_latest_mapping_of_an_address_wins(mappings in prop::collection::vec((0..60u64, 0..20u64), 0..12)) {
            let mut space = Space::default();
            let mut model = [None; 80];
            for (file, &(first, len)) in mappings.iter().enumerate() {
                space.map(first, len, file as u32);
                model[first as usize..][..len as usize].fill(Some(file as u32));
            }
            for address in 0..80 {
                let span = space.span(address);
                prop_assert!(span.holds(address));
                prop_assert!((span.first..=span.last.min(79)).all(|other| model[other as usize] == span.file));
            }
        }
    }
}

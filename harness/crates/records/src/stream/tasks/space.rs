//! An address space says which file lies where.

use std::collections::BTreeMap;
use std::rc::Rc;

/// The addresses from `first` to `last` all have the same file, or none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileSpan {
    pub first: u64,
    pub last: u64,
    /// The file is an index into the resolver's names.
    pub file: Option<u32>,
}

impl FileSpan {
    pub const EMPTY: FileSpan = FileSpan { first: 1, last: 0, file: None };
    /// A span that covers every address, and has no file.
    pub const UNMAPPED: FileSpan = FileSpan { first: 0, last: u64::MAX, file: None };

    #[inline]
    pub fn holds(&self, address: u64) -> bool {
        self.first <= address && address <= self.last
    }
}

/// A space has two layers. A child shares the lower one with its parent, so that a fork costs little however many
/// mappings there are.
#[derive(Default)]
pub struct AddressSpace {
    shared: Rc<Layer>,
    /// The mappings in this layer hide those in `shared`.
    own: Layer,
}

impl AddressSpace {
    pub fn map(&mut self, first: u64, len: u64, file: u32) {
        if let Some(extent) = len.checked_sub(1) {
            self.own.map(first, first.saturating_add(extent), file);
        }
    }

    /// Returns the space that a child starts with.
    pub fn fork(&mut self) -> AddressSpace {
        // Each fork copies `own`, and a merge may copy `shared`. The threshold balances the two costs.
        if self.own.mappings.len().pow(2) > self.shared.mappings.len() {
            let shared = Rc::make_mut(&mut self.shared);
            for (first, (last, file)) in std::mem::take(&mut self.own.mappings) {
                shared.map(first, last, file);
            }
        }
        AddressSpace { shared: self.shared.clone(), own: self.own.clone() }
    }

    /// Returns a range around an address that lies within one mapping, or within one gap between mappings.
    pub fn span(&self, address: u64) -> FileSpan {
        let above = self.own.span(address);
        if above.file.is_some() {
            return above;
        }
        let below = self.shared.span(address);
        FileSpan { first: above.first.max(below.first), last: above.last.min(below.last), file: below.file }
    }
}

#[derive(Clone, Default)]
struct Layer {
    /// Each mapping's last address and file, by its first address. No two mappings overlap.
    mappings: BTreeMap<u64, (u64, u32)>,
}

impl Layer {
    /// Adds a mapping. It replaces any range that it overlaps, since the kernel does not report `munmap`.
    fn map(&mut self, first: u64, last: u64, file: u32) {
        let mappings = &mut self.mappings;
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

    fn span(&self, address: u64) -> FileSpan {
        let first = match self.mappings.range(..=address).next_back() {
            Some((&first, &(last, file))) if address <= last => return FileSpan { first, last, file: Some(file) },
            Some((_, &(last, _))) => last + 1,
            None => 0,
        };
        let last = self.mappings.range(address..).next().map_or(u64::MAX, |(&next, _)| next - 1);
        FileSpan { first, last, file: None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn the_latest_mapping_of_an_address_wins_in_each_process(
            steps in prop::collection::vec((any::<prop::sample::Index>(), 0..60u64, 0..20u64, prop::bool::weighted(0.3)), 0..24),
        ) {
            let mut processes = vec![(AddressSpace::default(), [None; 80])];
            for (file, &(process, first, len, forks)) in steps.iter().enumerate() {
                let (space, model) = process.get_mut(&mut processes);
                space.map(first, len, file as u32);
                model[first as usize..][..len as usize].fill(Some(file as u32));
                let child = forks.then(|| (space.fork(), *model));
                processes.extend(child);
            }
            for ((space, model), address) in processes.iter().flat_map(|process| (0..80).map(move |at| (process, at))) {
                let span = space.span(address);
                prop_assert!(span.holds(address));
                prop_assert!((span.first..=span.last.min(79)).all(|other| model[other as usize] == span.file));
            }
        }
    }
}

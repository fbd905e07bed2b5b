//! The few rows of a list that a report shows. Only their positions are kept, and a report reads the rows again.

use super::Row;

/// A long list is shown as this many rows from each end.
const AT_EACH_END: usize = 4;

#[derive(Clone, Copy, Default)]
pub struct Witness {
    /// The row's index among the selected rows.
    pub index: usize,
    pub sequence: usize,
    pub record_type: Option<u32>,
}

impl Witness {
    pub fn of(index: usize, row: &Row) -> Witness {
        Witness { index, sequence: row.sequence, record_type: row.record_type() }
    }
}

#[derive(Clone, Default)]
pub struct Witnesses {
    pub count: usize,
    first: Vec<Witness>,
    /// A circular buffer of the latest rows.
    latest: [Witness; AT_EACH_END],
}

impl Witnesses {
    #[inline]
    pub fn push(&mut self, witness: Witness) {
        if self.count <= AT_EACH_END {
            self.first.push(witness);
        }
        self.latest[self.count % AT_EACH_END] = witness;
        self.count += 1;
    }

    /// Adds a row whose index is its position in this list.
    #[inline]
    pub fn push_row(&mut self, row: &Row) {
        self.push(Witness::of(self.count, row));
    }

    pub fn last(&self) -> Option<Witness> {
        self.latest(1).next()
    }

    /// Returns the last `count` rows, oldest first. `count` must be at most four.
    pub fn latest(&self, count: usize) -> impl Iterator<Item = Witness> {
        (self.count.saturating_sub(count)..self.count).map(|index| self.latest[index % AT_EACH_END])
    }

    /// Lists the rows to show, with `None` where some are left out.
    pub fn shown(&self) -> Vec<Option<Witness>> {
        let first = self.first.iter().copied().map(Some);
        if self.count <= 2 * AT_EACH_END + 1 {
            first.chain(self.latest(self.count - self.first.len()).map(Some)).collect()
        } else {
            first.take(AT_EACH_END).chain([None]).chain(self.latest(AT_EACH_END).map(Some)).collect()
        }
    }
}

impl FromIterator<Witness> for Witnesses {
    fn from_iter<I: IntoIterator<Item = Witness>>(all: I) -> Witnesses {
        let mut witnesses = Witnesses::default();
        all.into_iter().for_each(|witness| witnesses.push(witness));
        witnesses
    }
}

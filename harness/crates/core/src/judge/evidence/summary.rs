//! What is kept of a named selection, for the expressions that use its name.

use super::Row;
use crate::spec::expect::{Aggregate, Path};
use perfspec_records::decode::FieldSet;
use perfspec_records::value::Value;
use std::borrow::Cow;

pub struct Summary {
    pub count: usize,
    by_arrival: bool,
    /// The arrival ranks of the first and the last row.
    ends: Option<(u64, u64)>,
    values: Vec<(Aggregate, Option<Value>)>,
    sums: Vec<(Path, Option<i128>)>,
}

impl Summary {
    pub fn new(used: &[&Aggregate], by_arrival: bool) -> Summary {
        let mut summary = Summary { count: 0, by_arrival, ends: None, values: Vec::new(), sums: Vec::new() };
        for &aggregate in used {
            match aggregate {
                Aggregate::Count => {}
                Aggregate::Sum(path) => summary.sums.push((path.clone(), Some(0))),
                _ => summary.values.push((aggregate.clone(), None)),
            }
        }
        summary
    }

    /// Lists the fields whose values the summary keeps or adds up.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let ends = self.values.iter().filter_map(|(aggregate, _)| match aggregate {
            Aggregate::First(path) | Aggregate::Last(path) => Some(path),
            _ => None,
        });
        ends.chain(self.sums.iter().map(|(path, _)| path))
    }

    pub fn fields(&self) -> FieldSet {
        self.paths().map(Path::needed).collect()
    }

    #[inline]
    pub fn take(&mut self, row: &Row) {
        let (first, last) = self.ends.unwrap_or((row.arrival, row.arrival));
        let is_first = self.count == 0 || (self.by_arrival && row.arrival < first);
        let is_last = !self.by_arrival || row.arrival >= last;
        (self.count, self.ends) = (self.count + 1, Some((first.min(row.arrival), last.max(row.arrival))));
        for (aggregate, value) in &mut self.values {
            match aggregate {
                Aggregate::First(path) if is_first => *value = row.value(path).map(Cow::into_owned),
                Aggregate::Last(path) if is_last => *value = row.value(path).map(Cow::into_owned),
                _ => {}
            }
        }
        for (path, sum) in &mut self.sums {
            *sum = sum.and_then(|sum| Some(sum + row.value(path)?.number()?));
        }
    }

    pub fn value(&self, wanted: &Aggregate) -> Option<&Value> {
        self.values.iter().find(|(aggregate, _)| aggregate == wanted)?.1.as_ref()
    }

    pub fn sum(&self, wanted: &Path) -> Option<i128> {
        self.sums.iter().find(|(path, _)| path == wanted)?.1
    }
}

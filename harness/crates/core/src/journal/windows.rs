//! The stretches of a run that lie between two marks, each of which a program may have set several times.

use super::{Journal, Ledger, Mark, ObservationKind};
use std::collections::VecDeque;

/// The start and the end of each stretch. Both are in time order, and stretches may overlap.
pub struct Windows<'a>(Vec<(&'a Mark, &'a Mark)>);

impl<'a> Windows<'a> {
    /// Pairs each `to` with the earliest `from` before it that has no partner yet. An error says why there is no pair.
    pub fn between(ledger: &'a Ledger, from: &str, to: &str) -> Result<Windows<'a>, String> {
        let mut marks = Vec::new();
        for name in [from, to] {
            let before = marks.len();
            marks.extend(ledger.marks.iter().filter(|mark| mark.name == name));
            if marks.len() == before {
                return Err(format!("the workload never reached {name}"));
            }
        }
        // If a `command` replaced the main task, the mark `end` has no time.
        marks.sort_by_key(|mark| mark.reading(libc::CLOCK_MONOTONIC).unwrap_or(u64::MAX));
        let (mut open, mut pairs) = (VecDeque::new(), Vec::new());
        for mark in marks {
            if mark.name == from {
                open.push_back(mark);
            } else {
                pairs.extend(open.pop_front().map(|start| (start, mark)));
            }
        }
        if pairs.is_empty() { Err(format!("{to} came first")) } else { Ok(Windows(pairs)) }
    }

    /// Whether a stretch holds the moment of which `is_after` says whether it comes after a mark.
    pub fn hold(&self, is_after: impl Fn(&Mark) -> bool) -> bool {
        let started = self.0.partition_point(|(start, _)| is_after(start));
        self.0[..started].last().is_some_and(|(_, end)| !is_after(end))
    }
}

impl Journal {
    /// Whether the observation with this index comes after a mark. The reads that a mark causes come just after it.
    pub fn is_after(&self, observation: usize, mark: &Mark) -> bool {
        let is_at_mark =
            self.observations.get(observation).is_some_and(|seen| matches!(seen.kind, ObservationKind::MarkRead));
        observation >= mark.harness_observations.filter(|_| is_at_mark).unwrap_or(mark.observations)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Takes one character for each moment, where `a` and `b` are marks. Returns the digits that are between them.
    fn between(moments: &str) -> Result<String, String> {
        let mark = |(time, name): (u64, char)| Mark {
            name: name.to_string(),
            clocks: vec![(libc::CLOCK_MONOTONIC, time)],
            ..Mark::default()
        };
        let ledger = Ledger { marks: (0..).zip(moments.chars()).map(mark).collect(), ..Ledger::default() };
        let windows = Windows::between(&ledger, "a", "b")?;
        let is_held = |&(time, own): &(u64, char)| own.is_ascii_digit() && windows.hold(|mark| time > mark.clocks[0].1);
        Ok((0..).zip(moments.chars()).filter(is_held).map(|(_, digit)| digit).collect())
    }

    #[test]
    fn each_end_closes_the_earliest_open_start() {
        for (moments, held) in [
            ("0a1b2", "1"),
            ("a1b2a3b4", "13"),
            ("a1a2b3b4", "123"),
            ("a1a2b3", "12"),
            ("a1b2b3", "1"),
            ("b1a2b3a4", "2"),
        ] {
            assert_eq!(between(moments).as_deref(), Ok(held), "{moments}");
        }
        assert_eq!(between("b1a").unwrap_err(), "b came first");
        assert_eq!(between("a1a").unwrap_err(), "the workload never reached b");
    }
}

//! Compares the failures of two runs of one case.

use super::{Failure, FailureKey};
use std::ops::RangeInclusive;

impl Failure {
    /// Returns what was seen, or the message if the failure compares nothing.
    pub fn seen_text(&self) -> &str {
        self.seen.as_ref().map_or(&self.message, |seen| &seen.text)
    }

    /// Returns the space-separated words that distinguish this failure from others with the same key, such as a crash
    /// from a hang. A word that may vary between runs is `None`, and one more `None` replaces the details after a `;`.
    /// Returns `None` if the key alone says enough.
    pub fn telling_words(&self) -> Option<Vec<Option<&str>>> {
        let varies: fn(&str) -> bool = match self.key {
            FailureKey::Step { .. } | FailureKey::Workload => |word| word.contains("0x"),
            FailureKey::KernelWarning(_) | FailureKey::KernelLost => |word| word.contains(char::is_numeric),
            _ => return None,
        };
        let text = self.seen_text();
        let (start, details) = text.split_once(';').map_or((text, None), |(start, _)| (start, Some(None)));
        Some(start.split(' ').map(|word| Some(word).filter(|word| !varies(word))).chain(details).collect())
    }

    /// Whether the two are the same kind of failure, whatever their numbers are.
    pub fn is_like(&self, other: &Failure) -> bool {
        match (&self.key, &other.key) {
            (FailureKey::Unrecorded, _) | (_, FailureKey::Unrecorded) => {
                self.words_without_numbers().eq(other.words_without_numbers())
            }
            (FailureKey::KernelWarning(_), _) => {
                self.key == other.key && self.words_without_numbers().eq(other.words_without_numbers())
            }
            _ => self.key == other.key && self.telling_words() == other.telling_words(),
        }
    }

    /// Returns the message's words without its numbers, since CPUs, pids, lines and offsets differ between boots.
    /// Unlike [`Failure::telling_words`], it keeps the function's name in `perf_a+0x1f/0x20`.
    fn words_without_numbers(&self) -> impl Iterator<Item = &str> {
        let all = self.message.split(|symbol: char| !symbol.is_alphanumeric() && symbol != '_');
        all.filter(|word| word.starts_with(|symbol: char| !symbol.is_ascii_digit()))
    }

    /// Returns the distance between the number that was seen and the number or bound that was wanted.
    pub fn distance(&self) -> Option<u128> {
        Some(self.wanted.as_ref()?.number?.abs_diff(self.seen.as_ref()?.number?))
    }

    /// Whether this failure is at least twice as bad as an earlier one of its kind. A smaller change may be noise.
    pub fn is_far_worse_than(&self, earlier: &Failure) -> bool {
        let has_doubled = |was: u128, is: u128| is > was && is / 2 >= was;
        let seen = |failure: &Failure| Some(failure.seen.as_ref()?.number?.unsigned_abs());
        let is_further = match (&self.wanted, earlier.distance().zip(self.distance())) {
            (Some(wanted), Some((was, is))) => {
                // Noise easily doubles the distance of a time that just misses its bound.
                let noise = wanted.number.filter(|_| !wanted.is_exact).map_or(0, |bound| bound.unsigned_abs() / 10);
                has_doubled(was, is) && is - was > noise
            }
            // Without a single wanted number, a large change in either direction may be for the worse.
            _ => seen(earlier).zip(seen(self)).is_some_and(|(was, is)| has_doubled(was, is) || has_doubled(is, was)),
        };
        // Cross-multiplying compares the two shares of wrong rows without a division.
        let scaled = |(wrong, _): (usize, usize), (_, theirs): (usize, usize)| wrong as u128 * theirs as u128;
        let has_spread = earlier
            .wrong_rows
            .zip(self.wrong_rows)
            .is_some_and(|(was, is)| has_doubled(scaled(was, is), scaled(is, was)));
        is_further || has_spread
    }

    /// Returns the range of seen numbers that would not be far worse than this failure's. Only a failure that wants one
    /// exact number, of a whole selection or of a single row, has such a range.
    pub fn like_numbers(&self) -> Option<RangeInclusive<i128>> {
        let FailureKey::Expectation(key) = &self.key else { return None };
        let is_one_number = matches!(key.assertion.as_deref(), Some("count" | "groups" | "is" | "sum"));
        let wanted = self.wanted.as_ref().filter(|wanted| wanted.is_exact && is_one_number)?.number?;
        let off = self.seen.as_ref()?.number?.checked_sub(wanted)?;
        let (nearest, furthest) = (wanted + off.signum(), wanted.saturating_add(off.saturating_mul(2) - off.signum()));
        Some(nearest.min(furthest)..=nearest.max(furthest))
    }
}

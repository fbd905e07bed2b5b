//! Compares the failures of two runs of one case.

use super::{Failure, FailureKey};
use std::ops::RangeInclusive;

impl Failure {
    /// Gives what was seen, or the message if the failure compares nothing.
    pub fn seen_text(&self) -> &str {
        self.seen.as_ref().map_or(&self.message, |seen| &seen.text)
    }

    /// Gives the words that tell it from other failures with its key, such as a crash from a hang. There are none if the
    /// key says enough. A word that may differ from run to run is `None`, and so are the details after a `;`.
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

    /// Whether the two are one kind of failure, whatever their numbers.
    pub fn is_like(&self, other: &Failure) -> bool {
        match (&self.key, &other.key) {
            (FailureKey::Unrecorded, _) | (_, FailureKey::Unrecorded) => self.plain_words().eq(other.plain_words()),
            (FailureKey::KernelWarning(_), _) => self.key == other.key && self.plain_words().eq(other.plain_words()),
            _ => self.key == other.key && self.telling_words() == other.telling_words(),
        }
    }

    /// Gives the message's words without its numbers, since CPUs, pids, lines and offsets differ from boot to boot.
    fn plain_words(&self) -> impl Iterator<Item = &str> {
        let all = self.message.split(|symbol: char| !symbol.is_alphanumeric() && symbol != '_');
        all.filter(|word| word.starts_with(|symbol: char| !symbol.is_ascii_digit()))
    }

    /// Says how far what was seen is from the number that was wanted, or from its bound.
    pub fn distance(&self) -> Option<u128> {
        Some(self.wanted.as_ref()?.number?.abs_diff(self.seen.as_ref()?.number?))
    }

    /// Whether it is at least twice as bad as an earlier failure of its kind. A smaller change may be noise.
    pub fn is_far_worse_than(&self, earlier: &Failure) -> bool {
        let has_doubled = |was: u128, is: u128| is > was && is / 2 >= was;
        let seen = |failure: &Failure| Some(failure.seen.as_ref()?.number?.unsigned_abs());
        let is_further = match (&self.wanted, earlier.distance().zip(self.distance())) {
            (Some(wanted), Some((was, is))) => {
                // Noise easily doubles the distance of a time that just misses its bound.
                let noise = wanted.number.filter(|_| !wanted.is_exact).map_or(0, |bound| bound.unsigned_abs() / 10);
                has_doubled(was, is) && is - was > noise
            }
            // With no one number to go by, a large change either way may be for the worse.
            _ => seen(earlier).zip(seen(self)).is_some_and(|(was, is)| has_doubled(was, is) || has_doubled(is, was)),
        };
        // The two shares of wrong rows are brought to one denominator.
        let scaled = |(wrong, _): (usize, usize), (_, theirs): (usize, usize)| wrong as u128 * theirs as u128;
        let has_spread = earlier
            .wrong_rows
            .zip(self.wrong_rows)
            .is_some_and(|(was, is)| has_doubled(scaled(was, is), scaled(is, was)));
        is_further || has_spread
    }

    /// Gives the numbers that would be no far worse than the one that it saw, if it wants one exact number of a whole
    /// selection or of a single row.
    pub fn like_numbers(&self) -> Option<RangeInclusive<i128>> {
        let FailureKey::Expectation(key) = &self.key else { return None };
        let is_one_number = matches!(key.assertion.as_deref(), Some("count" | "groups" | "is" | "sum"));
        let wanted = self.wanted.as_ref().filter(|wanted| wanted.is_exact && is_one_number)?.number?;
        let off = self.seen.as_ref()?.number?.checked_sub(wanted)?;
        let (nearest, furthest) = (wanted + off.signum(), wanted.saturating_add(off.saturating_mul(2) - off.signum()));
        Some(nearest.min(furthest)..=nearest.max(furthest))
    }
}

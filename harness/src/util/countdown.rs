//! A timeout that does not count the time in which this process was stopped.

use std::time::{Duration, Instant};

/// The caller must check the countdown at least this often.
pub const LONGEST_WAIT: Duration = Duration::from_millis(50);
/// A longer gap between two checks means that the process was stopped, frozen or starved, so only this much counts.
const LONGEST_GAP: Duration = Duration::from_millis(250);

pub struct Countdown {
    left: Duration,
    last_check: Instant,
}

impl Countdown {
    pub fn new(timeout: Duration) -> Countdown {
        Countdown { left: timeout, last_check: Instant::now() }
    }

    /// Returns the time that is left, if any is.
    pub fn left(&mut self) -> Option<Duration> {
        self.left_at(Instant::now())
    }

    fn left_at(&mut self, now: Instant) -> Option<Duration> {
        let gap = now - std::mem::replace(&mut self.last_check, now);
        self.left = self.left.saturating_sub(gap.min(LONGEST_GAP));
        Some(self.left).filter(|left| !left.is_zero())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suspension_counts_as_one_short_gap() {
        let mut countdown = Countdown::new(Duration::from_millis(300));
        let resumed = countdown.last_check + Duration::from_secs(3600);
        assert_eq!(countdown.left_at(resumed), Some(Duration::from_millis(50)));
        assert_eq!(countdown.left_at(resumed + Duration::from_millis(50)), None);
    }
}

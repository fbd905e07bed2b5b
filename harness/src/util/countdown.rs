//! A timeout that counts only the time in which this process could act.

use std::time::{Duration, Instant};

/// The caller looks at least this often. A longer gap means that it was stopped, frozen or starved.
pub const LONGEST_WAIT: Duration = Duration::from_millis(50);
const LONGEST_GAP: Duration = Duration::from_millis(250);

pub struct Countdown {
    left: Duration,
    last_look: Instant,
}

impl Countdown {
    pub fn new(timeout: Duration) -> Countdown {
        Countdown { left: timeout, last_look: Instant::now() }
    }

    /// Returns the time that is left, if any is.
    pub fn left(&mut self) -> Option<Duration> {
        self.left_at(Instant::now())
    }

    fn left_at(&mut self, now: Instant) -> Option<Duration> {
        let gap = now - std::mem::replace(&mut self.last_look, now);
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
        let resumed = countdown.last_look + Duration::from_secs(3600);
        assert_eq!(countdown.left_at(resumed), Some(Duration::from_millis(50)));
        assert_eq!(countdown.left_at(resumed + Duration::from_millis(50)), None);
    }
}

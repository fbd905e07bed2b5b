//! The CPU time that a step has left to spend.
//!
//! The scheduler and perf start their clocks at different points of a context switch. A virtual CPU can stall between
//! the two for milliseconds, which the task is then charged and perf never saw. So such a stretch does not count.

use crate::sys;

/// A stretch of up to this many nanoseconds hides no stall that matters, so it is not worth a system call.
const SHORT: u64 = 100_000;

pub struct CpuBudget {
    left: u64,
    time: u64,
    switches: i64,
}

impl CpuBudget {
    pub fn new(nanoseconds: u64) -> CpuBudget {
        CpuBudget { left: nanoseconds, switches: sys::switches(), time: sys::cpu_time() }
    }

    /// Takes off the time since the last call, and returns whether any is left.
    pub fn lasts(&mut self) -> bool {
        let now = sys::cpu_time();
        let stretch = now - core::mem::replace(&mut self.time, now);
        let may_hide_stall = stretch > SHORT && {
            let switches = sys::switches();
            core::mem::replace(&mut self.switches, switches) != switches
        };
        self.left = self.left.saturating_sub(if may_hide_stall { SHORT } else { stretch });
        self.left > 0
    }
}

//! Records a case, and records it again if the machine disturbed the run. A failed expectation is never retried.

use super::{Case, Context};
use crate::host::NotRun;
use crate::host::recorder::{self, Attempt, Recording};
use perfspec_core::needs::Missing;
use std::time::Duration;

/// A case skips once this many recordings were disturbed. Only evidence from outside perf counts as a disturbance.
const MOST_RECORDINGS: u64 = 40;

impl Case {
    pub(super) fn record(&self, context: &Context) -> Result<Recording, NotRun> {
        let (mut notes, mut recordings) = (Vec::new(), 0);
        loop {
            recordings += 1;
            let missing = match recorder::record(&self.spec, self.plan(context)?, &context.machine, notes)? {
                Attempt::Recorded(mut recording) => {
                    for (index, event) in recording.capture.events.iter_mut().enumerate() {
                        event.period_changes = self.spec.changes_period(index);
                    }
                    return Ok(*recording);
                }
                Attempt::Disturbed(missing) => missing,
            };
            if recordings == MOST_RECORDINGS {
                let why = format!("{}, in each of {MOST_RECORDINGS} runs", missing.why);
                return Err(NotRun::Skip(Missing { why, ..missing }));
            }
            notes = vec![format!("recorded {} times, because {}", recordings + 1, missing.why)];
            // Memory compaction and CPU load come in bursts, so each wait is longer than the last.
            std::thread::sleep(Duration::from_millis(2 * (recordings - 1)));
        }
    }
}

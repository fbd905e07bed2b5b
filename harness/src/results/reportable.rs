//! Prepares stored results for a report. What went wrong outside the cases becomes cases with the verdict `error`, so
//! that no format shows a run that died as a success.

use super::{CaseResult, Run, Stored, WHOLE_RUN, migrate};
use anyhow::Result;
use perfspec_core::judge::Outcome;

impl Stored {
    pub fn read_for_report(&self) -> Result<Run> {
        let mut problems = self.trouble();
        let mut run = match self.read() {
            _ if self.is_only_trouble() => Run::default(),
            // One runner's damaged folder does not hold back the report on the rest of a fleet.
            Err(error) if !self.label.is_empty() => {
                problems.push(format!("{error:#}"));
                Run::default()
            }
            read => read?,
        };
        run.label.clone_from(&self.label);
        for case in &mut run.cases {
            if case.is_bad() {
                migrate::describe(case);
            }
            // A result folder stores the path relative to itself. With shards, only one folder has the file.
            let paths = |own: &_| Vec::from_iter(self.folders().iter().map(|folder| folder.join(own)));
            case.capture = case.capture.take().and_then(|own| paths(&own).into_iter().find(|path| path.exists()));
        }
        let error = |name: &str, reason: &str| CaseResult::new(name, Outcome::error(reason));
        let running = run.unfinished.iter().flat_map(|unfinished| &unfinished.running);
        run.cases.extend(running.map(|name| error(name, "the run stopped during this case")));
        problems.extend(run.unfinished.iter().map(ToString::to_string));
        problems.extend(run.missing_shards.iter().map(|shard| format!("the results lack shard {shard}")));
        run.cases.extend((!problems.is_empty()).then(|| error(WHOLE_RUN, &problems.join("; "))));
        Ok(run)
    }
}

//! Runs one spec after another as each is made, on a machine that is probed only once.

use super::{Job, Producer};
use crate::host::machine::Facts;
use crate::suite::case::Case;
use crate::util::secrets::Secrets;
use perfspec_core::judge::Outcome;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(Serialize, Deserialize)]
pub struct Trial {
    /// A spec that needs no other file.
    pub text: String,
    /// The spec that it was made from, beside which its programs lie.
    pub path: PathBuf,
    /// It has this long at most, whatever its `timeout`.
    pub time_limit: Duration,
}

/// A place where trials run.
pub trait TrialRunner {
    fn run(&mut self, trial: &Trial) -> anyhow::Result<(Outcome, Facts)>;
}

pub struct LocalTrialRunner(Producer);

impl LocalTrialRunner {
    pub fn new(job: &Job) -> LocalTrialRunner {
        let producer = Producer::new(job);
        producer.context.machine.hold_dummy_event();
        LocalTrialRunner(producer)
    }
}

impl TrialRunner for LocalTrialRunner {
    fn run(&mut self, trial: &Trial) -> anyhow::Result<(Outcome, Facts)> {
        let (context, read) = (&self.0.context, |_: &Path| Err(std::io::ErrorKind::NotFound.into()));
        let cases = Case::load("trial", &trial.path, trial.text.as_bytes(), &read, &context.machine);
        let mut outcome = match cases.map(|cases| cases.into_iter().next()) {
            Ok(Some(mut case)) => {
                case.spec.timeout = case.spec.timeout.min(trial.time_limit);
                Outcome { covered: Vec::new(), ..case.run(context).0 }
            }
            Ok(None) => Outcome::error("it has no case"),
            Err(report) => Outcome::error(report),
        };
        Secrets::own().scrub_outcome(&mut outcome);
        Ok((outcome, context.machine.facts().clone()))
    }
}

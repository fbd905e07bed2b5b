//! Runs specs one at a time as the shrinker makes them, on a machine that is probed only once.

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
    /// The text of a spec that needs no other file.
    pub text: String,
    /// The path of the original spec. The trial's programs are found relative to it.
    pub path: PathBuf,
    /// The longest time that the trial may take, even if its `timeout` is longer.
    pub time_limit: Duration,
}

/// Runs trials, on this machine or in a guest.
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
                case.run(context).0
            }
            Ok(None) => Outcome::error("the spec has no case"),
            Err(report) => Outcome::error(report),
        };
        Secrets::own().scrub_outcome(&mut outcome);
        Ok((outcome, context.machine.facts().clone()))
    }
}

//! Where a command's cases run.

use crate::results::invocation::Guest;
use crate::run::vm::Vm;
use crate::run::{self, Consumer, Job, LocalTrialRunner, TrialRunner};
use anyhow::Result;
use std::io::{self, Write};

pub struct Site {
    /// Absent for this machine.
    pub vm: Option<Vm>,
    /// Tells it from the other sites of one command; empty if there are none.
    pub label: String,
    /// The arguments of `vm` that set it up again.
    pub guest: Option<Guest>,
}

impl Site {
    pub fn here() -> Site {
        Site { vm: None, label: String::new(), guest: None }
    }

    /// Heads its output, if there are other sites.
    pub fn announce(&self) -> io::Result<()> {
        if self.label.is_empty() { Ok(()) } else { writeln!(io::stdout(), "== {}", self.label) }
    }

    /// Gives a place to run variations of the job's spec in. A guest keeps running between them.
    pub fn trial_runner(&self, job: &Job) -> Result<Box<dyn TrialRunner + '_>> {
        Ok(match &self.vm {
            Some(vm) => Box::new(vm.trial_runner(job)?),
            None => Box::new(LocalTrialRunner::new(job)),
        })
    }

    pub fn run(&self, job: &Job, consumer: &mut dyn Consumer) -> Result<()> {
        match &self.vm {
            Some(vm) => vm.run(job, consumer),
            None => run::produce(job, consumer),
        }
    }
}

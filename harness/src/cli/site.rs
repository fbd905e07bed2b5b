//! A site is a place where a command's cases run: this machine or a guest.

use crate::host::program::{Ended, Standalone};
use crate::results::invocation::Guest;
use crate::run::vm::Vm;
use crate::run::{self, Consumer, Job, LocalTrialRunner, Producer, TrialRunner};
use anyhow::Result;
use perfspec_arch::Target;
use std::io::{self, Write};

pub struct Site {
    /// The virtual machine, or `None` for this machine.
    pub vm: Option<Vm>,
    /// Distinguishes this site from the command's other sites. It is empty if there are no others.
    pub label: String,
    /// The arguments of `vm` that set up the same guest again.
    pub guest: Option<Guest>,
}

impl Site {
    pub fn here() -> Site {
        Site { vm: None, label: String::new(), guest: None }
    }

    pub fn target(&self) -> Target {
        self.vm.as_ref().map_or_else(Target::native, |vm| vm.kernel.target)
    }

    /// Prints a heading for this site's output, if there are other sites.
    pub fn announce(&self) -> io::Result<()> {
        if self.label.is_empty() { Ok(()) } else { writeln!(io::stdout(), "== {}", self.label) }
    }

    /// Returns a runner for variations of the job's spec. A guest stays up between them.
    pub fn trial_runner(&self, job: &Job) -> Result<Box<dyn TrialRunner + '_>> {
        Ok(match &self.vm {
            Some(vm) => Box::new(vm.trial_runner(job)?),
            None => Box::new(LocalTrialRunner::new(job)),
        })
    }

    pub fn run_programs(&self, job: &Job, programs: &[Standalone]) -> Result<Vec<Ended>> {
        if let Some(vm) = &self.vm {
            return vm.run_programs(job, programs);
        }
        let machine = &Producer::new(job).context.machine;
        Ok(Vec::from_iter(programs.iter().map(|program| program.run(machine))))
    }

    pub fn run(&self, job: &Job, consumer: &mut dyn Consumer) -> Result<()> {
        match &self.vm {
            Some(vm) => vm.run(job, consumer),
            None => run::produce(job, consumer),
        }
    }
}

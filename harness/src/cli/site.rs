//! Where a command's cases run.

use crate::run::vm::Vm;
use crate::run::{self, Bench, Consumer, Job, OwnBench};
use crate::util::secrets::without_secrets;
use anyhow::Result;
use std::io::{self, Write};

pub struct Site {
    /// Absent for this machine.
    pub vm: Option<Vm>,
    /// Tells it from the other sites of one command; empty if there are none.
    pub label: String,
    /// The words that come before a subcommand to run it there.
    pub command: Vec<String>,
}

impl Site {
    pub fn here() -> Site {
        Site { vm: None, label: String::new(), command: vec!["perfspec".into()] }
    }

    /// Gives `command` without the secrets that a guest's command line may have.
    pub fn command_to_print(&self) -> Vec<String> {
        let mut words = self.command.clone();
        for index in 1..words.len() {
            if words[index - 1] == "--append" {
                words[index] = without_secrets(&words[index]);
            }
        }
        words
    }

    /// Heads its output, if there are other sites.
    pub fn announce(&self) -> io::Result<()> {
        if self.label.is_empty() { Ok(()) } else { writeln!(io::stdout(), "== {}", self.label) }
    }

    /// Gives a place to run variations of the job's spec in. A guest keeps running between them.
    pub fn bench(&self, job: &Job) -> Result<Box<dyn Bench + '_>> {
        Ok(match &self.vm {
            Some(vm) => Box::new(vm.bench(job)?),
            None => Box::new(OwnBench::new(job)),
        })
    }

    pub fn run(&self, job: &Job, consumer: &mut dyn Consumer) -> Result<()> {
        match &self.vm {
            Some(vm) => vm.run(job, consumer),
            None => run::produce(job, consumer),
        }
    }
}

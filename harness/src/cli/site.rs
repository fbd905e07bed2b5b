//! Where a command's cases run.

use crate::run::vm::Vm;
use crate::run::{self, Consumer, Job};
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

    /// Heads its output, if there are other sites.
    pub fn announce(&self) -> io::Result<()> {
        if self.label.is_empty() { Ok(()) } else { writeln!(io::stdout(), "== {}", self.label) }
    }

    pub fn run(&self, job: &Job, consumer: &mut dyn Consumer) -> Result<()> {
        match &self.vm {
            Some(vm) => vm.run(job, consumer),
            None => run::produce(job, consumer),
        }
    }
}

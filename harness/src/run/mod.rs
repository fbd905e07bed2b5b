//! Runs many cases. A producer on the machine under test turns a [`Job`] into [`RunEvent`]s. A [`Consumer`] receives
//! them where the snapshots and result folders are: in the same process, or on the host of a virtual machine.

mod captures;
mod collect;
mod kernel_findings;
#[cfg(feature = "cli")]
mod oracle;
mod produce;
mod resume;
pub mod roles;
mod series;
mod settle;
#[cfg(feature = "cli")]
mod trial;
#[cfg(feature = "cli")]
pub mod vm;

pub use collect::{Collector, Options, Progress};
#[cfg(feature = "cli")]
pub use oracle::{Kernels, Oracle, TrialResults};
pub use produce::{Producer, produce};
pub use settle::Snapshots;
#[cfg(feature = "cli")]
pub use trial::{LocalTrialRunner, Trial, TrialRunner};

use crate::host::machine::Facts;
use crate::results::invocation::Flag;
use crate::suite::{CaseFilter, Profile, SpecFile};
use anyhow::Result;
use perfspec_core::judge::Outcome;
use serde::{Deserialize, Serialize};
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub specs: Vec<SpecFile>,
    pub selection: CaseFilter,
    pub mode: Mode,
    /// The cases that are planned and do not run, because they ended before a reboot.
    pub done: Vec<String>,
    /// The cases to run first and alone, because they were running when an earlier attempt died.
    pub suspects: Vec<String>,
    /// How long to wait for a late crash before a suspect's run counts as ended.
    pub wait_after_suspect: Duration,
    pub repeat: u32,
    /// How many cases run at a time. The default is one for each CPU.
    pub jobs: Option<usize>,
    pub profile: Option<Profile>,
    pub hazardous: bool,
    pub allow_host_changes: bool,
    pub allow_hotplug: bool,
    /// The `perf` tool to test, in place of the one on `PATH`.
    pub perf: Option<PathBuf>,
    /// Whether outcomes list what they cover. The lists are long, and slow to send over a guest's serial port.
    pub coverage: bool,
    /// A pattern that the running kernel's release must match.
    pub expected_kernel: Option<String>,
    /// Whether the results are stored or exported. They then identify the kernel's build and the suite, and keep the rows of
    /// each transcript.
    pub is_stored: bool,
    /// Whether another process reports the warnings that the kernel logged before this process started.
    pub log_is_checked_elsewhere: bool,
}

/// What is done to a case.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Mode {
    /// The case is recorded and judged.
    Run,
    /// The case is only recorded. The output is one file, so the job must have one case.
    Record,
    /// The case is judged on this stored capture, so the job must have one case.
    Judge(PathBuf),
}

impl Mode {
    pub fn stored_capture(&self) -> Option<&PathBuf> {
        match self {
            Mode::Judge(file) => Some(file),
            Mode::Run | Mode::Record => None,
        }
    }
}

impl Job {
    /// Makes a job that runs every case of these specs, once.
    pub fn new(specs: Vec<SpecFile>) -> Job {
        Job {
            specs,
            selection: CaseFilter::default(),
            mode: Mode::Run,
            done: Vec::new(),
            suspects: Vec::new(),
            wait_after_suspect: Duration::ZERO,
            repeat: 1,
            jobs: None,
            profile: None,
            hazardous: false,
            allow_host_changes: false,
            allow_hotplug: false,
            perf: None,
            coverage: false,
            expected_kernel: None,
            is_stored: false,
            log_is_checked_elsewhere: false,
        }
    }

    /// Returns the options of `run` that can affect one case's verdict. `runner` is the profile's name as the user gave
    /// it.
    pub fn flags(&self, runner: Option<&str>) -> Vec<Flag> {
        // Every field is listed, so that a new field causes a compile error here.
        let Job {
            mode,
            repeat,
            jobs,
            hazardous,
            allow_host_changes,
            allow_hotplug,
            perf,
            expected_kernel,
            profile,
            specs: _,
            selection: _,
            done: _,
            suspects: _,
            wait_after_suspect: _,
            coverage: _,
            is_stored: _,
            log_is_checked_elsewhere: _,
        } = self;
        let flags = [
            allow_host_changes.then(|| Flag::switch("allow-host-changes")),
            allow_hotplug.then(|| Flag::switch("allow-hotplug")),
            hazardous.then(|| Flag::switch("hazardous")),
            perf.as_ref().map(|path| Flag::with("perf", path.display())),
            (*repeat > 1).then(|| Flag::with("repeat", repeat)),
            jobs.map(|jobs| Flag::with("jobs", jobs)),
            runner.filter(|_| profile.is_some()).map(|runner| Flag::with("runner", runner)),
            expected_kernel.as_ref().map(|release| Flag::with("expect-kernel", release)),
            mode.stored_capture().map(|file| Flag::with("from", file.display())),
        ];
        flags.into_iter().flatten().collect()
    }

    pub fn upstream_kernel(&self) -> Option<String> {
        self.profile.as_ref()?.kernel.clone()
    }

    pub fn runner_class(&self) -> Option<String> {
        self.profile.as_ref().map(|profile| profile.class.clone())
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum RunEvent {
    Planned(RunPlan),
    Started {
        name: String,
    },
    Finished(Finished),
    /// A warning from perf code in the kernel's log. It was seen after the case `after`, or before the first case.
    KernelWarning {
        text: String,
        after: Option<String>,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub struct RunPlan {
    pub machine: Facts,
    /// Each case's name, and the index of its spec in the job.
    pub cases: Vec<(String, usize)>,
    pub kernel_log_unchecked: Option<String>,
}

/// One run of one case.
#[derive(Debug, Serialize, Deserialize)]
pub struct Finished {
    pub name: String,
    pub outcome: Outcome,
    pub took: Duration,
    /// Whether the run crashed or hung the machine. Such a case is not repeated.
    pub fatal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Continue,
    /// Start no more cases.
    Stop,
}

/// Writes a finished run's capture as perf.data. Most captures are never needed, so the file is made only on demand.
pub type Fetch<'a> = &'a mut dyn FnMut(&mut dyn Write) -> Result<()>;

pub trait Consumer: Send {
    /// Handles one event. The producer waits for the answer, so a case starts only after its start has been stored.
    fn consume(&mut self, event: RunEvent, capture: Option<Fetch<'_>>) -> Result<Flow>;
}

/// A consumer that calls a function for each finished run, and ignores all other events.
pub struct EachRun<F>(pub F);

impl<F: FnMut(Finished, Option<Fetch<'_>>) -> Result<()> + Send> Consumer for EachRun<F> {
    fn consume(&mut self, event: RunEvent, capture: Option<Fetch<'_>>) -> Result<Flow> {
        if let RunEvent::Finished(finished) = event {
            (self.0)(finished, capture)?;
        }
        Ok(Flow::Continue)
    }
}

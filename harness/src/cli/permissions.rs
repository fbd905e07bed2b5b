//! The arguments that say what a run may do to the machine, and which `perf` it tests.

use super::site::Site;
use crate::host::machine::Machine;
use crate::host::tool::named_perf;
use crate::run::Job;
use crate::suite::SpecFile;
use crate::util::environment::{self, ALLOW_HOST_CHANGES, ALLOW_HOTPLUG, HAZARDOUS};
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Permissions {
    #[command(flatten)]
    changes: Changes,
    /// Also run specs that can crash or hang this kernel [env: PERFSPEC_HAZARDOUS=1]
    #[arg(long)]
    hazardous: bool,
}

/// The changes that a run may make to the host, and its `perf`. `probe` and `explain` take the same flags, and report what such a run
/// could do.
#[derive(clap::Args)]
pub struct Changes {
    /// Let cases change sysctls, mounts, cgroups, probes and huge-page pools, and attach BPF to tracepoints; each change is undone [env: PERFSPEC_ALLOW_HOST_CHANGES=1]
    #[arg(long)]
    allow_host_changes: bool,
    /// Let cases take a CPU offline; other programs permanently lose their affinity to that CPU and their events on it
    /// [env: PERFSPEC_ALLOW_HOTPLUG=1]
    #[arg(long)]
    allow_hotplug: bool,
    /// The `perf` tool for specs that have a recorder [default: perf on PATH] [env: PERFSPEC_PERF]
    #[arg(long, value_name = "PROGRAM")]
    perf: Option<PathBuf>,
}

impl Permissions {
    pub fn job(&self, specs: Vec<SpecFile>) -> Result<Job> {
        let Machine { allow_host_changes, allow_hotplug, chosen_perf: perf, .. } = self.changes.machine()?;
        let hazardous = self.hazardous || environment::switch(HAZARDOUS)?;
        Ok(Job { allow_host_changes, allow_hotplug, perf, hazardous, ..Job::new(specs) })
    }
}

/// Lets `explore`, `shrink` and `export` run hazardous specs if they run only in guests, where a crash harms nothing.
pub fn for_search(job: Job, sites: &[Site]) -> Job {
    Job { hazardous: job.hazardous || sites.iter().all(|site| site.vm.is_some()), ..job }
}

impl Changes {
    /// Leaves all but the choice of `perf` to the environment.
    pub fn of_perf(perf: Option<PathBuf>) -> Changes {
        Changes { allow_host_changes: false, allow_hotplug: false, perf }
    }

    /// Returns this machine, as a run that may make these changes sees it.
    pub fn machine(&self) -> Result<Machine> {
        let mut machine = Machine::new(self.allow_host_changes || environment::switch(ALLOW_HOST_CHANGES)?);
        machine.allow_hotplug = self.allow_hotplug || environment::switch(ALLOW_HOTPLUG)?;
        let perf = self.perf.clone().or_else(|| environment::text(environment::PERF).map(PathBuf::from));
        machine.chosen_perf = perf.as_deref().map(named_perf).transpose()?;
        Ok(machine)
    }
}

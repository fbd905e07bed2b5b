//! The arguments that say what a run may do to the machine.

use super::site::Site;
use crate::host::machine::Machine;
use crate::run::Job;
use crate::suite::SpecFile;
use crate::util::environment::{self, ALLOW_HOST_CHANGES, ALLOW_HOTPLUG, HAZARDOUS};
use anyhow::Result;

#[derive(clap::Args)]
pub struct Permissions {
    #[command(flatten)]
    changes: Changes,
    /// Also run specs that can crash or hang this kernel [env: PERFSPEC_HAZARDOUS=1]
    #[arg(long)]
    hazardous: bool,
}

/// The changes that a run may make to the host. `probe` and `explain` take the same flags, and report what such a run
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
}

impl Permissions {
    pub fn job(&self, specs: Vec<SpecFile>) -> Result<Job> {
        let Machine { allow_host_changes, allow_hotplug, .. } = self.changes.machine()?;
        let hazardous = self.hazardous || environment::switch(HAZARDOUS)?;
        Ok(Job { allow_host_changes, allow_hotplug, hazardous, ..Job::new(specs) })
    }
}

/// Lets `explore` and `shrink` run hazardous specs if they run only in guests, where a crash harms nothing.
pub fn for_search(job: Job, sites: &[Site]) -> Job {
    Job { hazardous: job.hazardous || sites.iter().all(|site| site.vm.is_some()), ..job }
}

impl Changes {
    /// Returns this machine, as a run that may make these changes sees it.
    pub fn machine(&self) -> Result<Machine> {
        let mut machine = Machine::new(self.allow_host_changes || environment::switch(ALLOW_HOST_CHANGES)?);
        machine.allow_hotplug = self.allow_hotplug || environment::switch(ALLOW_HOTPLUG)?;
        Ok(machine)
    }
}

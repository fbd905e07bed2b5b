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

/// What a run may change. `probe` and `explain` answer for such a run.
#[derive(clap::Args)]
pub struct Changes {
    /// Let cases change sysctls, mounts, cgroups, probes and huge-page pools, and attach BPF to tracepoints; each change is undone [env: PERFSPEC_ALLOW_HOST_CHANGES=1]
    #[arg(long)]
    allow_host_changes: bool,
    /// Let cases take a CPU offline; other programs lose their pinning to that CPU, and their events on it, for good [env: PERFSPEC_ALLOW_HOTPLUG=1]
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

/// Lets a search for faults run hazardous specs if it runs in guests, where a crash harms nothing.
pub fn for_search(job: Job, sites: &[Site]) -> Job {
    Job { hazardous: job.hazardous || sites.iter().all(|site| site.vm.is_some()), ..job }
}

impl Changes {
    /// Gives this machine, as a run that may make these changes sees it.
    pub fn machine(&self) -> Result<Machine> {
        let mut machine = Machine::new(self.allow_host_changes || environment::switch(ALLOW_HOST_CHANGES)?);
        machine.allow_hotplug = self.allow_hotplug || environment::switch(ALLOW_HOTPLUG)?;
        Ok(machine)
    }
}

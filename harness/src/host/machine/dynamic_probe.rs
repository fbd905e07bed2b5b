//! Defines and removes a case's kprobes and uprobes through tracefs.

use super::janitor::{self, Undo};
use super::{KernelFolder, Machine, unique_suffix};
use crate::host::NotRun;
use perfspec_core::needs::{Capability, Missing};
use perfspec_core::spec::probes::{Probe, ProbeSites, SYSTEM};
use perfspec_records::capture::Tracepoint;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::path::PathBuf;

/// A probe that is removed when this value is dropped. All events on the probe must be closed by then.
pub struct DynamicProbe {
    pub id: u64,
    pub tracepoint: Tracepoint,
    _guard: janitor::Guard,
}

/// One line of a probe's definition.
pub struct ProbeSite {
    pub place: ProbePlace,
    /// The fetch arguments, each as `NAME=FETCH`.
    pub arguments: Vec<String>,
}

pub enum ProbePlace {
    /// A kernel address, as `SYMBOL+OFFSET`.
    Kernel(String),
    /// The offsets in a file of an instruction, and of the semaphore that the kernel raises for it.
    User { file: PathBuf, offset: u64, semaphore: Option<u64> },
}

impl Machine {
    pub fn define_probe(&self, probe: &Probe, sites: &[ProbeSite]) -> Result<DynamicProbe, NotRun> {
        let tracefs = self.tracefs()?;
        let file = if matches!(probe.sites, ProbeSites::Kernel(_)) { "kprobe_events" } else { "uprobe_events" };
        let name = format!("{SYSTEM}_{}/{}", unique_suffix(), probe.name);
        let guard =
            janitor::watch(Undo::RemoveProbe { folder: tracefs.path().into(), file: file.into(), name: name.clone() });
        for (index, ProbeSite { place, arguments }) in sites.iter().enumerate() {
            let (site, _opened) = match place {
                ProbePlace::Kernel(symbol) => (symbol.clone(), None),
                // A definition is split at spaces and ends at `#`, and the path of a descriptor has neither.
                ProbePlace::User { file, offset, semaphore } => {
                    let opened = File::open(file)?;
                    let semaphore = semaphore.map(|offset| format!("({offset:#x})")).unwrap_or_default();
                    (format!("/proc/self/fd/{}:{offset:#x}{semaphore}", opened.as_raw_fd()), Some(opened))
                }
            };
            let line = format!("{}:{name} {site} {}", if probe.on_return { 'r' } else { 'p' }, arguments.join(" "));
            append(tracefs, file, &line).map_err(|error| refusal(self, probe, index, &site, &error))?;
        }
        let found = tracefs.join("events").join(&name).tracepoint(SYSTEM);
        let (id, tracepoint) = found.ok_or_else(|| NotRun::Fault(format!("tracefs does not list the probe {name}")))?;
        Ok(DynamicProbe { id, tracepoint, _guard: guard })
    }
}

fn refusal(machine: &Machine, probe: &Probe, index: usize, site: &str, error: &io::Error) -> NotRun {
    let why = format!("tracefs refuses site {} of probe \"{}\": {error}", index + 1, probe.name);
    match (error.kind(), &probe.sites) {
        (io::ErrorKind::NotFound, ProbeSites::Kernel(_)) => {
            Missing::new(Capability::Event(site.to_owned()), why, "use a kernel that has that function").into()
        }
        (io::ErrorKind::AlreadyExists, _) if index > 0 => match machine.is_at_least("5.4") {
            true => NotRun::Fault(format!("{why}; list each site only once")),
            false => Missing::new(Capability::NewerKernel, why, "use Linux 5.4 or later").into(),
        },
        (io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem, _) => {
            Missing::new(Capability::Tracefs, why, "mount tracefs for writing, or use `perfspec vm`").into()
        }
        _ => NotRun::Fault(format!("{why}; the file `error_log` in tracefs may give the reason")),
    }
}

/// Appends a line to a probe file. Opening the file with `O_TRUNC` would remove every probe on the machine.
fn append(tracefs: &KernelFolder, file: &str, line: &str) -> io::Result<()> {
    File::options().append(true).open(tracefs.path().join(file))?.write_all(format!("{line}\n").as_bytes())
}

/// Removes a probe. If `folder` was in the private mount of a harness that has died, tracefs is mounted again.
pub(super) fn remove(folder: KernelFolder, file: &str, name: &str) -> io::Result<()> {
    let machine = Machine::new(true);
    let tracefs = if folder.has(file) {
        &folder
    } else {
        machine.tracefs().map_err(|obstacle| io::Error::other(obstacle.why))?
    };
    janitor::while_busy(|| append(tracefs, file, &format!("-:{name}")))
}

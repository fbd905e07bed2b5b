//! A probe that a case defines through tracefs.

use super::janitor::{self, Undo};
use super::{KernelFolder, Machine};
use crate::host::NotRun;
use perfspec_core::needs::{Capability, Missing};
use perfspec_core::spec::probes::{Probe, ProbeSites, SYSTEM};
use perfspec_records::capture::Tracepoint;
use perfspec_workloads::code;
use std::fs::File;
use std::io::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

/// Dropping it removes the probe, which must have no open event by then.
pub struct DynamicProbe {
    pub id: u64,
    pub tracepoint: Tracepoint,
    _guard: janitor::Guard,
}

impl Machine {
    pub fn define_probe(&self, probe: &Probe) -> Result<DynamicProbe, NotRun> {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let tracefs = self.tracefs()?;
        let (file, sites) = match &probe.sites {
            ProbeSites::Kernel(symbols) => ("kprobe_events", symbols.clone()),
            ProbeSites::User(offsets) => {
                let site = |offset| format!("/proc/self/exe:{:#x}", code::file_offset() + offset);
                ("uprobe_events", offsets.iter().map(site).collect())
            }
        };
        // The time tells apart runs that have one pid in two namespaces.
        let nanos = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().subsec_nanos();
        let group = format!("{SYSTEM}_{:x}_{nanos:x}_{:x}", std::process::id(), MADE.fetch_add(1, Ordering::Relaxed));
        let name = format!("{group}/{}", probe.name);
        let guard =
            janitor::watch(Undo::RemoveProbe { folder: tracefs.path().into(), file: file.into(), name: name.clone() });
        for (index, site) in sites.iter().enumerate() {
            let line =
                format!("{}:{name} {site} {}", if probe.on_return { 'r' } else { 'p' }, probe.arguments.join(" "));
            append(tracefs, file, &line).map_err(|error| refusal(self, probe, index, site, &error))?;
        }
        let folder = tracefs.join("events").join(&name);
        let described = folder.number("id").zip(folder.read("format"));
        let (id, format) = described.ok_or_else(|| NotRun::Fault(format!("tracefs does not list the probe {name}")))?;
        Ok(DynamicProbe {
            id,
            tracepoint: Tracepoint { system: SYSTEM.to_owned(), format: format + "\n" },
            _guard: guard,
        })
    }
}

fn refusal(machine: &Machine, probe: &Probe, index: usize, site: &str, error: &io::Error) -> NotRun {
    let why = format!("tracefs refuses site {} of probe \"{}\": {error}", index + 1, probe.name);
    match (error.kind(), &probe.sites) {
        (io::ErrorKind::NotFound, ProbeSites::Kernel(_)) => {
            Missing::new(Capability::Event(site.to_owned()), why, "use a kernel that has that function").into()
        }
        (io::ErrorKind::AlreadyExists, _) if index > 0 => match machine.is_at_least("5.4") {
            true => NotRun::Fault(format!("{why}; give each site once")),
            false => Missing::new(Capability::NewerKernel, why, "use Linux 5.4 or later").into(),
        },
        (io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem, _) => {
            Missing::new(Capability::Tracefs, why, "mount tracefs for writing, or use `perfspec vm`").into()
        }
        _ => NotRun::Fault(format!("{why}; its `error_log` may say why")),
    }
}

/// Opening the file to truncate it would remove everyone's probes.
fn append(tracefs: &KernelFolder, file: &str, line: &str) -> io::Result<()> {
    File::options().append(true).open(tracefs.path().join(file))?.write_all(format!("{line}\n").as_bytes())
}

/// Removes a probe. If `folder` went with a dead harness's private mount, tracefs is mounted again.
pub(super) fn remove(folder: KernelFolder, file: &str, name: &str) -> io::Result<()> {
    let machine = Machine::new(true);
    let tracefs =
        if folder.has(file) { &folder } else { machine.tracefs().map_err(|lack| io::Error::other(lack.why))? };
    janitor::while_busy(|| append(tracefs, file, &format!("-:{name}")))
}

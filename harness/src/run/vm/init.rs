//! The guest's init process, which mounts the file systems, starts the agent and reaps orphans.

use super::wire::{GuestMessage, GuestTask};
use super::{EXECUTABLE, PARKED, agent};
use anyhow::{Context, Result};
use nix::mount::{MsFlags, mount};
use nix::sys::reboot::{RebootMode, reboot};
use nix::sys::wait::wait;
use nix::unistd::Pid;
use std::fs;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use walkdir::WalkDir;

/// Each entry has a file system and a mount point. A mount that the guest cannot do without also has the kernel option
/// that provides it.
const MOUNTS: &[(&str, &str, Option<&str>)] = &[
    ("devtmpfs", "/dev", Some("CONFIG_DEVTMPFS")),
    ("proc", "/proc", Some("CONFIG_PROC_FS")),
    ("sysfs", "/sys", Some("CONFIG_SYSFS")),
    ("tmpfs", "/tmp", None),
    ("tmpfs", "/dev/shm", None),
    ("tracefs", "/sys/kernel/tracing", None),
];

pub fn is_mounted_over(path: &Path) -> bool {
    MOUNTS.iter().any(|(_, point, _)| path.starts_with(point))
}

pub fn main() -> ! {
    if let Err(error) = supervise() {
        // The host shows the console's last lines.
        crate::util::terminal::tell(format_args!("perfspec: {error:#}"));
    }
    let _ = nix::sys::termios::tcdrain(std::io::stderr());
    // QEMU exits on a reset because of `-no-reboot`. A power-off would need ACPI.
    let _ = reboot(RebootMode::RB_AUTOBOOT);
    std::process::exit(1)
}

fn supervise() -> Result<()> {
    for &(kind, point, option) in MOUNTS {
        let _ = fs::create_dir_all(point);
        let mounted = mount(Some(kind), point, Some(kind), MsFlags::empty(), None::<&str>);
        if let Some(option) = option {
            mounted.with_context(|| format!("cannot mount {point}; the kernel needs {option}=y"))?;
        }
    }
    unpark().context("cannot put the host's files in place")?;
    let port = agent::open_port()?;
    let task = GuestTask::read()?;
    fs::create_dir_all(&task.directory)?;
    let mut agent = Command::new(EXECUTABLE);
    agent.arg0(agent::NAME).current_dir(task.directory).env_clear().envs(task.environment);
    let agent = agent.stdin(Stdio::null()).spawn().context("cannot start the agent")?;
    loop {
        let ended = wait()?;
        if ended.pid() == Some(Pid::from_raw(agent.id().cast_signed())) {
            GuestMessage::AgentDied(format!("{ended:?}")).send(&port)?;
            return Ok(nix::sys::termios::tcdrain(&port)?);
        }
    }
}

fn unpark() -> Result<()> {
    for entry in WalkDir::new(PARKED).into_iter().flatten() {
        let place = Path::new("/").join(entry.path().strip_prefix(PARKED)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(place)?;
        } else if entry.path_is_symlink() {
            std::os::unix::fs::symlink(fs::read_link(entry.path())?, place)?;
        } else {
            fs::copy(entry.path(), place)?;
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

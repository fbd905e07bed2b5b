//! Runs an exported program, which changes no setting itself, on a machine that is set up as it is for the case.

use crate::host::NotRun;
use crate::host::machine::janitor::{self, Undo};
use crate::host::machine::{Claims, Machine};
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use serde::{Deserialize, Serialize};
use std::io::{self, PipeReader, Read};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

#[derive(Clone, Serialize, Deserialize)]
pub struct Standalone {
    pub path: PathBuf,
    pub claims: Claims,
    /// The cgroups that must exist.
    pub cgroups: Vec<String>,
    pub time_limit: Duration,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ended {
    /// The exit status, unless a signal or the time limit ended the program.
    pub status: Option<i32>,
    /// Standard output and standard error together.
    pub output: String,
}

impl Standalone {
    /// The environment variables through which a program finds its cgroups and tracefs.
    pub const CGROUP: &str = "CGROUP";
    pub const TRACEFS: &str = "TRACEFS";

    pub fn run(&self, machine: &Machine) -> Ended {
        self.try_to_run(machine).unwrap_or_else(|not_run| {
            let output = match not_run {
                NotRun::Skip(missing) => missing.to_string(),
                NotRun::Invalid(problem) => problem.message,
                NotRun::Fault(message) => message,
            };
            Ended { status: None, output }
        })
    }

    fn try_to_run(&self, machine: &Machine) -> Result<Ended, NotRun> {
        let _claim = machine.claim(&self.claims)?;
        let mut command = Command::new(&self.path);
        let cgroups = (!self.cgroups.is_empty()).then(|| machine.cgroup_root()).transpose()?;
        if let Some(root) = &cgroups {
            self.cgroups.iter().try_for_each(|name| std::fs::create_dir_all(root.path().join(name)))?;
            command.env(Standalone::CGROUP, root.path());
        }
        if let Ok(tracefs) = machine.tracefs() {
            command.env(Standalone::TRACEFS, tracefs.path());
        }
        let (reader, writer) = io::pipe()?;
        let mut child =
            command.process_group(0).stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer).spawn().map_err(
                |error| {
                    NotRun::Fault(format!(
                        "it cannot be started: {error}. The compiler, `cc` or $CC, must build for this machine"
                    ))
                },
            )?;
        drop(command);
        let group = child.id().cast_signed();
        let _guard = janitor::watch(Undo::KillGroup(group));
        let (output, has_ended) = read_until(reader, Instant::now() + self.time_limit);
        if !has_ended {
            _ = killpg(Pid::from_raw(group), Signal::SIGKILL);
        }
        let status = child.wait()?.code().filter(|_| has_ended);
        Ok(Ended { status, output: String::from_utf8_lossy(&output).into_owned() })
    }
}

/// Returns what was read, and whether every writer had closed the pipe by the deadline.
fn read_until(mut pipe: PipeReader, deadline: Instant) -> (Vec<u8>, bool) {
    let (mut all, mut chunk) = (Vec::new(), [0; 4096]);
    loop {
        let left =
            PollTimeout::try_from(deadline.saturating_duration_since(Instant::now())).unwrap_or(PollTimeout::MAX);
        match poll(&mut [PollFd::new(pipe.as_fd(), PollFlags::POLLIN)], left) {
            Ok(0) => return (all, false),
            Ok(_) => match pipe.read(&mut chunk) {
                Ok(0) | Err(_) => return (all, true),
                Ok(len) => all.extend(&chunk[..len]),
            },
            Err(_) => {}
        }
    }
}

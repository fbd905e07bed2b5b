//! Measures what a command costs.

use anyhow::{Context, Result, ensure};
use std::io::{Read, Seek};
use std::process::{Command, Stdio};
use std::time::Instant;

/// A cost is in seconds and MiB, and includes the children that the command waited for.
#[derive(Clone, Copy)]
pub struct Cost {
    pub cpu: f64,
    pub wall: f64,
    pub memory: f64,
}

impl std::fmt::Display for Cost {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:6.3} s {:4.0} MiB", self.cpu, self.memory)
    }
}

pub fn cpu_seconds(usage: &libc::rusage) -> f64 {
    [usage.ru_utime, usage.ru_stime].iter().map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6).sum()
}

/// Runs a command once, with its output discarded.
pub fn once(command: &mut Command) -> Result<Cost> {
    run(command.stdout(Stdio::null()), &[0])
}

/// Runs `perfspec run` once, and also returns its report. Its cases may fail.
pub fn with_report(command: &mut Command) -> Result<(Cost, String)> {
    let report = tempfile::NamedTempFile::new()?;
    let cost = run(command.stdout(report.reopen()?), &[0, 1])?;
    Ok((cost, std::fs::read_to_string(report)?))
}

fn run(command: &mut Command, good_statuses: &[i32]) -> Result<Cost> {
    let mut errors = tempfile::tempfile()?;
    let start = Instant::now();
    let child = command.stderr(errors.try_clone()?).spawn();
    let pid = child.with_context(|| format!("cannot start {command:?}"))?.id();
    let mut status = 0;
    // SAFETY: an all-zero rusage is valid, and wait4 writes only through the two pointers.
    let (reaped, usage) = unsafe {
        let mut usage = std::mem::zeroed();
        (libc::wait4(pid as i32, &mut status, 0, &mut usage), usage)
    };
    let wall = start.elapsed().as_secs_f64();
    let mut message = String::new();
    errors.rewind()?;
    errors.read_to_string(&mut message)?;
    let succeeded = libc::WIFEXITED(status) && good_statuses.contains(&libc::WEXITSTATUS(status));
    ensure!(reaped > 0 && succeeded, "{command:?} failed with wait status {status:#x}\n{message}");
    Ok(Cost { cpu: cpu_seconds(&usage), wall, memory: usage.ru_maxrss as f64 / 1024.0 })
}

/// Returns the least time and the most memory of several runs.
pub fn best_of(runs: u32, command: Command) -> Result<Cost> {
    in_turns(runs, [command]).map(|[cost]| cost)
}

/// Does the same for several commands. They take turns, so that a slow period of the machine affects them all.
pub fn in_turns<const N: usize>(runs: u32, mut commands: [Command; N]) -> Result<[Cost; N]> {
    let mut best = [Cost { cpu: f64::MAX, wall: f64::MAX, memory: 0.0 }; N];
    for index in (0..N).cycle().take(N * runs as usize) {
        let (cost, best) = (once(&mut commands[index])?, &mut best[index]);
        *best =
            Cost { cpu: best.cpu.min(cost.cpu), wall: best.wall.min(cost.wall), memory: best.memory.max(cost.memory) };
    }
    Ok(best)
}

pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed\n{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

pub fn verdict(holds: bool) -> &'static str {
    if holds { "met" } else { "MISSED" }
}

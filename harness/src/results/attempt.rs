//! The attempts at one run: its start, and each `--resume`. A result folder keeps them, so that blame survives any number
//! of crashes.

use super::CaseResult;
use crate::host::machine;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Attempt {
    /// When the attempt began, in seconds since 1970.
    pub started: u64,
    /// The kernel's random id for the boot in which it ran.
    pub boot_id: Option<String>,
    /// An earlier release did not store this.
    pub rules: Option<RunRules>,
    /// The error with which perfspec gave up, such as that the disk is full.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// Whether a signal such as Ctrl-C asked perfspec to stop.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub interrupted: bool,
    /// The next attempt fills this in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub death: Option<Death>,
}

/// The options that decide what a verdict means, so that all attempts must share them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunRules {
    pub repeat: u32,
    pub no_snapshots: bool,
    pub update: bool,
    pub from: Option<PathBuf>,
}

/// How an attempt ended before its last case.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Death {
    pub kind: DeathKind,
    /// The cases that were running.
    pub cases: Vec<String>,
    /// The failures that those cases had already had, under `--repeat`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failed: Vec<CaseResult>,
    /// What happened, as in `the machine went down`.
    pub what: String,
    /// What the kernel logged, as lines of a report.
    pub details: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DeathKind {
    /// The machine has restarted since.
    Restart,
    /// perfspec died, and the machine stayed up.
    Kill,
    /// Someone stopped the run, which says nothing about the cases.
    Interrupt,
    /// perfspec gave up with an error of its own.
    Error,
}

impl Attempt {
    pub fn now(rules: &RunRules) -> Attempt {
        let started = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        Attempt { started, boot_id: boot_id(), rules: Some(rules.clone()), ..Attempt::default() }
    }

    pub fn start_time(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(self.started)).unwrap_or(SystemTime::UNIX_EPOCH)
    }

    /// Whether the machine has restarted since the attempt began. Without a boot id, the clocks decide.
    pub fn is_of_earlier_boot(&self) -> bool {
        let uptime = || nix::time::ClockId::CLOCK_BOOTTIME.now().map(Duration::from).unwrap_or(Duration::MAX);
        match self.boot_id.as_ref().zip(boot_id()) {
            Some((then, now)) => *then != now,
            None => self.start_time().elapsed().is_ok_and(|age| age > uptime()),
        }
    }
}

fn boot_id() -> Option<String> {
    machine::boot_id().map(|id| id.trim().to_owned())
}

//! Runs a plan on the real kernel, and returns everything that came of it as a capture.

mod account;
mod aux_area;
mod descriptors;
mod disturbance;
mod drain;
mod elf;
mod ending;
mod events;
mod foreign;
mod inheritance;
mod mapping;
mod migration;
mod reports;
mod ring;
mod scheduling;
mod scratch;
mod session;
mod steps;
mod symbols;
mod untracked;

pub use ending::MAY_BE_EMULATION;

use super::machine::janitor::{self, Undo};
use super::machine::{Claim, Machine};
use super::plan::Plan;
use crate::host::NotRun;
use descriptors::Descriptors;
use events::Events;
use perfspec_core::journal::Journal;
use perfspec_core::needs::Missing;
use perfspec_core::spec::{Identity, Spec};
use perfspec_records::capture::Capture;
use perfspec_records::perfdata;
use perfspec_workloads::{Program, Workload};
use scratch::Scratch;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use steps::{Ran, Steps};

/// The result of one run of a workload.
pub struct Recording {
    /// The records. The capture's `journal` member stays empty until the recording is written.
    pub capture: Capture,
    pub journal: Journal,
    /// The programs that the `command` steps ran.
    programs: Vec<PathBuf>,
}

impl Recording {
    /// Writes the recording as a perf.data file. The file holds the journal, and the identity of the spec that was recorded.
    pub fn write(&mut self, spec: &Spec, out: &mut dyn Write) -> io::Result<()> {
        self.journal.identity = Identity::of(spec);
        self.capture.journal = self.journal.to_json();
        perfdata::write(&self.capture, out)
    }
}

pub enum Attempt {
    Recorded(Box<Recording>),
    /// The machine disturbed the run. Nothing has been judged, so the case may be recorded again.
    Disturbed(Missing),
}

/// Runs the workload once. `notes` are stored in the journal, after the plan's own.
pub fn record(spec: &Spec, mut plan: Plan, machine: &Machine, notes: Vec<String>) -> Result<Attempt, NotRun> {
    if let Some(tool) = &spec.tool {
        return foreign::record(spec, tool, &plan, machine, notes);
    }
    let claim = Arc::new(machine.claim(&plan.claims)?);
    let mut probes = Vec::new();
    for (probe, sites) in spec.probes.iter().zip(std::mem::take(&mut plan.probe_sites)) {
        let defined = machine.define_probe(probe, &sites)?;
        plan.aim_at(&probe.name, &defined, spec);
        probes.push(defined);
    }
    let plan = &plan;
    let (scratch, config) = Scratch::for_steps(spec, plan, machine)?;
    let program = Program::compile(&spec.script, &config, spec.signalling_events());

    let steps = Steps::new(spec, plan, machine, &scratch, &config.cpus);
    // `events` outlives the workload on every path, so the harness makes the last close of each event and chooses the order.
    let mut events = Events::new(plan);
    let mut workload = Workload::start(&program, !spec.may_outlive_harness())?;
    // The janitor kills any task that would survive the harness's death.
    let group = spec.may_outlive_harness().then(|| janitor::watch(Undo::KillGroup(workload.pid() as i32)));
    let Ran { mut journal, tasks, mappings, disturbance } = steps.run(&mut workload, &mut events, None)?;
    if let Some(disturbance) = disturbance {
        return Ok(Attempt::Disturbed(disturbance));
    }
    journal.notes = [plan.notes.clone(), notes, journal.notes].concat();
    drop((group, workload));
    close(spec, plan, events.descriptors, &claim);

    let mut capture = Capture {
        origin: machine.origin(&events.described),
        events: events.described,
        rings: events.rings.into_iter().map(ring::MappedRing::into_capture).collect(),
        tasks,
        mappings,
        time_conversion: events.time_conversion,
        journal: String::new(),
        symbols: None,
        foreign: None,
    };
    untracked::forget_what_changes(spec, &mut capture);
    let programs = config.commands.into_iter().map(|command| command.path).collect();
    let mut recording = Recording { capture, journal, programs };
    if spec.symbols.is_some() {
        recording.keep_symbols(spec)?;
    }
    Ok(Attempt::Recorded(Box::new(recording)))
}

/// Closes the events. Closing a tracepoint or a probe takes tens of milliseconds, so a thread does that and holds the
/// case's claim meanwhile. The verdict does not wait for it.
fn close(spec: &Spec, plan: &Plan, descriptors: Descriptors, claim: &Arc<Claim>) {
    let is_slow = spec
        .events
        .iter()
        .filter_map(|event| event.attr.syntax.as_ref())
        .any(|(syntax, _)| syntax.is_tracepoint() || syntax.is_uprobe() || syntax.kernel_symbol().is_some());
    if is_slow && spec.probes.is_empty() && !claim.changes_host() && plan.events.iter().all(|event| !event.cpu_wide) {
        let claim = Arc::clone(claim);
        // If no thread can be started, the descriptors are dropped here.
        _ = std::thread::Builder::new().spawn(move || drop((descriptors, claim)));
    }
}

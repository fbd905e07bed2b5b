//! Runs a plan on the real kernel, and returns everything that came of it as a capture.

mod account;
mod aux_area;
mod descriptors;
mod disturbance;
mod drain;
mod ending;
mod events;
mod mapping;
mod migration;
mod proc;
mod ring;
mod scheduling;
mod scratch;
mod session;
mod symbols;
mod untracked;

pub use ending::MAY_BE_EMULATION;
pub use scratch::elf_with_build_id;

use super::machine::janitor::{self, Undo};
use super::machine::{Claim, Machine};
use super::plan::Plan;
use crate::host::NotRun;
use descriptors::Descriptors;
use disturbance::Baseline;
use ending::StopExplainer;
use events::Events;
use perfspec_core::journal::{Journal, Span, Stop};
use perfspec_core::needs::Missing;
use perfspec_core::spec::{Identity, Spec};
use perfspec_records::capture::Capture;
use perfspec_records::perfdata;
use perfspec_workloads::{Program, Workload};
use scratch::Scratch;
use session::{Ending, Session};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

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
    let claim = Arc::new(machine.claim(&plan.claims)?);
    let mut probes = Vec::new();
    for probe in &spec.probes {
        let defined = machine.define_probe(probe)?;
        plan.aim_at(&probe.name, &defined, spec);
        probes.push(defined);
    }
    let plan = &plan;
    let mut config = plan.config.clone();
    scheduling::arrange(spec, machine.allow_host_changes, &mut config);
    config.has_lent_capabilities = perfspec_workloads::has_file_capabilities();
    let scratch = Scratch::new(&spec.names, machine, &mut config)?;
    let program = Program::compile(&spec.script, &config, spec.signalling_events());

    let (baseline, started) = (Baseline::take(spec), Instant::now());
    // `events` outlives the workload on every path, so the harness makes the last close of each event and chooses the order.
    let mut events = Events::new(plan);
    let mut workload = Workload::start(&program, !spec.may_outlive_harness())?;
    // The janitor kills any task that would survive the harness's death.
    let group = spec.may_outlive_harness().then(|| janitor::watch(Undo::KillGroup(workload.pid() as i32)));
    let stderr = workload.take_stderr();
    let mut session = Session::new(spec, plan, &workload, &mut events, stderr, baseline);
    let ending = session.serve()?;
    if !matches!(ending, Ending::Finished) {
        // The workload may still be running, and an overwritten ring can be read only while nothing writes to it.
        session.events.disable_all();
    }
    session.mark("end");
    let mut damage = None;
    for event in 0..plan.events.len() {
        damage = damage.or(session.events.finish(event).err());
    }

    let entries = workload.log();
    let stop = StopExplainer { spec, plan, machine, workload: &workload, entries: &entries }.explain(ending)?;
    let output = String::from_utf8_lossy(&session.output).into_owned();

    let mut journal = account::journal(&entries, workload.pid(), &spec.names, session.events, &session.mappings);
    if workload.log_has_overflowed() {
        return Err(NotRun::Fault(account::overflow(&journal, &spec.names)));
    }
    match stop.or(damage) {
        Some(stop) => journal.stop = Some(Stop { output, ..stop }),
        None => journal.output = output,
    }
    journal.notes = [plan.notes.clone(), notes].concat();
    let ledger = &mut journal.ledger;
    let stacks = workload.stacks();
    ledger.stacks = Span { start: stacks.start, len: stacks.len };
    ledger.cgroups = scratch.cgroups(&spec.names);
    ledger.files.clone_from(&scratch.files);
    ledger.cpus = config.cpus;
    ledger.elapsed = started.elapsed().as_nanos() as u64;
    if journal.stop.is_none()
        && let Some(disturbance) = session.baseline.disturbance(spec, plan, machine, &journal.ledger, workload.pid())
    {
        return Ok(Attempt::Disturbed(disturbance));
    }
    let Session { tasks, mappings, .. } = session;
    drop((group, workload));
    close(spec, plan, events.descriptors, &claim);

    let mut capture = Capture {
        origin: machine.origin(events.described.iter().any(|event| event.pmu.as_deref() == Some("intel_pt"))),
        events: events.described,
        rings: events.rings.into_iter().map(ring::MappedRing::into_capture).collect(),
        tasks,
        mappings,
        time_conversion: events.time_conversion,
        journal: String::new(),
        symbols: None,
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

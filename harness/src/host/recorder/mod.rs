//! Runs a plan on the real kernel, and returns everything that came of it as a capture.

mod account;
mod aux_area;
mod disturbance;
mod drain;
mod ending;
mod events;
mod mapping;
mod proc;
mod ring;
mod scratch;
mod session;

use super::machine::Machine;
use super::machine::janitor::{self, Undo};
use super::plan::Plan;
use disturbance::Baseline;
use ending::StopExplainer;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use perfspec_core::journal::{Span, Stop};
use perfspec_core::needs::Missing;
use perfspec_core::spec::Spec;
use perfspec_records::abi::attr;
use perfspec_records::capture::Capture;
use perfspec_workloads::{Program, Workload};
use scratch::Scratch;
use session::Session;
use std::fs::File;
use std::time::Instant;

/// Why there is no capture.
pub enum Abort {
    Missing(Missing),
    /// The machine disturbed the run. Nothing has been judged, so it may be recorded again.
    Disturbed(Missing),
    Error(String),
}

impl From<Missing> for Abort {
    fn from(missing: Missing) -> Abort {
        Abort::Missing(missing)
    }
}

impl From<std::io::Error> for Abort {
    fn from(error: std::io::Error) -> Abort {
        Abort::Error(format!("cannot run the workload: {error}"))
    }
}

/// `notes` are stored in the capture, after the plan's own.
pub fn record(spec: &Spec, plan: &Plan, machine: &Machine, notes: Vec<String>) -> Result<Capture, Abort> {
    let _claim = machine.claim(&plan.claims)?;
    allow_many_descriptors(plan);
    let mut setting = plan.setting.clone();
    let scratch = Scratch::new(&spec.names, machine, &mut setting)?;
    let expects_signals = spec.events.iter().any(|event| event.signal.is_some() || event.attr.known.has(attr::SIGTRAP));
    let program = Program::compile(&spec.script, &setting, expects_signals);

    let (baseline, started) = (Baseline::take(spec), Instant::now());
    let mut workload = Workload::start(&program)?;
    let _group = janitor::watch(Undo::KillGroup(workload.pid() as i32));
    let stderr = workload.take_stderr();
    let mut session = Session::new(spec, plan, &workload, stderr, baseline);
    let ending = session.serve()?;
    session.mark("end");
    let finished: Vec<_> = (0..plan.events.len()).map(|event| session.events.finish(event)).collect();

    let too_much = || Abort::Error("the workload's reads and signals passed the room in its ledger".to_owned());
    let entries = workload.log().ok_or_else(too_much)?;
    let stop = StopExplainer { spec, plan, machine, workload: &workload, entries: &entries }.explain(ending)?;
    let damage = finished.iter().find_map(|finished| finished.as_ref().err().cloned());
    let output = String::from_utf8_lossy(&session.output).into_owned();

    let mut journal = account::journal(&entries, workload.pid(), &spec.names, &session.events, &session.mappings);
    journal.stop = stop.or(damage).map(|stop| Stop { output, ..stop });
    journal.notes = [plan.notes.clone(), notes].concat();
    let ledger = &mut journal.ledger;
    let stacks = workload.stacks();
    ledger.stacks = Span { start: stacks.start, len: stacks.len };
    ledger.cgroups = scratch.cgroups(&spec.names);
    ledger.files.clone_from(&scratch.files);
    ledger.cpus = setting.cpus;
    ledger.elapsed = started.elapsed().as_nanos() as u64;
    let disturbance = journal
        .stop
        .is_none()
        .then(|| session.baseline.disturbance(spec, plan, machine, &journal.ledger, workload.pid()));
    if let Some(disturbance) = disturbance.flatten() {
        return Err(Abort::Disturbed(disturbance));
    }
    close(spec, plan, finished.into_iter().flatten().flatten().collect());

    let events = session.events;
    Ok(Capture {
        origin: machine.origin(events.described.iter().any(|event| event.pmu.as_deref() == Some("intel_pt"))),
        events: events.described,
        rings: events.rings.into_iter().map(ring::Ring::into_capture).collect(),
        tasks: session.tasks,
        mappings: session.mappings,
        time_conversion: events.time_conversion,
        journal: journal.to_json(),
    })
}

/// A descriptor for each event and CPU can pass the usual soft limit, in the workload as well.
fn allow_many_descriptors(plan: &Plan) {
    const FEW: usize = 16;
    if plan.setting.events.iter().map(|event| event.cpus.len()).sum::<usize>() > FEW
        && let Ok((_, hard)) = getrlimit(Resource::RLIMIT_NOFILE)
    {
        // If this fails, the open that passes the limit is reported.
        _ = setrlimit(Resource::RLIMIT_NOFILE, hard, hard);
    }
}

/// Closing a tracepoint or a probe waits tens of milliseconds for the kernel, which the verdict need not.
fn close(spec: &Spec, plan: &Plan, files: Vec<File>) {
    let is_slow = spec
        .events
        .iter()
        .filter_map(|event| event.attr.syntax.as_ref())
        .any(|(syntax, _)| syntax.is_tracepoint() || syntax.is_uprobe() || syntax.kernel_symbol().is_some());
    if is_slow && plan.events.iter().all(|event| !event.cpu_wide) {
        // If no thread can be had, the files are dropped here.
        _ = std::thread::Builder::new().spawn(move || drop(files));
    }
}

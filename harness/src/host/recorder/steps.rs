//! Serves one workload to its end, and accounts for what it did.

use super::account;
use super::disturbance::Baseline;
use super::ending::StopExplainer;
use super::events::Events;
use super::scratch::Scratch;
use super::session::{Ending, Observer, Session};
use crate::host::NotRun;
use crate::host::machine::Machine;
use crate::host::plan::Plan;
use perfspec_core::journal::{Journal, Span, Stop};
use perfspec_core::needs::Missing;
use perfspec_core::spec::Spec;
use perfspec_records::capture;
use perfspec_workloads::Workload;
use std::time::Instant;

pub struct Steps<'a> {
    spec: &'a Spec,
    plan: &'a Plan,
    machine: &'a Machine,
    scratch: &'a Scratch,
    cpus: &'a [u32],
    baseline: Baseline,
    started: Instant,
}

pub struct Ran {
    pub journal: Journal,
    /// The tasks and mappings that existed when the measured steps began.
    pub tasks: Vec<capture::Task>,
    pub mappings: Vec<capture::Mapping>,
    /// How the machine disturbed the run, if it did.
    pub disturbance: Option<Missing>,
}

impl<'a> Steps<'a> {
    /// Call this before the workload starts.
    pub fn new(
        spec: &'a Spec,
        plan: &'a Plan,
        machine: &'a Machine,
        scratch: &'a Scratch,
        cpus: &'a [u32],
    ) -> Steps<'a> {
        Steps { spec, plan, machine, scratch, cpus, baseline: Baseline::take(spec), started: Instant::now() }
    }

    /// Returns while the workload's main task is still there, unless a step has ended it.
    pub fn run(
        self,
        workload: &mut Workload,
        events: &mut Events<'_>,
        observer: Option<&mut dyn Observer>,
    ) -> Result<Ran, NotRun> {
        let Steps { spec, plan, machine, scratch, cpus, baseline, started } = self;
        let stderr = workload.take_stderr();
        let mut session = Session::new(spec, plan, workload, events, stderr, baseline);
        let ending = session.serve(observer)?;
        if !matches!(ending, Ending::Finished) {
            // The workload may still be running, and an overwritten ring can be read only while nothing writes to it.
            session.events.disable_all();
        }
        session.mark("end");
        let mut damage = None;
        for event in 0..plan.events.len() {
            damage = damage.or(session.events.finish(event).err());
        }

        let entries = session.reports.among(workload.log());
        let stop = StopExplainer { spec, plan, machine, workload, entries: &entries }.explain(ending)?;
        let output = String::from_utf8_lossy(&session.output).into_owned();

        let mut journal = account::journal(&entries, workload.pid(), &spec.names, session.events, &session.mappings);
        if workload.log_has_overflowed() {
            return Err(NotRun::Fault(account::overflow(&journal, &spec.names)));
        }
        match stop.or(damage) {
            Some(stop) => journal.stop = Some(Stop { output, ..stop }),
            None => journal.output = output,
        }
        session.follower.explain(&mut journal);
        let (ledger, stacks) = (&mut journal.ledger, workload.stacks());
        ledger.tasks.append(&mut session.reports.threads);
        ledger.stacks = Span { start: stacks.start, len: stacks.len };
        ledger.cgroups = scratch.cgroups(&spec.names);
        ledger.files.clone_from(&scratch.files);
        ledger.cpus = cpus.to_vec();
        ledger.elapsed = started.elapsed().as_nanos() as u64;
        let is_whole = journal.stop.is_none();
        let disturbance = is_whole
            .then(|| session.baseline.disturbance(spec, plan, machine, &journal.ledger, workload.pid()))
            .flatten();
        Ok(Ran { journal, tasks: session.tasks, mappings: session.mappings, disturbance })
    }
}

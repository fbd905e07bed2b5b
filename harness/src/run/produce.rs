//! The producer: the half of a run that records and judges, on the machine under test.

use super::{Consumer, Fetch, Finished, Flow, Job, Mode, RunEvent, RunPlan};
use crate::host::machine::kernel_log::{Unchecked, Watch};
use crate::host::machine::{Facts, Machine};
use crate::host::recorder::Recording;
use crate::suite::case::{Case, Context, StoredCapture};
use crate::suite::{self, SuiteCase};
use crate::util::secrets::Secrets;
use anyhow::{Result, bail, ensure};
use perfspec_core::judge::{Outcome, Verdict, coverage};
use perfspec_records::text::matches_pattern;
use perfspec_workloads::Workload;
use std::collections::HashSet;
use std::io::Write;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

/// Runs the job on this machine.
pub fn produce<C: Consumer + ?Sized>(job: &Job, consumer: &mut C) -> Result<()> {
    let producer = Producer::new(job);
    producer.check_kernel()?;
    let mut entries = suite::load(&job.specs, &job.selection, &producer.context.machine)?;
    if !matches!(job.mode, Mode::Run) && entries.len() > 1 {
        let names: Vec<&str> = entries.iter().map(|entry| entry.case.name.as_str()).collect();
        bail!("this takes one case; pick it with --exact --filter NAME from:\n  {}", names.join("\n  "));
    }
    let consumer = Mutex::new(consumer);
    producer.plan(entries.iter(), &consumer)?;
    producer.try_suspects(job, &entries, &consumer)?;
    let settled = HashSet::<&String>::from_iter(job.done.iter().chain(&job.suspects));
    entries.retain(|entry| !settled.contains(&entry.case.name));

    let (repeat, next) = (job.repeat as usize, AtomicUsize::new(0));
    let work = || {
        while let Some(entry) = entries.get(next.fetch_add(1, Ordering::Relaxed) / repeat) {
            if producer.run(&entry.case, &consumer)? == Flow::Stop {
                break;
            }
        }
        anyhow::Ok(())
    };
    let jobs = job.jobs.unwrap_or_else(|| thread::available_parallelism().map_or(1, usize::from));
    thread::scope(|scope| {
        // If no more threads can be started, those that exist do the work.
        let spawn = |_| thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, work).ok();
        let helpers: Vec<_> = (1..jobs.min(entries.len() * repeat)).map_while(spawn).collect();
        work()?;
        helpers.into_iter().try_for_each(|helper| helper.join().unwrap_or_else(|panic| panic::resume_unwind(panic)))
    })
}

/// Runs cases from any number of threads, and reports to one consumer.
pub struct Producer {
    pub context: Context,
    mode: Mode,
    /// The file that `--from` names.
    stored: Option<StoredCapture>,
    coverage: bool,
    expected_kernel: Option<String>,
    is_stored: bool,
    /// The log is not watched when nothing is recorded, since the running kernel then has no part in the verdict.
    kernel_log: Option<Mutex<Watch>>,
    stopped: AtomicBool,
}

impl Drop for Producer {
    fn drop(&mut self) {
        // A worker thread does this as it ends, but the main thread's destructors may never run.
        Workload::free_spares();
    }
}

impl Producer {
    pub fn new(job: &Job) -> Producer {
        let mut machine = Machine::new(job.allow_host_changes);
        machine.allow_hotplug = job.allow_hotplug;
        machine.chosen_perf.clone_from(&job.perf);
        machine.upstream_kernel = job.upstream_kernel();
        let stored = job.mode.stored_capture().map(|path| StoredCapture::read(path));
        machine.target = stored.as_ref().and_then(|stored| stored.origin()?.target()).unwrap_or(machine.target);
        let context = Context { machine, runner: job.runner_class(), hazardous: job.hazardous };
        // Most warnings fire only once, so a run with a profile reports all of them since the boot.
        let since_boot = job.profile.is_some() && !job.log_is_checked_elsewhere;
        let kernel_log = job.mode.stored_capture().is_none().then(|| Mutex::new(Watch::start(since_boot)));
        Producer {
            context,
            mode: job.mode.clone(),
            stored,
            coverage: job.coverage,
            expected_kernel: job.expected_kernel.clone(),
            is_stored: job.is_stored,
            kernel_log,
            stopped: AtomicBool::new(false),
        }
    }

    /// Fails unless the kernel is the one that the job expects.
    pub fn check_kernel(&self) -> Result<()> {
        let Some(expected) = &self.expected_kernel else { return Ok(()) };
        let release = self.recorded_on().unwrap_or_else(|| self.context.machine.facts().clone()).kernel;
        ensure!(
            matches_pattern(expected.trim(), &release),
            "the kernel is {release}, not the expected {expected}, so nothing was run"
        );
        Ok(())
    }

    pub fn plan<'a, C: Consumer + ?Sized>(
        &self,
        entries: impl Iterator<Item = &'a SuiteCase>,
        consumer: &Mutex<&mut C>,
    ) -> Result<()> {
        if self.mode.stored_capture().is_none() {
            self.context.machine.hold_dummy_event();
        }
        let warnings = self.new_warnings();
        // Discard the warnings that code other than perf logged before the run.
        self.notes_on_other_warnings();
        let machine = &self.context.machine;
        let own_facts = || if self.is_stored { machine.facts_with_identity() } else { machine.facts().clone() };
        let entries = Vec::from_iter(entries);
        let uses_perf = entries.iter().any(|entry| entry.case.spec.uses_perf());
        let perf = || uses_perf.then(|| machine.perf().ok()?.version.clone()).flatten();
        let plan = RunPlan {
            machine: self.recorded_on().unwrap_or_else(|| Facts { perf: perf(), ..own_facts() }),
            cases: entries.into_iter().map(|entry| (entry.case.name.clone(), entry.spec)).collect(),
            kernel_log_unchecked: warnings.as_ref().err().map(Unchecked::to_string),
        };
        self.send(consumer, RunEvent::Planned(plan), None)?;
        self.send_warnings(consumer, warnings.unwrap_or_default(), None)
    }

    /// Describes the machine that a stored capture came from, which decides the snapshot variant.
    fn recorded_on(&self) -> Option<Facts> {
        let stored = self.stored.as_ref()?;
        let origin = stored.origin()?.clone();
        let settings = Facts::page_setting(origin.pages).into_iter().collect();
        let (kernel, arch, cpu, cpus) = (origin.kernel_release, origin.arch, origin.cpuid, origin.cpus);
        Some(Facts { kernel, arch, cpu, cpus, settings, perf: stored.perf_version(), ..Facts::default() })
    }

    /// Runs the job's suspects one at a time. Nothing else may run meanwhile.
    pub fn try_suspects<C: Consumer + ?Sized>(
        &self,
        job: &Job,
        entries: &[SuiteCase],
        consumer: &Mutex<&mut C>,
    ) -> Result<()> {
        let is_open = |name: &String| job.suspects.contains(name) && !job.done.contains(name);
        for entry in entries.iter().filter(|entry| is_open(&entry.case.name)) {
            for left in (0..job.repeat).rev() {
                let wait = if left == 0 { job.wait_after_suspect } else { Duration::ZERO };
                if self.run_and_wait(&entry.case, wait, consumer)? == Flow::Stop {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Runs the case once, unless the consumer has asked to stop.
    pub fn run<C: Consumer + ?Sized>(&self, case: &Case, consumer: &Mutex<&mut C>) -> Result<Flow> {
        self.run_and_wait(case, Duration::ZERO, consumer)
    }

    fn run_and_wait<C: Consumer + ?Sized>(
        &self,
        case: &Case,
        wait: Duration,
        consumer: &Mutex<&mut C>,
    ) -> Result<Flow> {
        let name = case.name.clone();
        if self.stopped.load(Ordering::SeqCst)
            || self.send(consumer, RunEvent::Started { name: name.clone() }, None)? == Flow::Stop
        {
            return Ok(Flow::Stop);
        }
        let started = Instant::now();
        let (mut outcome, recording) = self.outcome(case);
        if self.coverage {
            let passed = outcome.verdict == Verdict::Pass;
            outcome.covered = coverage::asserted(&case.spec, passed.then_some(&outcome.selected));
            outcome.mutated = recording.as_ref().filter(|_| passed).and_then(|recording| case.mutate(recording));
        }
        if !self.is_stored {
            // Only stored results have a use for the rows, and a guest would take long to send them.
            outcome.rows = Vec::new();
        }
        let took = started.elapsed();
        thread::sleep(wait);
        let mut warnings = self.new_warnings().unwrap_or_default();
        outcome.notes.extend(self.notes_on_other_warnings());
        let finished = Finished { name: name.clone(), outcome, took, fatal: false };
        let mut fetch = recording.map(|mut recording| move |out: &mut dyn Write| Ok(recording.write(&case.spec, out)?));
        let flow = self.send(consumer, RunEvent::Finished(finished), fetch.as_mut().map(|fetch| fetch as Fetch<'_>))?;
        warnings.extend(self.new_warnings().unwrap_or_default());
        self.send_warnings(consumer, warnings, Some(name))?;
        Ok(flow)
    }

    fn new_warnings(&self) -> Result<Vec<String>, Unchecked> {
        let Some(log) = &self.kernel_log else { return Ok(Vec::new()) };
        log.lock().unwrap_or_else(PoisonError::into_inner).new_warnings()
    }

    fn notes_on_other_warnings(&self) -> Vec<String> {
        let Some(log) = &self.kernel_log else { return Vec::new() };
        let others = log.lock().unwrap_or_else(PoisonError::into_inner).other_warnings();
        others
            .iter()
            .map(|text| format!("the kernel warned meanwhile, and perf's code was not in the report: {text}"))
            .collect()
    }

    fn send_warnings<C: Consumer + ?Sized>(
        &self,
        consumer: &Mutex<&mut C>,
        warnings: Vec<String>,
        after: Option<String>,
    ) -> Result<()> {
        let mut events = warnings.into_iter().map(|text| RunEvent::KernelWarning { text, after: after.clone() });
        events.try_for_each(|event| self.send(consumer, event, None).map(drop))
    }

    fn outcome(&self, case: &Case) -> (Outcome, Option<Recording>) {
        let run = || match (&self.stored, &self.mode) {
            (Some(stored), _) => (case.judge_file(stored, &self.context), None),
            (None, Mode::Record) => case.record_unjudged(&self.context),
            (None, _) => {
                let (mut outcome, recording) = case.run(&self.context);
                outcome.outline = recording.as_ref().filter(|_| self.is_stored).and_then(|own| case.outline(own));
                (outcome, recording)
            }
        };
        panic::catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|panic| {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            (Outcome::error(format!("perfspec has a bug: {}", message.unwrap_or("it panicked"))), None)
        })
    }

    fn send<C: Consumer + ?Sized>(
        &self,
        to: &Mutex<&mut C>,
        mut event: RunEvent,
        capture: Option<Fetch<'_>>,
    ) -> Result<Flow> {
        crate::util::interrupt::halt_if_arrived();
        // Every result comes from these events, and only this side knows the kernel's whole command line.
        match &mut event {
            RunEvent::Finished(finished) => Secrets::own().scrub_outcome(&mut finished.outcome),
            RunEvent::KernelWarning { text, .. } => Secrets::own().scrub(text),
            RunEvent::Planned(_) | RunEvent::Started { .. } => {}
        }
        let answer = to.lock().unwrap_or_else(PoisonError::into_inner).consume(event, capture);
        if !matches!(answer, Ok(Flow::Continue)) {
            self.stopped.store(true, Ordering::SeqCst);
        }
        answer
    }
}

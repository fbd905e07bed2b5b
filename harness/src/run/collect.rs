//! The consumer that `run` and `cargo test` use. It turns events into results, and stores and shows them.

use super::captures::Captures;
use super::kernel_findings::KernelFindings;
use super::resume::Resumption;
use super::series::Series;
use super::settle::{Rules, Snapshots};
use super::{Consumer, Fetch, Finished, Flow, Job, Mode, RunEvent, RunPlan};
use crate::results::invocation::Invocation;
use crate::results::{CaseResult, Folder, KERNEL_LOG, Run, RunHeader, RunRules, top_folder};
use crate::suite::CaseFeatures;
use crate::suite::snapshot::{SnapshotFile, SnapshotFolders};
use crate::util::terminal;
use anyhow::{Context, Result};
use perfspec_core::spec::BUG_FOLDER;
use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

/// Shows the progress of a run.
pub trait Progress: Send {
    /// The plan has this many cases, and this many runs of them are still to come.
    fn planned(&self, cases: usize, runs: u64) -> io::Result<()>;
    /// One run of one case starts as soon as this returns.
    fn started(&self, name: &str) -> io::Result<()>;
    /// The kernel has logged a warning.
    fn warned(&self, text: &str) -> io::Result<()>;
    /// One run of one case has ended.
    fn advance(&self);
    /// A case has its final result.
    fn settled(&self, result: &CaseResult) -> io::Result<()>;
}

pub struct Options {
    pub snapshots: Snapshots,
    pub fail_fast: bool,
    pub out: Option<Folder>,
    pub live: Option<Box<dyn Progress>>,
    /// How the run was started.
    pub invocation: Invocation,
}

pub struct Collector {
    job: Job,
    options: Options,
    header: RunHeader,
    snapshot_folders: SnapshotFolders,
    cases: HashMap<String, Slot>,
    /// The features of the cases of each spec that has a result.
    loaded: HashMap<usize, Vec<CaseFeatures>>,
    resumption: Option<Arc<Resumption>>,
    findings: KernelFindings,
    /// The findings as a result, if there are any.
    kernel_log: Option<CaseResult>,
    captures: Captures,
    stopped: bool,
}

/// A planned case.
struct Slot {
    spec: usize,
    series: Option<Series>,
    /// The snapshot that applies, from the first run that needed it until the case has its result.
    snapshot: Option<SnapshotFile>,
    /// The kept capture, or why it could not be kept.
    capture: Option<Result<PathBuf>>,
    result: Option<CaseResult>,
}

impl Consumer for Collector {
    fn consume(&mut self, event: RunEvent, capture: Option<Fetch<'_>>) -> Result<Flow> {
        match event {
            RunEvent::Planned(plan) => self.plan(plan)?,
            RunEvent::Started { name } => self.start(&name)?,
            RunEvent::Finished(finished) => self.add(finished, capture)?,
            RunEvent::KernelWarning { text, after } => self.warn(&text, after.as_deref())?,
        }
        Ok(if self.stopped { Flow::Stop } else { Flow::Continue })
    }
}

impl Collector {
    pub fn new(job: &Job, options: Options) -> Collector {
        Collector {
            job: job.clone(),
            captures: Captures::new(options.out.as_ref()),
            options,
            header: RunHeader::default(),
            snapshot_folders: SnapshotFolders::default(),
            cases: HashMap::new(),
            loaded: HashMap::new(),
            resumption: None,
            findings: KernelFindings::default(),
            kernel_log: None,
            stopped: false,
        }
    }

    /// Makes the collector go on with the run in its result folder, if there is one, and narrows the job to what is left.
    pub fn resume(&mut self, job: &mut Job) -> Result<()> {
        let Some(earlier) = self.options.out.as_ref().map(Folder::earlier).transpose()?.flatten() else {
            return Ok(());
        };
        let resumption = Resumption::of(earlier, self.options.invocation.guest.is_some());
        resumption.narrow(job);
        self.resumption = Some(Arc::new(resumption));
        Ok(())
    }

    /// Notes in the result folder that the run ends with this error.
    pub fn give_up(&self, error: &anyhow::Error) {
        self.options.out.iter().for_each(|out| out.give_up(error));
    }

    pub fn result(&self, name: &str) -> Option<&CaseResult> {
        if name == KERNEL_LOG { self.kernel_log.as_ref() } else { self.cases.get(name)?.result.as_ref() }
    }

    /// Marks the result folder as complete.
    pub fn finish(&mut self) -> Result<Run> {
        for name in self.header.plan.clone() {
            // A stop can end a case before all of its repeats. The runs so far still count.
            self.settle(&name)?;
        }
        if let Some(resumption) = self.resumption.clone() {
            resumption.unexplained().into_iter().for_each(|(failure, details)| _ = self.findings.add(failure, details));
            self.store_findings()?;
        }
        let mut cases: Vec<CaseResult> =
            self.header.plan.iter().filter_map(|name| self.result(name).cloned()).collect();
        if let Some(out) = &self.options.out {
            out.finish(cases.len() < self.header.plan.len())?;
        }
        cases.extend(self.kernel_log.clone());
        if let (Some(live), Some(warnings)) = (&self.options.live, &self.kernel_log) {
            live.settled(warnings)?;
        }
        Ok(Run { header: self.header.clone(), cases, ..Run::default() })
    }

    fn plan(&mut self, plan: RunPlan) -> Result<()> {
        let folders = self.job.specs.iter().filter_map(|spec| top_folder(&spec.name));
        let spec_folders = BTreeSet::from_iter(folders.filter(|folder| *folder != BUG_FOLDER));
        self.header = RunHeader {
            perfspec: env!("CARGO_PKG_VERSION").to_owned(),
            suite_hash: self.job.is_stored.then(|| crate::suite::hash(&self.job.specs)),
            started: SystemTime::UNIX_EPOCH.elapsed().ok().map(|time| time.as_secs()),
            machine: plan.machine,
            upstream_kernel: self.job.upstream_kernel(),
            runner: self.job.runner_class(),
            shard: self.job.selection.shard,
            directory: std::env::current_dir().unwrap_or_default().display().to_string(),
            plan: plan.cases.iter().map(|(name, _)| name.clone()).collect(),
            spec_folders: spec_folders.into_iter().map(str::to_owned).collect(),
            kernel_log_unchecked: plan.kernel_log_unchecked,
        };
        let slot = |(name, spec)| (name, Slot { spec, series: None, snapshot: None, capture: None, result: None });
        self.cases = plan.cases.into_iter().map(slot).collect();
        match self.resumption.clone() {
            Some(resumption) => self.take_over(&resumption),
            None => {
                let rules = self.run_rules();
                self.options.out.as_mut().map_or(Ok(()), |out| out.plan(&self.header, &rules))?;
                self.announce_plan()
            }
        }
    }

    fn run_rules(&self) -> RunRules {
        RunRules {
            repeat: self.job.repeat,
            no_snapshots: matches!(self.options.snapshots, Snapshots::Ignore),
            update: matches!(self.options.snapshots, Snapshots::Update),
            from: if let Mode::Judge(capture) = &self.job.mode { Some(capture.clone()) } else { None },
        }
    }

    fn announce_plan(&self) -> Result<()> {
        let Some(live) = &self.options.live else { return Ok(()) };
        let left = self.cases.values().filter(|slot| slot.result.is_none()).count();
        live.planned(self.cases.len(), left as u64 * u64::from(self.job.repeat))?;
        Ok(self.header.plan.iter().filter_map(|name| self.result(name)).try_for_each(|result| live.settled(result))?)
    }

    /// Takes the results of the earlier attempts, and fails the case that ended the last one.
    fn take_over(&mut self, resumption: &Resumption) -> Result<()> {
        let rules = self.run_rules();
        let out = self.options.out.as_mut().context("only a run with a result folder can be resumed")?;
        resumption
            .check(&self.header, &rules)
            .with_context(|| format!("cannot resume the run in {}", out.path().display()))?;
        let now = std::mem::take(&mut self.header);
        let kernel_log_unchecked = resumption.header.kernel_log_unchecked.clone().or(now.kernel_log_unchecked);
        self.header = RunHeader { plan: now.plan, kernel_log_unchecked, ..resumption.header.clone() };
        out.resume(&self.header, &resumption.attempts, &rules)?;
        terminal::tell(format_args!("note: {}", resumption.announcement(self.cases.len())));
        for result in &resumption.results {
            self.stopped |= result.is_bad() && self.options.fail_fast;
            if let Some(slot) = self.cases.get_mut(&result.name) {
                slot.result = Some(result.clone());
            } else if result.name == KERNEL_LOG {
                (self.findings, self.kernel_log) = (KernelFindings::restored(result), Some(result.clone()));
            }
        }
        self.announce_plan()?;
        let convicted = |(name, outcome)| Finished { name, outcome, took: Duration::ZERO, fatal: true };
        resumption.convictions().into_iter().map(convicted).try_for_each(|finished| self.add(finished, None))
    }

    fn start(&mut self, name: &str) -> Result<()> {
        let first_run = self.cases.get(name).is_some_and(|slot| slot.series.is_none() && slot.result.is_none());
        if self.stopped {
            return Ok(());
        }
        self.options.out.as_ref().filter(|_| first_run).map_or(Ok(()), |out| out.start(name, None))?;
        Ok(self.options.live.as_ref().map_or(Ok(()), |live| live.started(name))?)
    }

    fn add(&mut self, finished: Finished, capture: Option<Fetch<'_>>) -> Result<()> {
        let Finished { name, mut outcome, took, fatal } = finished;
        let slot = self.cases.get_mut(&name).with_context(|| format!("{name} ran but was not planned"))?;
        if slot.result.is_some() {
            return Ok(());
        }
        let spec = self.job.specs.get(slot.spec).context("a case has no spec")?;
        let (snapshots, profile) = (self.options.snapshots, self.job.profile.as_ref());
        let rules = Rules { snapshots, folders: &self.snapshot_folders, profile, header: &self.header };
        let series = slot.series.get_or_insert_default();
        series.check_stability(&mut outcome);
        let is_reported = series.add(rules.settle(&name, spec, &mut slot.snapshot, outcome), took);
        let complete = series.runs() >= self.job.repeat || fatal || (series.is_bad() && self.options.fail_fast);
        if let Some(failed) = series.bad_run().filter(|_| is_reported) {
            self.options.out.as_ref().filter(|_| !complete).map_or(Ok(()), |out| out.start(&name, Some(failed)))?;
            let is_again = matches!(slot.capture, Some(Ok(_)));
            let earlier = self.options.out.as_ref().and_then(|out| out.earlier_capture(&name));
            slot.capture = capture.map(|fetch| self.captures.keep(&self.job, &name, is_again, earlier, fetch));
        }
        if let Some(live) = &self.options.live {
            live.advance();
        }
        if complete { self.settle(&name) } else { Ok(()) }
    }

    /// Works out a case's final result, stores it and shows it.
    fn settle(&mut self, name: &str) -> Result<()> {
        let Some(slot) = self.cases.get_mut(name) else { return Ok(()) };
        let Some(mut result) = slot.series.take().and_then(Series::merged) else { return Ok(()) };
        let spec = self.job.specs.get(slot.spec).context("a case has no spec")?;
        let (snapshots, profile) = (self.options.snapshots, self.job.profile.as_ref());
        let rules = Rules { snapshots, folders: &self.snapshot_folders, profile, header: &self.header };
        self.resumption.iter().for_each(|resumption| resumption.complete(&mut result));
        if let Some(file) = slot.snapshot.take() {
            rules.update_snapshot(&file, &mut result);
        }
        match slot.capture.take() {
            Some(Ok(path)) => result.capture = Some(path),
            Some(Err(error)) => result.notes.push(format!("the capture was not kept: {error:#}")),
            None => {}
        }
        self.stopped |= result.is_bad() && self.options.fail_fast;
        // A case that did not fail needs its promise, rows, features and command only in a result folder, for `diff`.
        if result.is_bad() || self.options.out.is_some() {
            result.rerun = Some(result.invocation.insert(self.options.invocation.of_spec(spec)).rerun(name));
            let cases = self.loaded.entry(slot.spec).or_insert_with(|| spec.features());
            let own = cases.iter().find(|case| case.describes(name));
            result.about = own.map(|case| case.about.clone());
            if let Some(case) = own.filter(|_| self.options.out.is_some()) {
                (result.features, result.size) = (case.features.clone(), Some(case.size));
            }
        }
        if self.options.out.is_none() {
            result.rows = Vec::new();
        }
        let result = slot.result.insert(result);
        let stored = self.options.out.as_ref().map_or(Ok(()), |out| out.record(result));
        self.options.live.as_ref().map_or(Ok(()), |live| live.settled(result))?;
        stored
    }

    fn warn(&mut self, text: &str, after: Option<&str>) -> Result<()> {
        self.findings.add_warning(text, after);
        self.store_findings()?;
        Ok(self.options.live.as_ref().map_or(Ok(()), |live| live.warned(text))?)
    }

    fn store_findings(&mut self) -> Result<()> {
        self.kernel_log = self.findings.result(self.job.profile.as_ref(), &self.header);
        let Some(result) = &self.kernel_log else { return Ok(()) };
        self.stopped |= self.options.fail_fast && result.is_bad();
        self.options.out.as_ref().map_or(Ok(()), |out| out.record(result))
    }
}

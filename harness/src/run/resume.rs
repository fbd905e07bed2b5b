//! Goes on with a run that died: finds out how it died, which case is guilty, and which cases are still to run.

use super::Job;
use crate::host::machine::kernel_log::{LastWords, panic_in};
use crate::results::{Attempt, CaseResult, Death, DeathKind, Earlier, KERNEL_LOG, RunHeader, RunRules, Unfinished};
use anyhow::{Result, bail, ensure};
use perfspec_core::judge::{Failure, FailureKey, Outcome};
use perfspec_records::text::{counted, indented, listed, matches_pattern};
use std::collections::BTreeSet;
use std::time::Duration;

/// A kernel can crash some time after the call that harmed it, as in an RCU callback. A suspect therefore counts as
/// running for this much longer.
const LATE_CRASH: Duration = Duration::from_secs(1);

/// The boot parameters that may differ between attempts. A boot loader or `vm` sets some of them, and the others only
/// decide what a crash does or how it is reported.
const FREE_PARAMETERS: &str = "BOOT_IMAGE initrd tsc_early_khz *panic* oops console earlycon earlyprintk netconsole \
    *loglevel quiet debug printk.* pstore* efi_pstore.* ramoops.* memmap reserve_mem crashkernel";

pub struct Resumption {
    pub header: RunHeader,
    pub results: Vec<CaseResult>,
    /// Each attempt so far, with its death if it had one.
    pub attempts: Vec<Attempt>,
    was_finished: bool,
    /// Whether the plan has only the cases that started, as it does under nextest.
    has_partial_plan: bool,
}

impl Resumption {
    /// Examines a result folder's run, and changes nothing. A run in a guest reports the guest's crashes itself, so its
    /// own death says nothing about a case.
    pub fn of(earlier: Earlier, is_in_guest: bool) -> Resumption {
        let Earlier { run, mut attempts, is_shared } = earlier;
        if attempts.is_empty() {
            attempts.push(Attempt { started: run.header.started.unwrap_or_default(), ..Attempt::default() });
        }
        let was_finished = run.unfinished.is_none() && run.unrun().is_empty() && !is_shared;
        let last = attempts.last_mut().filter(|last| last.death.is_none());
        if let Some((last, unfinished)) = last.zip(run.unfinished) {
            last.interrupted |= is_in_guest;
            last.death = Some(examine(last, unfinished, &run.header.machine.kernel));
        }
        Resumption { header: run.header, results: run.cases, attempts, was_finished, has_partial_plan: is_shared }
    }

    /// Makes the job leave out the cases that have a verdict, and try the suspects alone.
    pub fn narrow(&self, job: &mut Job) {
        let (guilty, suspects): (Vec<&str>, Vec<&str>) = self.open_cases().partition(|case| self.guilt(case).is_some());
        job.done = self.results.iter().map(|result| &*result.name).chain(guilty).map(str::to_owned).collect();
        job.suspects = suspects.into_iter().map(str::to_owned).collect();
        if self.deaths().any(|death| death.kind == DeathKind::Restart) {
            job.wait_after_suspect = LATE_CRASH;
        }
    }

    /// Refuses a run whose facts are not those of the folder, because the folder would then misdescribe its results.
    pub fn check(&self, now: &RunHeader, rules: &RunRules) -> Result<()> {
        if let Some(was) = self.attempts.iter().find_map(|attempt| attempt.rules.as_ref()) {
            let options = [
                ("--repeat", was.repeat == rules.repeat),
                ("--no-snapshots", was.no_snapshots == rules.no_snapshots),
                ("--update", was.update == rules.update),
                ("--from", was.from == rules.from),
            ];
            for (option, is_same) in options {
                ensure!(is_same, "it differs from this one in {option}; give the same options as before");
            }
        }
        for ((name, was), (_, is)) in facts(&self.header).into_iter().zip(facts(now)) {
            if let Some((was, is)) = was.zip(is).filter(|(was, is)| was != is) {
                bail!("it is from another {name}: that was `{was}`, and this is `{is}`");
            }
        }
        let [was, is] = [&self.header, now].map(|header| BTreeSet::from_iter(&header.plan));
        let (lacked, added) = (was.difference(&is).next(), is.difference(&was).next());
        match (lacked, added.filter(|_| !self.has_partial_plan)) {
            (Some(name), _) => bail!("it has other cases, such as {name}; give the same filters as before"),
            (_, Some(name)) => bail!("it did not plan the case {name}; give the same filters as before"),
            (None, None) => Ok(()),
        }
    }

    /// Says what this attempt will do, in one sentence.
    pub fn announcement(&self, planned: usize) -> String {
        if self.was_finished {
            return "the run had finished, so its results are shown again and no case runs".to_owned();
        }
        let done = self.results.iter().filter(|result| result.name != KERNEL_LOG).count();
        let how = self.attempts.last().and_then(|last| last.death.as_ref()).map(|death| format!("; {}", death.story()));
        format!("resuming after {done} of {}{}", counted(planned, "case"), how.unwrap_or_default())
    }

    /// Returns the outcomes of the guilty cases that have no result yet.
    pub fn convictions(&self) -> Vec<(String, Outcome)> {
        let convict = |case: &str| {
            let death = self.guilt(case)?;
            let failure = match death.kind {
                DeathKind::Restart => Failure::new(FailureKey::KernelLost, format!("{} during this case", death.what)),
                DeathKind::Kill | DeathKind::Error => {
                    Failure::new(FailureKey::RunKilled, format!("{} during this case", death.what))
                }
                DeathKind::Interrupt => Failure::new(
                    FailureKey::RunKilled,
                    "the run was interrupted twice during this case, so it may hang",
                ),
            };
            Some((case.to_owned(), Outcome { details: death.details.clone(), ..Outcome::failed(failure) }))
        };
        self.open_cases().filter_map(convict).collect()
    }

    /// Adds to a case's result what the earlier attempts showed. Under `--repeat`, one of their runs may have failed.
    pub fn complete(&self, result: &mut CaseResult) {
        let name = result.name.clone();
        for death in self.deaths().filter(|death| death.cases.contains(&name)) {
            match death.failed.iter().find(|failed| failed.name == name) {
                Some(failed) if result.is_bad() => {
                    result
                        .notes
                        .extend(failed.reason.iter().map(|why| format!("in a run before {}, {why}", death.what)));
                }
                Some(failed) => {
                    let (measures, seconds) = (std::mem::take(&mut result.measures), result.seconds);
                    *result = CaseResult { measures, seconds, ..failed.clone() };
                    result
                        .notes
                        .push(format!("this failure is from a run before {}; the later runs did not fail", death.what));
                }
                None => {}
            }
            if death.cases.len() > 1 && matches!(death.kind, DeathKind::Restart | DeathKind::Kill) {
                result.notes.push(format!("this case was tried alone, because {}", death.story()));
            }
        }
    }

    /// Returns a failure and its details for each restart that no case is guilty of. Such a crash must still fail the run.
    pub fn unexplained(&self) -> Vec<(Failure, &str)> {
        let is_explained = |death: &Death| {
            death.cases.iter().filter_map(|case| self.guilt(case)).any(|own| own.kind == DeathKind::Restart)
        };
        let restarts = self.deaths().filter(|death| death.kind == DeathKind::Restart && !is_explained(death));
        let failure = |death: &Death| {
            let alone = if death.cases.is_empty() { "" } else { ", and none of them did that alone" };
            Failure::new(FailureKey::KernelLost, death.story() + alone)
        };
        restarts.map(|death| (failure(death), death.details.as_str())).collect()
    }

    fn deaths(&self) -> impl Iterator<Item = &Death> {
        self.attempts.iter().filter_map(|attempt| attempt.death.as_ref())
    }

    /// Lists the cases that were running at some death, and have no result.
    fn open_cases(&self) -> impl Iterator<Item = &str> {
        let cases = BTreeSet::from_iter(self.deaths().flat_map(|death| &death.cases));
        cases.into_iter().filter(|case| self.results.iter().all(|result| result.name != **case)).map(String::as_str)
    }

    /// Returns the death at which only this case was running. One interrupt is forgiven, since people stop runs for
    /// reasons of their own. A second is not, or a job's time limit would meet the same hang for ever.
    fn guilt(&self, case: &str) -> Option<&Death> {
        let alone = self.deaths().filter(|death| death.cases == [case] && death.kind != DeathKind::Error);
        alone.enumerate().find(|(before, death)| death.kind != DeathKind::Interrupt || *before > 0).map(|own| own.1)
    }
}

impl Death {
    fn story(&self) -> String {
        match &self.cases[..] {
            [] => format!("{} between two cases", self.what),
            cases => format!("{} during {}", self.what, listed(cases)),
        }
    }
}

fn examine(attempt: &Attempt, unfinished: Unfinished, release: &str) -> Death {
    let (since, boot_id) = (attempt.start_time(), attempt.boot_id.as_deref());
    let gave_up = attempt.error.as_ref().map(|error| format!("perfspec gave up ({error})"));
    let (kind, what, words, silence) = if let Some(what) = &gave_up {
        (DeathKind::Error, what.as_str(), None, "")
    } else if attempt.interrupted {
        (DeathKind::Interrupt, "the run was interrupted", None, "")
    } else if attempt.is_of_earlier_boot() {
        let silence = "  Neither pstore nor the journal has a message from the end of that boot, or this user may not read \
                       them.\n  After a hang or a power cut, only a serial console may have one.\n";
        (DeathKind::Restart, "the machine went down", LastWords::of_earlier_boot(boot_id, release, since), silence)
    } else {
        let silence = "  The machine has not restarted, so this may have been a time limit or a `kill`.\n";
        (DeathKind::Kill, "perfspec was killed", LastWords::of_this_boot(since), silence)
    };
    let panic = words.as_ref().and_then(|words| panic_in(&words.text));
    let what = panic.map_or(what.to_owned(), |cause| format!("the kernel panicked ({cause})"));
    let quoted =
        |LastWords { source, text }| format!("  The last messages, from {source}:\n{}", indented(&text, "  | "));
    Death {
        kind,
        cases: unfinished.running,
        failed: unfinished.failed,
        what,
        details: words.map_or(silence.to_owned(), quoted),
    }
}

/// Lists the facts that all attempts must share. One that could not be read is `None`.
fn facts(header: &RunHeader) -> [(&'static str, Option<String>); 10] {
    let (machine, identity) = (&header.machine, &header.machine.identity);
    let matters = |word: &&str| {
        let name = word.split('=').next().unwrap_or_default();
        !FREE_PARAMETERS.split(' ').any(|pattern| matches_pattern(pattern, name))
    };
    let parameters = |line: &String| Vec::from_iter(line.split(' ').filter(matters)).join(" ");
    [
        ("kernel", Some(machine.kernel.clone())),
        ("build of the kernel", identity.version.clone()),
        ("build of the kernel", identity.build_id.clone()),
        ("kernel command line", identity.command_line.as_ref().map(parameters)),
        ("CPU", Some(machine.cpu.clone())),
        ("version of perfspec", Some(header.perfspec.clone())),
        ("suite, by the hash of its specs", header.suite_hash.clone()),
        ("version of perf", machine.perf.clone()),
        ("runner class", Some(header.runner.clone().unwrap_or("none".into()))),
        ("upstream release in its profile", Some(header.upstream_kernel.clone().unwrap_or("none".into()))),
    ]
}

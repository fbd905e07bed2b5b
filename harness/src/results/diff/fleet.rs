//! Pairs each runner's old and new results, and merges the changes that runners share. Only one pair of runs is in
//! memory at a time.

use super::across::{archs_differ, classify_across, name_syscalls};
use super::change::changed_transcripts;
use super::classify::classify;
use super::{Change, Comparison, Effect, Options, RunnerPair, Side, Subject, causes, facts, measures, waive};
use crate::results::{CaseResult, KERNEL_LOG, Run, RunHeader, Stored, WHOLE_RUN, migrate, top_folder};
use crate::suite::CaseFilter;
use anyhow::{Result, ensure};
use perfspec_core::judge::Verdict;
use perfspec_records::text::{counted, listed};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

#[derive(Default)]
struct Fleet {
    comparison: Comparison,
    changes: Vec<Change>,
    /// The index of each change of a case, by a hash of what other runners' changes must share with it.
    alike: HashMap<u64, usize>,
    /// One new result of each case that passed on some runner.
    passed: BTreeMap<String, CaseResult>,
    /// The cases that the filter leaves out.
    hidden: BTreeSet<String>,
    /// The top folders in which some new run has a case.
    folders_run: BTreeSet<String>,
}

pub fn compare(old: &[Stored], new: &[Stored], options: &Options<'_>) -> Result<Comparison> {
    let waiver_file = options.waivers.filter(|waivers| waivers.is_named).map(|waivers| waivers.path.clone());
    let comparison = Comparison { filter: options.filter.clone(), waiver_file, ..Comparison::default() };
    let mut fleet = Fleet { comparison, ..Fleet::default() };
    let stands_alone = |side: &[Stored]| side[0].label.is_empty();
    ensure!(
        !stands_alone(new) || old.len() == 1,
        "the old folder holds {} runs and the new one a single run; name the one to compare it with",
        old.len()
    );
    // A single run is the baseline for every new one. Otherwise runners pair up by their folders' names.
    let baseline = (stands_alone(old) || stands_alone(new)).then(|| old[0].read()).transpose()?;
    let baseline = baseline.map(|run| fleet.with_side(&old[0], run));
    let old_runners = Vec::from_iter(old.iter().filter(|old| baseline.is_none() && !old.is_only_trouble()));
    for gone in old_runners.iter().filter(|old| new.iter().all(|new| new.label != old.label)) {
        fleet.comparison.missing_runners.push(gone.label.clone());
        fleet.note(Subject::MissingResults, &gone.label, Effect::Regression, "missing from the new results".into());
    }
    let mut earlier: [Vec<CaseResult>; 2] = Default::default();
    for stored in new {
        for trouble in stored.trouble() {
            fleet.note(Subject::Trouble, &stored.label, Effect::Regression, trouble);
        }
        if stored.is_only_trouble() {
            fleet.comparison.missing_runners.push(stored.label.clone());
            continue;
        }
        let [was, is] = std::mem::take(&mut earlier);
        let own_old = old_runners.iter().find(|old| old.label == stored.label);
        let old_run = own_old.map(|own| fleet.usable(own, own.read_after(was))).transpose()?.flatten();
        if let Some(run) = fleet.usable(stored, stored.read_after(is))? {
            let old = own_old.zip(old_run).map(|(own, run)| fleet.with_side(own, run)).or(baseline.clone());
            if let Some(what) = fleet.unfinished(stored, &run) {
                fleet.note(Subject::UnfinishedRun, &stored.label, Effect::Regression, what);
            }
            earlier = fleet.add(old, Rc::new(run)).map(|run| run.and_then(Rc::into_inner).unwrap_or_default().cases);
        }
    }
    fleet.finish(options)
}

impl Fleet {
    /// Returns the run if it can be read, and notes it otherwise. One dead runner does not hold back the report on the
    /// rest of a fleet.
    fn usable(&mut self, stored: &Stored, run: Result<Run>) -> Result<Option<Run>> {
        match run {
            Err(error) if !stored.label.is_empty() => {
                self.note(Subject::MissingResults, &stored.label, Effect::Regression, format!("{error:#}"));
                self.comparison.unusable.push(format!("{error:#}"));
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    /// Says how far a run got, if not to its end. Such a run is compared, and is an error too, so no waiver can pass it.
    fn unfinished(&mut self, stored: &Stored, run: &Run) -> Option<String> {
        let unfinished = run.unfinished.as_ref()?;
        self.comparison.unusable.push(stored.refusal(unfinished));
        Some(unfinished.to_string())
    }

    /// Adds a change that concerns a whole runner.
    fn note(&mut self, subject: Subject, label: &str, effect: Effect, what: String) {
        let name = if label.is_empty() { WHOLE_RUN.to_owned() } else { format!("(runner {label})") };
        self.changes.push(Change::without_case(subject, name, effect, what, Vec::new()));
    }

    fn with_side(&mut self, stored: &Stored, run: Run) -> (Rc<Run>, Rc<Side>) {
        self.unfinished(stored, &run);
        let side = self.side(&run);
        (Rc::new(run), Rc::new(side))
    }

    fn side(&mut self, run: &Run) -> Side {
        let Comparison { cases, filter, .. } = &mut self.comparison;
        let mut verdicts = vec![None; cases.len()];
        for case in &run.cases {
            match cases.get(&case.name) {
                Some(&index) => verdicts[index] = Some(case.verdict),
                None if filter.matches(&case.name) => {
                    cases.insert(case.name.clone(), verdicts.len());
                    verdicts.push(Some(case.verdict));
                }
                None => _ = self.hidden.insert(case.name.clone()),
            }
        }
        Side { label: run.label.clone(), header: RunHeader { plan: Vec::new(), ..run.header.clone() }, verdicts }
    }

    /// Compares one runner's results, and gives them back.
    fn add(&mut self, old: Option<(Rc<Run>, Rc<Side>)>, mut new: Rc<Run>) -> [Option<Rc<Run>>; 2] {
        let ((mut old, old_side), index) = (old.unzip(), self.comparison.pairs.len());
        match &mut old {
            Some(old) => {
                migrate::pair(old, &mut new);
                if archs_differ(&old.header, &new.header) {
                    [old, &mut new].into_iter().for_each(name_syscalls);
                }
            }
            None => {
                self.note(Subject::MissingResults, &new.label, Effect::Other, "no old results to compare with".into())
            }
        }
        let runs = Runs { old: old.as_deref(), new: &new };
        for (name, [old, new]) in runs.cases() {
            let classified = runs.classify(name, old, new).map(|(effect, what)| (effect, what, None));
            let is_kept = |effect: Effect| runs.old.is_some() || effect.needs_decision();
            let mut found = Vec::from_iter(classified.filter(|&(effect, ..)| is_kept(effect)));
            for measure in old.zip(new).map(|(old, new)| measures::compare(old, new, index)).unwrap_or_default() {
                let what = format!("`{}` is {}", measure.name, measure.finding.words());
                found.extend(measure.finding.effect().map(|effect| (effect, what, Some(measure.clone()))));
                self.comparison.measures.push(measure);
            }
            for (effect, what, measure) in found {
                let place = *self.alike.entry(likeness(name, effect, &what, old, new)).or_insert(self.changes.len());
                if place == self.changes.len() {
                    let [old, new] = [old, new].map(|side| side.cloned().map(described));
                    self.changes.push(Change {
                        name: name.to_owned(),
                        subject: Subject::Case,
                        effect,
                        what,
                        old,
                        new,
                        measure,
                        on: Vec::new(),
                    });
                }
                self.changes[place].on.push(index);
            }
            if let Some(new) = new.filter(|new| new.verdict == Verdict::Pass && !self.passed.contains_key(name)) {
                self.passed.insert(name.to_owned(), new.clone());
            }
        }
        let gap =
            |what| Change::without_case(Subject::WholeRun, WHOLE_RUN.to_owned(), Effect::Undecided, what, vec![index]);
        self.changes.extend(runs.gaps(&self.comparison.filter).into_iter().map(gap));
        let folders = BTreeSet::from_iter(new.header.plan.iter().filter_map(|name| top_folder(name)));
        self.folders_run.extend(folders.into_iter().map(str::to_owned));
        let new_side = self.side(&new);
        self.comparison.pairs.push(RunnerPair { old: old_side, new: new_side });
        [old, Some(new)]
    }

    fn finish(mut self, options: &Options<'_>) -> Result<Comparison> {
        ensure!(
            self.hidden.is_empty() || !self.comparison.cases.is_empty(),
            "the filters leave no case of these results"
        );
        self.comparison.left_out = self.left_out();
        let Fleet { mut comparison, changes, passed, .. } = self;
        let population = causes::Population::of(&passed, &changes, false);
        let mut found = causes::find(changes, &passed, &population);
        // The filter comes last, so that it changes no cause's id.
        for cause in &mut found {
            cause.changes.retain(|change| !change.is_of_case() || options.filter.matches(&change.name));
        }
        found.retain(|cause| !cause.changes.is_empty());
        comparison.measures.retain(|measure| options.filter.matches(&measure.case));
        comparison.warnings = facts::warnings(&comparison);
        comparison.causes = waive::apply(found, options.waivers, &mut comparison);
        let all_facts = facts::OfRunners::new(&comparison.pairs);
        for cause in &mut comparison.causes {
            cause.set_apart_by = all_facts.setting_apart(cause, &comparison.cases, &comparison.pairs);
            cause.uses = options.programs.iter().filter_map(|program| program.of(cause, &population)).collect();
        }
        causes::sort(&mut comparison.causes);
        comparison.programs = options.programs.iter().map(|program| program.name.clone()).collect();
        comparison.facts = facts::changes(&comparison.pairs);
        Ok(comparison)
    }

    fn left_out(&self) -> Vec<String> {
        let headers = || self.comparison.pairs.iter().map(|pair| &pair.new.header);
        let folders = BTreeSet::from_iter(headers().flat_map(|header| &header.spec_folders));
        let unrun = folders.into_iter().filter(|folder| !self.folders_run.contains(*folder));
        let unrun = Vec::from_iter(unrun.map(|folder| format!("`{folder}`")));
        let unchecked = headers().find_map(|header| header.kernel_log_unchecked.as_ref());
        let all = [
            (!unrun.is_empty()).then(|| format!("The new run left out every case in {}", listed(&unrun))),
            (!self.hidden.is_empty()).then(|| format!("The filters leave out {}", counted(self.hidden.len(), "case"))),
            unchecked.map(|why| format!("The kernel's log: {why}")),
        ];
        all.into_iter().flatten().collect()
    }
}

fn described(mut result: CaseResult) -> CaseResult {
    migrate::describe(&mut result);
    result
}

/// One runner's results before and after the upgrade.
struct Runs<'a> {
    old: Option<&'a Run>,
    new: &'a Run,
}

impl<'a> Runs<'a> {
    /// Returns each case's old and new result.
    fn cases(&self) -> BTreeMap<&'a str, [Option<&'a CaseResult>; 2]> {
        let mut cases = BTreeMap::<&str, [Option<&CaseResult>; 2]>::new();
        for (side, run) in [self.old, Some(self.new)].into_iter().enumerate() {
            for case in run.iter().flat_map(|run| &run.cases) {
                cases.entry(&case.name).or_default()[side] = Some(case);
            }
        }
        self.new.header.plan.iter().for_each(|name| _ = cases.entry(name).or_default());
        cases
    }

    /// Classifies a case's results. A result that is missing because the run stopped early, lacks a shard, or did not
    /// check the kernel log, counts neither as a new case, nor as one that vanished, nor as a fix.
    fn classify(&self, name: &str, old: Option<&CaseResult>, new: Option<&CaseResult>) -> Option<(Effect, String)> {
        let undecided = |what: String| Some((Effect::Undecided, what));
        let is_planned = |run: &Run| run.header.plan.iter().any(|own| own == name);
        let stopped = |side: &str, run: &Run| {
            let was_running = run.unfinished.iter().flat_map(|own| &own.running).any(|own| own == name);
            let when = if was_running { "during" } else { "before" };
            undecided(format!("the {side} run stopped {when} the case"))
        };
        let shard_of = |run: Option<&Run>| run?.header.shard;
        let lacking = |side: &str, run: Option<&Run>| match (shard_of(run), &run?.missing_shards[..]) {
            (Some(shard), _) if shard_of(self.old) != shard_of(Some(self.new)) => {
                undecided(format!("the {side} results hold only shard {shard}"))
            }
            (_, [shard, ..]) => undecided(format!("the {side} results lack shard {shard}")),
            _ => None,
        };
        let is_log_whole = self.new.header.kernel_log_unchecked.is_none() && self.new.unfinished.is_none();
        match (old, new) {
            (_, None) if name == KERNEL_LOG && !is_log_whole => None,
            (_, None) if is_planned(self.new) => stopped("new", self.new),
            (None, Some(new)) if !new.is_bad() && self.old.is_some_and(is_planned) => stopped("old", self.old?),
            _ if name == KERNEL_LOG => classify(old, new),
            (None, Some(own)) if !own.is_bad() => lacking("old", self.old).or_else(|| classify(old, new)),
            (Some(_), None) => lacking("new", Some(self.new)).or_else(|| classify(old, new)),
            (Some(was), Some(is)) if self.old.is_some_and(|old| archs_differ(&old.header, &self.new.header)) => {
                classify_across(was, is)
            }
            _ => classify(old, new),
        }
    }

    /// Lists the reasons why the two runs cannot be compared completely.
    fn gaps(&self, filter: &CaseFilter) -> Vec<String> {
        let mut gaps = Vec::new();
        if self.new.only_skips(filter) && self.old.is_none_or(|old| old.only_skips(filter)) {
            gaps.push("every case skipped, so nothing was compared".to_owned());
        }
        if let Some(why) = &self.new.header.kernel_log_unchecked
            && self.old.is_some_and(|old| old.header.kernel_log_unchecked.is_none())
        {
            gaps.push(format!("only the old kernel's log was checked: {why}"));
        }
        gaps.extend(self.old.iter().flat_map(|old| &old.unfinished).map(|stop| format!("on the old side, {stop}")));
        for (side, run) in [("old", self.old), ("new", Some(self.new))] {
            let missing = run.iter().flat_map(|run| &run.missing_shards);
            gaps.extend(missing.map(|shard| format!("the {side} results lack shard {shard}")));
        }
        gaps
    }
}

/// Hashes what two runners' changes must share to be shown as one. The reason is used only if there is no transcript,
/// failure key or missing capability, because it holds counts and paths that differ between runners.
fn likeness(name: &str, effect: Effect, what: &str, old: Option<&CaseResult>, new: Option<&CaseResult>) -> u64 {
    let mut hash = DefaultHasher::new();
    (name, effect, what, new.map(|new| (new.verdict as u8, &new.lacks, new.known.as_ref().map(|known| known.name()))))
        .hash(&mut hash);
    if effect.is_difference() {
        let keys = Vec::from_iter(new.iter().flat_map(|new| &new.failures).map(|failure| failure.key.to_string()));
        let [was, is] = [old, new].map(|case| case.and_then(CaseResult::full_transcript));
        let reason = new.filter(|new| is.is_none() && keys.is_empty() && new.lacks.is_none()).map(|new| &new.reason);
        (was, is, old.zip(new).and_then(|(old, new)| changed_transcripts(old, new)), reason, keys).hash(&mut hash);
    }
    hash.finish()
}

//! Reads result folders, either one or those of a whole fleet.

use super::{CASES, CaseFile, CaseResult, FORMAT, KERNEL_LOG, RUN_FILE, Run, RunFile, RunHeader, State, migrate};
use crate::suite::Shard;
use crate::util::files::is_hidden;
use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const MOST_NAMED_SHARDS: usize = 100;

/// One runner's results, or why they cannot be trusted.
pub struct Stored {
    /// The result folder's path below the folder that was searched. It is empty for that folder itself.
    pub label: String,
    pub run: Result<Run>,
}

/// Whether a run has at least begun to write its results there.
pub fn is_folder(path: &Path) -> bool {
    path.join(RUN_FILE).exists() || path.join(CASES).is_dir()
}

/// Returns the result folders at or below `top`. Shards of one run that lie side by side come back as one.
pub fn find(top: &Path) -> Result<Vec<Stored>> {
    let is_dir = top.metadata().with_context(|| format!("cannot read {}", top.display()))?.is_dir();
    ensure!(is_dir, "{} is a file, not a result folder as `run --out` writes it", top.display());
    let mut siblings = BTreeMap::<PathBuf, Vec<Stored>>::new();
    let mut walk = WalkDir::new(top).follow_links(true).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        let entry = entry.with_context(|| format!("cannot search {}", top.display()))?;
        let path = entry.path();
        if entry.file_type().is_dir() && entry.file_name() == "__MACOSX" {
            // A zip file from macOS keeps its metadata there, in a copy of the folder tree.
            walk.skip_current_dir();
        } else if entry.file_type().is_dir() && is_folder(path) {
            let relative = path.strip_prefix(top)?;
            let label = relative.display().to_string();
            let run = read(path, &label).with_context(|| format!("cannot use the results in {}", path.display()));
            siblings.entry(relative.parent().unwrap_or(relative).to_owned()).or_default().push(Stored { label, run });
            walk.skip_current_dir();
        }
    }
    ensure!(!siblings.is_empty(), "{} holds no results: there is no {RUN_FILE} in or below it", top.display());
    Ok(siblings.into_iter().flat_map(|(parent, stored)| join_shards(&parent, stored)).collect())
}

/// Joins the shards of one run. Adding a case moves other cases between shards, so only whole runs can be compared.
fn join_shards(parent: &Path, siblings: Vec<Stored>) -> Vec<Stored> {
    let runs = || siblings.iter().filter_map(|stored| stored.run.as_ref().ok());
    let Some(first) = runs().next() else { return siblings };
    let shard_of_first = |run: &Run| {
        let (ours, theirs) = (&first.header, &run.header);
        let alike = ours.runner == theirs.runner && ours.machine.kernel == theirs.machine.kernel;
        theirs.shard.filter(|shard| alike && Some(shard.count) == ours.shard.map(|shard| shard.count))
    };
    let indexes: BTreeSet<usize> = runs().filter_map(shard_of_first).map(|shard| shard.index).collect();
    if indexes.len() != siblings.len() || (siblings.len() == 1 && first.label.is_empty()) {
        return siblings;
    }
    let count = first.header.shard.map_or(0, |shard| shard.count);
    let missing = (1..=count).filter(|index| !indexes.contains(index)).take(MOST_NAMED_SHARDS);
    let whole = Run {
        label: parent.display().to_string(),
        header: RunHeader { plan: runs().flat_map(|run| run.header.plan.clone()).collect(), ..first.header.clone() },
        cases: Vec::new(),
        missing_shards: missing.map(|index| Shard { index, count }).collect(),
    };
    let joined = join_cases(runs().flat_map(|run| run.cases.iter().cloned()))
        .with_context(|| format!("cannot join the shards in `{}`", whole.label));
    vec![Stored { label: whole.label.clone(), run: joined.map(|cases| Run { cases, ..whole }) }]
}

/// Merges the cases of all shards. Each shard may have its own kernel warnings, but any other case belongs to one
/// shard.
fn join_cases(all: impl Iterator<Item = CaseResult>) -> Result<Vec<CaseResult>> {
    let (mut warnings, mut cases): (Vec<_>, Vec<_>) = all.partition(|case| case.name == KERNEL_LOG);
    let mut names = BTreeSet::new();
    if let Some(twice) = cases.iter().find(|case| !names.insert(&case.name)) {
        bail!("two shards have a result for {}, so they did not come from the same list of cases", twice.name);
    }
    // A warning that the profile does not know decides the verdict.
    warnings.sort_by_key(|log| !log.is_bad());
    cases.extend(warnings.into_iter().reduce(|mut all, more| {
        all.notes.extend(more.notes);
        all.failures.extend(more.failures);
        all
    }));
    Ok(cases)
}

pub(super) fn run_file(folder: &Path) -> Result<RunFile> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    let bytes = fs::read(folder.join(RUN_FILE)).with_context(|| format!("cannot read {RUN_FILE}"))?;
    let damaged = || format!("{RUN_FILE} is damaged or half-written");
    let Version { format } = serde_json::from_slice(&bytes).with_context(damaged)?;
    ensure!(
        format <= FORMAT,
        "the folder has the newer format {format}, and this perfspec reads up to {FORMAT}; upgrade perfspec"
    );
    let mut file: RunFile = serde_json::from_slice(&bytes).with_context(damaged)?;
    migrate::header(&mut file.header);
    Ok(file)
}

fn read(folder: &Path, label: &str) -> Result<Run> {
    let RunFile { state, header, .. } = run_file(folder)?;
    ensure!(
        state != State::Superseded,
        "the results are an earlier run's, because the last run in this folder ran no case; to use them anyway, \
         change the `state` in {RUN_FILE} to `finished`"
    );
    let (mut finished, mut files, mut running) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
    for entry in fs::read_dir(folder.join(CASES)).into_iter().flatten() {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "json") && !is_hidden(&path) {
            let parse = || anyhow::Ok(serde_json::from_slice(&fs::read(&path)?)?);
            match parse().with_context(|| format!("{} is damaged or half-written", path.display()))? {
                CaseFile::Running { name } => running.push(name),
                CaseFile::Finished(mut result) => {
                    migrate::case(&mut result);
                    if let Some(other) = files.insert(result.name.clone(), path.clone()) {
                        let (one, other) = (path.display(), other.display());
                        bail!("{one} and {other} are both results of {}; remove the stray one", result.name);
                    }
                    finished.insert(result.name.clone(), *result);
                }
            }
        }
    }
    let progress = format!("{} of {} cases", finished.len(), header.plan.len());
    running.sort();
    if !running.is_empty() && state != State::StoppedEarly {
        bail!("the run is incomplete: it stopped during {}, after {progress}", running.join(" and "));
    }
    ensure!(state != State::Running, "the run is incomplete: it stopped after {progress}");
    let mut cases = Vec::new();
    for name in &header.plan {
        match finished.remove(name) {
            Some(result) => cases.push(result),
            None => ensure!(state == State::StoppedEarly, "the folder is incomplete: the result of {name} is missing"),
        }
    }
    cases.extend(finished.into_values());
    Ok(Run { label: label.to_owned(), header, cases, missing_shards: Vec::new() })
}

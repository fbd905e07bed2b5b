//! Reads result folders, either one or those of a whole fleet.

use super::{
    CASES, CaseFile, CaseResult, FORMAT, KERNEL_LOG, RUN_FILE, Run, RunFile, RunHeader, State, TROUBLE_FILE, migrate,
};
use crate::suite::Shard;
use crate::util::files::is_hidden;
use anyhow::{Context, Result, bail, ensure};
use perfspec_records::text::{counted, listed};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;
use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::Read;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const MOST_NAMED_SHARDS: usize = 100;

/// One runner's results. They are read only when they are needed, because those of a whole fleet may not fit in memory.
pub struct Stored {
    /// The result folder's path below the folder that was searched. It is empty for that folder itself.
    pub label: String,
    source: Source,
}

enum Source {
    Folder(PathBuf),
    /// The folders of one run's shards, and the shards that have none.
    Shards(Vec<PathBuf>, Vec<Shard>),
    Given(Box<Run>),
}

/// How far a run got before it died.
#[derive(Clone, Debug)]
pub struct Unfinished {
    /// The cases that had started and have no result.
    pub running: Vec<String>,
    /// The failures that those cases had already had, under `--repeat`.
    pub failed: Vec<CaseResult>,
    done: usize,
    planned: usize,
}

impl Unfinished {
    fn of(run: &Run, running: Vec<String>, failed: Vec<CaseResult>) -> Unfinished {
        let planned = run.header.plan.len();
        Unfinished { running, failed, done: planned - run.unrun().len(), planned }
    }
}

impl fmt::Display for Unfinished {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let during =
            if self.running.is_empty() { String::new() } else { format!("during {}, ", listed(&self.running)) };
        write!(
            out,
            "the run is incomplete: it stopped {during}after {} of {}",
            self.done,
            counted(self.planned, "case")
        )
    }
}

impl From<Run> for Stored {
    fn from(run: Run) -> Stored {
        Stored { label: run.label.clone(), source: Source::Given(Box::new(run)) }
    }
}

impl Stored {
    /// Returns when the run began, without reading its cases.
    pub fn started(&self) -> Option<u64> {
        let of = |path: &PathBuf| run_file(path).ok()?.header.started;
        match &self.source {
            Source::Folder(path) => of(path),
            Source::Shards(paths, _) => paths.iter().filter_map(of).min(),
            Source::Given(run) => run.header.started,
        }
    }

    pub(super) fn folders(&self) -> &[PathBuf] {
        match &self.source {
            Source::Folder(path) => std::slice::from_ref(path),
            Source::Shards(paths, _) => paths,
            Source::Given(_) => &[],
        }
    }

    /// Returns what a pipeline noted about the runner, with an item for each line.
    pub fn trouble(&self) -> Vec<String> {
        self.folders().iter().flat_map(|folder| trouble_in(folder)).collect()
    }

    /// Whether the folder has no run, and only a pipeline's note on why.
    pub fn is_only_trouble(&self) -> bool {
        self.folders().iter().any(|folder| has_only_trouble(folder))
    }

    /// Returns the results, or an error if the run did not reach its end.
    pub fn read_finished(&self) -> Result<Run> {
        let run = self.read()?;
        let Some(unfinished) = &run.unfinished else { return Ok(run) };
        bail!(self.refusal(unfinished))
    }

    /// Returns the error message about a run that did not reach its end.
    pub fn refusal(&self, unfinished: &Unfinished) -> String {
        let folders = self.folders().iter().map(|folder| folder.display().to_string());
        format!("{}: {unfinished}; `perfspec run --resume` goes on with it", listed(&Vec::from_iter(folders)))
    }

    /// Returns the results that there are, or why they cannot be trusted.
    pub fn read(&self) -> Result<Run> {
        self.read_after(Vec::new())
    }

    /// Does the same, and reuses those of another run's results whose files differ only in their `seconds`. Nearly all
    /// of a fleet's files do, and parsing them would take most of the time. A reused result keeps its old `seconds`.
    pub fn read_after(&self, earlier: Vec<CaseResult>) -> Result<Run> {
        let mut earlier =
            HashMap::from_iter(earlier.into_iter().filter_map(|own| Some((own.stored_hash?, Box::new(own)))));
        let mut one = |path: &PathBuf| {
            read(path, &self.label, &mut earlier)
                .with_context(|| format!("cannot use the results in {}", path.display()))
        };
        match &self.source {
            Source::Folder(path) => one(path),
            Source::Given(run) => Ok(Run::clone(run)),
            Source::Shards(paths, missing) => {
                let shards = paths.iter().map(one).collect::<Result<Vec<Run>>>()?;
                let plan = shards.iter().flat_map(|run| run.header.plan.clone()).collect();
                let header = RunHeader { plan, shard: None, ..shards[0].header.clone() };
                let stops = Vec::from_iter(shards.iter().filter_map(|run| run.unfinished.clone()));
                let cases = join_cases(shards.into_iter().flat_map(|run| run.cases))
                    .with_context(|| format!("cannot join the shards in `{}`", self.label))?;
                let missing_shards = missing.clone();
                let run = Run { label: self.label.clone(), header, cases, missing_shards, unfinished: None };
                let running = stops.iter().flat_map(|own| own.running.clone()).collect();
                let failed = stops.iter().flat_map(|own| own.failed.clone()).collect();
                Ok(Run { unfinished: (!stops.is_empty()).then(|| Unfinished::of(&run, running, failed)), ..run })
            }
        }
    }
}

/// Whether a run has at least begun to write its results there, or a pipeline has noted why none did.
pub fn is_folder(path: &Path) -> bool {
    let has_file = |path: &Path| path.join(RUN_FILE).exists() || path.join(TROUBLE_FILE).exists();
    // A fleet may have a runner whose name is `cases`.
    has_file(path) || (path.join(CASES).is_dir() && !has_file(&path.join(CASES)))
}

fn has_only_trouble(folder: &Path) -> bool {
    let has_no_plan =
        || !folder.join(RUN_FILE).exists() || run_file(folder).is_ok_and(|file| file.header.plan.is_empty());
    folder.join(TROUBLE_FILE).exists() && has_no_plan()
}

/// The file's presence is the finding, so one that is empty or unreadable counts too.
fn trouble_in(folder: &Path) -> Vec<String> {
    let path = folder.join(TROUBLE_FILE);
    let text = String::from_utf8_lossy(&fs::read(&path).unwrap_or_default()).into_owned();
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim).filter(|line| !line.is_empty());
    let lines = Vec::from_iter(lines.map(str::to_owned));
    if lines.is_empty() && path.exists() {
        vec![format!("the pipeline left a {TROUBLE_FILE} that says nothing")]
    } else {
        lines
    }
}

/// Returns the result folders at or below `top`. Shards of one run that lie side by side come back as one.
pub fn find(top: &Path) -> Result<Vec<Stored>> {
    let is_dir = top.metadata().with_context(|| format!("cannot read {}", top.display()))?.is_dir();
    ensure!(is_dir, "{} is a file, not a result folder as `run --out` writes it", top.display());
    let mut siblings = BTreeMap::<PathBuf, Vec<(String, PathBuf)>>::new();
    let mut walk = WalkDir::new(top).follow_links(true).into_iter();
    while let Some(entry) = walk.next() {
        let entry = entry.with_context(|| format!("cannot search {}", top.display()))?;
        let path = entry.path();
        if entry.file_type().is_dir() && entry.file_name() == "__MACOSX" {
            // A zip file from macOS keeps its metadata there, in a copy of the folder tree.
            walk.skip_current_dir();
        } else if entry.file_type().is_dir() && is_folder(path) {
            let relative = path.strip_prefix(top)?;
            let found = (relative.display().to_string(), path.to_owned());
            siblings.entry(relative.parent().unwrap_or(relative).to_owned()).or_default().push(found);
            walk.skip_current_dir();
        }
    }
    ensure!(!siblings.is_empty(), "{} holds no results: there is no {RUN_FILE} in or below it", top.display());
    let mut all = Vec::from_iter(siblings.into_iter().flat_map(|(parent, folders)| join_shards(&parent, folders)));
    all.sort_by(|one, other| alphanumeric_sort::compare_str(&one.label, &other.label));
    Ok(all)
}

/// Joins the shards of one run. Adding a case moves other cases between shards, so only whole runs can be compared.
fn join_shards(parent: &Path, mut siblings: Vec<(String, PathBuf)>) -> Vec<Stored> {
    siblings.sort();
    let shard_in = |(_, path): &(String, PathBuf)| {
        let RunHeader { shard, runner, machine, .. } = run_file(path).ok()?.header;
        shard.map(|Shard { index, count }| ((count, runner, machine.kernel), index))
    };
    let shards: Vec<_> = siblings.iter().map(shard_in).collect::<Option<_>>().unwrap_or_default();
    let indexes = BTreeSet::from_iter(shards.iter().filter(|(run, _)| *run == shards[0].0).map(|&(_, index)| index));
    if indexes.len() != siblings.len() || siblings[0].0.is_empty() {
        return siblings.into_iter().map(|(label, path)| Stored { label, source: Source::Folder(path) }).collect();
    }
    let ((count, ..), _) = shards[0];
    let missing = (1..=count).filter(|index| !indexes.contains(index)).take(MOST_NAMED_SHARDS);
    let paths = siblings.into_iter().map(|(_, path)| path).collect();
    let source = Source::Shards(paths, missing.map(|index| Shard { index, count }).collect());
    vec![Stored { label: parent.display().to_string(), source }]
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
        all.stored_hash = None;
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

/// Hashes a case's file without the `seconds` at its end.
fn hash_without_seconds(bytes: &[u8]) -> u64 {
    let number = bytes.iter().rev().take_while(|byte| b"0123456789.e-: }\r\n".contains(byte)).count();
    let head = &bytes[..bytes.len() - number];
    let is_whole = head.ends_with(b"\"seconds\"") && bytes.trim_ascii_end().ends_with(b"}");
    BuildHasherDefault::<DefaultHasher>::new().hash_one(if is_whole { head } else { bytes })
}

pub(super) fn read(folder: &Path, label: &str, earlier: &mut HashMap<u64, Box<CaseResult>>) -> Result<Run> {
    ensure!(!has_only_trouble(folder), trouble_in(folder).join("; "));
    let RunFile { state, header, .. } = run_file(folder)?;
    ensure!(
        state != State::Running || !header.plan.is_empty(),
        "the run is incomplete: it stopped before its first case"
    );
    ensure!(
        state != State::Superseded,
        "the results are an earlier run's, because the last run in this folder ran no case; to use them anyway, \
         change the `state` in {RUN_FILE} to `finished`"
    );
    let (mut finished, mut running, mut failed, mut bytes) = (BTreeMap::new(), Vec::new(), Vec::new(), Vec::new());
    for entry in fs::read_dir(folder.join(CASES)).into_iter().flatten() {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "json") && !is_hidden(&path) {
            let mut parse = || {
                bytes.clear();
                // Without `take`, each file costs two more system calls, to ask for its size.
                File::open(&path)?.take(u64::MAX).read_to_end(&mut bytes)?;
                let hash = hash_without_seconds(&bytes);
                if let Some(result) = earlier.remove(&hash) {
                    return anyhow::Ok(CaseFile::Finished(result));
                }
                let mut file = CaseFile::parse(&bytes)?;
                if let CaseFile::Finished(result) = &mut file {
                    migrate::case(result, &header.machine);
                    result.stored_hash = Some(hash);
                }
                Ok(file)
            };
            match parse().with_context(|| format!("{} is damaged or half-written", path.display()))? {
                CaseFile::Running { name, failed: so_far } => {
                    running.push(name);
                    failed.extend(so_far.map(|result| *result));
                }
                CaseFile::Finished(result) => {
                    if let Some((other, twin)) = finished.insert(result.name.clone(), (path.clone(), result)) {
                        let (one, other) = (path.display(), other.display());
                        bail!("{one} and {other} are both results of {}; remove the stray one", twin.name);
                    }
                }
            }
        }
    }
    running.sort();
    // Under nextest, each process that ends marks the run as finished, even if another one has died.
    let has_died = state == State::Running || (!running.is_empty() && state != State::StoppedEarly);
    let mut cases = Vec::with_capacity(finished.len());
    for name in &header.plan {
        match finished.remove(name) {
            Some((_, result)) => cases.push(*result),
            None => ensure!(
                has_died || state == State::StoppedEarly,
                "the folder is incomplete: the result of {name} is missing"
            ),
        }
    }
    cases.extend(finished.into_values().map(|(_, result)| *result));
    let run = Run { label: label.to_owned(), header, cases, ..Run::default() };
    Ok(Run { unfinished: has_died.then(|| Unfinished::of(&run, running, failed)), ..run })
}

#[cfg(test)]
mod tests {
    use super::hash_without_seconds;

    #[test]
    fn only_the_seconds_of_a_whole_file_may_differ() {
        let hash = |text: &str| hash_without_seconds(text.as_bytes());
        let usual = hash(r#"{"size": 1, "seconds": 0.5}"#);
        assert_eq!(usual, hash("{\"size\": 1, \"seconds\": 2e-5\n}\n"));
        for other in [r#"{"size": 2, "seconds": 0.5}"#, r#"{"size": 1, "seconds": 0."#] {
            assert_ne!(usual, hash(other));
        }
        assert_ne!(hash(r#"{"seconds": 1, "size": 1}"#), hash(r#"{"seconds": 1, "size": 2}"#));
    }
}

//! Writes a result folder while the run goes on, so that a crash of the machine leaves a record of which case was
//! running.

use super::{CAPTURES, CASES, CaseFile, CaseResult, FORMAT, RUN_FILE, RunFile, RunHeader, State, file_stem, migrate};
use crate::suite::Shard;
use crate::util::files::{self, Inputs, Kind, Leftover, Output};
use anyhow::{Context, Result, bail, ensure};
use perfspec_core::judge::Verdict;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::fs::{self, File, Metadata, TryLockError};
use std::path::{Path, PathBuf};

pub struct Folder {
    path: PathBuf,
    shared_id: Option<String>,
    /// The shard that the specs were generated for, if they are not a whole suite.
    shard: Option<Shard>,
    /// Whether each case's files are synced before the run goes on.
    syncs_cases: bool,
    /// Whether the earlier run's files are still there.
    has_earlier: bool,
    /// The removed files of the earlier run. A new file at the same path gets the same mode.
    removed: HashMap<PathBuf, Metadata>,
    /// The `cases` folder, locked for as long as the run lasts.
    _claim: File,
}

pub fn capture_name(case: &str) -> String {
    format!("{}.data", file_stem(case))
}

impl Folder {
    /// Locks the folder for this run. Earlier results are kept until this run has a plan, and are marked so that they
    /// cannot be mistaken for this run's. Processes that give the same `shared_id` add to each other's results instead.
    pub fn claim(path: &Path, shared_id: Option<String>, inputs: &Inputs) -> Result<Folder> {
        Folder::try_claim(path, shared_id, inputs).with_context(|| format!("cannot keep results in {}", path.display()))
    }

    fn try_claim(path: &Path, shared_id: Option<String>, inputs: &Inputs) -> Result<Folder> {
        fs::create_dir_all(path)?;
        let _lock = lock_folder(path)?;
        let earlier = super::read::run_file(path);
        let first_file = |name| files::paths_in(&path.join(name)).ok()?.into_iter().min();
        match &earlier {
            Ok(_) => {}
            Err(error) if path.join(RUN_FILE).exists() => bail!("{error:#}; name another folder"),
            Err(_) => {
                if let Some(file) = first_file(CASES).or_else(|| first_file(CAPTURES)) {
                    bail!(
                        "the folder has no {RUN_FILE}, so files such as {} are not perfspec's results; move them \
                         away, or name another folder",
                        file.display()
                    );
                }
            }
        }
        fs::create_dir_all(path.join(CASES))?;
        let mut folder = Folder {
            path: path.to_owned(),
            shared_id,
            shard: None,
            syncs_cases: true,
            has_earlier: false,
            removed: HashMap::new(),
            _claim: File::open(path.join(CASES))?,
        };
        let earlier = earlier.ok();
        if folder.shared_id.is_none() || earlier.as_ref().is_none_or(|run| run.shared_id != folder.shared_id) {
            match folder._claim.try_lock() {
                Err(TryLockError::WouldBlock) => bail!("another run is writing there"),
                other => other?,
            }
            leftovers(path)?.iter().try_for_each(|leftover| leftover.check(inputs))?;
            match earlier {
                // A shared run must clear the folder now, because its other processes may write to it at any time.
                Some(earlier) if folder.shared_id.is_none() => {
                    let state = if earlier.state == State::Running { State::Running } else { State::Superseded };
                    folder.save(state, earlier.header)?;
                    folder.has_earlier = true;
                }
                _ => folder.clear()?,
            }
        }
        folder._claim.lock_shared()?;
        Ok(folder)
    }

    /// Removes the earlier run's files. `try_claim` has checked that none of them is an input.
    fn clear(&mut self) -> Result<()> {
        let leftovers = leftovers(&self.path)?;
        self.save(State::Running, RunHeader::default())?;
        Leftover::remove_all(&leftovers, &Inputs::none())?;
        self.removed = leftovers.into_iter().map(|Leftover { path, metadata }| (path, metadata)).collect();
        Ok(())
    }

    /// Generated cases are many and quick, and can be made again, so their results are synced only at the end.
    pub fn of_generated(self, shard: Option<Shard>) -> Folder {
        Folder { shard, syncs_cases: false, ..self }
    }

    pub fn plan(&mut self, header: &RunHeader) -> Result<()> {
        let _lock = lock_folder(&self.path)?;
        if std::mem::take(&mut self.has_earlier) {
            self.clear().with_context(|| format!("cannot keep results in {}", self.path.display()))?;
        }
        let mut plan = super::read::run_file(&self.path)?.header.plan;
        plan.retain(|name| !header.plan.contains(name));
        plan.extend_from_slice(&header.plan);
        self.save(State::Running, RunHeader { plan, shard: self.shard.or(header.shard), ..header.clone() })
    }

    pub fn start(&self, name: &str) -> Result<()> {
        self.save_case(name, &CaseFile::Running { name: name.to_owned() })
    }

    pub fn record(&self, result: &CaseResult) -> Result<()> {
        // The folder may be moved to another machine.
        let capture = result.capture.as_ref().map(|_| Path::new(CAPTURES).join(capture_name(&result.name)));
        self.save_case(&result.name, &CaseFile::Finished(Box::new(CaseResult { capture, ..result.clone() })))
    }

    pub fn captures(&self) -> PathBuf {
        self.path.join(CAPTURES)
    }

    /// Returns the metadata of the capture that the earlier run kept for this case.
    pub fn earlier_capture(&self, case: &str) -> Option<Metadata> {
        self.removed.get(&self.captures().join(capture_name(case))).cloned()
    }

    /// Whether other processes write to the folder too. One of them may have run the same case before.
    pub fn is_shared(&self) -> bool {
        self.shared_id.is_some()
    }

    pub fn finish(&self, stopped_early: bool) -> Result<()> {
        let _lock = lock_folder(&self.path)?;
        if !self.syncs_cases {
            nix::unistd::syncfs(&self._claim)?;
        }
        let state = if stopped_early { State::StoppedEarly } else { State::Finished };
        self.save(state, super::read::run_file(&self.path)?.header)
    }

    fn save(&self, state: State, header: RunHeader) -> Result<()> {
        let shared_id = self.shared_id.clone();
        let kind = Kind::Format(|_, bytes| serde_json::from_slice::<RunFile>(bytes).is_ok());
        save_json(Output::new(self.path.join(RUN_FILE), kind), &RunFile { format: FORMAT, shared_id, state, header })
    }

    fn save_case(&self, name: &str, file: &CaseFile) -> Result<()> {
        let path = self.path.join(CASES).join(format!("{}.json", file_stem(name)));
        let output = Output::new(&path, CASE_FILE).in_place_of(self.removed.get(&path).cloned());
        save_json(if self.syncs_cases { output } else { output.unsynced() }, file)
    }
}

const CASE_FILE: Kind = Kind::Format(|path, bytes| bytes.is_empty() || EarlierCase::read(path, bytes).is_some());

/// The fields of a file in `cases` that show whether perfspec wrote it, and whether it has a capture.
#[derive(Deserialize)]
struct EarlierCase {
    name: String,
    state: String,
    verdict: Option<Verdict>,
    capture: Option<PathBuf>,
}

impl EarlierCase {
    /// Returns `None` for a copy under another name, which belongs to the user.
    fn read(path: &Path, bytes: &[u8]) -> Option<EarlierCase> {
        let case: EarlierCase = serde_json::from_slice(bytes).ok()?;
        (*path.file_name()? == *format!("{}.json", file_stem(&case.name))).then_some(case)
    }

    fn may_have_capture(&self) -> bool {
        self.capture.is_some() || self.state == "running" || self.verdict.is_some_and(migrate::may_have_unnamed_capture)
    }
}

/// Lists the files of the earlier run. The captures come first, because only a case's file shows that its capture is
/// perfspec's.
fn leftovers(folder: &Path) -> Result<Vec<Leftover>> {
    let (mut captures, mut cases) = (Vec::new(), Vec::new());
    for path in files::paths_in(&folder.join(CASES))? {
        let is_read = path.extension().is_some_and(|extension| extension == "json") && !files::is_hidden(&path);
        let Some(own) = Leftover::at(&path, if is_read { CASE_FILE } else { Kind::New }) else {
            ensure!(!is_read, "perfspec did not write {}, and would read it as a result; move it away", path.display());
            continue;
        };
        if let Some(case) = EarlierCase::read(&path, &fs::read(&path)?).filter(EarlierCase::may_have_capture) {
            captures.extend(Leftover::at(&folder.join(CAPTURES).join(capture_name(&case.name)), Kind::Capture));
        }
        cases.push(own);
    }
    // A run that was killed may have left a half-written temporary file.
    captures.extend(files::paths_in(&folder.join(CAPTURES))?.iter().filter_map(|path| Leftover::at(path, Kind::New)));
    Ok(captures.into_iter().chain(cases).collect())
}

/// Locks the folder, so that no other process changes `run.json` until the returned file is dropped.
fn lock_folder(path: &Path) -> Result<File> {
    let folder = File::open(path)?;
    folder.lock()?;
    Ok(folder)
}

fn save_json(output: Output, value: &impl Serialize) -> Result<()> {
    output.write(serde_json::to_string_pretty(value)? + "\n")
}

//! Writes a result folder while the run goes on, so that a crash of the machine leaves a record of which case was
//! running.

use super::read::{read, run_file};
use super::{
    Attempt, CAPTURES, CASES, CaseFile, CaseResult, FORMAT, RUN_FILE, Run, RunFile, RunHeader, State, file_stem,
    migrate,
};
use crate::suite::Shard;
use crate::util::files::{self, Inputs, Kind, Leftover, Output};
use crate::util::interrupt;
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
    /// Whether the earlier run is to be resumed, and not replaced.
    resumes: bool,
    /// The removed files of the earlier run. A new file at the same path gets the same mode.
    removed: HashMap<PathBuf, Metadata>,
    /// The `cases` folder, locked for as long as the run lasts.
    _claim: File,
}

/// The run that a folder holds for `--resume`.
pub struct Earlier {
    pub run: Run,
    pub attempts: Vec<Attempt>,
    /// Whether the processes of a nextest run wrote it.
    pub is_shared: bool,
}

pub fn capture_name(case: &str) -> String {
    format!("{}.data", file_stem(case))
}

impl Folder {
    /// Locks the folder for this run. Earlier results are kept until this run has a plan, and are marked so that they
    /// cannot be mistaken for this run's. Processes that give the same `shared_id` add to each other's results instead.
    pub fn claim(path: &Path, shared_id: Option<String>, inputs: &Inputs) -> Result<Folder> {
        Folder::try_claim(path, shared_id, false, inputs).with_context(|| cannot_keep(path))
    }

    /// Locks the folder, and leaves its run as it is. If no run there got as far as a plan, this is the same as `claim`.
    pub fn claim_to_resume(path: &Path, inputs: &Inputs) -> Result<Folder> {
        Folder::try_claim(path, None, true, inputs).with_context(|| cannot_keep(path))
    }

    fn try_claim(path: &Path, shared_id: Option<String>, may_resume: bool, inputs: &Inputs) -> Result<Folder> {
        fs::create_dir_all(path)?;
        let _lock = lock_folder(path)?;
        let earlier = run_file(path);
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
            resumes: false,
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
                Some(earlier)
                    if may_resume && earlier.state != State::Superseded && !earlier.header.plan.is_empty() =>
                {
                    folder.resumes = true;
                }
                // A shared run must clear the folder now, because its other processes may write to it at any time.
                Some(earlier) if folder.shared_id.is_none() => {
                    let state = if earlier.state == State::Running { State::Running } else { State::Superseded };
                    save(path, &RunFile { state, shared_id: None, ..earlier })?;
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
        let (shared_id, header) = (self.shared_id.clone(), RunHeader::default());
        save(&self.path, &RunFile { format: FORMAT, shared_id, state: State::Running, attempts: Vec::new(), header })?;
        Leftover::remove_all(&leftovers, &Inputs::none())?;
        self.removed = leftovers.into_iter().map(|Leftover { path, metadata }| (path, metadata)).collect();
        Ok(())
    }

    /// Generated cases are many and quick, and can be made again, so their results are synced only at the end.
    pub fn of_generated(self, shard: Option<Shard>) -> Folder {
        Folder { shard, syncs_cases: false, ..self }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn plan(&mut self, header: &RunHeader) -> Result<()> {
        if std::mem::take(&mut self.has_earlier) {
            let _lock = lock_folder(&self.path)?;
            self.clear().with_context(|| cannot_keep(&self.path))?;
        }
        self.note_interrupts();
        change(&self.path, |file| {
            let mut plan = std::mem::take(&mut file.header.plan);
            plan.retain(|name| !header.plan.contains(name));
            plan.extend_from_slice(&header.plan);
            file.header = RunHeader { plan, shard: self.shard.or(header.shard), ..header.clone() };
            file.state = State::Running;
            // The processes of a nextest run are one attempt.
            if file.attempts.is_empty() {
                file.attempts.push(Attempt::now());
            }
        })
    }

    /// Returns the run to resume, if the folder was claimed for that and has one.
    pub fn earlier(&self) -> Result<Option<Earlier>> {
        let earlier = || {
            let RunFile { attempts, shared_id, .. } = run_file(&self.path)?;
            let mut run = read(&self.path, "", &mut HashMap::new())?;
            let captures = run.cases.iter_mut().filter_map(|case| case.capture.as_mut());
            captures.for_each(|path| *path = self.path.join(&*path));
            anyhow::Ok(Earlier { run, attempts, is_shared: shared_id.is_some() })
        };
        self.resumes
            .then(earlier)
            .transpose()
            .with_context(|| format!("cannot resume the run in {}", self.path.display()))
    }

    /// Begins a new attempt. The folder can be resumed again after a crash at any of these steps, because the cases that
    /// were running lose their files only once the last attempt's death names them.
    pub fn resume(&mut self, header: &RunHeader, attempts: &[Attempt]) -> Result<()> {
        change(&self.path, |file| file.attempts = attempts.to_vec())?;
        let unsettled = leftovers_where(&self.path, EarlierCase::is_running)?;
        Leftover::remove_all(&unsettled, &Inputs::none())?;
        // Some file systems cannot sync a folder.
        let _ = self._claim.sync_all();
        self.note_interrupts();
        change(&self.path, |file| {
            (file.state, file.shared_id, file.header) = (State::Running, None, header.clone());
            file.attempts.push(Attempt::now());
        })
    }

    /// Makes a signal such as Ctrl-C leave a mark, so that a later attempt does not blame the running case.
    fn note_interrupts(&self) {
        let path = self.path.clone();
        let mark = |file: &mut RunFile| {
            let open = file.attempts.last_mut().filter(|last| last.death.is_none());
            open.into_iter().for_each(|last| last.interrupted = true);
        };
        interrupt::before_ending(move || _ = change(&path, mark));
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
        if !self.syncs_cases {
            nix::unistd::syncfs(&self._claim)?;
        }
        change(&self.path, |file| file.state = if stopped_early { State::StoppedEarly } else { State::Finished })
    }

    fn save_case(&self, name: &str, file: &CaseFile) -> Result<()> {
        let path = self.path.join(CASES).join(format!("{}.json", file_stem(name)));
        let output = Output::new(&path, CASE_FILE).in_place_of(self.removed.get(&path).cloned());
        save_json(if self.syncs_cases { output } else { output.unsynced() }, file)
    }
}

fn cannot_keep(folder: &Path) -> String {
    format!("cannot keep results in {}", folder.display())
}

/// Changes the folder's `run.json`, while no other process can.
fn change(folder: &Path, edit: impl FnOnce(&mut RunFile)) -> Result<()> {
    let _lock = lock_folder(folder)?;
    let mut file = run_file(folder)?;
    edit(&mut file);
    save(folder, &file)
}

fn save(folder: &Path, file: &RunFile) -> Result<()> {
    let kind = Kind::Format(|_, bytes| serde_json::from_slice::<RunFile>(bytes).is_ok());
    save_json(Output::new(folder.join(RUN_FILE), kind), file)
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

    fn is_running(&self) -> bool {
        self.state == "running"
    }

    fn may_have_capture(&self) -> bool {
        self.capture.is_some() || self.is_running() || self.verdict.is_some_and(migrate::may_have_unnamed_capture)
    }
}

fn leftovers(folder: &Path) -> Result<Vec<Leftover>> {
    leftovers_where(folder, |_| true)
}

/// Lists the files of some of the earlier run's cases, and any that are half-written. The captures come first, because
/// only a case's file shows that its capture is perfspec's.
fn leftovers_where(folder: &Path, is_wanted: fn(&EarlierCase) -> bool) -> Result<Vec<Leftover>> {
    let (mut captures, mut cases) = (Vec::new(), Vec::new());
    for path in files::paths_in(&folder.join(CASES))? {
        let is_read = path.extension().is_some_and(|extension| extension == "json") && !files::is_hidden(&path);
        let Some(own) = Leftover::at(&path, if is_read { CASE_FILE } else { Kind::New }) else {
            ensure!(!is_read, "perfspec did not write {}, and would read it as a result; move it away", path.display());
            continue;
        };
        let case = EarlierCase::read(&path, &fs::read(&path)?);
        if case.as_ref().is_some_and(|case| !is_wanted(case)) {
            continue;
        } else if let Some(case) = case.filter(EarlierCase::may_have_capture) {
            captures.extend(Leftover::at(&folder.join(CAPTURES).join(capture_name(&case.name)), Kind::Capture));
        }
        cases.push(own);
    }
    // A run that was killed may have left a half-written temporary file.
    for place in [folder.join(CAPTURES), folder.to_owned()] {
        captures.extend(files::paths_in(&place)?.iter().filter_map(|path| Leftover::at(path, Kind::New)));
    }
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

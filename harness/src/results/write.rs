//! Writes a result folder while the run goes on, so that a crash of the machine leaves a record of which case was
//! running.

use super::leftovers::{self, CASE_FILE};
use super::read::{read, run_file};
use super::{
    Attempt, CAPTURES, CASES, CaseFile, CaseResult, FORMAT, RUN_FILE, Run, RunFile, RunHeader, RunRules, State,
    TROUBLE_FILE, case_file_name, file_stem,
};
use crate::suite::Shard;
use crate::util::files::{self, Inputs, Kind, Leftover, Output};
use crate::util::interrupt;
use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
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
    /// Whether `run.json` has an attempt for this run.
    has_begun: bool,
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
            has_begun: false,
            removed: HashMap::new(),
            _claim: File::open(path.join(CASES))?,
        };
        let earlier = earlier.ok();
        if folder.shared_id.is_none() || earlier.as_ref().is_none_or(|run| run.shared_id != folder.shared_id) {
            match folder._claim.try_lock() {
                Err(TryLockError::WouldBlock) => bail!("another run is writing there"),
                other => other?,
            }
            ensure!(
                may_resume || !path.join(TROUBLE_FILE).exists(),
                "a pipeline left {TROUBLE_FILE} there, which would count against this run; move it away"
            );
            let can_resume = |run: &&RunFile| run.state != State::Superseded && !run.header.plan.is_empty();
            if let Some(earlier) = earlier.as_ref().filter(|_| may_resume).filter(can_resume) {
                folder.resumes = true;
                set_aside_damaged(path, earlier, inputs)?;
            }
            leftovers::all(path)?.iter().try_for_each(|leftover| leftover.check(inputs))?;
            match earlier {
                _ if folder.resumes => {}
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
        let leftovers = leftovers::all(&self.path)?;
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

    pub fn plan(&mut self, header: &RunHeader, rules: &RunRules) -> Result<()> {
        if std::mem::take(&mut self.has_earlier) {
            let _lock = lock_folder(&self.path)?;
            self.clear().with_context(|| cannot_keep(&self.path))?;
        }
        self.begin();
        change(&self.path, |file| {
            let mut plan = std::mem::take(&mut file.header.plan);
            plan.retain(|name| !header.plan.contains(name));
            plan.extend_from_slice(&header.plan);
            file.header = RunHeader { plan, shard: self.shard.or(header.shard), ..header.clone() };
            file.state = State::Running;
            // The processes of a nextest run are one attempt.
            if file.attempts.is_empty() {
                file.attempts.push(Attempt::now(rules));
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
    pub fn resume(&mut self, header: &RunHeader, attempts: &[Attempt], rules: &RunRules) -> Result<()> {
        change(&self.path, |file| file.attempts = attempts.to_vec())?;
        self.forget_running_cases()?;
        // Some file systems cannot sync a folder.
        let _ = self._claim.sync_all();
        self.begin();
        change(&self.path, |file| {
            (file.state, file.shared_id, file.header) = (State::Running, None, header.clone());
            file.attempts.push(Attempt::now(rules));
        })
    }

    /// Makes a signal such as Ctrl-C leave a mark, so that a later attempt does not blame the running case.
    fn begin(&mut self) {
        let path = self.path.clone();
        self.has_begun = true;
        interrupt::before_ending(move || _ = mark_attempt(&path, |attempt| attempt.interrupted = true));
    }

    /// Notes that the run ends with an error of perfspec's own, for which a later attempt must not blame a case.
    pub fn give_up(&self, error: &anyhow::Error) {
        let mark = || mark_attempt(&self.path, |attempt| attempt.error = Some(error.root_cause().to_string()));
        // A full disk takes no note, but files can still be removed from it.
        if self.has_begun && mark().is_err() {
            let _ = self.forget_running_cases().and_then(|()| mark());
        }
    }

    fn forget_running_cases(&self) -> Result<()> {
        Leftover::remove_all(&leftovers::of_running_cases(&self.path)?, &Inputs::none())
    }

    /// Notes that a case is running. Under `--repeat`, a failure so far is stored with it, so that a crash cannot hide that.
    pub fn start(&self, name: &str, failed: Option<&CaseResult>) -> Result<()> {
        self.save_case(name, &CaseFile::Running { name: name.to_owned(), failed: failed.cloned().map(Box::new) })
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
        let path = case_path(&self.path, name);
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

fn mark_attempt(folder: &Path, mark: impl Fn(&mut Attempt)) -> Result<()> {
    change(folder, |file| file.attempts.last_mut().into_iter().filter(|last| last.death.is_none()).for_each(mark))
}

fn case_path(folder: &Path, case: &str) -> PathBuf {
    folder.join(CASES).join(case_file_name(case))
}

/// Makes the cases with a damaged file run again. The caller has locked the folder.
fn set_aside_damaged(folder: &Path, run: &RunFile, inputs: &Inputs) -> Result<()> {
    for path in run.header.plan.iter().map(|case| case_path(folder, case)).filter(|path| leftovers::is_damaged(path)) {
        if run.state == State::Finished {
            save(folder, &RunFile { state: State::StoppedEarly, ..run.clone() })?;
        }
        leftovers::set_aside(&path, inputs)?;
    }
    Ok(())
}

fn save(folder: &Path, file: &RunFile) -> Result<()> {
    let kind = Kind::Format(|_, bytes| serde_json::from_slice::<RunFile>(bytes).is_ok());
    save_json(Output::new(folder.join(RUN_FILE), kind), file)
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

//! Keeps the captures of failed cases: in the result folder, or else in the user's cache.

use super::{Fetch, Job};
use crate::results::{self, Folder};
use crate::util::files::{Inputs, Kind, Leftover, Output};
use anyhow::{Result, ensure};
use std::fs::{Metadata, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 60 * 60);
const PREFIX: &str = "run-";
const RANDOM_LETTERS: usize = 6;

impl Job {
    /// Returns the files that the job reads. No capture or result may overwrite them.
    pub fn inputs(&self) -> Inputs {
        crate::suite::inputs(&self.specs, self.mode.stored_capture().cloned())
    }

    /// Writes a capture to a new folder in the user's cache.
    pub fn keep_in_cache(&self, case: &str, fetch: Fetch<'_>) -> Result<PathBuf> {
        Captures::new(None).keep(self, case, false, None, fetch)
    }
}

pub struct Captures {
    /// Without a result folder, this folder is created when the first capture is kept.
    folder: Option<PathBuf>,
    is_shared: bool,
}

impl Captures {
    pub fn new(out: Option<&Folder>) -> Captures {
        Captures { folder: out.map(Folder::captures), is_shared: out.is_some_and(Folder::is_shared) }
    }

    /// Writes a case's capture. `is_again` says that this run has already kept one for the case. `earlier` is the
    /// metadata of the capture that the previous run kept.
    pub fn keep(
        &mut self,
        job: &Job,
        case: &str,
        is_again: bool,
        earlier: Option<Metadata>,
        fetch: Fetch<'_>,
    ) -> Result<PathBuf> {
        let folder = match &mut self.folder {
            Some(folder) => folder,
            none => none.insert(new_folder(&job.inputs())?),
        };
        let path = folder.join(results::capture_name(case));
        // The previous run's captures have been removed by now, so any other file at this path is the user's.
        let is_free = is_again || self.is_shared || path.symlink_metadata().is_err();
        ensure!(is_free, "{} was not written by a run in this folder, so it was not replaced", path.display());
        Output::new(&path, Kind::Capture).in_place_of(earlier).write_with(fetch)?;
        Ok(path)
    }
}

/// Returns a new folder for one run, in the user's cache if there is one.
fn new_folder(inputs: &Inputs) -> io::Result<PathBuf> {
    let new = |prefix: &str, parent: &Path| {
        let private = Permissions::from_mode(0o700);
        tempfile::Builder::new().prefix(prefix).rand_bytes(RANDOM_LETTERS).permissions(private).tempdir_in(parent)
    };
    let in_cache = |cache: PathBuf| {
        let failures = cache.join("failures");
        fs::create_dir_all(&failures).ok()?;
        remove_old(&failures, inputs);
        new(PREFIX, &failures).ok()
    };
    let folder = match crate::util::files::cache_folder().and_then(in_cache) {
        Some(folder) => folder,
        None => new("perfspec-failures-", &std::env::temp_dir())?,
    };
    Ok(folder.keep())
}

/// Removes the folders of old runs. A folder that holds an input, or any file that is not a capture, is left untouched.
fn remove_old(failures: &Path, inputs: &Inputs) {
    for entry in fs::read_dir(failures).into_iter().flatten().flatten() {
        let folder = entry.metadata().ok().filter(|metadata| metadata.is_dir());
        let age = folder.and_then(|metadata| metadata.modified().ok()?.elapsed().ok());
        let is_of_run = entry.file_name().to_string_lossy().strip_prefix(PREFIX).map(str::len) == Some(RANDOM_LETTERS);
        if is_of_run && age.is_some_and(|age| age > KEPT_FOR) {
            let files = fs::read_dir(entry.path()).into_iter().flatten().flatten();
            let captures: Option<Vec<_>> = files.map(|file| Leftover::at(&file.path(), Kind::Capture)).collect();
            // Another run may be removing it too.
            if captures.is_some_and(|captures| Leftover::remove_all(&captures, inputs).is_ok()) {
                let _ = fs::remove_dir(entry.path());
            }
        }
    }
}

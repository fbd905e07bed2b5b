//! Finds the files that an earlier run left in a result folder, and tells them from the user's own.

use super::{CAPTURES, CASES, CaseFile, capture_name, case_file_name, migrate};
use crate::util::files::{self, Inputs, Kind, Leftover, Output};
use crate::util::terminal;
use anyhow::{Result, ensure};
use perfspec_core::judge::Verdict;
use serde::Deserialize;
use std::fs;
use std::path::{Path, PathBuf};

pub const CASE_FILE: Kind = Kind::Format(|path, bytes| bytes.is_empty() || EarlierCase::read(path, bytes).is_some());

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
        (*path.file_name()? == *case_file_name(&case.name)).then_some(case)
    }

    fn is_running(&self) -> bool {
        self.state == "running"
    }

    fn may_have_capture(&self) -> bool {
        self.capture.is_some() || self.is_running() || self.verdict.is_some_and(migrate::may_have_unnamed_capture)
    }
}

pub fn all(folder: &Path) -> Result<Vec<Leftover>> {
    of_cases(folder, |_| true)
}

pub fn of_running_cases(folder: &Path) -> Result<Vec<Leftover>> {
    of_cases(folder, EarlierCase::is_running)
}

/// Lists the files of some of the earlier run's cases, and any that are half-written. The captures come first, because
/// only a case's file shows that its capture is perfspec's.
fn of_cases(folder: &Path, is_wanted: fn(&EarlierCase) -> bool) -> Result<Vec<Leftover>> {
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

/// Whether a case's file is there and cannot be parsed, as after a crash that harmed the file system.
pub fn is_damaged(path: &Path) -> bool {
    fs::read(path).is_ok_and(|bytes| CaseFile::parse(&bytes).is_err())
}

/// Moves a damaged file to another name, so that its case has no result.
pub fn set_aside(path: &Path, inputs: &Inputs) -> Result<()> {
    let (aside, any) = (path.with_extension("json.damaged"), Kind::Format(|_, _| true));
    Output::new(&aside, any).write(fs::read(path)?)?;
    Leftover::remove_all(Leftover::at(path, any).as_slice(), inputs)?;
    terminal::tell(format_args!(
        "warning: a case will run again, because its file is damaged; that is now {}",
        aside.display()
    ));
    Ok(())
}

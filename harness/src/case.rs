//! One case, from its spec to its outcome.

use crate::capture::Capture;
use crate::machine::{Machine, Missing};
use crate::outcome::Outcome;
use std::path::{Path, PathBuf};

/// What a run gives every case.
pub struct Context {
    pub machine: Machine,
    /// The runner profile's class.
    pub runner: Option<String>,
    /// Whether specs tagged `hazardous` may run.
    pub hazardous: bool,
}

/// One combination of a spec's matrix, on one core type.
pub struct Case {
    /// `folder::file`, then `[key=value,...]` for a matrix or a core type.
    pub name: String,
    pub about: String,
    pub tags: Vec<String>,
    /// The file that its `capture:` key names.
    pub stored_capture: Option<PathBuf>,
}

impl Case {
    /// The cases of one spec file, or all of its errors, rendered.
    pub fn load(_name: &str, _path: &Path, _bytes: &[u8], _machine: &Machine) -> Result<Vec<Case>, String> {
        unimplemented!()
    }

    /// A skip that can be told without running the case.
    pub fn foreseen_skip(&self, _context: &Context) -> Option<Missing> {
        unimplemented!()
    }

    /// Records and judges. The capture is absent if the case never started.
    pub fn run(&self, _context: &Context) -> (Outcome, Option<Capture>) {
        unimplemented!()
    }

    /// Judges a perf.data file in place of a live recording.
    pub fn judge_file(&self, _path: &Path, _context: &Context) -> Outcome {
        unimplemented!()
    }
}

//! The files that a command reads.

use anyhow::{Result, ensure};
use std::cell::LazyCell;
use std::collections::HashSet;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// A device and an inode number, which identify a file through any hard or symbolic link.
type FileId = (u64, u64);

/// A command's input files. Listing them may load every spec, so the list is made only when a file is about to be
/// replaced.
pub struct Inputs(LazyCell<HashSet<FileId>, Box<dyn FnOnce() -> HashSet<FileId>>>);

impl Inputs {
    pub fn of(list: impl FnOnce() -> Vec<PathBuf> + 'static) -> Inputs {
        Inputs(LazyCell::new(Box::new(|| list().iter().filter_map(|path| id_of(path)).collect())))
    }

    pub fn none() -> Inputs {
        Inputs::of(Vec::new)
    }

    pub(super) fn refuse_if_input(&self, path: &Path) -> Result<()> {
        let is_input = id_of(path).is_some_and(|id| self.0.contains(&id));
        ensure!(!is_input, "this command reads that file; move the file away, or name another place");
        Ok(())
    }
}

fn id_of(path: &Path) -> Option<FileId> {
    path.metadata().ok().filter(|found| found.is_file()).map(|found| (found.dev(), found.ino()))
}

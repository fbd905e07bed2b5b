//! A temporary folder that is removed even if perfspec is killed.

use super::{Guard, Undo, watch};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::{fs, io};

pub struct ScratchFolder {
    path: PathBuf,
    _removal: Guard,
}

impl ScratchFolder {
    pub fn new() -> Result<ScratchFolder> {
        let made = tempfile::Builder::new().prefix("perfspec-").tempdir();
        let made = made.context("cannot make a scratch folder; check TMPDIR")?;
        let path = made.path().canonicalize()?;
        let _removal = watch(Undo::RemoveFolder(path.clone()));
        _ = made.keep();
        Ok(ScratchFolder { path, _removal })
    }

    /// Returns the folder's path, with no symbolic link in it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes a file below the folder, and returns its path.
    pub fn write(&self, name: &str, text: &str) -> io::Result<PathBuf> {
        let path = self.path.join(name);
        path.parent().map(fs::create_dir_all).transpose()?;
        fs::write(&path, text).map(|()| path)
    }
}

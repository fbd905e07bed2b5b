//! The arguments that say which specs a command works on.

use crate::suite::{self, SpecFile};
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Specs {
    /// Spec files, or folders to search for .yaml and .yml files [default: specs]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Take the suite that is built into this program
    #[arg(long, conflicts_with = "paths")]
    pub builtin: bool,
}

impl Specs {
    pub fn find(&self) -> Result<Vec<SpecFile>> {
        if self.builtin {
            return Ok(SpecFile::builtin());
        }
        if self.paths.is_empty() {
            let hint = "name a spec or a folder, or take the shipped suite with --builtin";
            ensure!(Path::new("specs").is_dir(), "no specs found: there is no `specs` folder here; {hint}");
            return suite::discover(&["specs".into()]);
        }
        suite::discover(&self.paths)
    }
}

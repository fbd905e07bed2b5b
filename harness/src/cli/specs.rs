//! The arguments that say which specs a command works on.

use crate::suite::{self, SpecFile};
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Specs {
    /// Spec files, or folders to search for .yaml and .yml files [default: specs]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Use the built-in suite, plus any PATHs that are given; `specs` is then not the default
    #[arg(long)]
    pub builtin: bool,
}

impl Specs {
    /// Returns the paths that a run of a built-in case needs to find the user's snapshots again.
    pub fn paths_to_snapshots(&self) -> Vec<String> {
        let paths = self.paths.iter().filter(|_| suite::snapshot_root(&self.paths) != Path::new("snapshots"));
        paths.map(|path| path.display().to_string()).collect()
    }

    pub fn find(&self) -> Result<Vec<SpecFile>> {
        if self.builtin {
            return suite::with_builtin(&self.paths);
        }
        if self.paths.is_empty() {
            let hint = "name a spec or a folder, or take the built-in suite with --builtin";
            ensure!(Path::new("specs").is_dir(), "no specs found: there is no `specs` folder here; {hint}");
            return suite::discover(&["specs".into()]);
        }
        suite::discover(&self.paths)
    }
}

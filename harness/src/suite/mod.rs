//! Spec files and their cases: finding, naming, choosing and running one, and the snapshots and profiles beside them.

mod builtin;
pub mod case;
mod discover;
mod filter;
mod inputs;
mod profile;
pub mod snapshot;
mod strays;

pub use builtin::{BuiltinFiles, builtin_specs, set_builtin, with_builtin};
pub use discover::{discover, is_spec, snapshot_root, spec_at};
pub use filter::{CaseFilter, Shard};
pub use inputs::inputs;
pub use profile::{KnownFailure, Profile, TranscriptId};
pub use strays::tell_of_strays;

use crate::host::machine::Machine;
use anyhow::{Result, bail};
use case::Case;
use perfspec_core::spec::{self, Spec};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// The failed case that stands for the kernel's warnings, so that every format and `diff` show them.
/// Each of its notes is one warning.
pub const KERNEL_LOG: &str = "(kernel log)";

/// This is enough for the loader to see that a file is past its limit, without reading an endless one.
const MOST_BYTES_READ: u64 = 32 << 20;

/// Where a suite's specs and snapshots are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum SpecStorage {
    Disk,
    Builtin,
}

impl SpecStorage {
    pub fn read(self, path: &Path) -> io::Result<Cow<'static, [u8]>> {
        self.read_up_to(path, MOST_BYTES_READ)
    }

    /// Reads a file that has no limit, as a snapshot is as long as its transcript.
    pub fn read_whole(self, path: &Path) -> io::Result<Cow<'static, [u8]>> {
        self.read_up_to(path, u64::MAX)
    }

    fn read_up_to(self, path: &Path, most: u64) -> io::Result<Cow<'static, [u8]>> {
        match self {
            SpecStorage::Builtin => builtin::read(path).map(Cow::Borrowed).ok_or(io::ErrorKind::NotFound.into()),
            SpecStorage::Disk => {
                let mut bytes = Vec::new();
                File::open(path)?.take(most).read_to_end(&mut bytes)?;
                Ok(Cow::Owned(bytes))
            }
        }
    }

    pub fn has(self, path: &Path) -> bool {
        match self {
            SpecStorage::Builtin => builtin::read(path).is_some(),
            SpecStorage::Disk => path.symlink_metadata().is_ok(),
        }
    }

    /// Returns the names in a folder, sorted. A missing folder is empty.
    pub fn names(self, folder: &Path) -> io::Result<Vec<String>> {
        let mut names: Vec<String> = match self {
            SpecStorage::Builtin => builtin::names(folder),
            SpecStorage::Disk => match fs::read_dir(folder) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
                entries => entries?
                    .map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()))
                    .collect::<io::Result<_>>()?,
            },
        };
        names.sort();
        Ok(names)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SpecFile {
    /// Its name, which is `folder::file` below the `specs` folder.
    pub name: String,
    pub path: PathBuf,
    /// The path on the command line that led here.
    pub argument: PathBuf,
    /// The folder on disk that holds its snapshots. Those of a shipped spec stand in front of the built-in ones.
    pub snapshots: PathBuf,
    pub storage: SpecStorage,
}

impl SpecFile {
    /// Gives its cases, or its errors as a report. A file of shared values or defaults has no cases.
    pub fn load(&self, machine: &Machine) -> Result<Vec<Case>, String> {
        let read = |path: &Path| self.storage.read(path).map(Cow::into_owned);
        match self.storage.read(&self.path) {
            Ok(bytes) => Case::load(&self.name, &self.path, &bytes, &read, machine),
            Err(error) => Err(format!("error: cannot read {}: {error}", self.path.display())),
        }
    }

    /// Describes its cases as they are on any machine.
    pub fn features(&self) -> Vec<CaseFeatures> {
        let read = |path: &Path| self.storage.read(path).map(Cow::into_owned);
        let specs = read(&self.path).ok().and_then(|bytes| spec::load(&self.path, &bytes, &read).ok());
        let describe = |spec: Spec| CaseFeatures {
            features: spec::features(&spec),
            size: spec.names.sites.len(),
            labels: spec.labels.join(","),
        };
        specs.unwrap_or_default().into_iter().map(describe).collect()
    }

    /// Returns a case's name without the folders, which the snapshot's path already shows.
    pub fn short_name(&self, case: &str) -> String {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        format!("{stem}{}", case.strip_prefix(&self.name).unwrap_or(case))
    }
}

/// What one combination of a spec's matrix uses of the kernel.
pub struct CaseFeatures {
    labels: String,
    pub features: Vec<String>,
    /// The number of its events and steps.
    pub size: usize,
}

impl CaseFeatures {
    /// Whether the case of this name is that combination. A machine may add labels of its own.
    pub fn describes(&self, case: &str) -> bool {
        self.labels.is_empty() || [']', ','].iter().any(|end| case.contains(&format!("[{}{end}", self.labels)))
    }
}

/// A case, with the index of its spec.
pub struct SuiteCase {
    pub spec: usize,
    pub case: Case,
}

/// Returns the selected cases in order. If any spec is broken, the error reports every broken one.
pub fn load(specs: &[SpecFile], selection: &CaseFilter, machine: &Machine) -> Result<Vec<SuiteCase>> {
    let mut entries = load_all(specs, selection, machine)?;
    leave_out_unrequested(&mut entries, selection);
    selection.apply(entries, |entry| (&entry.case.name, &entry.case.spec.tags))
}

/// Drops the cases that run only on request, unless the selection goes by tags or has chosen no other case.
pub fn leave_out_unrequested(entries: &mut Vec<SuiteCase>, selection: &CaseFilter) {
    let is_ordinary = |entry: &SuiteCase| !entry.case.spec.runs_only_on_request();
    let has_other = entries.iter().any(|entry| is_ordinary(entry) && selection.matches(&entry.case.name));
    if selection.tags.is_empty() && has_other {
        entries.retain(is_ordinary);
    }
}

/// Returns every case of the specs that the selection may reach.
pub fn load_all(specs: &[SpecFile], selection: &CaseFilter, machine: &Machine) -> Result<Vec<SuiteCase>> {
    let (mut entries, mut reports) = (Vec::new(), Vec::new());
    for (index, spec) in specs.iter().enumerate().filter(|(_, spec)| selection.may_reach(&spec.name)) {
        match spec.load(machine) {
            Ok(cases) => entries.extend(cases.into_iter().map(|case| SuiteCase { spec: index, case })),
            Err(report) => reports.push(report.trim_end().to_owned()),
        }
    }
    if !reports.is_empty() {
        let broken = perfspec_records::text::counted(reports.len(), "spec");
        bail!("{broken} could not be loaded, so nothing was run\n\n{}", reports.join("\n\n"));
    }
    refuse_clashes(entries.iter().map(|entry| (entry.case.name.as_str(), specs[entry.spec].path.as_path())))?;
    Ok(entries)
}

/// Gives a hash of the specs' names and text. Snapshots are left out, since accepting one changes no promise.
pub fn hash(specs: &[SpecFile]) -> String {
    let mut all = Vec::new();
    for spec in specs {
        let text = spec.storage.read(&spec.path).unwrap_or_default();
        // A checkout may have either kind of line end.
        all.extend(spec.name.bytes().chain([0]).chain(text.iter().copied().filter(|&byte| byte != b'\r')).chain([0]));
    }
    crate::util::digest(all)
}

fn refuse_clashes<'a>(named: impl Iterator<Item = (&'a str, &'a Path)>) -> Result<()> {
    let mut seen = std::collections::HashMap::new();
    for (name, path) in named {
        if let Some(other) = seen.insert(name, path) {
            bail!("{} and {} both give the name `{name}`; rename one", other.display(), path.display());
        }
    }
    Ok(())
}

//! Finds, names and selects spec files and their cases, runs one case, and reads snapshots and runner profiles.

mod builtin;
pub mod case;
mod discover;
mod filter;
mod inputs;
mod profile;
pub mod snapshot;
mod strays;
pub mod yaml_list;

pub use builtin::{BuiltinFiles, builtin_specs, builtin_usage, set_builtin, with_builtin};
pub use discover::{discover, is_spec, snapshot_root, spec_at};
pub use filter::{CaseFilter, Shard};
pub use inputs::inputs;
pub use profile::{KnownFailure, Profile, TranscriptId};
pub use strays::warn_of_strays;

use crate::host::machine::Machine;
use anyhow::{Result, bail};
use case::Case;
use perfspec_arch::Target;
use perfspec_core::spec::{self, Bug, Spec};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// The name of the pseudo-case that reports the kernel's warnings, so that every report format and `diff` show them.
/// Each warning is one failure and one note of that case.
pub const KERNEL_LOG: &str = "(kernel log)";

/// This limit is above the loader's own, so the loader can report a file that is too large, and an endless file is not
/// read for ever.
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

    /// Reads a file without a size limit. A snapshot can be as long as any transcript.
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
    /// The spec's name: its path below the `specs` folder, written as `folder::file`.
    pub name: String,
    pub path: PathBuf,
    /// The command-line argument through which the spec was found.
    pub argument: PathBuf,
    /// The folder on disk for the spec's snapshots. For a built-in spec, snapshots there override the built-in ones.
    pub snapshots: PathBuf,
    pub storage: SpecStorage,
}

impl SpecFile {
    /// Returns the file's cases, or a report of its errors. A file of shared values or defaults has no cases.
    pub fn load(&self, machine: &Machine) -> Result<Vec<Case>, String> {
        let read = |path: &Path| self.storage.read(path).map(Cow::into_owned);
        let bytes = self.storage.read(&self.path);
        let bytes = bytes.map_err(|error| format!("error: cannot read {}: {error}", self.path.display()))?;
        let mut cases = Case::load(&self.name, &self.path, &bytes, &read, machine)?;
        if self.storage == SpecStorage::Builtin {
            cases.iter_mut().for_each(|case| builtin::add_programs(&mut case.spec));
        }
        Ok(cases)
    }

    /// Returns the features of each matrix combination. They do not depend on the machine.
    pub fn features(&self) -> Vec<CaseFeatures> {
        let read = |path: &Path| self.storage.read(path).map(Cow::into_owned);
        let specs =
            read(&self.path).ok().and_then(|bytes| spec::load(&self.path, &bytes, &read, Target::default()).ok());
        let describe = |spec: Spec| CaseFeatures {
            features: spec::features(&spec),
            size: spec.names.sites.len(),
            labels: spec.labels.join(","),
            about: spec.about,
            bug: spec.known_bug.map(|bug| bug.facts),
        };
        specs.unwrap_or_default().into_iter().map(describe).collect()
    }

    /// Returns a case's name without the folders, which the snapshot's path already shows.
    pub fn short_name(&self, case: &str) -> String {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        format!("{stem}{}", case.strip_prefix(&self.name).unwrap_or(case))
    }
}

/// What one combination of a spec's matrix promises, and the kernel features that it uses.
pub struct CaseFeatures {
    labels: String,
    pub about: String,
    pub bug: Option<Bug>,
    pub features: Vec<String>,
    /// The number of events and steps.
    pub size: usize,
}

impl CaseFeatures {
    /// Whether the case with this name comes from this combination. The name may have more labels, such as a core type.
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

/// Drops the cases that run only on request. They stay if the selection uses tags, or if it matches no ordinary case.
pub fn leave_out_unrequested(entries: &mut Vec<SuiteCase>, selection: &CaseFilter) {
    let is_ordinary = |entry: &SuiteCase| !entry.case.spec.runs_only_on_request();
    let has_other = entries.iter().any(|entry| is_ordinary(entry) && selection.matches(&entry.case.name));
    if selection.tags.is_empty() && has_other {
        entries.retain(is_ordinary);
    }
}

/// Returns all cases of each spec that may have a selected case.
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

/// Returns a hash of the specs' names and text. Snapshots are left out, so that accepting one does not change the hash.
pub fn hash(specs: &[SpecFile]) -> String {
    let mut all = Vec::new();
    for spec in specs {
        let text = spec.storage.read(&spec.path).unwrap_or_default();
        // A checkout may have LF or CRLF line endings.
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

//! A runner profile: a class of machine, what it provides, which cases it may skip, and which are known to fail.

mod edit;
mod known;
mod read;
#[cfg(test)]
mod tests;

pub use known::{KnownFailure, TranscriptId};

use super::SpecStorage;
use crate::host::machine::Machine;
use anyhow::{Context, Error, Result, ensure};
use perfspec_core::needs::{Capability, Missing};
use perfspec_records::text::matches_pattern;
use serde::{Deserialize, Serialize};
use std::fmt::Write;
use std::path::{Path, PathBuf};

const VERSION: u32 = 1;
const FOLDER: &str = "ci/runners";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    pub class: String,
    /// The upstream release whose perf core this class's kernel has.
    pub kernel: Option<String>,
    provides: Vec<String>,
    may_skip: Vec<Allowance>,
    pub known_failures: Vec<KnownFailure>,
}

/// Patterns of the cases that may skip, and of the missing capabilities that they may skip for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Allowance {
    cases: String,
    needs: String,
}

impl Profile {
    /// Drafts a profile that provides this machine's capabilities, and allows skips for all others.
    pub fn draft(class: String, machine: &Machine) -> Result<String> {
        ensure!(!class.trim().is_empty(), "the class needs a name");
        let (mut provides, mut may_skip) = (String::new(), String::new());
        let core_pmus = machine.core_pmus().map(|pmu| Capability::Pmu(pmu.name.clone()));
        for name in Capability::PROBED.iter().map(|(known, _)| known.clone()).chain(core_pmus) {
            match machine.require(name.clone()) {
                Ok(()) => writeln!(provides, "  - {name}")?,
                Err(missing) => writeln!(may_skip, "  - needs: {name} # {}", missing.why)?,
            }
        }
        let any = || "*".to_owned();
        writeln!(
            may_skip,
            "  # Only a run shows whether a case skips for the reasons below. Keep `newer_kernel` and `hazardous`.\n  \
             # Delete the others, run the suite with this profile, and put back those that its failures name.\n  \
             # Narrow each to the cases that need it, as in {{ needs: privilege, cases: \"mmap::heap\" }}."
        )?;
        let unprobed = Capability::UNPROBED.iter().map(|(known, _)| known.clone());
        let of_machine = unprobed.filter(|known| *known != Capability::QuietMachine);
        for name in of_machine.chain([Capability::Event(any()), Capability::Pmu(any())]) {
            writeln!(may_skip, "  - needs: {name}")?;
        }
        let class = serde_json::to_string(&class)?;
        Ok(format!(
            "# A draft. Narrow `may_skip` to what machines of this class really lack.\n\
             version: {VERSION}\nclass: {class}\n\
             # kernel: \"6.6\" # for a vendor's kernel: the upstream release whose perf core it has\n\
             provides:\n{provides}may_skip:\n{may_skip}"
        ))
    }

    /// Finds a profile by its path, or as `ci/runners/NAME.yaml` in the current folder or a parent folder.
    pub fn locate(name_or_path: &str) -> Result<PathBuf> {
        let path = Path::new(name_or_path);
        if path.is_file() || name_or_path.contains('/') {
            return Ok(path.to_owned());
        }
        let here = std::env::current_dir()?;
        let in_folder = |top: &Path| ["yaml", "yml"].map(|end| top.join(FOLDER).join(format!("{name_or_path}.{end}")));
        here.ancestors().flat_map(in_folder).find(|path| path.is_file()).with_context(|| {
            format!(
                "no runner profile `{name_or_path}`: it is not a file, and there is no {FOLDER}/{name_or_path}.yaml \
                 here or above; `perfspec probe --emit-profile` drafts one"
            )
        })
    }

    pub fn load(name_or_path: &str) -> Result<Profile> {
        let path = Profile::locate(name_or_path)?;
        let read = || read::profile(&path, &SpecStorage::Disk.read(&path)?).map_err(Error::msg);
        read().with_context(|| format!("runner profile {}", path.display()))
    }

    /// Returns the bytes of the profile at this path, with more known failures.
    pub fn with_known_failures(path: &Path, entries: &[KnownFailure]) -> Result<Vec<u8>> {
        edit::with_known_failures(path, &SpecStorage::Disk.read(path)?, entries)
    }

    /// Returns why this skip counts as a failure, if it does.
    pub fn forbids_skip(&self, case_name: &str, missing: &Missing) -> Option<String> {
        let (class, capability) = (&self.class, missing.capability.to_string());
        if self.provides.contains(&capability) {
            return Some(format!("runner class `{class}` provides {capability}, yet the case {missing}"));
        }
        // No machine can have every architecture, so a profile need not list the others.
        if missing.capability.arch().is_some() {
            return None;
        }
        let allows = |Allowance { cases, needs }: &Allowance| {
            matches_pattern(needs, &capability) && matches_pattern(cases, case_name)
        };
        (!self.may_skip.iter().any(allows))
            .then(|| format!("runner class `{class}` may not skip this case, which {missing}"))
    }
}

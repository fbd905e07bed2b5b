//! Reviewed transcripts: insta's `.snap` files, a default and any scoped variants for each case.

mod compare;
mod file;
mod insta;
pub mod migrate;

pub use self::insta::InstaAssertion;
pub use compare::same_text;
pub use file::SnapshotFile;

use super::case::without_core_type;
use super::{SpecFile, SpecStorage, builtin};
use crate::util::files::safe_name;
use anyhow::{Context, Result, bail, ensure};
use perfspec_core::needs::MachineFilter;
use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// The snapshot files of one case: `NAME.snap`, and `NAME@LABEL.snap` for each variant.
pub struct Variants {
    folder: PathBuf,
    stem: String,
    case: String,
    files: Vec<SnapshotFile>,
}

/// Returns the name of a case's snapshot files, before any `@LABEL`. All core types of a hybrid CPU use the same
/// snapshot as other CPUs.
pub fn stem(spec: &SpecFile, case: &str) -> String {
    safe_name(&spec.short_name(&without_core_type(case)))
}

/// Caches the sorted file names of each snapshot folder, so that a folder is listed only once.
#[derive(Default)]
pub struct SnapshotFolders(RefCell<HashMap<(SpecStorage, PathBuf), Vec<String>>>);

impl SnapshotFolders {
    /// Finds a case's snapshot files. A file on disk overrides a built-in one with the same scope.
    pub fn variants(&self, spec: &SpecFile, case: &str) -> Result<Variants> {
        let (folder, stem, case) = (spec.snapshots.clone(), stem(spec, case), without_core_type(case));
        let mut files = self.read(SpecStorage::Disk, &folder, &stem, &case)?;
        if let Some(built_in) = builtin::snapshots_of(spec) {
            for file in self.read(SpecStorage::Builtin, &built_in, &stem, &case)? {
                let path = folder.join(file.path.file_name().unwrap_or_default());
                if files.iter().all(|own| own.scope != file.scope && own.path != path) {
                    files.push(SnapshotFile { path, ..file });
                }
            }
        }
        Ok(Variants { folder, stem, case, files })
    }

    fn read(&self, storage: SpecStorage, folder: &Path, stem: &str, case: &str) -> Result<Vec<SnapshotFile>> {
        let (mut listings, place) = (self.0.borrow_mut(), (storage, folder.to_owned()));
        if !listings.contains_key(&place) {
            let names = storage.names(folder).with_context(|| format!("cannot read {}", folder.display()))?;
            listings.insert(place.clone(), names);
        }
        let names = &listings[&place];
        let prefix = format!("{stem}@");
        let variants = names[names.partition_point(|name| *name < prefix)..].iter();
        // The same case on another core type may have written the default since the folder was listed.
        let default = Some(format!("{stem}.snap")).filter(|name| storage.has(&folder.join(name)));
        let mut files = Vec::new();
        for name in default.iter().chain(variants.take_while(|name| name.starts_with(&prefix))) {
            let Some(rest) = name[stem.len()..].strip_suffix(".snap") else { continue };
            let file = SnapshotFile::read(storage, folder.join(name), case)?;
            let path = file.path.display();
            ensure!(rest.is_empty() || file.scope.is_some(), "the variant {path} has no `on` in its header");
            ensure!(!rest.is_empty() || file.scope.is_none(), "{path} has an `on`, so name it {stem}@LABEL.snap");
            files.push(file);
        }
        Ok(files)
    }
}

impl Variants {
    pub fn files(&self) -> &[SnapshotFile] {
        &self.files
    }

    /// Returns the one variant that applies to the machine, or else the default, whose file may not exist yet. A
    /// variant on disk overrides the built-in ones.
    pub fn for_machine(&self, is_within: impl Fn(&MachineFilter) -> bool) -> Result<SnapshotFile> {
        let applies = |file: &&SnapshotFile| file.scope.as_ref().is_some_and(&is_within);
        let (built_in, own): (Vec<_>, Vec<_>) = self.files.iter().filter(applies).partition(|file| file.is_built_in);
        match if own.is_empty() { &built_in[..] } else { &own[..] } {
            [] => Ok(self.with_scope(None)),
            &[only] => Ok(only.clone()),
            [first, second, ..] => {
                bail!("{} and {} both apply here; narrow the `on` of one", first.path.display(), second.path.display())
            }
        }
    }

    /// Returns the snapshot with exactly this scope. Its file may not exist yet.
    pub fn with_scope(&self, scope: Option<&MachineFilter>) -> SnapshotFile {
        if let Some(file) = self.files.iter().find(|file| file.scope.as_ref() == scope) {
            return file.clone();
        }
        let mut stem = self.stem.clone() + &scope.map_or_else(String::new, |scope| format!("@{}", label(scope)));
        let path = |stem: &str| self.folder.join(format!("{stem}.snap"));
        // The name may be taken by a variant whose scope was edited after the file was named.
        while self.files.iter().any(|file| file.path == path(&stem)) {
            stem.push('+');
        }
        let (description, scope) = (self.case.clone(), scope.cloned());
        SnapshotFile {
            path: path(&stem),
            description,
            scope,
            text: None,
            header: None,
            is_built_in: false,
            is_foreign: false,
            has_larger_pages: false,
        }
    }
}

/// Describes a scope, as in `kernel >=6.1, runner spr`, or `default`.
pub fn describe(scope: Option<&MachineFilter>) -> String {
    let Some(scope) = scope else { return "default".into() };
    file::parts(scope).map(|(key, value)| format!("{key} {value}")).collect::<Vec<_>>().join(", ")
}

fn label(scope: &MachineFilter) -> String {
    let words = [(">=", "from-"), ("<=", "to-"), (">", "after-"), ("<", "before-"), (" || ", "-or-"), (", ", "-")];
    let label = file::parts(scope).map(|(key, value)| if key == "perf" { format!("perf-{value}") } else { value });
    let label = label.collect::<Vec<_>>().join(",");
    safe_name(&words.iter().fold(label, |label, (sign, word)| label.replace(sign, word)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kernels(range: &str) -> MachineFilter {
        MachineFilter { kernel: Some(range.to_owned().try_into().unwrap()), ..MachineFilter::default() }
    }

    #[test]
    fn exactly_one_variant_applies() {
        let top = tempfile::tempdir().unwrap();
        std::fs::create_dir(top.path().join("specs")).unwrap();
        std::fs::write(top.path().join("specs/x.yaml"), "").unwrap();
        let spec = crate::suite::discover(&[top.path().to_owned()]).unwrap().remove(0);
        let write = |case, scope: Option<MachineFilter>, text| {
            SnapshotFolders::default().variants(&spec, case).unwrap().with_scope(scope.as_ref()).write(text).unwrap();
        };
        let on = |kernel: &str| {
            let is_within = |scope: &MachineFilter| {
                scope.applies(perfspec_core::needs::MachineTraits { release: kernel, ..Default::default() })
            };
            SnapshotFolders::default().variants(&spec, "x").unwrap().for_machine(is_within).map(|file| file.text)
        };
        write("x[a=../1]", None, "another case");
        assert_eq!(on("6.1.0").unwrap(), None);
        write("x", None, "usual");
        write("x", Some(kernels(">=6.1, <6.12")), "middle");
        write("x", Some(kernels(">=6.6")), "new");
        assert!(top.path().join("snapshots/x@from-6.1-before-6.12.snap").exists());
        assert_eq!(["5.10.0", "6.1.0", "7.0.0"].map(|kernel| on(kernel).unwrap().unwrap()), ["usual", "middle", "new"]);
        assert!(on("6.8.0").unwrap_err().to_string().contains("both apply"));
    }
}

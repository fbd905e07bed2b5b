//! The shipped specs and snapshots, as `build.rs` found them.

use super::discover::{is_spec, name_of};
use super::{SpecFile, SpecStorage};
use std::path::Path;
use std::sync::OnceLock;

/// Paths from the top of the project, sorted, with their contents.
pub type BuiltinFiles = &'static [(&'static str, &'static [u8])];

/// The binary holds the files, so that they are no part of the library or of a user's tests.
static FILES: OnceLock<BuiltinFiles> = OnceLock::new();

/// Makes these files the suite that `--builtin` takes.
pub fn set_builtin(files: BuiltinFiles) {
    FILES.get_or_init(|| files);
}

fn starting_with(prefix: &str) -> impl Iterator<Item = &'static (&'static str, &'static [u8])> {
    let files = FILES.get().copied().unwrap_or_default();
    files[files.partition_point(|(path, _)| *path < prefix)..]
        .iter()
        .take_while(move |(path, _)| path.starts_with(prefix))
}

pub fn read(path: &Path) -> Option<&'static [u8]> {
    let path = path.to_str()?;
    starting_with(path).next().filter(|(found, _)| *found == path).map(|(_, bytes)| *bytes)
}

pub fn names(folder: &Path) -> Vec<String> {
    let folder = folder.join("").display().to_string();
    starting_with(&folder).map(|(path, _)| path[folder.len()..].to_owned()).collect()
}

pub fn specs() -> Vec<SpecFile> {
    let spec = |path: &str| {
        let relative = Path::new(path.strip_prefix("specs/")?);
        is_spec(relative).then_some(())?;
        Some(SpecFile {
            name: name_of(relative),
            path: path.into(),
            argument: "--builtin".into(),
            snapshots: Path::new("snapshots").join(relative.parent()?),
            storage: SpecStorage::Builtin,
        })
    };
    let mut specs: Vec<SpecFile> = starting_with("specs/").filter_map(|(path, _)| spec(path)).collect();
    specs.sort_by(|a, b| a.name.cmp(&b.name));
    specs
}

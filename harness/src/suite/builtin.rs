//! The built-in specs and snapshots, as `build.rs` found them.

use super::discover::{discover, is_spec, name_of, snapshot_root};
use super::{SpecFile, SpecStorage};
use anyhow::{Result, ensure};
use perfspec_core::spec::Spec;
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

/// Paths from the top of the project, sorted, with their contents.
pub type BuiltinFiles = &'static [(&'static str, &'static [u8])];

/// The executable embeds the files and passes them in, so the library and any test that omits them stay small.
static FILES: OnceLock<BuiltinFiles> = OnceLock::new();

/// Makes these files the suite that `--builtin` selects.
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
    // A spec may `use` a file of another folder.
    let mut direct = PathBuf::new();
    for part in path.components() {
        if part != Component::ParentDir || !direct.pop() {
            direct.push(part);
        }
    }
    let path = direct.to_str()?;
    starting_with(path).next().filter(|(found, _)| *found == path).map(|(_, bytes)| *bytes)
}

/// Gives each step of a built-in spec that runs a C file the text of that file.
pub fn add_programs(spec: &mut Spec) {
    for command in spec.names.commands.iter_mut().filter(|command| command.is_source()) {
        command.built_in = read(&spec.source.beside(&command.arguments[0]));
    }
}

pub fn names(folder: &Path) -> Vec<String> {
    let folder = folder.join("").display().to_string();
    starting_with(&folder).map(|(path, _)| path[folder.len()..].to_owned()).collect()
}

/// Returns the folder of a built-in spec's built-in snapshots.
pub fn snapshots_of(spec: &SpecFile) -> Option<PathBuf> {
    let relative = spec.path.strip_prefix("specs").ok().filter(|_| spec.storage == SpecStorage::Builtin)?;
    Some(Path::new("snapshots").join(relative.parent()?))
}

/// Returns the built-in specs and the specs at these paths. An exact copy of a built-in spec replaces the built-in one.
pub fn with_builtin(paths: &[PathBuf]) -> Result<Vec<SpecFile>> {
    let mut specs = discover(paths)?;
    let mut shipped = builtin_specs(&snapshot_root(paths));
    for own in &specs {
        if let Some(index) = shipped.iter().position(|spec| spec.name == own.name) {
            ensure!(
                own.storage.read(&own.path).ok().as_deref() == read(&shipped.remove(index).path),
                "{} and a built-in spec both give the name `{}`; rename yours",
                own.path.display(),
                own.name
            );
        }
    }
    specs.append(&mut shipped);
    specs.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(specs)
}

/// Returns the built-in specs. `root` is the folder that holds the user's own snapshots of them.
pub fn builtin_specs(root: &Path) -> Vec<SpecFile> {
    specs_in("specs/", root)
}

/// Returns the specs of the built-in usage profiles. Each profile is a folder.
pub fn builtin_usage() -> Vec<SpecFile> {
    specs_in("usage/", Path::new(""))
}

fn specs_in(folder: &str, root: &Path) -> Vec<SpecFile> {
    let spec = |path: &str| {
        let relative = Path::new(path.strip_prefix(folder)?);
        is_spec(relative).then_some(())?;
        Some(SpecFile {
            name: name_of(relative),
            path: path.into(),
            argument: "--builtin".into(),
            snapshots: root.join(relative.parent()?),
            storage: SpecStorage::Builtin,
        })
    };
    let mut specs: Vec<SpecFile> = starting_with(folder).filter_map(|(path, _)| spec(path)).collect();
    specs.sort_by(|a, b| a.name.cmp(&b.name));
    specs
}

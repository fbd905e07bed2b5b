//! Finds spec files on disk, and works out their names and their snapshot folders.

use super::{SpecFile, SpecStorage};
use crate::util::files::is_hidden;
use anyhow::{Context, Result, bail, ensure};
use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use walkdir::WalkDir;

/// Returns the specs at these paths, sorted by name. A path to a file counts as a spec whatever its name. A folder is
/// searched for YAML files.
pub fn discover(arguments: &[PathBuf]) -> Result<Vec<SpecFile>> {
    let mut specs = Vec::new();
    let mut seen = HashSet::new();
    for argument in arguments {
        for path in files_at(argument)? {
            ensure!(path.to_str().is_some(), "the path {} is not UTF-8, so it cannot name a case", path.display());
            let absolute = resolved(&path).with_context(|| format!("cannot read {}", path.display()))?;
            if seen.insert(absolute.clone()) {
                specs.push(describe(argument, path, &absolute));
            }
        }
    }
    specs.sort_by(|a, b| a.name.cmp(&b.name));
    super::refuse_clashes(specs.iter().map(|spec| (spec.name.as_str(), spec.path.as_path())))?;
    Ok(specs)
}

/// Describes the spec at this path. The file need not exist yet.
pub fn spec_at(path: &Path) -> Result<SpecFile> {
    Ok(describe(path, path.to_owned(), &resolved(path).with_context(|| format!("cannot use {}", path.display()))?))
}

fn files_at(argument: &Path) -> Result<Vec<PathBuf>> {
    if !argument.metadata().with_context(|| format!("cannot read {}", argument.display()))?.is_dir() {
        return Ok(vec![argument.to_owned()]);
    }
    let mut files = files_below(argument)?;
    files.retain(|path| is_spec(path));
    ensure!(!files.is_empty(), "no specs found in {}: it holds no .yaml or .yml file", argument.display());
    Ok(files)
}

/// Lists the files below a folder, except hidden ones.
pub(super) fn files_below(folder: &Path) -> Result<Vec<PathBuf>> {
    let walk = WalkDir::new(folder).follow_links(true).min_depth(1).sort_by_file_name();
    let mut files = Vec::new();
    for entry in walk.into_iter().filter_entry(|entry| !is_hidden(entry.path())) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            Ok(_) => {}
            // Editors use hidden, dangling links as lock files. A link loop leads only to files that are found anyway.
            Err(error) if error.path().is_some_and(is_hidden) || error.loop_ancestor().is_some() => {}
            Err(error) => bail!("cannot search {}: {error}", folder.display()),
        }
    }
    Ok(files)
}

pub fn is_spec(path: &Path) -> bool {
    path.extension().is_some_and(|extension| ["yaml", "yml"].iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// Returns the snapshot folder for the specs that are directly in this folder.
pub(super) fn snapshots_of(folder: &Path) -> Option<PathBuf> {
    let path = folder.join("any.yaml");
    Some(describe(folder, path.clone(), &resolved(&path).ok()?).snapshots)
}

/// Returns the project's snapshot folder. It is next to the first `specs` folder on these paths, or else in the current
/// folder.
pub fn snapshot_root(paths: &[PathBuf]) -> PathBuf {
    let beside_specs =
        |path: &PathBuf| snapshots_of(resolved(path).ok()?.ancestors().find(|folder| folder.ends_with("specs"))?);
    paths.iter().find_map(beside_specs).unwrap_or_else(|| "snapshots".into())
}

pub(super) fn name_of(relative: &Path) -> String {
    relative.with_extension("").iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("::")
}

/// Makes a path absolute and removes each `..`. Symbolic links after the last `..` are not followed, because a link may
/// be what gives a folder the name `specs`.
fn resolved(path: &Path) -> std::io::Result<PathBuf> {
    let absolute = std::path::absolute(path)?;
    match absolute.ancestors().find(|part| part.components().next_back() == Some(Component::ParentDir)) {
        Some(head) => Ok(head.canonicalize()?.join(absolute.strip_prefix(head).unwrap_or(path))),
        None => Ok(absolute),
    }
}

fn describe(argument: &Path, path: PathBuf, absolute: &Path) -> SpecFile {
    let folder = absolute.parent().unwrap_or(absolute);
    let (relative, snapshots) = match folder.ancestors().find(|ancestor| ancestor.ends_with("specs")) {
        Some(specs) => {
            let relative = absolute.strip_prefix(specs).unwrap_or(absolute);
            (relative, specs.with_file_name("snapshots").join(relative.parent().unwrap_or(relative)))
        }
        None if path == argument => (absolute.strip_prefix(folder).unwrap_or(absolute), folder.join("snapshots")),
        None => (path.strip_prefix(argument).unwrap_or(&path), folder.join("snapshots")),
    };
    let here = std::env::current_dir().unwrap_or_default();
    SpecFile {
        name: name_of(relative),
        snapshots: snapshots.strip_prefix(here).unwrap_or(&snapshots).to_owned(),
        argument: argument.to_owned(),
        storage: SpecStorage::Disk,
        path,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    fn tree(files: &[&str]) -> tempfile::TempDir {
        let top = tempfile::tempdir().unwrap();
        for file in files {
            let path = top.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "").unwrap();
        }
        top
    }

    fn found(top: &Path, arguments: &[&str]) -> Result<Vec<String>> {
        let specs = discover(&arguments.iter().map(|argument| top.join(argument)).collect::<Vec<_>>())?;
        let line = |spec: &SpecFile| {
            let snapshots = spec.snapshots.strip_prefix(top.canonicalize().unwrap()).unwrap();
            format!("{} {}", spec.name, snapshots.display())
        };
        Ok(specs.iter().map(line).collect())
    }

    #[test]
    fn names_and_snapshots_do_not_depend_on_the_argument() {
        let top = tree(&["specs/ring/a.b.yml", "specs/top.yaml", "specs/.hidden.yaml", "specs/notes.md"]);
        std::os::unix::fs::symlink("nowhere", top.path().join("specs/.#top.yaml")).unwrap();
        std::os::unix::fs::symlink("..", top.path().join("specs/ring/loop")).unwrap();
        let all = ["ring::a.b snapshots/ring", "top snapshots"];
        assert_eq!(found(top.path(), &["specs"]).unwrap(), all);
        assert_eq!(found(top.path(), &["specs/ring/../top.yaml", "specs", "specs/ring/a.b.yml"]).unwrap(), all);
    }

    #[test]
    fn without_a_specs_folder_snapshots_lie_beside_the_file() {
        let top = tree(&["mine/deep/x.yaml"]);
        assert_eq!(found(top.path(), &["mine"]).unwrap(), ["deep::x mine/deep/snapshots"]);
        assert_eq!(found(top.path(), &["mine/deep/x.yaml"]).unwrap(), ["x mine/deep/snapshots"]);
    }

    #[test]
    fn clashes_and_empty_folders_are_errors() {
        let top = tree(&["specs/x.yaml", "specs/x.yml", "empty/notes.md"]);
        assert!(found(top.path(), &["specs"]).unwrap_err().to_string().contains("both give the name `x`"));
        assert!(found(top.path(), &["empty"]).unwrap_err().to_string().contains("no specs found"));
    }
}

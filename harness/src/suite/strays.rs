//! Warns about strays: files and profile entries that seem to be part of a run, but that no case uses.

use super::discover::{files_below, is_spec, snapshots_of};
use super::{Profile, SpecFile, SpecStorage, builtin_specs, snapshot, snapshot_root};
use crate::host::machine::Machine;
use crate::suite::KERNEL_LOG;
use crate::util::terminal;
use perfspec_core::spec::expect::SnapshotKind;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

const MOST_NAMED: usize = 20;

/// Warns about strays near these specs. Only folders are searched, so a spec that was named by its own path has none.
pub fn warn_of_strays(specs: &[SpecFile], profile: Option<&Profile>, machine: &Machine) {
    warn_of_files(specs, machine);
    if let Some(profile) = profile.filter(|_| specs.iter().any(|spec| spec.argument != spec.path)) {
        warn_of_known_failures(specs, profile, machine);
    }
}

fn warn_of_known_failures(specs: &[SpecFile], profile: &Profile, machine: &Machine) {
    let mut unmatched: Vec<_> = profile.known_failures.iter().filter(|entry| !entry.names(KERNEL_LOG)).collect();
    for spec in specs {
        if unmatched.is_empty() {
            return;
        }
        for case in spec.load(machine).unwrap_or_default() {
            unmatched.retain(|entry| !entry.names(&case.name));
        }
    }
    for entry in unmatched {
        terminal::tell(format_args!("warning: the known failure `{}` ({}) matches no case", entry.cases, entry.link));
    }
}

fn warn_of_files(specs: &[SpecFile], machine: &Machine) {
    let found = || specs.iter().filter(|spec| spec.storage == SpecStorage::Disk && spec.argument != spec.path);
    let folders: BTreeSet<&Path> = found().map(|spec| spec.argument.as_path()).collect();
    if folders.is_empty() {
        return;
    }
    let mut unread = files_in(&folders);
    unread.retain(|path| looks_like_a_spec(path) && specs.iter().all(|spec| spec.path != *path));
    warn(&unread, "looks like a spec, and is ignored because its name does not end in .yaml");

    let tops = folders.iter().filter_map(|folder| snapshots_of(folder));
    let mut unused = files_in(&tops.chain(found().map(|spec| spec.snapshots.clone())).collect());
    unused.retain(|path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("snap")));
    // The user's snapshots of built-in cases are not strays, even if this run leaves the built-in cases out.
    let shipped = builtin_specs(&snapshot_root(&Vec::from_iter(folders.iter().map(|folder| folder.to_path_buf()))));
    // Loading a spec is slow. Most snapshots start with their spec's name, so those specs come first, and the others are
    // loaded only if their folder still has a snapshot without a case.
    let stem_of = |spec: &SpecFile, case: &str| as_text(&spec.snapshots.join(snapshot::stem(spec, case)));
    let mut unused = by_stem(unused);
    for by_name in [true, false] {
        for spec in specs.iter().chain(&shipped) {
            let start = if by_name { stem_of(spec, &spec.name) } else { as_text(&spec.snapshots) };
            let next = unused.range(start.clone()..).next();
            if next.is_some_and(|(stem, _)| stem.as_bytes().starts_with(start.as_bytes())) {
                let Ok(cases) = spec.load(machine) else { return };
                for case in cases.iter().filter(|case| case.spec.snapshot.kind != SnapshotKind::None) {
                    unused.remove(&stem_of(spec, &case.name));
                }
            }
        }
    }
    let unused = unused.into_values().flatten().collect();
    warn(&unused, "belongs to no case; rename or remove it");
}

fn files_in(folders: &BTreeSet<impl AsRef<Path>>) -> BTreeSet<PathBuf> {
    folders.iter().flat_map(|folder| files_below(folder.as_ref()).unwrap_or_default()).collect()
}

fn warn(paths: &BTreeSet<PathBuf>, what: &str) {
    for path in paths.iter().take(MOST_NAMED) {
        terminal::tell(format_args!("warning: {} {what}", path.display()));
    }
    if paths.len() > MOST_NAMED {
        terminal::tell(format_args!("warning: and {} more like these", paths.len() - MOST_NAMED));
    }
}

/// Recognises a spec by a name such as `a.yaml.txt`, or by the `about` key. Backups and documents do not count.
fn looks_like_a_spec(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    if is_spec(path)
        || ["~", "#", ".bak", ".orig", ".rej", ".md", ".snap", ".new"].iter().any(|end| name.ends_with(end))
    {
        return false;
    }
    let mut start = Vec::new();
    // A file that cannot be read is judged by its name.
    _ = File::open(path).and_then(|file| file.take(4096).read_to_end(&mut start));
    let has_about =
        String::from_utf8_lossy(&start).lines().any(|line| line.trim_start_matches('\u{feff}').starts_with("about:"));
    has_about || name.contains(".yaml") || name.contains(".yml")
}

/// Groups snapshots by their path without the label and the extension.
fn by_stem(snapshots: BTreeSet<PathBuf>) -> BTreeMap<OsString, Vec<PathBuf>> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for path in snapshots {
        groups.entry(as_text(without_label(&path).as_ref().unwrap_or(&path))).or_default().push(path);
    }
    groups
}

/// Spells equal paths alike, such as `a/b` and `a//b/`, so that they can be compared as text.
fn as_text(path: &Path) -> OsString {
    path.components().collect::<PathBuf>().into_os_string()
}

fn without_label(snapshot: &Path) -> Option<PathBuf> {
    let stem = snapshot.file_name()?.to_str()?.strip_suffix(".snap")?;
    Some(snapshot.with_file_name(stem.split('@').next()?))
}

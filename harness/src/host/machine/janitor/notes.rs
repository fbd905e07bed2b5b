//! Notes of the host changes that are in force, for when the harness and its janitor are both killed.
//!
//! Each change has a file, which the process that made the change keeps locked. If another process can lock the file, the
//! change was left behind, and that process may undo it.

use super::Undo;
use nix::unistd::geteuid;
use serde::{Deserialize, Serialize};
use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};

pub const FOLDER: &str = "/run/perfspec";
const EXTENSION: &str = "undo";

#[derive(Serialize, Deserialize)]
struct Contents {
    /// In a container, `/run` can outlast the kernel that was changed.
    boot: String,
    undo: Undo,
    /// The value that a setting was given, if that is known.
    changed_to: Option<String>,
}

/// A note that this process has locked.
pub struct Note {
    pub path: PathBuf,
    _lock: File,
}

impl Note {
    pub fn write(folder: &Path, undo: &Undo, changed_to: Option<&str>) -> io::Result<Note> {
        DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
        if !is_ours(folder) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        let contents = Contents { boot: boot(), undo: undo.clone(), changed_to: changed_to.map(str::to_owned) };
        // The file gets its name only once it is complete and locked. Names sort by age, because the clock is monotonic.
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.as_file().lock()?;
        file.write_all(&serde_json::to_vec(&contents)?)?;
        let now = nix::time::clock_gettime(nix::time::ClockId::CLOCK_MONOTONIC)?;
        let path = folder.join(format!("{:012}{:09}-{}.{EXTENSION}", now.tv_sec(), now.tv_nsec(), std::process::id()));
        Ok(Note { _lock: file.persist_noclobber(&path)?, path })
    }

    /// Locks a note. Returns `None` if the change has been undone, and `WouldBlock` if another process holds the note.
    pub fn take(path: &Path) -> io::Result<Option<Note>> {
        let file = match File::open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            file => file?,
        };
        file.try_lock()?;
        Ok(path.exists().then(|| Note { path: path.to_owned(), _lock: file }))
    }

    pub fn remove(self) {
        // If the note cannot be removed, its change is undone once more later, which is harmless.
        _ = fs::remove_file(&self.path);
    }
}

/// Undoes what killed runs left behind, the newest change first, and returns a line about each.
pub fn undo_leftovers(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths: Vec<PathBuf> =
        entries.filter(|path| path.extension().is_some_and(|found| found == EXTENSION) && is_ours(folder)).collect();
    paths.sort();
    paths.iter().rev().filter_map(|path| undo_leftover(Note::take(path).ok()??)).collect()
}

fn undo_leftover(note: Note) -> Option<String> {
    let Contents { boot: its_boot, undo, changed_to } = serde_json::from_slice(&fs::read(&note.path).ok()?).ok()?;
    // If someone has changed the value since, it is left alone.
    let is_stale = match (&undo, changed_to) {
        (Undo::Restore { path, .. }, Some(ours)) => fs::read_to_string(path).is_ok_and(|now| now.trim_end() != ours),
        _ => false,
    };
    if is_stale || its_boot != boot() {
        note.remove();
        return None;
    }
    Some(match undo.perform() {
        Ok(()) => {
            note.remove();
            format!("note: a killed run had left a change behind, so this was done now: {undo}")
        }
        Err(error) => format!("warning: a killed run left a change behind; cannot {undo}: {error}"),
    })
}

/// A note says what to write where, so the folder is trusted only if no other user can write to it.
fn is_ours(folder: &Path) -> bool {
    fs::symlink_metadata(folder)
        .is_ok_and(|own| own.is_dir() && own.uid() == geteuid().as_raw() && own.mode() & 0o022 == 0)
}

fn boot() -> String {
    crate::host::machine::boot_id().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::os::unix::fs::PermissionsExt;

    /// A folder of notes, beside a file that stands for a setting.
    struct Scene(tempfile::TempDir);

    impl Scene {
        fn folder(&self) -> PathBuf {
            self.0.path().join("notes")
        }

        fn change(&self, old: &str, new: &str) -> Note {
            let path = self.0.path().join("setting");
            fs::write(&path, new).unwrap();
            Note::write(&self.folder(), &Undo::Restore { path, value: old.to_owned() }, Some(new)).unwrap()
        }

        fn after_next_run(&self) -> String {
            undo_leftovers(&self.folder());
            fs::read_to_string(self.0.path().join("setting")).unwrap()
        }
    }

    /// Releases the lock as a killed run would. Closing is not enough, since another test may be between its fork and its exec.
    fn abandon(note: Note) {
        note._lock.unlock().unwrap();
    }

    #[test]
    fn only_what_a_dead_run_left_is_undone_and_the_newest_first() {
        let scene = Scene(tempfile::tempdir().unwrap());
        let notes = [scene.change("1", "2"), scene.change("2", "3")];
        assert_eq!(scene.after_next_run(), "3");
        notes.into_iter().for_each(abandon);
        assert_eq!(scene.after_next_run(), "1");
        assert_eq!(fs::read_dir(scene.folder()).unwrap().count(), 0);
    }

    #[test]
    fn a_value_that_someone_set_since_is_kept() {
        let scene = Scene(tempfile::tempdir().unwrap());
        abandon(scene.change("1", "2"));
        fs::write(scene.0.path().join("setting"), "4").unwrap();
        assert_eq!(scene.after_next_run(), "4");
    }

    #[test]
    fn a_folder_that_others_can_write_to_is_not_believed() {
        let scene = Scene(tempfile::tempdir().unwrap());
        abandon(scene.change("1", "2"));
        fs::set_permissions(scene.folder(), PermissionsExt::from_mode(0o777)).unwrap();
        assert_eq!(scene.after_next_run(), "2");
    }
}

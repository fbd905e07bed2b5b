//! Undoes a run's changes, even if the harness is killed.
//!
//! The janitor is this executable started again, in a session of its own. The harness tells it
//! over a pipe what to undo. When the pipe closes, it undoes whatever has not been withdrawn.
//! A change to the kernel is protected in two more ways: the janitor leaves the job's cgroups, and the
//! change is noted in a file that the next run finds.

mod notes;
#[cfg(feature = "cli")]
mod scratch;

#[cfg(feature = "cli")]
pub use scratch::ScratchFolder;

use super::{KernelFolder, cgroup, dynamic_probe, sys};
use crate::util::terminal;
use nix::sys::signal::{SigSet, Signal, killpg};
use nix::unistd::Pid;
use notes::Note;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::{self, BufRead, ErrorKind, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{LazyLock, Mutex, Once, PoisonError};
use std::time::Duration;
use std::{fmt, fs, thread};

/// The janitor's `argv[0]`.
const ROLE: &str = "perfspec-janitor";
const PAUSE: Duration = Duration::from_millis(50);
/// How many times the janitor tries to undo a change. A profiler can keep a setting busy for minutes, and each try at a
/// busy setting takes a second.
const MOST_TRIES: usize = 20;
const MOST_TRIES_AT_A_SETTING: usize = 600;

/// Whether this executable would become the janitor if started again. A unit test's executable would not.
static CAN_SERVE: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Undo {
    /// Sends SIGKILL to a process group. Drop the guard before reaping the leader, whose pid could be reused.
    KillGroup(i32),
    RemoveFolder(PathBuf),
    RemoveFile(PathBuf),
    /// Writes a kernel setting's old value back.
    Restore {
        path: PathBuf,
        value: String,
    },
    RemoveCgroup {
        name: String,
        folder: PathBuf,
    },
    /// Removes a probe from this file of tracefs.
    RemoveProbe {
        folder: PathBuf,
        file: String,
        name: String,
    },
}

impl fmt::Display for Undo {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Undo::KillGroup(group) => write!(out, "kill the process group {group}"),
            Undo::RemoveFolder(path) | Undo::RemoveFile(path) => write!(out, "remove {}", path.display()),
            Undo::Restore { path, value } => write!(out, "set {} back to {value}", path.display()),
            Undo::RemoveCgroup { name, .. } => write!(out, "remove the cgroup {name}"),
            Undo::RemoveProbe { name, .. } => write!(out, "remove the probe {name}"),
        }
    }
}

/// What the janitor is told about one change.
#[derive(Serialize, Deserialize)]
struct Entry {
    undo: Undo,
    note: Option<PathBuf>,
}

impl Entry {
    /// Undoes the change, unless a later run has found its note and done that.
    fn perform(&self) -> io::Result<()> {
        let Some(path) = &self.note else { return self.undo.perform() };
        Note::take(path)?.map_or(Ok(()), |note| self.undo.perform().map(|()| note.remove()))
    }
}

impl Undo {
    fn changes_kernel(&self) -> bool {
        !matches!(self, Undo::KillGroup(_) | Undo::RemoveFolder(_) | Undo::RemoveFile(_))
    }

    fn perform(&self) -> io::Result<()> {
        let result = match self {
            // 0 would mean our own group, and 1 every process.
            Undo::KillGroup(..=1) => Ok(()),
            Undo::KillGroup(group) => killpg(Pid::from_raw(*group), Signal::SIGKILL).map_err(Into::into),
            Undo::RemoveFolder(path) => fs::remove_dir_all(path),
            Undo::RemoveFile(path) => fs::remove_file(path),
            Undo::Restore { path, value } => write_setting(path, value),
            Undo::RemoveCgroup { name, folder } => cgroup::remove(name, folder),
            Undo::RemoveProbe { folder, file, name } => dynamic_probe::remove(KernelFolder::new(folder), file, name),
        };
        match result {
            Err(error) if error.kind() == ErrorKind::NotFound || error.raw_os_error() == Some(libc::ESRCH) => Ok(()),
            other => other,
        }
    }
}

/// Writes a kernel setting, unless it has that value. A setting that an event uses stays busy for a moment after
/// the event is closed.
pub(super) fn write_setting(path: &Path, value: &str) -> io::Result<()> {
    if fs::read_to_string(path).is_ok_and(|now| now.trim_end() == value) {
        return Ok(());
    }
    while_busy(|| fs::write(path, value))
}

/// Tries for up to a second, for as long as the kernel says that the thing is in use.
pub(super) fn while_busy(change: impl Fn() -> io::Result<()>) -> io::Result<()> {
    for _ in 0..20 {
        match change() {
            Err(error) if error.kind() == ErrorKind::ResourceBusy => thread::sleep(PAUSE),
            result => return result,
        }
    }
    change()
}

/// A guard stands for one change. Dropping it undoes its entry here and now.
#[must_use]
pub struct Guard {
    serial: u64,
    undo: Undo,
    note: Option<Note>,
}

impl Drop for Guard {
    fn drop(&mut self) {
        // If this fails, the entry stays with the janitor, which tries again at the end.
        match (self.undo.perform(), &self.undo) {
            (Ok(()), _) => {
                self.note.take().into_iter().for_each(Note::remove);
                tell(self.serial, None);
            }
            (Err(error), Undo::Restore { path, value }) => terminal::tell(format_args!(
                "warning: {} cannot be set back to {value} yet: {error}; it is tried for ten minutes after this run",
                path.display()
            )),
            (Err(_), _) => {}
        }
    }
}

/// Registers how to undo a change. Call it before making the change, so that there is no moment at which a kill would
/// leave it.
pub fn watch(undo: Undo) -> Guard {
    register(undo, None)
}

/// Does what [`watch`] does for a setting that is about to get a new value. Should the run be killed, a later one sets
/// it back only if it still has that value.
pub fn watch_setting(path: PathBuf, old: String, new: &str) -> Guard {
    register(Undo::Restore { path, value: old }, Some(new))
}

fn register(undo: Undo, changed_to: Option<&str>) -> Guard {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    static LEAVE: Once = Once::new();
    let (serial, mut note) = (NEXT.fetch_add(1, Ordering::Relaxed), None);
    if undo.changes_kernel() && CAN_SERVE.load(Ordering::Relaxed) {
        LEAVE.call_once(leave_cgroups);
        note = Note::write(Path::new(notes::FOLDER), &undo, changed_to).ok();
    }
    tell(serial, Some(&Entry { undo: undo.clone(), note: note.as_ref().map(|note| note.path.clone()) }));
    Guard { serial, undo, note }
}

/// Undoes the changes to the kernel that a run left behind when it was killed together with its janitor.
pub fn undo_leftovers() {
    notes::undo_leftovers(Path::new(notes::FOLDER)).into_iter().for_each(terminal::tell);
}

/// The janitor is only a backup, so the run continues if it cannot be started.
static JANITOR: LazyLock<Option<Mutex<Child>>> = LazyLock::new(|| start().map(Mutex::new));

fn tell(serial: u64, entry: Option<&Entry>) {
    if let (Some(janitor), Ok(line)) = (&*JANITOR, serde_json::to_string(&(serial, entry)))
        && let Some(pipe) = &mut janitor.lock().unwrap_or_else(PoisonError::into_inner).stdin
    {
        _ = pipe.write_all((line + "\n").as_bytes());
    }
}

fn start() -> Option<Child> {
    if !CAN_SERVE.load(Ordering::Relaxed) {
        return None;
    }
    let mut command = Command::new("/proc/self/exe");
    command.arg0(ROLE).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    sys::in_own_session(&mut command).spawn().ok()
}

/// Moves the janitor to the top of each hierarchy of cgroups, where that is allowed. A service manager ends a job by
/// killing all that is in its cgroup.
fn leave_cgroups() {
    let Some(janitor) = &*JANITOR else { return };
    let pid = janitor.lock().unwrap_or_else(PoisonError::into_inner).id();
    for line in fs::read_to_string("/proc/self/mounts").unwrap_or_default().lines() {
        if let [_, point, "cgroup" | "cgroup2", ..] = line.split(' ').collect::<Vec<_>>()[..] {
            _ = fs::write(Path::new(&point.replace("\\040", " ")).join("cgroup.procs"), pid.to_string());
        }
    }
}

/// Becomes the janitor and never returns, if this process was started as one.
pub fn take_over_if_asked() {
    if std::env::args_os().next().is_none_or(|name| name != ROLE) {
        return CAN_SERVE.store(true, Ordering::Relaxed);
    }
    // A CI job is cancelled by signalling all of its processes, and this one must outlast the rest.
    _ = SigSet::from_iter([Signal::SIGTERM, Signal::SIGINT, Signal::SIGHUP]).thread_block();
    serve(io::stdin().lock());
    std::process::exit(0);
}

fn serve(pipe: impl BufRead) {
    let mut entries = BTreeMap::new();
    for line in pipe.lines().map_while(Result::ok) {
        match serde_json::from_str::<(u64, Option<Entry>)>(&line) {
            Ok((serial, Some(entry))) => _ = entries.insert(serial, entry),
            Ok((serial, None)) => _ = entries.remove(&serial),
            // The harness died in the middle of a line.
            Err(_) => {}
        }
    }
    // Processes are killed first, because they keep the other things busy. Changes are then undone, newest first.
    let mut left: Vec<Entry> = entries.into_values().rev().collect();
    left.sort_by_key(|entry| !matches!(entry.undo, Undo::KillGroup(_)));
    // A dying process can still add a file to a folder.
    for tries in 1..=MOST_TRIES_AT_A_SETTING {
        left.retain(|entry| {
            entry.perform().is_err_and(|error| {
                tries < MOST_TRIES
                    || (matches!(entry.undo, Undo::Restore { .. }) && error.kind() == ErrorKind::ResourceBusy)
            })
        });
        if left.is_empty() {
            break;
        }
        thread::sleep(PAUSE);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::os::unix::process::ExitStatusExt;

    #[test]
    fn at_the_end_of_the_pipe_what_was_not_withdrawn_is_undone() {
        let top = tempfile::tempdir().unwrap();
        let [left, withdrawn, setting] = ["left\nbehind", "withdrawn", "setting"].map(|name| top.path().join(name));
        fs::create_dir_all(left.join("inner")).and(fs::create_dir(&withdrawn)).unwrap();
        let mut child = Command::new("sleep").arg("600").process_group(0).spawn().unwrap();
        let restore = |value: &str| Some(Undo::Restore { path: setting.clone(), value: value.to_owned() });
        let messages = [
            (0, Some(Undo::RemoveFolder(left.clone()))),
            (1, Some(Undo::RemoveFolder(withdrawn.clone()))),
            (2, restore("oldest")),
            (3, restore("newer")),
            (4, Some(Undo::KillGroup(child.id() as i32))),
            (1, None),
        ];
        let lines: String = messages
            .into_iter()
            .map(|(serial, undo)| (serial, undo.map(|undo| Entry { undo, note: None })))
            .map(|message| serde_json::to_string(&message).unwrap() + "\n")
            .collect();
        serve((lines + "[0,nu").as_bytes());
        assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGKILL));
        assert_eq!((left.exists(), withdrawn.exists()), (false, true));
        assert_eq!(fs::read_to_string(setting).unwrap(), "oldest");
    }
}

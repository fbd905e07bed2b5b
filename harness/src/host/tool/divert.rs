//! Sends what `perf` writes to a scratch folder, by changing the paths in its system calls. The user's files then stay
//! as they are, whatever `perf`'s options name, and the command can still run in the user's folder.

use super::memory::{self, path_at};
use nix::unistd::Pid;
use perfspec_arch::native;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// How a system call uses a path.
#[derive(Clone, Copy)]
enum Use {
    Looks,
    Changes,
    /// The flags of `open` are in the next argument.
    Opens,
}

/// A path among the arguments of a system call.
#[derive(Clone, Copy)]
enum PathArgument {
    Plain(usize, Use),
    /// The argument before the path is the descriptor of a folder.
    At(usize, Use),
}

fn path_arguments(number: i64) -> &'static [PathArgument] {
    use {PathArgument::*, Use::*};
    match super::calls::name_of(number) {
        "openat" => &[At(1, Opens)],
        "newfstatat" | "statx" | "readlinkat" | "faccessat" | "faccessat2" => &[At(1, Looks)],
        "unlinkat" | "mkdirat" | "fchmodat" | "fchownat" => &[At(1, Changes)],
        "renameat" | "renameat2" => &[At(1, Changes), At(3, Changes)],
        "linkat" => &[At(1, Looks), At(3, Changes)],
        "symlinkat" => &[At(2, Changes)],
        "open" => &[Plain(0, Opens)],
        "stat" | "lstat" | "access" | "readlink" => &[Plain(0, Looks)],
        "truncate" | "creat" | "unlink" | "mkdir" | "rmdir" | "chmod" | "chown" => &[Plain(0, Changes)],
        "rename" => &[Plain(0, Changes), Plain(1, Changes)],
        "link" => &[Plain(0, Looks), Plain(1, Changes)],
        "symlink" => &[Plain(1, Changes)],
        _ => &[],
    }
}

/// A file that a system call names.
pub struct NamedFile {
    pub path: PathBuf,
    argument: usize,
    is_changed: bool,
}

/// Lists the files that a system call names, by their absolute paths.
pub fn named_files(task: Pid, number: i64, arguments: [u64; 6]) -> Vec<NamedFile> {
    let named = |&place: &PathArgument| {
        let (argument, usage, folder) = match place {
            PathArgument::Plain(index, usage) => (index, usage, libc::AT_FDCWD),
            PathArgument::At(index, usage) => (index, usage, arguments[index - 1] as i32),
        };
        let is_changed = match usage {
            Use::Looks => false,
            Use::Changes => true,
            Use::Opens => arguments[argument + 1] as i32 & (libc::O_ACCMODE | libc::O_CREAT | libc::O_TRUNC) != 0,
        };
        let mut path = Some(path_at(task, arguments[argument])).filter(|path| !path.as_os_str().is_empty())?;
        if path.is_relative() {
            let link = if folder == libc::AT_FDCWD { "cwd".to_owned() } else { format!("fd/{folder}") };
            path = fs::read_link(format!("/proc/{task}/{link}")).ok()?.join(path);
        }
        Some(NamedFile { path, argument, is_changed })
    };
    path_arguments(number).iter().filter_map(named).collect()
}

pub struct Diversion {
    folder: PathBuf,
    /// The stand-in for each file or folder that was to be changed. From then on, every watched task gets the stand-in.
    stand_ins: HashMap<PathBuf, PathBuf>,
    /// The real arguments of the calls that are under way with other ones.
    originals: HashMap<Pid, [u64; 6]>,
}

impl Diversion {
    pub fn to(folder: PathBuf) -> Diversion {
        Diversion { folder, stand_ins: HashMap::new(), originals: HashMap::new() }
    }

    /// Changes the call that a task is entering. Of a program other than `perf`, only changes to perf.data are diverted.
    pub fn enter(&mut self, task: Pid, arguments: [u64; 6], files: &[NamedFile], is_perf: bool) -> io::Result<()> {
        let mut replacements = Vec::new();
        for NamedFile { path, argument, is_changed } in files {
            let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else { continue };
            let is_guarded = *is_changed && (is_perf || name == "perf.data" || name == "perf.data.old");
            if !is_guarded && self.stand_ins.is_empty() {
                continue;
            }
            let path = parent.canonicalize().unwrap_or_else(|_| parent.to_owned()).join(name);
            if is_guarded && self.stand_in(&path).is_none() && self.needs_stand_in(&path) {
                self.add_stand_in(&path)?;
            }
            replacements.extend(self.stand_in(&path).map(|stand_in| (*argument, stand_in)));
        }
        if replacements.is_empty() {
            return Ok(());
        }
        self.originals.insert(task, arguments);
        memory::replace_paths(task, arguments, &replacements)
    }

    /// Puts the arguments back, because a program may count on its registers after a system call.
    pub fn leave(&mut self, task: Pid) -> io::Result<()> {
        self.originals.remove(&task).map_or(Ok(()), |arguments| native::set_arguments(task.as_raw(), arguments, true))
    }

    fn stand_in(&self, path: &Path) -> Option<PathBuf> {
        path.ancestors().find_map(|above| {
            Some(self.stand_ins.get(above)?.components().chain(path.strip_prefix(above).ok()?.components()).collect())
        })
    }

    /// Whether a path is an ordinary file or folder, or could become one, outside the scratch folder.
    fn needs_stand_in(&self, path: &Path) -> bool {
        // Standard output is a socket here, which cannot be opened by its name.
        if path == Path::new("/dev/stdout") {
            return true;
        }
        let is_kernels = ["/proc", "/sys", "/dev"].iter().any(|top| path.starts_with(top));
        let is_special = path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir());
        (!is_kernels || path.starts_with("/dev/shm")) && !is_special && !path.starts_with(&self.folder)
    }

    /// A file that exists gets an empty stand-in, so that a program that has seen it can rename or remove it.
    fn add_stand_in(&mut self, path: &Path) -> io::Result<()> {
        let stand_in = self.folder.join(format!("diverted{}", self.stand_ins.len()));
        match path.symlink_metadata() {
            Ok(found) if found.is_dir() => fs::create_dir(&stand_in)?,
            Ok(_) => drop(File::create(&stand_in)?),
            Err(_) => {}
        }
        self.stand_ins.insert(path.to_owned(), stand_in);
        Ok(())
    }
}

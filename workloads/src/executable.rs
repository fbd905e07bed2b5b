//! The interpreter's executable, which is embedded in this library and run from a file that has no name.

use nix::errno::Errno;
use nix::sys::memfd::{MFdFlags, memfd_create};
use std::fs::{File, Permissions};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

pub static INTERPRETER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/interpreter"));

/// Whether workloads can run on this architecture.
pub const SUPPORTED: bool = !INTERPRETER.is_empty();

const NAME: &str = "perfspec-workload";

/// Returns a path by which this process, or a child that it is starting, can open the interpreter.
pub fn interpreter_path() -> io::Result<PathBuf> {
    static FILE: Mutex<Option<File>> = Mutex::new(None);
    match &mut *FILE.lock().unwrap_or_else(PoisonError::into_inner) {
        Some(file) => Ok(path_of(file)),
        empty => Ok(path_of(empty.insert(write_interpreter()?))),
    }
}

fn path_of(file: &File) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

fn write_interpreter() -> io::Result<File> {
    let executable = MFdFlags::MFD_CLOEXEC | MFdFlags::from_bits_retain(libc::MFD_EXEC);
    let mut file = match memfd_create(NAME, executable) {
        // Before Linux 6.3 there is no such flag, and every memfd is executable.
        Err(Errno::EINVAL) => memfd_create(NAME, MFdFlags::MFD_CLOEXEC)?.into(),
        // The sysctl vm.memfd_noexec is 2.
        Err(Errno::EACCES) => tempfile::tempfile()?,
        memfd => memfd?.into(),
    };
    file.write_all(INTERPRETER)?;
    // A task that has dropped its privilege may still exec the interpreter.
    file.set_permissions(Permissions::from_mode(0o555))?;
    // A file cannot be executed while a descriptor can write to it.
    File::open(path_of(&file))
}

//! Reads the paths and lists that a stopped task passes to a system call, and replaces the paths.

use super::calls::{bytes_at, text_at};
use nix::unistd::Pid;
use perfspec_arch::native;
use perfspec_records::abi::number_at;
use std::ffi::OsString;
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

/// `execve` takes no longer argument than this.
const LONGEST_WORD: usize = 128 << 10;
const CHUNK: usize = 512;

pub fn path_at(task: Pid, address: u64) -> PathBuf {
    OsString::from_vec(text_at(task, address)).into()
}

/// Reads a list of strings that ends with a null pointer, such as `argv`.
pub fn words_at(task: Pid, list: u64) -> Vec<OsString> {
    let pointer = |index: u64| number_at(&bytes_at(task, list.wrapping_add(8 * index), 8), 0, 8).filter(|&to| to != 0);
    let word = |start: u64| {
        let chunks = (0..LONGEST_WORD as u64).step_by(CHUNK).map(|at| bytes_at(task, start.wrapping_add(at), CHUNK));
        OsString::from_vec(chunks.flatten().take_while(|&byte| byte != 0).collect())
    };
    (0..).map_while(pointer).map(word).collect()
}

/// Sets the arguments of a task's system call. Those that `paths` lists by index point to these paths instead, which
/// are put in the unused part of the task's stack.
pub fn replace_paths(task: Pid, mut arguments: [u64; 6], paths: &[(usize, PathBuf)]) -> io::Result<()> {
    let mut address = native::free_stack(task.as_raw())?;
    for (index, path) in paths {
        let bytes = [path.as_os_str().as_encoded_bytes(), b"\0"].concat();
        address = address.wrapping_sub(bytes.len() as u64);
        std::fs::File::options().write(true).open(format!("/proc/{task}/mem"))?.write_all_at(&bytes, address)?;
        arguments[*index] = address;
    }
    native::set_arguments(task.as_raw(), arguments, false)
}

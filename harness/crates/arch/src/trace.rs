//! Reads and writes the register sets of a task that is stopped under ptrace.
#![allow(unsafe_code)]

use std::io;

pub const GENERAL_REGISTERS: usize = libc::NT_PRSTATUS as usize;

pub fn read_set<const WORDS: usize>(task: i32, set: usize) -> io::Result<[u64; WORDS]> {
    let mut words = [0; WORDS];
    transfer(true, task, set, &mut words).map(|()| words)
}

pub fn write_set<const WORDS: usize>(task: i32, set: usize, mut words: [u64; WORDS]) -> io::Result<()> {
    transfer(false, task, set, &mut words)
}

fn transfer(reads: bool, task: i32, set: usize, words: &mut [u64]) -> io::Result<()> {
    let request = if reads { libc::PTRACE_GETREGSET } else { libc::PTRACE_SETREGSET };
    let mut vector = libc::iovec { iov_base: words.as_mut_ptr().cast(), iov_len: size_of_val(words) };
    // SAFETY: the kernel touches only the vector, and no more of the words than it describes.
    match unsafe { libc::ptrace(request, task, set, &raw mut vector) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

//! Starts a program only to look at it.
#![allow(unsafe_code)]

use nix::sys::personality::{self, Persona};
use nix::sys::{ptrace, wait};
use nix::unistd::Pid;
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

/// Starts the program without address randomisation, and calls `look` while it is stopped before its first instruction.
/// The program is killed when `look` returns.
pub fn at_first_instruction<T>(mut trial: Command, look: impl FnOnce(Pid) -> io::Result<T>) -> io::Result<T> {
    trial.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let stop_at_exec = || {
        personality::set(personality::get()? | Persona::ADDR_NO_RANDOMIZE)?;
        Ok(ptrace::traceme()?)
    };
    // SAFETY: the closure makes three system calls, and neither allocates nor locks.
    let mut child = perfspec_workloads::spawn(unsafe { trial.pre_exec(stop_at_exec) })?;
    let pid = Pid::from_raw(child.id().cast_signed());
    let seen = wait::waitpid(pid, None).map_err(io::Error::from).and_then(|_| look(pid));
    _ = child.kill();
    _ = child.wait();
    seen
}

//! Asks the dynamic loader which libraries a program gets, and where they are loaded. None of the program's code runs.

use super::at_first_instruction;
use crate::host::proc;
use nix::sys::ptrace;
use nix::sys::signal::Signal;
use nix::sys::wait::{WaitStatus, waitpid};
use perfspec_records::capture::Mapping;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub struct Library {
    /// The name by which the program or another library asks for it.
    pub name: String,
    /// Where the loader found it, if it did.
    pub path: Option<PathBuf>,
}

/// Lists a program's libraries, also the indirect ones, in the order in which the loader searches them for a symbol.
pub fn libraries(interpreter: &Path, program: &Path, environment: &[(String, String)]) -> io::Result<Vec<Library>> {
    let mut loader = Command::new(interpreter);
    loader.envs(environment.iter().cloned());
    // With the variable, glibc's loader goes on after a missing library. Other loaders would ignore it and run the program.
    if interpreter.file_name().and_then(OsStr::to_str).is_some_and(|name| name.starts_with("ld-linux")) {
        loader.env("LD_TRACE_LOADED_OBJECTS", "1");
    } else {
        loader.arg("--list");
    }
    listed_by(loader.arg(program))
}

/// Runs a command that lists libraries as `ldd` does.
pub fn listed_by(command: &mut Command) -> io::Result<Vec<Library>> {
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    let listing = perfspec_workloads::spawn(command)?.wait_with_output()?.stdout;
    Ok(String::from_utf8_lossy(&listing).lines().filter_map(library).collect())
}

/// Parses `NAME => PATH (ADDRESS)`, `NAME => not found` or `PATH (ADDRESS)`. The vDSO has no file, and is left out.
fn library(line: &str) -> Option<Library> {
    let line = line.trim_start();
    if let Some(name) = line.strip_suffix(" => not found") {
        return Some(Library { name: name.to_owned(), path: None });
    }
    let (found, _) = line.rsplit_once(" (0x")?;
    let (name, path) = found.split_once(" => ").unwrap_or((found, found));
    Path::new(path).is_file().then(|| Library { name: name.to_owned(), path: Some(path.into()) })
}

/// Starts a program without address randomisation, and returns the lowest mapping of `file` as soon as there is one.
/// The loader maps every library before it runs any constructor, so `file` must be one that it loads at the start.
pub fn first_mapping(program: Command, file: &Path) -> io::Result<Mapping> {
    at_first_instruction(program, |pid| {
        loop {
            let mut mappings = proc::mappings(pid.as_raw().cast_unsigned()).into_iter();
            if let Some(mapping) = mappings.find(|mapping| mapping.path == file.to_string_lossy()) {
                return Ok(mapping);
            }
            ptrace::syscall(pid, None)?;
            if !matches!(waitpid(pid, None)?, WaitStatus::Stopped(_, Signal::SIGTRAP)) {
                return Err(io::Error::other("the program ended before it mapped the file"));
            }
        }
    })
}

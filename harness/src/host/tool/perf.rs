//! Finds the `perf` tool and its version, and keeps it away from the user's configuration and cache.

use super::{Input, Output, Process, Setup, Watch};
use crate::util::countdown::Countdown;
use crate::util::files::find_program;
use anyhow::{Result, anyhow};
use perfspec_records::text::one_line;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

/// Loading a large `perf` can take seconds on an emulated machine.
const VERSION_TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Clone, Debug)]
pub struct Perf {
    pub path: PathBuf,
    /// What follows `perf version` in the output of `perf --version`.
    pub version: Option<String>,
}

/// Resolves the value of `--perf` as a shell would. The result is absolute, because commands run in other folders.
pub fn named_perf(name: &Path) -> Result<PathBuf> {
    let found = find_program(name).ok_or_else(|| match name.components().count() {
        _ if name.is_dir() => anyhow!("--perf names the folder {}; name the program in it", name.display()),
        1 if name.exists() => {
            anyhow!("--perf names {0}, which is not on PATH; for the file here, write ./{0}", name.display())
        }
        _ => anyhow!("--perf names {}, which was not found or is not executable", name.display()),
    })?;
    Ok(std::path::absolute(found)?)
}

/// Returns the chosen tool, or else the one on `PATH`. The error says why there is none.
///
/// A tool that the user chose is used even if it gives no version, so that its cases fail. One on `PATH` is not, because
/// some distributions install a script there that only says which package is missing.
pub fn find_perf(chosen: Option<&Path>) -> Result<Perf, String> {
    let on_path = || find_program("perf").and_then(|path| std::path::absolute(path).ok());
    let path = chosen.map(Path::to_owned).or_else(on_path).ok_or("there is no `perf` on PATH")?;
    let output = ask_version(&path, Watch::default()).map(|(output, _)| output).unwrap_or_default();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    let version = stdout
        .lines()
        .find_map(|line| line.strip_prefix("perf version "))
        .map(|version| one_line(version.trim()).into_owned());
    if version.is_none() && chosen.is_none() {
        let said =
            stderr.lines().find(|line| !line.trim().is_empty()).map(|line| format!(" ({})", one_line(line.trim())));
        return Err(format!("{} gives no version{}", path.display(), said.unwrap_or_default()));
    }
    Ok(Perf { path, version })
}

impl Perf {
    /// Lists the programs, scripts and libraries that the tool loads as it starts. A wrapper script has those of its
    /// own and those of the real tool.
    pub fn files(&self) -> Vec<PathBuf> {
        let used = ask_version(&self.path, Watch { calls: true, ..Watch::default() })
            .map(|(_, files)| files)
            .unwrap_or_default();
        let is_code = |path: &PathBuf| {
            let mut start = [0; 4];
            let is_read = path.is_absolute()
                && path.is_file()
                && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
            is_read && (start == *b"\x7fELF" || start.starts_with(b"#!"))
        };
        [self.path.clone()].into_iter().chain(used.into_iter().filter(is_code)).collect()
    }
}

/// Returns the output of `perf --version`, and the files that it used if its calls are watched.
fn ask_version(path: &Path, watch: Watch) -> io::Result<(Output, Vec<PathBuf>)> {
    let (folder, mut command) = (tempfile::tempdir()?, Command::new(path));
    command.arg("--version").env_clear().envs(environment(folder.path())?).current_dir(&folder);
    let process =
        Process::start(command, Setup { watch, input: Input::Nothing, has_output_pipe: true, has_own_mounts: false })?;
    process.wait(&mut Countdown::new(VERSION_TIMEOUT));
    let (output, log) = process.finish();
    Ok((output, Vec::from_iter(log.files)))
}

/// Returns the environment for a tool: this process's own, without what configures `perf`. The tool keeps its cache of
/// build ids and its temporary files in `folder`.
pub fn environment(folder: &Path) -> io::Result<Vec<(OsString, OsString)>> {
    let (config, cache) = (folder.join(".perfconfig"), folder.join(".debug"));
    let quoted = cache.display().to_string().replace('\\', "\\\\").replace('"', "\\\"");
    fs::write(&config, format!("[buildid]\n\tdir = \"{quoted}\"\n"))?;
    let (name, value) = perfspec_workloads::NO_RSEQ;
    // With debuginfod, perf would download symbols. In another locale, it would group digits and print decimal commas.
    let own = [
        ("PERF_CONFIG", config.into()),
        ("TMPDIR", folder.into()),
        ("DEBUGINFOD_URLS", "".into()),
        ("LC_ALL", "C".into()),
        (name, value.into()),
    ];
    let is_inherited =
        |(name, _): &(OsString, OsString)| !name.as_encoded_bytes().starts_with(b"PERF_") || name == "PERF_EXEC_PATH";
    Ok(std::env::vars_os()
        .filter(is_inherited)
        .chain(own.map(|(name, value): (&str, OsString)| (name.into(), value)))
        .collect())
}

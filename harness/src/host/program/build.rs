//! Builds a command's `.c` file, once in each run.
//!
//! A build from an earlier run is never reused, because only the compiler and the linker know everything that a program
//! depends on. The cache stores each program under a digest of its bytes, so that `perf` can still find the symbols for
//! an old capture.

use super::HEADER;
use crate::host::NotRun;
use crate::util::environment;
use crate::util::files::{self, Kind, Output};
use anyhow::Context;
use perfspec_arch::{Arch, Target};
use perfspec_core::needs::{Capability, Missing};
use perfspec_core::spec::Spec;
use perfspec_core::spec::names::CommandSpec;
use perfspec_core::spec::syntax::Problem;
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

/// These flags prevent inlining and keep frame pointers. A step's `cflags` come later, and so override them.
const FLAGS: [&str; 5] = ["-O1", "-g", "-fno-omit-frame-pointer", "-fno-inline", "-pthread"];
const MOST_LINES_SHOWN: usize = 30;

/// The programs that this process has built. The key is [`path_in_guest`], which identifies the source, the flags and
/// the architecture.
static BUILT: Mutex<BTreeMap<PathBuf, PathBuf>> = Mutex::new(BTreeMap::new());

pub fn source(spec: &Spec, command: &CommandSpec) -> PathBuf {
    spec.source.beside(&command.arguments[0])
}

/// Returns the path of the built program in a guest. The host builds the program, because a guest has no compiler.
pub fn path_in_guest(spec: &Spec, command: &CommandSpec) -> PathBuf {
    let source = source(spec, command);
    let name = digest(&[
        source.as_os_str().as_encoded_bytes(),
        command.flags.join("\0").as_bytes(),
        spec.target.facts().name.as_bytes(),
    ]);
    Path::new("/.perfspec-built").join(name).join(source.file_stem().unwrap_or_default())
}

fn digest(parts: &[&[u8]]) -> String {
    hex::encode(&Sha256::digest(parts.join(&0))[..16])
}

pub fn built(spec: &Spec, command: &CommandSpec) -> Result<PathBuf, NotRun> {
    let (source, given) = (source(spec, command), path_in_guest(spec, command));
    if given.is_file() {
        return Ok(given);
    } else if !source.is_file() {
        return Err(NotRun::Invalid(Problem::at(command.at, format!("there is no file {}", source.display()))));
    }
    let all = || BUILT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(program) = all().get(&given) {
        return Ok(program.clone());
    }
    let program = build(command, &source, spec.target)?;
    Ok(all().entry(given).or_insert(program).clone())
}

fn build(command: &CommandSpec, source: &Path, target: Target) -> Result<PathBuf, NotRun> {
    let cannot_cache =
        |error: anyhow::Error| NotRun::Fault(format!("cannot store the built program in the cache: {error:#}"));
    let cache = cache().map_err(cannot_cache)?;
    let include = cache.join(digest(&[HEADER.as_bytes()]));
    if !holds(&include.join("perfspec.h"), HEADER.as_bytes()) {
        Output::new(include.join("perfspec.h"), Kind::Format(|_, _| true)).write(HEADER).map_err(cannot_cache)?;
    }
    let folder = tempfile::tempdir_in(&cache)?;
    let draft = folder.path().join("program");
    compile(command, source, &include, &draft, target)?;
    let keep = || {
        let bytes = fs::read(&draft)?;
        let folder = cache.join(digest(&[&bytes]));
        fs::create_dir_all(&folder)?;
        let program = folder.join(source.file_stem().unwrap_or_default());
        // Another case may be running the same program, so an intact file must not be replaced.
        if fs::hard_link(&draft, &program).is_err() && !holds(&program, &bytes) {
            fs::rename(&draft, &program)?;
        }
        io::Result::Ok(program)
    };
    keep().map_err(|error| cannot_cache(error.into()))
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    fs::read(path).is_ok_and(|found| found == bytes)
}

fn cache() -> anyhow::Result<PathBuf> {
    let remedy = "set XDG_CACHE_HOME to a folder that can be written";
    let folder = files::cache_folder().context(remedy)?.join("built");
    fs::create_dir_all(&folder).context(remedy)?;
    Ok(folder)
}

fn compile(command: &CommandSpec, source: &Path, include: &Path, program: &Path, target: Target) -> Result<(), NotRun> {
    let complaint = run_compiler(target, |compiler| {
        compiler.arg("-o").arg(program).args(FLAGS).arg("-I").arg(include);
        compiler.arg(Path::new(".").join(source)).args(&command.flags)
    })?;
    let problem = || Problem::at(command.at, format!("`{}` cannot build {}", compiler_name(target), source.display()));
    complaint.map_or(Ok(()), |complaint| Err(NotRun::Invalid(problem().help(complaint))))
}

fn compiler_name(target: Target) -> String {
    if target.arch() == Arch::native() {
        return environment::text("CC").unwrap_or_else(|| "cc".to_owned());
    }
    environment::text("CROSS_COMPILE").unwrap_or_else(|| format!("{}-linux-gnu-", target.facts().name)) + "gcc"
}

/// Runs the target's C compiler with the arguments that `add` gives it. Returns the start of its messages if it fails.
pub fn run_compiler(target: Target, add: impl FnOnce(&mut Command) -> &mut Command) -> Result<Option<String>, Missing> {
    let (named, is_foreign) = (compiler_name(target), target.arch() != Arch::native());
    let mut words = named.split_whitespace();
    let mut compiler = Command::new(words.next().unwrap_or("cc"));
    // A guest of another architecture has none of this machine's libraries.
    compiler.args(words).args(is_foreign.then_some("-static"));
    let output = add(&mut compiler).stdin(Stdio::null()).output().map_err(|error| {
        let remedy = match is_foreign {
            true => format!("install gcc-{}-linux-gnu, or set CROSS_COMPILE", target.facts().name.replace('_', "-")),
            false => "install a C compiler, or set CC".to_owned(),
        };
        Missing::new(Capability::Program, format!("`{named}` cannot be run: {error}"), remedy)
    })?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    Ok((!output.status.success()).then(|| Vec::from_iter(stderr.lines().take(MOST_LINES_SHOWN)).join("\n")))
}

//! Builds the C programs of the built-in suite, whose sources are in the executable and not on disk.

use super::{NotRun, program};
use crate::util::files::{self, Kind, Output};
use perfspec_core::needs::{Capability, Missing};
use perfspec_core::spec::Spec;
use perfspec_core::spec::names::CommandSpec;
use perfspec_workloads::config::Command;
use sha2::{Digest, Sha256};
use std::path::{Path, PathBuf};

/// Finds or builds the program of any `command` step. A built-in program that cannot be built or run here makes its
/// case skip, because that says nothing about the kernel and the user has no spec to correct.
pub fn prepare(spec: &Spec, command: &CommandSpec) -> Result<Command, NotRun> {
    let Some(text) = command.built_in.filter(|_| !program::build::path_in_guest(spec, command).is_file()) else {
        return program::prepare(spec, command);
    };
    // A guest has neither a cache nor a compiler, and only a compiler on its host would help.
    let source = unpack(Path::new(&command.arguments[0]), text).map_err(|unfit| {
        program::build::run_compiler(spec.target, |compiler| compiler.arg("--version")).err().unwrap_or(unfit)
    })?;
    let mut on_disk = command.clone();
    on_disk.arguments[0] = source.display().to_string();
    let built = program::prepare(spec, &on_disk).map_err(|not_run| match not_run {
        NotRun::Skip(missing) => missing,
        NotRun::Fault(why) => unfit_cache(why),
        NotRun::Invalid(problem) => {
            let why = format!("{}: {}", problem.message, problem.help.lines().next().unwrap_or_default());
            Missing::new(Capability::Program, why, "set CC to GCC or Clang")
        }
    })?;
    if files::find_program(&built.path).is_none() {
        return Err(unfit_cache(format!("{} cannot be executed", built.path.display())).into());
    }
    Ok(Command { arguments: command.arguments.clone(), ..built })
}

/// Writes a source to the cache. Its path depends only on its name and text, so all the specs that run it share a build.
fn unpack(name: &Path, text: &[u8]) -> Result<PathBuf, Missing> {
    let cache = files::cache_folder().ok_or_else(|| unfit_cache("there is no cache folder to build in".to_owned()))?;
    let folder = cache.join("built").join(hex::encode(&Sha256::digest(text)[..16]));
    let path = folder.join(name.file_name().unwrap_or_default());
    if !std::fs::read(&path).is_ok_and(|found| found == text) {
        let written = Output::new(&path, Kind::Format(|_, _| true)).unsynced().write(text);
        written.map_err(|error| unfit_cache(format!("cannot store a C program in the cache: {error:#}")))?;
    }
    Ok(path)
}

fn unfit_cache(why: String) -> Missing {
    Missing::new(Capability::ScratchFolder, why, "set XDG_CACHE_HOME to a folder where programs can be written and run")
}

//! Finds the host files that a job needs in the guest.

use super::initramfs::Contents;
use crate::host::machine::Machine;
use crate::host::tool::find_perf;
use crate::host::{NotRun, built_in, program};
use crate::run::Job;
use crate::suite::{self, SpecStorage};
use crate::util::terminal;
use anyhow::{Result, bail, ensure};
use perfspec_arch::{Arch, Target};
use perfspec_core::spec::Spec;
use perfspec_core::spec::names::CommandSpec;
use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The compiler needs far more files than its libraries. Without it, a recorder or reader that runs it skips its case.
const COMPILER: &str = "cc";

/// Adds the job's files to the contents, and returns the longest timeout of the job's cases. A mistake in a spec is
/// reported here, before the guest boots.
pub fn add(contents: &mut Contents, job: &Job, target: Target) -> Result<Duration> {
    // The guest has different PMUs, so its cases may have different names. Only the guest can apply the full selection.
    let files: Vec<_> = job.specs.iter().filter(|file| job.selection.may_reach(&file.name)).cloned().collect();
    let load = if files.is_empty() { suite::load } else { suite::load_all };
    let entries = load(&files, &job.selection, &Machine::loading_for(target))?;
    let specs = || entries.iter().map(|entry| &entry.case.spec).filter(|spec| spec.target.arch() == target.arch());

    let on_disk = files.iter().filter(|file| file.storage == SpecStorage::Disk).map(|file| file.path.as_path());
    let from_disk = entries.iter().filter(|entry| files[entry.spec].storage == SpecStorage::Disk);
    let on_disk: BTreeSet<_> = on_disk.chain(from_disk.flat_map(|entry| entry.case.spec.source.paths())).collect();
    let captures = specs().flat_map(|spec| &spec.capture).filter(|capture| capture.is_file());
    for path in on_disk.into_iter().chain(captures.chain(job.mode.stored_capture()).map(PathBuf::as_path)) {
        contents.add_file(path)?;
    }
    for path in specs().flat_map(named_in_commands).collect::<BTreeSet<_>>() {
        contents.add(&path)?;
    }
    // Without a tool on the host, the guest has none either, and reports the skip.
    if target.arch() != Arch::native() {
        if let Some(perf) = &job.perf {
            ensure!(
                !contents.is_foreign(perf),
                "--perf names {}, which is not built for {}",
                perf.display(),
                target.arch()
            );
            contents.add(perf)?;
        }
    } else if let Some(Ok(perf)) = specs().any(Spec::uses_perf).then(|| find_perf(job.perf.as_deref())) {
        perf.files().iter().try_for_each(|path| contents.add_loaded(path))?;
        // perf runs some commands through `system`.
        Some(Path::new("/bin/sh")).filter(|shell| shell.is_file()).map_or(Ok(()), |shell| contents.add(shell))?;
    }
    let mut has_told = false;
    for (spec, command) in specs().flat_map(|spec| programs(spec).map(move |command| (spec, command))) {
        match built_in::prepare(spec, command) {
            Ok(prepared) => {
                match command.is_source() {
                    true => contents.add_as(&prepared.path, &program::build::path_in_guest(spec, command))?,
                    false => contents.add(&prepared.path)?,
                }
                if command.environment.iter().any(|(name, _)| name.starts_with("LD_")) {
                    contents.add_libraries(&prepared.path, &command.environment)?;
                }
            }
            Err(NotRun::Invalid(problem)) => bail!("{}\n{}", problem.message, spec.source.explain(&problem)),
            Err(NotRun::Fault(message)) => bail!(message),
            // The guest will also lack the program or the compiler, and will report the skip.
            Err(NotRun::Skip(missing)) if command.is_source() => {
                if target.arch() != Arch::native() && !std::mem::replace(&mut has_told, true) {
                    terminal::tell(format_args!(
                        "note: cases with a C program will skip, because {}; {}",
                        missing.why, missing.remedy
                    ));
                }
                if command.built_in.is_none() {
                    contents.add_file(&program::build::source(spec, command))?;
                }
            }
            Err(NotRun::Skip(_)) => {}
        }
    }
    specs().try_for_each(|spec| add_probed_files(contents, spec))?;
    Ok(specs().map(|spec| spec.timeout).max().unwrap_or_default())
}

/// Adds the files that a spec's breakpoints and probes name, since a program may open them with `dlopen`. The guest
/// reports any that is not found here.
fn add_probed_files(contents: &mut Contents, spec: &Spec) -> Result<()> {
    for file in spec.probed_files() {
        // The loader of another architecture cannot run here, so only a path can be followed for such a guest.
        let commands = spec.names.commands.iter().filter(|_| spec.target.arch() == Arch::native());
        let commands = Vec::from_iter(commands.filter_map(|command| built_in::prepare(spec, command).ok()));
        if let Ok(Some(path)) = (program::Programs { spec, commands: &commands }).locate(file)
            && !contents.is_foreign(&path)
        {
            contents.add_file(&path)?;
            commands.iter().try_for_each(|command| contents.add_libraries(&path, &command.environment).map(drop))?;
        }
    }
    Ok(())
}

/// Lists the commands of a spec's steps, recorder and readers, except those that run `perf` or the compiler.
fn programs(spec: &Spec) -> impl Iterator<Item = &CommandSpec> {
    let of_tool = spec.tool.iter().flat_map(|tool| tool.commands()).filter(|command| !command.is_perf());
    let of_tool = of_tool.map(|command| &command.program).filter(|program| program.arguments[0] != COMPILER);
    spec.names.commands.iter().chain(of_tool)
}

/// Returns the files that a spec's commands may refer to. Every word is tried as a program and as a file, including the
/// words of a shell line. An unneeded file only costs space.
fn named_in_commands(spec: &Spec) -> impl Iterator<Item = PathBuf> {
    // Words of perf's own, such as `script`, are also the names of programs. Only what follows `--` can be a command.
    let of_perf = spec.tool.iter().flat_map(|tool| tool.commands()).filter(|command| command.is_perf());
    let of_perf = of_perf
        .flat_map(|command| command.program.arguments.iter().skip_while(|word| *word != "--" && !word.contains("./")));
    let arguments = programs(spec).flat_map(|command| &command.arguments).chain(of_perf).map(String::as_str);
    let variables = programs(spec).flat_map(|command| &command.environment).map(|(_, value)| value.as_str());
    let is_separator = |c: char| c.is_whitespace() || ";&|<>()`'\"".contains(c);
    let words = arguments
        .chain(variables)
        .filter(|argument| !argument.starts_with('<') || argument.contains(' '))
        .flat_map(move |argument| argument.split(is_separator).chain([argument]));
    let is_pseudo_file = |path: &PathBuf| {
        path.canonicalize().is_ok_and(|path| ["/proc", "/sys", "/dev"].iter().any(|top| path.starts_with(top)))
    };
    words
        .filter(|word| spec.tool.is_none() || *word != COMPILER)
        .flat_map(|word| crate::util::files::find_program(word).into_iter().chain([word.into()]))
        .filter(move |path| path.is_file() && !is_pseudo_file(path) && File::open(path).is_ok())
}

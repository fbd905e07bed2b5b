//! Finds the files in which a symbol or a USDT probe is sought: the commands' programs, their libraries, or a file that
//! the event string names.

use super::loader::{self, Library};
use crate::host::NotRun;
use perfspec_core::spec::Spec;
use perfspec_core::spec::syntax::{Location, Problem};
use perfspec_records::capture::FileLayout;
use perfspec_records::linking::Linking;
use perfspec_records::symbols::{ElfError, ElfFile, SymbolTable, symbols_of};
use perfspec_workloads::config::Command;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

/// The programs of a spec's `command` steps.
#[derive(Clone, Copy)]
pub struct Programs<'a> {
    pub spec: &'a Spec,
    pub commands: &'a [Command],
}

/// A program or a library.
pub(super) struct Object<'a> {
    /// The path without symbolic links, which is how a mapping names the file.
    pub path: PathBuf,
    /// The command that has the file loaded before its `main`, if one has.
    pub loaded_by: Option<&'a Command>,
    pub layout: FileLayout,
    pub is_movable: bool,
    pub linking: Linking,
}

pub(super) fn problem(message: String) -> Problem {
    Problem::at(Location::default(), message)
}

fn unreadable(path: &Path, error: &ElfError) -> NotRun {
    NotRun::invalid(format!("cannot read symbols from {}: {error}", path.display()))
}

impl<'a> Object<'a> {
    fn open(path: &Path, loaded_by: Option<&'a Command>) -> Result<Object<'a>, ElfError> {
        let (headers, linking) = (ElfFile::open(path)?.headers()?, Linking::read(path)?);
        let (layout, is_movable) = (headers.layout, headers.is_movable);
        Ok(Object { path: path.canonicalize()?, loaded_by, layout, is_movable, linking })
    }

    /// Opens what the kernel loads for a command, which for a script is its interpreter.
    pub fn started_by(command: &'a Command) -> Option<Object<'a>> {
        Object::open(&interpreter_of_script(&command.path).unwrap_or_else(|| command.path.clone()), Some(command)).ok()
    }

    pub fn symbols(&self) -> Result<SymbolTable, NotRun> {
        symbols_of(&self.path).map_err(|error| unreadable(&self.path, &error))
    }

    fn libraries(&self, environment: &[(String, String)]) -> Result<Vec<Library>, NotRun> {
        let Some(interpreter) = &self.linking.interpreter else { return Ok(Vec::new()) };
        loader::libraries(interpreter, &self.path, environment).map_err(|error| {
            let (interpreter, program) = (interpreter.display(), self.path.display());
            NotRun::Fault(format!("cannot run {interpreter} to find the libraries of {program}: {error}"))
        })
    }
}

/// Returns the program that a script names after `#!`.
pub fn interpreter_of_script(path: &Path) -> Option<PathBuf> {
    let mut head = Vec::new();
    BufReader::new(File::open(path).ok()?.take(256)).read_until(b'\n', &mut head).ok()?;
    String::from_utf8_lossy(head.strip_prefix(b"#!")?).split_whitespace().next().map(PathBuf::from)
}

/// Whether `name` is a file's name, or that of a library without its version or without all from `.so` on.
fn is_called(file: &Path, name: &str) -> bool {
    let rest = file.file_name().and_then(|own| own.to_str()?.strip_prefix(name));
    rest.is_some_and(|rest| {
        ["", ".so"].contains(&rest) || rest.starts_with(".so.") || (name.contains(".so") && rest.starts_with('.'))
    })
}

impl<'a> Programs<'a> {
    /// Opens the commands' own programs. A script has no symbols, and is left out.
    pub(super) fn own(self) -> Result<Vec<Object<'a>>, NotRun> {
        let open = |command: &'a Command| match Object::open(&command.path, Some(command)) {
            Err(ElfError::NotElf) => None,
            opened => Some(opened.map_err(|error| unreadable(&command.path, &error))),
        };
        self.commands.iter().filter_map(open).collect()
    }

    pub fn has_32_bit_program(self) -> bool {
        self.commands.iter().filter_map(Object::started_by).any(|program| program.linking.is_32_bit)
    }

    /// Opens a command's program and then its libraries, in the loader's order.
    pub(super) fn loaded(command: &'a Command) -> Result<Vec<Object<'a>>, NotRun> {
        let Some(program) = Object::started_by(command) else { return Ok(Vec::new()) };
        let open = |Library { name, path }| {
            let Some(path) = path else {
                let message = format!("{} needs {name}, which the dynamic loader cannot find", command.arguments[0]);
                let help = "add the library's folder to LD_LIBRARY_PATH in the step's `env`, or link with -rpath";
                return Err(NotRun::Invalid(problem(message).help(help)));
            };
            Object::open(&path, Some(command)).map_err(|error| unreadable(&path, &error))
        };
        let libraries = program.libraries(&command.environment)?;
        [Ok(program)].into_iter().chain(libraries.into_iter().map(open)).collect()
    }

    /// Opens the file that an event string names.
    pub(super) fn named(self, file: &str) -> Result<Object<'a>, NotRun> {
        let path = self.locate(file)?.ok_or_else(|| {
            let help = "give the path of the file, or the name of a library that the dynamic loader can find";
            NotRun::Invalid(problem(format!("there is no program or library `{file}`")).help(help))
        })?;
        let object = Object::open(&path, None).map_err(|error| unreadable(&path, &error))?;
        for command in self.commands {
            if loaded_paths(command)?.iter().any(|own| own.canonicalize().is_ok_and(|own| own == object.path)) {
                return Ok(Object { loaded_by: Some(command), ..object });
            }
        }
        Ok(object)
    }

    /// Finds the file that an event string names. A name without a slash is first sought among the programs and their
    /// libraries, and then where `dlopen` would look.
    pub fn locate(self, file: &str) -> Result<Option<PathBuf>, NotRun> {
        let is_run =
            |command: &&Command| command.arguments[0] == file || is_called(command.arguments[0].as_ref(), file);
        if let Some(command) = self.commands.iter().find(is_run) {
            return Ok(Some(command.path.clone()));
        }
        let by_name = if file.contains('/') { &[] } else { self.commands };
        for command in by_name {
            if let Some(path) = loaded_paths(command)?.into_iter().find(|path| is_called(path, file)) {
                return Ok(Some(path));
            }
        }
        for (command, program) in by_name.iter().filter_map(|command| Some((command, Object::started_by(command)?))) {
            // The loader seeks a preloaded library in the same places as one that the program opens.
            let environment = [&command.environment[..], &[("LD_PRELOAD".to_owned(), file.to_owned())]].concat();
            if let Some(library) = program.libraries(&environment)?.into_iter().find(|library| library.name == file) {
                return Ok(library.path);
            }
        }
        Ok([file.into(), self.spec.source.beside(file)].into_iter().find(|path| path.is_file()))
    }
}

/// Lists a command's program and the libraries that the loader finds for it.
fn loaded_paths(command: &Command) -> Result<Vec<PathBuf>, NotRun> {
    let Some(program) = Object::started_by(command) else { return Ok(Vec::new()) };
    let libraries = program.libraries(&command.environment)?.into_iter().filter_map(|library| library.path);
    Ok([program.path].into_iter().chain(libraries).collect())
}

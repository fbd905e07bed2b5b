//! Finds the symbol that a breakpoint or a uprobe names, before its program has started.

use super::files::{Object, Programs, problem};
use super::{Operand, loader};
use crate::host::NotRun;
use perfspec_core::event::syntax::NamedAddress;
use perfspec_core::needs::{Capability, Missing};
use perfspec_core::spec::syntax::ProblemKind;
use perfspec_records::linking::{Definition, SymbolKind};
use perfspec_workloads::NO_RSEQ;
use std::path::PathBuf;

/// An instruction to probe.
pub struct CodeSite {
    pub file: PathBuf,
    /// The instruction's offset in the file.
    pub offset: u64,
    /// The offset in the file of a USDT probe's semaphore.
    pub semaphore: Option<u64>,
    /// The arguments of a USDT probe.
    pub operands: Vec<Operand>,
}

/// A symbol's link-time address and its size.
type Extent = (u64, u64);

impl<'a> Programs<'a> {
    pub fn function(self, place: &NamedAddress) -> Result<CodeSite, NotRun> {
        let (object, address) = self.symbol(place)?;
        let no_code = || NotRun::invalid("a uprobe needs a function, but this symbol is a variable".to_owned());
        let offset = object.layout.code_offset(address).ok_or_else(no_code)?;
        Ok(CodeSite { file: object.path, offset, semaphore: None, operands: Vec::new() })
    }

    /// Returns a symbol's address in the running program. Workloads run without address randomisation, so starting the
    /// program once shows where each file will be loaded.
    pub fn loaded_address(self, place: &NamedAddress) -> Result<u64, NotRun> {
        let (object, address) = self.symbol(place)?;
        let (object, address) = copy_in_program(&object, address).unwrap_or((object, address));
        if !object.is_movable {
            return Ok(address);
        }
        let shown = object.path.display();
        let Some(command) = object.loaded_by else {
            let message = format!("a breakpoint needs an address, but no command loads {shown} when it starts");
            let help = "link the program with the library, name it in LD_PRELOAD in the step's `env`, or use a uprobe";
            return Err(NotRun::Invalid(problem(message).help(help)));
        };
        // A missing library would end the trial, and this names it.
        Programs::loaded(command)?;
        let mut trial = std::process::Command::new(&command.path);
        trial.env(NO_RSEQ.0, NO_RSEQ.1).envs(command.environment.iter().cloned());
        let mapping = loader::first_mapping(trial, &object.path).map_err(|error| {
            let why = format!("cannot find out where {shown} will be loaded: {error}");
            Missing::new(
                Capability::Privilege,
                why,
                "allow `personality` and `ptrace`, or link the program with -static",
            )
        })?;
        let bias = object.layout.segments.first().map_or(0, |first| first.bias(mapping.start, mapping.offset));
        Ok(address.wrapping_add(bias))
    }

    /// Returns the file that has a place, and the place's link-time address. If no file has the symbol, the problem's
    /// kind is [`ProblemKind::Unknown`].
    fn symbol(self, NamedAddress { file, name, offset }: &NamedAddress) -> Result<(Object<'a>, u64), NotRun> {
        let (object, (start, size)) = match file {
            Some(file) => {
                let object = self.named(file)?;
                let Some(found) =
                    exported(&object, name)?.map_or_else(|| listed(&object, name), |own| Ok(Some(own)))?
                else {
                    return Err(unknown(
                        format!("{} has no symbol `{name}`", object.path.display()),
                        name,
                        &[object],
                        "",
                    ));
                };
                (object, found)
            }
            None => self.search(name)?,
        };
        if *offset >= size.max(1) {
            return Err(NotRun::invalid(format!("offset {offset} is outside `{name}`, which has {size} bytes")));
        }
        Ok((object, start.wrapping_add(*offset)))
    }

    /// Searches the commands' programs. Then it searches what each one's libraries export, as the loader does, and last
    /// their other symbols.
    fn search(self, name: &str) -> Result<(Object<'a>, Extent), NotRun> {
        for program in self.own()? {
            if let Some(found) = listed(&program, name)? {
                return Ok((program, found));
            }
        }
        let mut searched = Vec::new();
        for command in self.commands {
            let mut objects = Programs::loaded(command)?;
            let mut holders = Vec::new();
            for index in 0..objects.len() {
                if let Some(found) = exported(&objects[index], name)? {
                    return Ok((objects.swap_remove(index), found));
                }
            }
            for (index, object) in objects.iter().enumerate() {
                holders.extend(listed(object, name)?.map(|found| (index, found)));
            }
            match holders[..] {
                [] => searched.extend(objects),
                [(index, found)] => return Ok((objects.swap_remove(index), found)),
                _ => {
                    let files = Vec::from_iter(holders.iter().map(|&(index, _)| objects[index].path.to_string_lossy()));
                    let message = format!("`{name}` is ambiguous, because it is in {}", files.join(" and "));
                    return Err(NotRun::Invalid(problem(message).help(format!("name the file, as in `FILE:{name}`"))));
                }
            }
        }
        let message = format!("no command's program has the symbol `{name}`, and neither has a library that it links");
        Err(unknown(message, name, &searched, HOW_TO_NAME))
    }
}

pub(super) const HOW_TO_NAME: &str = "name the file before it if `dlopen` or another program loads it; and write the command as a list, as in `command: [./program]`, because the program of a single string is `sh`";

fn unknown(message: String, name: &str, searched: &[Object<'_>], help: &str) -> NotRun {
    let tables = Vec::from_iter(searched.iter().filter_map(|object| object.symbols().ok()));
    let exports = searched.iter().flat_map(|object| &object.linking.exports).map(versioned_name);
    let known = Vec::from_iter(tables.iter().flat_map(|table| table.list().map(|(.., name)| name)).chain(exports));
    let meant = perfspec_core::suggest::closest(name, known.iter().map(String::as_str));
    let label = meant.map(|meant| format!("did you mean `{meant}`?")).unwrap_or_default();
    NotRun::Invalid(problem(message).of_kind(ProblemKind::Unknown).label(label).help(help))
}

fn versioned_name(Definition { name, version, .. }: &Definition) -> String {
    version.as_ref().map_or_else(|| name.clone(), |version| format!("{name}@{version}"))
}

/// Finds `NAME` or `NAME@VERSION` among a file's exports. Of several versions, a plain name means the one that the program
/// uses, or else the default.
fn exported(object: &Object<'_>, name: &str) -> Result<Option<Extent>, NotRun> {
    let (plain, version) =
        name.split_once('@').map_or((name, None), |(plain, own)| (plain, Some(own.trim_start_matches('@'))));
    let has = |export: &Definition, version: Option<&str>| export.version.as_deref() == version;
    let is_meant = |export: &&Definition| export.name == plain && (version.is_none() || has(export, version));
    let all = Vec::from_iter(object.linking.exports.iter().filter(is_meant));
    let chosen = match all[..] {
        [] => return Ok(None),
        [first, ref rest @ ..] if rest.iter().all(|other| other.address == first.address) => first,
        _ => {
            let imports = object.loaded_by.and_then(Object::started_by).map(|program| program.linking.imports);
            let used = imports.iter().flatten().find(|(own, _)| own == plain).map(|(_, version)| version.as_str());
            let chosen = all.iter().find(|export| has(export, used)).or_else(|| all.iter().find(|own| !own.is_hidden));
            chosen.ok_or_else(|| {
                let message =
                    format!("`{name}` is ambiguous, because {} has no default version of it", object.path.display());
                let versions = Vec::from_iter(all.iter().copied().map(versioned_name)).join(" or ");
                NotRun::Invalid(problem(message).help(format!("write {versions}")))
            })?
        }
    };
    refuse_indirect(object, name, chosen)?;
    Ok(Some((chosen.address, chosen.size)))
}

/// Finds a name among all the symbols of a file, also a local or a demangled one.
fn listed(object: &Object<'_>, name: &str) -> Result<Option<Extent>, NotRun> {
    let found = object.symbols()?.named(name);
    for definition in &object.linking.indirect {
        // A resolver has a name of its own at the same address, and may be probed by that one.
        let is_demangled = definition.name.starts_with("_Z") && !name.starts_with("_Z");
        if definition.name == name || (is_demangled && found.iter().any(|&(start, _)| start == definition.address)) {
            refuse_indirect(object, name, definition)?;
        }
    }
    if let [_, _, ..] = found[..] {
        let message = format!("{} has {} symbols named `{name}`", object.path.display(), found.len());
        return Err(NotRun::Invalid(
            problem(message).help("rename one, or give the mangled name of an overloaded function"),
        ));
    }
    Ok(found.first().copied())
}

fn refuse_indirect(object: &Object<'_>, name: &str, definition: &Definition) -> Result<(), NotRun> {
    let (what, help) = match definition.kind {
        SymbolKind::Code | SymbolKind::Variable => return Ok(()),
        SymbolKind::Ifunc => (
            "an IFUNC, so its address is that of a resolver, which the program's calls do not reach",
            format!("name the function that the resolver chooses, or the caller's stub `{name}@plt`"),
        ),
        SymbolKind::ThreadLocal => (
            "thread-local, so it has another address in each thread",
            "name a variable that all threads share".to_owned(),
        ),
    };
    Err(NotRun::Invalid(problem(format!("`{name}` in {} is {what}", object.path.display())).help(help)))
}

/// If a program refers to a library's variable directly, the loader moves the variable into the program, and the
/// library's own is never used again. Returns the program and the address in it.
fn copy_in_program<'a>(library: &Object<'a>, address: u64) -> Option<(Object<'a>, u64)> {
    let program = Object::started_by(library.loaded_by?)?;
    let holders = library.linking.exports.iter().filter(|own| own.kind == SymbolKind::Variable);
    let mut holders = holders.filter(|own| address.checked_sub(own.address).is_some_and(|offset| offset < own.size));
    let moved = holders.find_map(|own| {
        let copy = program.linking.exports.iter().find(|copy| copy.name == own.name && copy.kind == own.kind)?;
        Some(copy.address.wrapping_add(address - own.address))
    })?;
    Some((program, moved))
}

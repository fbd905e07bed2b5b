//! Finds or builds the program of a `command` step, and locates its symbols and USDT probes and those of its libraries.
//! Also runs exported programs.

mod alone;
pub mod build;
mod fetch;
mod files;
pub mod loader;
mod stopped;
mod symbol;
mod usdt;

pub use alone::{Ended, Standalone};
pub use fetch::Operand;
pub use files::{Programs, interpreter_of_script};
pub use stopped::at_first_instruction;
pub use symbol::CodeSite;

use crate::host::NotRun;
use crate::util::files::find_program;
use perfspec_core::needs::{Capability, Missing};
use perfspec_core::spec::Spec;
use perfspec_core::spec::names::CommandSpec;
use perfspec_workloads::config::Command;
use std::path::PathBuf;

/// The C header that lets a program set marks, note values and name its threads.
pub const HEADER: &str = include_str!("perfspec.h");

/// Finds the command's program, or builds it.
pub fn prepare(spec: &Spec, command: &CommandSpec) -> Result<Command, NotRun> {
    let path = if command.is_source() { build::built(spec, command)? } else { find(spec, command)? };
    Ok(Command { path, arguments: command.arguments.clone(), environment: command.environment.clone() })
}

/// Looks for a program as a shell would, and then relative to the spec's folder.
pub fn find_named(spec: &Spec, name: &str) -> Option<PathBuf> {
    let beside = || find_program(std::path::absolute(spec.source.beside(name)).ok().filter(|_| name.contains('/'))?);
    find_program(name).or_else(beside)
}

pub fn find(spec: &Spec, command: &CommandSpec) -> Result<PathBuf, Missing> {
    let name = &command.arguments[0];
    find_named(spec, name).ok_or_else(|| {
        let remedy =
            if name.contains('/') { "build it, or correct its path" } else { "install it, or add its folder to PATH" };
        Missing::new(Capability::Program, format!("`{name}` was not found or is not executable"), remedy)
    })
}

//! Records how a case was run, with every option that can affect its verdict. The commands that reports suggest are
//! built from this record.

use crate::suite::{SpecFile, SpecStorage};
use crate::util::terminal::shell_line;
use serde::{Deserialize, Serialize};

pub const BUILTIN: &str = "--builtin";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Invocation {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub guest: Option<Guest>,
    /// The name of the test target, if the case ran under `cargo test`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cargo_test: Option<String>,
    /// The arguments with which `run` finds the case's spec and its snapshots.
    pub specs: Vec<String>,
    /// The options of `run`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<Flag>,
}

/// The virtual machine that a case ran in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Guest {
    pub kernel: String,
    /// The other options of `vm`.
    pub options: Vec<Flag>,
}

/// A command-line option. The name has no leading dashes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flag {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
}

impl Flag {
    pub fn switch(name: &str) -> Flag {
        Flag { name: name.to_owned(), value: None }
    }

    pub fn with(name: &str, value: impl ToString) -> Flag {
        Flag { name: name.to_owned(), value: Some(value.to_string()) }
    }

    /// Returns the environment variable assignment that replaces this option under `cargo test`.
    fn assignment(&self) -> String {
        let name = self.name.to_uppercase().replace('-', "_");
        format!("PERFSPEC_{name}={} ", shell_line([self.value.as_deref().unwrap_or("1")]))
    }
}

/// Formats options for a shell, each with a leading space.
pub fn spelled<'a>(flags: impl IntoIterator<Item = &'a Flag>) -> String {
    let one = |Flag { name, value }: &Flag| match value.as_deref() {
        None => format!(" --{name}"),
        // A value that starts with a dash would be taken for an option.
        Some(value) => format!(" --{name}{}{}", if value.starts_with('-') { '=' } else { ' ' }, shell_line([value])),
    };
    flags.into_iter().map(one).collect()
}

/// Returns the options that choose one case.
pub fn only(case: &str) -> [Flag; 2] {
    [Flag::switch("exact"), Flag::with("filter", case)]
}

impl Invocation {
    /// Narrows the invocation of a whole run to one spec. The run's other paths are kept only for a built-in spec,
    /// because the user's snapshots of it may be next to them.
    pub fn of_spec(&self, spec: &SpecFile) -> Invocation {
        let more = self.specs.iter().filter(|_| spec.storage == SpecStorage::Builtin).cloned();
        let specs = [spec.argument.to_string_lossy().into_owned()].into_iter().chain(more).collect();
        Invocation { specs, ..self.clone() }
    }

    pub fn is_builtin(&self) -> bool {
        self.specs.iter().any(|word| word == BUILTIN)
    }

    pub fn has(&self, option: &str) -> bool {
        self.options.iter().any(|flag| flag.name == option)
    }

    /// Returns the command that runs the case again.
    pub fn rerun(&self, case: &str) -> String {
        if let Some(test) = &self.cargo_test {
            let variables: String = self.options.iter().map(Flag::assignment).collect();
            return variables + &shell_line(["cargo", "test", "--test", test, "--", "--exact", case]);
        }
        format!("{} {}", self.before_subcommand(), self.run(case))
    }

    /// Returns the words that make a subcommand run where the case ran.
    pub fn before_subcommand(&self) -> String {
        let vm = |Guest { kernel, options }: &Guest| {
            format!(" vm --kernel {}{} --", shell_line([&**kernel]), spelled(options))
        };
        format!("perfspec{}", self.guest.as_ref().map(vm).unwrap_or_default())
    }

    /// Returns the `run` subcommand for the case, with its arguments.
    pub fn run(&self, case: &str) -> String {
        let specs = shell_line(self.specs.iter().map(String::as_str));
        format!("run {specs}{}", spelled(only(case).iter().chain(&self.options)))
    }
}

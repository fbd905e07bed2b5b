//! How a case was run, with all that bears on its verdict. Each command that a report suggests is printed from this.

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
    /// The arguments that lead `run` to the case's spec and to its snapshots.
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

/// An option of a command. Its name has no dashes in front.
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

    /// Gives the variable that stands for it under `cargo test`.
    fn assignment(&self) -> String {
        let name = self.name.to_uppercase().replace('-', "_");
        format!("PERFSPEC_{name}={} ", shell_line([self.value.as_deref().unwrap_or("1")]))
    }
}

/// Prints options for a shell, each with a space in front.
pub fn spelled<'a>(flags: impl IntoIterator<Item = &'a Flag>) -> String {
    let one = |Flag { name, value }: &Flag| match value.as_deref() {
        None => format!(" --{name}"),
        // A value that starts with a dash would be taken for an option.
        Some(value) => format!(" --{name}{}{}", if value.starts_with('-') { '=' } else { ' ' }, shell_line([value])),
    };
    flags.into_iter().map(one).collect()
}

/// Gives the options that choose one case.
pub fn only(case: &str) -> [Flag; 2] {
    [Flag::switch("exact"), Flag::with("filter", case)]
}

impl Invocation {
    /// Narrows the invocation of a whole run to one spec. The run's own paths stay only for a shipped spec, whose
    /// snapshots the user may keep beside them.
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

    /// Gives the command that runs the case again.
    pub fn rerun(&self, case: &str) -> String {
        if let Some(test) = &self.cargo_test {
            let variables: String = self.options.iter().map(Flag::assignment).collect();
            return variables + &shell_line(["cargo", "test", "--test", test, "--", "--exact", case]);
        }
        let vm = |Guest { kernel, options }: &Guest| {
            format!(" vm --kernel {}{} --", shell_line([&**kernel]), spelled(options))
        };
        format!("perfspec{} {}", self.guest.as_ref().map(vm).unwrap_or_default(), self.run(case))
    }

    /// Gives the `run` subcommand for the case, with its arguments.
    pub fn run(&self, case: &str) -> String {
        let specs = shell_line(self.specs.iter().map(String::as_str));
        format!("run {specs}{}", spelled(only(case).iter().chain(&self.options)))
    }
}

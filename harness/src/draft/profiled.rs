//! Finds the program that a profiler started and measured, and makes the `command` step that runs it again.

use super::invocation::Invocation;
use super::opens::Opened;
use super::value::Value;
use super::watch::Observed;
use crate::host::tool::{Exec, History};
use crate::util::files::find_program;
use anyhow::{Context, Result};
use perfspec_records::abi::attr;
use std::ffi::OsStr;
use std::path::Path;

/// Shells and `perf` set these variables for themselves.
const INCIDENTAL: [&str; 8] = ["_", "OLDPWD", "PWD", "SHLVL", "PATH", "PREFIX", "DEBUGINFOD_URLS", "LC_ALL"];

/// Returns the first program that one of these events measured.
pub fn find<'a>(history: &'a History, opens: &[Opened]) -> Option<&'a Exec> {
    let is_measured = |exec: &&Exec| {
        let was_waiting = |open: &Opened| open.index < exec.moment;
        // A program that was already running counts only if it can serve as a workload, which must end by itself.
        let was_attached = |open: &Opened| {
            let is_latest = |later: &Exec| later.process == exec.process && later.moment <= open.index;
            open.task().is_some_and(|task| history.process(task) != history.process(open.caller()))
                && history.execs.iter().rfind(|later| is_latest(later)).is_some_and(|last| std::ptr::eq(last, *exec))
                && history.end(exec.process).is_some_and(|(status, _)| status == 0)
        };
        let mut measuring = opens.iter().filter(|open| open.errno.is_none() && measures(history, open, exec));
        measuring.any(|open| was_waiting(open) || was_attached(open))
    };
    history.execs.iter().find(is_measured)
}

/// Whether an event was open while a program ran, and saw it.
pub fn measures(history: &History, open: &Opened, exec: &Exec) -> bool {
    let is_open_in_time = open.closed.is_none_or(|closed| closed >= exec.moment)
        && history.end(exec.process).is_none_or(|(_, ended)| open.index < ended);
    let is_inherited = |task| open.call.attr.has(attr::INHERIT) && history.descends_from(exec.process, task);
    is_open_in_time
        && match open.task() {
            None => history.descends_from(exec.process, open.caller()),
            Some(task) => history.process(task) == exec.process || is_inherited(task),
        }
}

pub struct Profiled {
    pub words: Vec<String>,
    /// The folder in which the program ran, if that is not the user's.
    folder: Option<String>,
    variables: Vec<(String, String)>,
}

impl Profiled {
    pub fn of(exec: &Exec, invocation: &Invocation, observed: &Observed) -> Result<Profiled> {
        let here = Path::new(".").canonicalize()?;
        let folder = match exec.folder.strip_prefix(&here) {
            Ok(inside) if inside.as_os_str().is_empty() => None,
            inside => Some(text(inside.unwrap_or(&exec.folder).as_os_str())?),
        };
        let arguments = exec.arguments.iter().skip(1).map(|word| text(word));
        let words = [program(exec)].into_iter().chain(arguments).collect::<Result<_>>()?;
        let variables = invocation.variables.clone().unwrap_or_else(|| added_variables(exec, observed));
        Ok(Profiled { words, folder, variables })
    }

    /// Returns the value of the `command` step.
    pub fn step(&self) -> Value {
        let enter = self.folder.iter().flat_map(|folder| ["env", "-C", folder]);
        let mut keys = vec![("run", Value::words(enter.chain(self.words.iter().map(String::as_str))))];
        let variables = self.variables.iter().map(|(name, value)| (Value::text(name), Value::text(value)));
        keys.extend((!self.variables.is_empty()).then(|| ("env", Value::Map(variables.collect()))));
        Value::short("run", keys)
    }

    pub fn remark(&self) -> Option<String> {
        let remark = "The program ran in another folder, so `env` goes there first, and is measured with it.";
        self.folder.as_ref().map(|_| remark.to_owned())
    }
}

/// Returns the program's bare name if that leads to the same file on the user's `PATH`, and else its path.
fn program(exec: &Exec) -> Result<String> {
    let file = exec.folder.join(&exec.path).canonicalize().ok();
    let is_on_path = |name: &&Path| {
        name.components().count() == 1 && find_program(name).and_then(|path| path.canonicalize().ok()) == file
    };
    match exec.arguments.first().map(Path::new).filter(is_on_path) {
        Some(name) => text(name.as_os_str()),
        None if exec.path.components().count() == 1 => text(Path::new(".").join(&exec.path).as_os_str()),
        None => text(exec.path.as_os_str()),
    }
}

/// Lists the variables that the profiler or a script around it set for the program.
fn added_variables(exec: &Exec, observed: &Observed) -> Vec<(String, String)> {
    let is_added = |&(name, value): &(&str, &str)| {
        let was_given = observed.environment.iter().any(|given| given.0 == name && given.1 == value);
        !was_given && !name.is_empty() && !name.starts_with("PERF_") && !INCIDENTAL.contains(&name)
    };
    let variables = exec.environment.iter().filter_map(|variable| variable.to_str()?.split_once('='));
    let added = variables.filter(is_added).map(|(name, value)| (name.to_owned(), value.to_owned()));
    Vec::from_iter(std::collections::BTreeMap::from_iter(added))
}

fn text(word: &OsStr) -> Result<String> {
    let not_text = || format!("the program's command has `{}`, which is not UTF-8, as a spec must be", word.display());
    word.to_str().map(str::to_owned).with_context(not_text)
}

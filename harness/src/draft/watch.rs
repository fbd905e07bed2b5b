//! Runs a command once under the tracer, and says why there is nothing to draft from if it goes wrong.

use super::invocation::Invocation;
use crate::host::machine::janitor::ScratchFolder;
use crate::host::tool::{self, History, Input, Output, Process, Setup, Study, Watch};
use crate::util::countdown::{Countdown, LONGEST_WAIT};
use crate::util::{interrupt, terminal};
use anyhow::{Context, Result, anyhow, bail};
use perfspec_core::journal::Call;
use perfspec_core::spec::steps::ending_names;
use perfspec_records::text::{indented, one_line, tail};
use perfspec_workloads::OneOf;
use std::ffi::OsString;
use std::process::Command;
use std::time::{Duration, Instant};

/// The user is told what perfspec is waiting for once a command has run this long.
const QUIET_TIME: Duration = Duration::from_secs(3);
/// A message shows this many bytes from the end of each of the command's streams.
const SHOWN_OUTPUT: usize = 1500;

/// What a command did.
pub struct Observed {
    pub calls: Vec<Call>,
    pub history: History,
    /// The environment that the command was given.
    pub environment: Vec<(OsString, OsString)>,
    output: Output,
}

impl Observed {
    /// Makes an error that ends with the last of the command's output.
    pub fn error(&self, message: &str) -> anyhow::Error {
        let streams = [&self.output.stdout, &self.output.stderr].into_iter().skip(self.output.is_data().into());
        let ends = streams.map(|bytes| tail(String::from_utf8_lossy(bytes).trim_end(), SHOWN_OUTPUT).to_owned());
        match Vec::from_iter(ends.filter(|end| !end.is_empty())).join("\n") {
            end if end.is_empty() => anyhow!("{message}. It printed nothing"),
            end => anyhow!("{message}. Its output ends with:\n{}", indented(end.trim_matches('\n'), "  ").trim_end()),
        }
    }

    /// Fails unless the wait status is 0.
    pub fn require_success(&self, name: &str, status: i32) -> Result<()> {
        const DUMPED_CORE: i32 = 0x80;
        let ending = ending_names(OneOf::only(status & !DUMPED_CORE));
        if status == 0 {
            Ok(())
        } else {
            Err(self.error(&format!("`{name}` ended with {ending}, so there is no draft")))
        }
    }
}

pub fn watch(invocation: &Invocation, limit: Duration) -> Result<Observed> {
    tool::may_trace().map_err(|why| anyhow!("watching a program needs ptrace, which is not allowed here ({why})"))?;
    // A signal ends perfspec only once the command and its files are gone, and the user has seen its output.
    let postponed = interrupt::postpone();
    let (observed, status) = run(invocation, limit)?;
    let name = one_line(&invocation.words[0]);
    if interrupt::has_arrived() {
        let error = observed.error(&format!("`{name}` was interrupted, so there is no draft"));
        terminal::tell(format_args!("error: {error}"));
    }
    drop(postponed);
    interrupt::halt_if_arrived();

    let forbidden = observed.history.forbidden_word.as_deref();
    let mut passed_on = invocation.patterns.iter().filter(|word| forbidden == Some(word.text.as_ref()));
    passed_on.try_for_each(|word| word.refuse_expansion())?;
    if let Some(error) = &observed.history.diversion_error {
        bail!("`{name}` was stopped, because what it writes cannot be kept away from your files: {error}");
    }
    if let Some(bytes) = observed.output.passed_limit {
        return Err(observed.error(&format!("`{name}` was stopped after it had printed {} MiB", bytes >> 20)));
    }
    let Some(status) = status else {
        return Err(observed.error(&format!(
            "`{name}` did not end within {limit:?}; allow more with --timeout, or give it something that ends, such \
             as `sleep 1`"
        )));
    };
    observed.require_success(&name, status)?;
    Ok(observed)
}

/// Also returns the wait status, unless the command had to be killed.
fn run(invocation: &Invocation, limit: Duration) -> Result<(Observed, Option<i32>)> {
    let scratch = ScratchFolder::new()?;
    let folder = scratch.path().to_owned();
    let (name, environment) = (one_line(&invocation.words[0]), tool::environment(&folder)?);
    let mut command = Command::new(&invocation.program);
    command.args(&invocation.words[1..]).env_clear().envs(environment.clone());
    command.envs(invocation.variables.iter().flatten().cloned());
    let forbidden = invocation.patterns.iter().map(|word| word.text.clone().into()).collect();
    let watch = Watch { calls: true, study: Some(Study { folder, forbidden }), ..Watch::default() };
    let setup = Setup { watch, input: Input::Nothing, has_output_pipe: false, has_own_mounts: true };
    let process = Process::start(command, setup).with_context(|| format!("`{name}` cannot be started"))?;

    let (mut countdown, mut quiet_since) = (Countdown::new(limit), Some(Instant::now()));
    while process.wait(&mut Countdown::new(LONGEST_WAIT)).is_none()
        && countdown.left().is_some()
        && !interrupt::has_arrived()
    {
        if quiet_since.take_if(|start| start.elapsed() > QUIET_TIME).is_some() {
            terminal::tell(format_args!("note: waiting up to {limit:?} for `{name}` to end; Ctrl-C gives up"));
        }
    }
    let status = process.status();
    let (output, mut log) = process.finish();
    if let Some(problem) = &log.problem {
        bail!("the calls of `{name}` cannot be watched: {problem}");
    }
    let history = log.history.take().context("the tracer did not start")?;
    Ok((Observed { calls: log.calls(), history, environment, output }, status))
}

//! Runs a spec's steps under another recorder, and then runs the readers on what it wrote.

mod commands;
mod data;
mod door;
mod steps;

use super::scratch::Scratch;
use super::{Attempt, Recording};
use crate::host::NotRun;
use crate::host::machine::Machine;
use crate::host::plan::Plan;
use commands::{Commands, Halt};
use data::Data;
use perfspec_core::journal::{Journal, ToolRun};
use perfspec_core::spec::Spec;
use perfspec_core::spec::tool::{DATA_FILE, ToolCommand, ToolSpec};
use perfspec_records::capture::{Capture, ForeignData};

pub fn record(
    spec: &Spec,
    tool: &ToolSpec,
    plan: &Plan,
    machine: &Machine,
    notes: Vec<String>,
) -> Result<Attempt, NotRun> {
    let _claim = machine.claim(&plan.claims)?;
    let (scratch, config) = Scratch::for_steps(spec, plan, machine)?;
    let mut commands = Commands::new(spec, tool, plan, machine, &scratch, &config.cpus)?;
    let (mut journal, mut foreign) = (Journal::new(), None);
    let mut run_all = || {
        steps::record(&mut commands, &config, &mut journal)?;
        journal.ledger.files.clone_from(&scratch.files);
        read(&mut commands, &journal, &mut foreign)
    };
    match run_all() {
        Ok(()) => {}
        Err(Halt::Stop(stop)) => journal.stop = Some(*stop),
        Err(Halt::NotRun(not_run)) => return Err(not_run),
        Err(Halt::Disturbed(missing)) => return Ok(Attempt::Disturbed(missing)),
    }
    let version = tool.uses_perf().then(|| machine.perf().ok()?.version.clone()).flatten();
    journal.tool = Some(ToolRun { version, ..commands.into_run() });
    journal.notes = [plan.notes.clone(), notes].concat();
    let programs: Vec<_> = config.commands.into_iter().filter_map(|command| command.path.canonicalize().ok()).collect();
    journal.ledger.programs = programs.iter().map(|path| path.display().to_string()).collect();
    let capture = Capture { origin: machine.origin(&[]), foreign, ..Capture::default() };
    let mut recording = Recording { capture, journal, programs };
    // The scratch files go when this function returns, so their symbols cannot be read later.
    recording.keep_symbols(spec)?;
    Ok(Attempt::Recorded(Box::new(recording)))
}

/// Passes the recorder's data through `inject`, keeps them in `foreign`, and runs the readers.
fn read(commands: &mut Commands<'_>, journal: &Journal, foreign: &mut Option<ForeignData>) -> Result<(), Halt> {
    let tool = commands.tool;
    let is_needed = tool.inject.is_some()
        || tool.readers.iter().any(ToolCommand::reads_data)
        || commands.spec.selections().any(|selection| selection.subject.is_of_file());
    let mut data = match Data::of(commands, &tool.recorder, &tool.output, tool.nth) {
        Ok(data) => data.keep().map(|kept| *foreign = Some(kept)).map(|()| data)?,
        Err(Halt::Stop(_)) if !is_needed => Data::unwritten(commands, &tool.recorder),
        Err(halt) => return Err(halt),
    };
    if let Some(inject) = &tool.inject {
        commands.run(inject, &data, journal)?;
        data = Data::of(commands, inject, DATA_FILE, None)?;
        *foreign = Some(data.keep()?);
    }
    tool.readers.iter().try_for_each(|reader| commands.run(reader, &data, journal))
}

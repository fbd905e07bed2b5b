//! Runs the steps while the recorder records. The recorder either starts the workload or attaches to it.

use super::commands::{Commands, Halt};
use crate::host::machine::janitor::{self, Undo};
use crate::host::recorder::session::{Moment, Observer};
use crate::host::recorder::{Ran, Steps, events::Events};
use crate::host::tool::Process;
use crate::util::countdown::Countdown;
use nix::sys::stat::Mode;
use perfspec_core::journal::{Journal, Stop};
use perfspec_core::spec::names::SymbolSpec;
use perfspec_core::spec::tool::{Placeholder, Prompt};
use perfspec_workloads::script::MAIN_TASK;
use perfspec_workloads::{Program, Workload, WorkloadConfig};
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

/// The wait statuses of a program that ends because of SIGINT: by the signal, or as a shell reports that.
const INTERRUPTED: [i32; 2] = [libc::SIGINT, (128 + libc::SIGINT) << 8];

/// The recorder, as the steps meet it.
struct Recorder<'c, 'a> {
    commands: &'c mut Commands<'a>,
    process: Option<Process>,
    /// The harness holds the FIFO open, so that the recorder never sees its end.
    control: Option<File>,
    /// What went wrong while the workload was waiting.
    halt: Option<Halt>,
    /// Whether the recorder ended while the workload that it had attached to was still there.
    left_early: bool,
    countdown: Countdown,
}

/// Runs the recorder to its end, and fills in the journal.
pub fn record(commands: &mut Commands<'_>, config: &WorkloadConfig, journal: &mut Journal) -> Result<(), Halt> {
    let Commands { spec, tool, plan, machine, scratch, .. } = *commands;
    let control = tool.recorder.has(&Placeholder::Control).then(|| {
        nix::unistd::mkfifo(&commands.control_fifo(), Mode::S_IRUSR | Mode::S_IWUSR)?;
        File::options().read(true).write(true).open(commands.control_fifo())
    });
    let attaches = !tool.starts_workload() && !spec.script.workload.is_empty();
    let process = (!attaches).then(|| commands.start(&tool.recorder, None, journal)).transpose()?;
    let mut recorder = Recorder {
        commands,
        process,
        control: control.transpose()?,
        halt: None,
        left_early: false,
        countdown: Countdown::new(spec.timeout),
    };
    let own = attaches.then(|| recorder.commands.start_workload()).transpose()?;

    let (program, mut runs) = (Program::compile(&spec.script, config, 0), 0);
    // `perf stat -r` starts the workload several times.
    while journal.stop.is_none()
        && let Some(starter) = own.as_ref().or(recorder.process.as_ref())
        && let steps = Steps::new(spec, plan, machine, scratch, &config.cpus)
        && let Some(workload) = recorder.commands.door.next_workload(starter, &program, &mut recorder.countdown)?
    {
        recorder.commands.jit_maps.extend(jit_map(&spec.names.jit_symbols, workload.pid())?);
        add_run(journal, recorder.serve(workload, steps)?, runs == 0);
        runs += 1;
    }
    recorder.finish(journal, attaches, runs)
}

impl Recorder<'_, '_> {
    fn serve(&mut self, mut workload: Workload, steps: Steps<'_>) -> Result<Journal, Halt> {
        let Commands { spec, tool, plan, .. } = *self.commands;
        let Ran { journal, disturbance, .. } = steps.run(&mut workload, &mut Events::new(plan), Some(self))?;
        self.countdown = Countdown::new(spec.timeout);
        // A recorder also ends with its target, which may be a task other than the main one.
        let follows_other =
            |own: &Placeholder| matches!(own, Placeholder::Task(name) if *name != spec.names.tasks[MAIN_TASK]);
        let must_stay =
            !tool.starts_workload() && tool.recorder.ends.is_none() && !tool.recorder.placeholders().any(follows_other);
        self.left_early = must_stay
            && self.process.as_ref().is_some_and(|process| process.status().is_some())
            && workload.exit()?.is_none();
        if journal.stop.is_none() {
            workload.let_exit();
        }
        disturbance.map_or(Ok(journal), |missing| Err(Halt::Disturbed(missing)))
    }

    fn finish(mut self, journal: &mut Journal, attaches: bool, runs: usize) -> Result<(), Halt> {
        let (spec, command) = (self.commands.spec, &self.commands.tool.recorder);
        let Some(process) = self.process.take() else {
            let stop = journal.stop.take().unwrap_or_else(|| Stop::error("the workload did not start".to_owned()));
            return Err(self.halt.unwrap_or(Halt::Stop(stop.into())));
        };
        let mut also: Vec<i32> = spec.script.ends.iter().flat_map(|ends| ends.numbers()).collect();
        let stop = journal.stop.take();
        if attaches && process.status().is_none() && self.halt.is_none() && stop.is_none() {
            // A recorder that has seen its target end may be writing its file, and a signal could cut that short.
            process.wait_until_idle(&mut self.countdown);
            process.signal(libc::SIGINT);
            also.extend(INTERRUPTED);
        }
        // A workload dies with the recorder that started it, and the recorder's end is then the cause.
        let may_be_cause =
            !attaches && stop.as_ref().is_some_and(|stop| matches!(stop.status, Some(libc::SIGKILL | libc::SIGTERM)));
        match (self.halt, stop) {
            (Some(halt), _) => self.commands.keep_output(command, process).and(Err(halt)),
            (None, Some(stop)) if !may_be_cause => {
                self.commands.keep_output(command, process).and(Err(Halt::Stop(stop.into())))
            }
            (None, stop) => {
                self.commands.finish(command, process, &also, &mut self.countdown)?;
                let must_run = self.commands.tool.starts_workload() && command.ends.is_none_or(|ends| ends.contains(0));
                match stop {
                    Some(stop) => Err(Halt::Stop(stop.into())),
                    None if runs == 0 && must_run => Err(Halt::of(command, "ended without running the workload", None)),
                    None if self.left_early => {
                        let what = "ended before the workload did; if it should start the workload, give it `<workload>`, and if it should end early, give it `ends: 0`";
                        Err(Halt::of(command, what, None))
                    }
                    None => Ok(()),
                }
            }
        }
    }

    fn meet(&mut self, moment: Moment<'_>) -> Result<(), Halt> {
        let Commands { spec, tool, .. } = *self.commands;
        match (moment, &self.process) {
            (Moment::Begin(so_far), None) => self.process = Some(self.commands.start(&tool.recorder, None, so_far)?),
            (Moment::Mark(step), Some(process)) => {
                self.wait_until_idle()?;
                for (_, prompt) in spec.names.prompts.iter().filter(|(own, _)| *own == step) {
                    match (prompt, &self.control) {
                        (Prompt::Signal(signal), _) => process.signal(*signal),
                        (Prompt::Control(line), control) => {
                            control.iter().try_for_each(|mut fifo| fifo.write_all(format!("{line}\n").as_bytes()))?
                        }
                    }
                }
            }
            _ => {}
        }
        self.wait_until_idle()
    }

    fn wait_until_idle(&self) -> Result<(), Halt> {
        let Commands { spec, tool, .. } = *self.commands;
        if self.process.as_ref().is_none_or(|process| process.wait_until_idle(&mut Countdown::new(spec.timeout))) {
            return Ok(());
        }
        let what = format!("did not open an event and go to sleep within the timeout of {:?}", spec.timeout);
        Err(Halt::of(&tool.recorder, &what, None))
    }
}

impl Observer for Recorder<'_, '_> {
    fn observe(&mut self, moment: Moment<'_>) -> Result<(), Stop> {
        self.halt = self.meet(moment).err();
        if self.halt.is_some() { Err(Stop::error("the recorder went wrong".to_owned())) } else { Ok(()) }
    }
}

/// Adds one run of the workload to the journal. The marks and the usage are those of the first run.
fn add_run(journal: &mut Journal, run: Journal, is_first: bool) {
    if is_first {
        *journal = run;
        return;
    }
    journal.ledger.tasks.extend(run.ledger.tasks);
    journal.ledger.images.extend(run.ledger.images);
    journal.observations.extend(run.observations);
    (journal.stop, journal.output) = (run.stop, run.output);
}

/// Lists the symbols of anonymous code in the file where profilers look for those of a JIT compiler.
fn jit_map(symbols: &[SymbolSpec], pid: u32) -> io::Result<Option<janitor::Guard>> {
    if symbols.is_empty() {
        return Ok(None);
    }
    let path = PathBuf::from(format!("/tmp/perf-{pid}.map"));
    let lines: String =
        symbols.iter().map(|symbol| format!("{:x} {:x} {}\n", symbol.offset, symbol.size, symbol.name)).collect();
    let mut file = File::create_new(&path).map_err(|error| io::Error::other(format!("{}: {error}", path.display())))?;
    let guard = janitor::watch(Undo::RemoveFile(path));
    file.write_all(lines.as_bytes()).map(|()| Some(guard))
}

//! The host's side: booting a guest, relaying its events, and booting again when a case brings it down.

use super::initramfs::Contents;
use super::inputs;
use super::qemu::{Accel, Qemu, Settings, Silence};
use super::wire::{Message, Reply, Task, Work};
use crate::outcome::{Outcome, Verdict};
use crate::run::{Consumer, Event, Fetch, Finished, Flow, Job};
use crate::terminal::{self, indented};
use anyhow::{Result, anyhow, bail};
use std::cell::Cell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Nested KVM can accept a guest and then never run it.
const KVM_BOOT: Duration = Duration::from_secs(20);

pub struct Vm {
    pub kernel: PathBuf,
    pub settings: Settings,
    /// `Auto` until a boot has shown what works.
    accel: Cell<Accel>,
}

/// How far a run has come, across boots.
#[derive(Default)]
struct Progress {
    plan: Option<Vec<String>>,
    running: Vec<(String, Instant)>,
    /// The runs that each case still needs.
    left: HashMap<String, u32>,
    stopped: bool,
}

/// The end of a guest that had work left.
struct Loss {
    verdict: Verdict,
    what: String,
    console: String,
}

impl Vm {
    pub fn new(kernel: PathBuf, settings: Settings) -> Result<Vm> {
        super::image::check(&kernel)?;
        super::qemu::check_installed()?;
        Ok(Vm { kernel, accel: Cell::new(settings.accel), settings })
    }

    /// Runs the job in the guest, where it may change what it likes.
    pub fn run(&self, job: &Job, consumer: &mut dyn Consumer) -> Result<()> {
        let mut contents = self.contents()?;
        let patience = self.patience() + inputs::add(&mut contents, job)?;
        // Cases run one at a time unless asked, so that a crash has one suspect.
        let mut job = Job { allow_host_changes: true, jobs: job.jobs.or(Some(1)), ..job.clone() };
        let mut progress = Progress::default();
        loop {
            let mut guest = self.boot(&contents, Work::Run(Box::new(job.clone())))?;
            let Some(loss) = progress.relay(&mut guest, job.repeat, patience, consumer)? else { return Ok(()) };
            drop(guest);
            progress.blame(&loss, consumer)?;
            job.done = progress.left.iter().filter(|&(_, &left)| left == 0).map(|(name, _)| name.clone()).collect();
            if progress.stopped || job.done.len() == progress.left.len() {
                return Ok(());
            }
        }
    }

    /// Runs a subcommand that only prints, with these host files. Returns its output, its errors and its exit status.
    pub fn command(&self, args: &[String], files: &[&Path]) -> Result<(String, String, Option<i32>)> {
        let mut contents = self.contents()?;
        files.iter().try_for_each(|path| contents.add(path))?;
        let guest = self.boot(&contents, Work::Command(args.to_vec()))?;
        match guest.receive(self.patience()) {
            Ok(Message::Printed { stdout, stderr, code }) => Ok((stdout, stderr, code)),
            Ok(Message::Done(Err(error))) => bail!(error),
            other => bail!("{}", Loss::new(&guest, other)),
        }
    }

    fn patience(&self) -> Duration {
        Duration::from_secs(self.settings.timeout.into())
    }

    fn contents(&self) -> Result<Contents> {
        let mut contents = Contents::new()?;
        self.settings.include.iter().try_for_each(|path| contents.add(path))?;
        Ok(contents)
    }

    fn boot(&self, contents: &Contents, work: Work) -> Result<Qemu> {
        let search_path = std::env::var("PATH").ok();
        let initramfs = contents.archive(&Task { directory: std::env::current_dir()?, search_path, work })?;
        let attempt = |accel, patience| {
            let guest = Qemu::start(&self.kernel, initramfs.try_clone()?, &self.settings, accel == Accel::Kvm)?;
            anyhow::Ok(match guest.receive(patience) {
                Ok(Message::Booted) => {
                    self.accel.set(accel);
                    Ok(guest)
                }
                other => Err(Loss::new(&guest, other)),
            })
        };
        let booted = match self.accel.get() {
            Accel::Auto => match attempt(Accel::Kvm, KVM_BOOT.min(self.patience()))? {
                Ok(guest) => Ok(guest),
                Err(_) => {
                    terminal::tell("note: no guest came up with KVM, so this one is emulated, which is slower");
                    attempt(Accel::Tcg, self.patience())?
                }
            },
            accel => attempt(accel, self.patience())?,
        };
        booted.map_err(|loss| anyhow!("the kernel {} did not boot: {loss}", self.kernel.display()))
    }
}

impl Progress {
    /// Passes the guest's events on until it is done or lost.
    fn relay(
        &mut self,
        guest: &mut Qemu,
        repeat: u32,
        patience: Duration,
        to: &mut dyn Consumer,
    ) -> Result<Option<Loss>> {
        loop {
            let (event, has_capture) = match guest.receive(patience) {
                Ok(Message::Event { event, has_capture }) => (*event, has_capture),
                Ok(Message::Done(result)) => return result.map(|()| None).map_err(|error| anyhow!(error)),
                other => return Ok(Some(Loss::new(guest, other))),
            };
            if self.note(&event, repeat) {
                let mut fetch = || fetch_capture(guest, patience);
                self.stopped |= to.consume(event, has_capture.then_some(&mut fetch as Fetch<'_>))? == Flow::Stop;
            }
            guest.reply(if self.stopped { Reply::Stop } else { Reply::Continue });
        }
    }

    /// Returns whether the event is news. The plan of a later boot is not.
    fn note(&mut self, event: &Event, repeat: u32) -> bool {
        match event {
            Event::Planned(_) if self.plan.is_some() => return false,
            Event::Planned(plan) => {
                let names = self.plan.insert(plan.cases.iter().map(|(name, _)| name.clone()).collect());
                self.left = names.iter().map(|name| (name.clone(), repeat)).collect();
            }
            Event::Started { name, .. } => self.running.push((name.clone(), Instant::now())),
            Event::Finished(Finished { name, .. }) => {
                self.running.iter().position(|(running, _)| running == name).map(|index| self.running.remove(index));
                self.left.entry(name.clone()).and_modify(|left| *left = left.saturating_sub(1));
            }
            Event::KernelWarning { .. } => {}
        }
        true
    }

    /// Ends the running cases. Each boot thus leaves fewer to run.
    fn blame(&mut self, loss: &Loss, consumer: &mut dyn Consumer) -> Result<()> {
        if self.running.is_empty() {
            let next = self.plan.iter().flatten().find(|name| self.left[*name] > 0);
            let Some(next) = next.filter(|_| !self.stopped) else { bail!("while no case was running, {loss}") };
            let details =
                format!("  This case was about to start, so the one before it may be the cause.\n{}", loss.console);
            self.running.push((next.clone(), Instant::now()));
            return self.blame(&Loss { console: details, what: loss.what.clone(), verdict: loss.verdict }, consumer);
        }
        for (name, started) in std::mem::take(&mut self.running) {
            self.left.insert(name.clone(), 0);
            let reason = format!("{} during this case", loss.what);
            let outcome = Outcome { details: loss.console.clone(), ..Outcome::new(loss.verdict, Some(reason)) };
            let finished = Finished { name, outcome, took: started.elapsed(), fatal: true };
            self.stopped |= consumer.consume(Event::Finished(finished), None)? == Flow::Stop;
        }
        Ok(())
    }
}

fn fetch_capture(guest: &mut Qemu, patience: Duration) -> Result<Vec<u8>> {
    guest.reply(Reply::SendCapture);
    let mut compressed = Vec::new();
    loop {
        match guest.receive(patience) {
            Ok(Message::Chunk { bytes, .. }) => compressed.extend(bytes),
            Ok(Message::CaptureEnd(Ok(()))) => return Ok(zstd::decode_all(&compressed[..])?),
            Ok(Message::CaptureEnd(Err(error))) => bail!(error),
            other => bail!(Loss::new(guest, other).what),
        }
    }
}

impl Loss {
    /// From what came in place of the expected message.
    fn new(guest: &Qemu, instead: Result<Message, Silence>) -> Loss {
        let words = guest.last_words();
        let panic = words.lines().find_map(|line| line.split_once("Kernel panic - not syncing: "));
        let (verdict, what) = match (panic, instead) {
            (Some((_, cause)), _) => (Verdict::Fail, format!("the kernel panicked ({cause})")),
            (_, Err(Silence::Hung(time))) => (Verdict::Fail, format!("the guest hung for {} s", time.as_secs())),
            (_, Err(Silence::Ended)) => (Verdict::Fail, "the guest stopped".into()),
            (_, Ok(Message::AgentDied(how))) => (Verdict::Error, format!("perfspec died in the guest ({how})")),
            (_, Ok(_)) => (Verdict::Error, "the guest answered out of turn".into()),
        };
        let console = match words.as_str() {
            "" => "  The console shows nothing; `--append loglevel=7` makes the kernel say more.\n".into(),
            words => format!("  The last lines from the console and QEMU:\n{}", indented(words, "  | ")),
        };
        Loss { verdict, what, console }
    }
}

impl std::fmt::Display for Loss {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}\n{}", self.what, self.console.trim_end())
    }
}

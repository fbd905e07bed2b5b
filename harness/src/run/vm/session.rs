//! The host boots a guest, and boots again when a case brings it down.

use super::initramfs::Contents;
use super::loss::GuestLoss;
use super::progress::RunProgress;
use super::qemu::{Accel, Qemu, Settings};
use super::wire::{GuestMessage, GuestTask, Work};
use super::{Kernel, inputs};
use crate::host::machine::Facts;
use crate::run::{Consumer, Job};
use crate::run::{Trial, TrialRunner};
use crate::util::terminal;
use anyhow::{Result, anyhow, bail};
use perfspec_core::judge::Outcome;
use std::cell::Cell;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

/// A boot with KVM gets this long, since nested KVM can accept a guest and then never run it.
const KVM_BOOT: Duration = Duration::from_secs(20);

/// Variables that start so would steer perfspec in the guest, or name folders that only the host has.
const HOST_VARIABLES: [&str; 5] = ["PERFSPEC_", "XDG_", "LD_", "TMPDIR", "HOME"];

pub struct Vm {
    pub kernel: Rc<Kernel>,
    pub settings: Settings,
    /// This stays `Auto` until a boot has shown what works.
    accel: Cell<Accel>,
}

impl Vm {
    pub fn new(kernel: Rc<Kernel>, settings: Settings) -> Result<Vm> {
        settings.program()?;
        let emulated_for =
            settings.pmu_model.map(|_| "--pmu-model").or(settings.coverage.as_ref().map(|_| "--kernel-coverage"));
        let accel = match (emulated_for, settings.accel) {
            (None, accel) => accel,
            (Some(flag), Accel::Kvm) => bail!("{flag} needs software emulation, so it cannot go with --accel kvm"),
            (Some(_), _) => Accel::Tcg,
        };
        Ok(Vm { kernel, accel: Cell::new(accel), settings })
    }

    /// Runs the job in the guest, where it may change what it likes.
    pub fn run(&self, job: &Job, consumer: &mut dyn Consumer) -> Result<()> {
        let mut contents = self.contents()?;
        let patience = self.patience() + inputs::add(&mut contents, job)?;
        // Cases run one at a time unless asked, so that a crash has one suspect.
        let mut job = Job { allow_host_changes: true, allow_hotplug: true, jobs: job.jobs.or(Some(1)), ..job.clone() };
        let mut progress = RunProgress::default();
        loop {
            let mut guest = self.boot(&contents, Work::Run(Box::new(job.clone())))?;
            let Some(loss) = progress.relay(&mut guest, job.repeat, patience, consumer)? else { return Ok(()) };
            drop(guest);
            progress.blame(&loss, consumer)?;
            if progress.is_over() {
                return Ok(());
            }
            job.done = progress.done();
        }
    }

    pub fn trial_runner(&self, job: &Job) -> Result<GuestBench<'_>> {
        let mut contents = self.contents()?;
        let patience = self.patience() + inputs::add(&mut contents, job)?;
        let job = Job { allow_host_changes: true, allow_hotplug: true, specs: Vec::new(), ..job.clone() };
        Ok(GuestBench { vm: self, contents, job, patience, guest: None, facts: Facts::default() })
    }

    /// Runs a subcommand that only prints, with these host files. Returns its output, its errors and its exit status.
    pub fn command(&self, args: &[String], files: &[&Path]) -> Result<(String, String, Option<i32>)> {
        let mut contents = self.contents()?;
        files.iter().try_for_each(|path| contents.add(path))?;
        let guest = self.boot(&contents, Work::Command(args.to_vec()))?;
        match guest.receive(self.patience()) {
            Ok(GuestMessage::Printed { stdout, stderr, code }) => Ok((stdout, stderr, code)),
            Ok(GuestMessage::Done(Err(error))) => bail!(error),
            other => bail!("{}", GuestLoss::new(&guest, other)),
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
        let is_the_hosts =
            |name: &OsStr| HOST_VARIABLES.iter().any(|start| name.as_bytes().starts_with(start.as_bytes()));
        let environment = std::env::vars_os().filter(|(name, _)| !is_the_hosts(name)).collect();
        let needs_pmu_model = self.settings.pmu_model.is_some();
        let task = GuestTask { directory: std::env::current_dir()?, environment, needs_pmu_model, work };
        let initramfs = contents.archive(&task)?;
        let attempt = |accel, patience| {
            let guest = Qemu::start(&self.kernel.image, initramfs.try_clone()?, &self.settings, accel == Accel::Kvm)?;
            anyhow::Ok(match guest.receive(patience) {
                Ok(GuestMessage::Booted) => {
                    self.accel.set(accel);
                    Ok(guest)
                }
                other => Err(GuestLoss::new(&guest, other)),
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
        booted.map_err(|loss| anyhow!("the kernel {} did not boot: {loss}", self.kernel.given.display()))
    }
}

/// A guest that runs one trial after another. It boots again only when one has brought it down.
pub struct GuestBench<'a> {
    vm: &'a Vm,
    contents: Contents,
    job: Job,
    patience: Duration,
    guest: Option<Qemu>,
    facts: Facts,
}

impl TrialRunner for GuestBench<'_> {
    fn run(&mut self, trial: &Trial) -> Result<(Outcome, Facts)> {
        let boot = || self.vm.boot(&self.contents, Work::Trials(Box::new(self.job.clone())));
        let mut guest = self.guest.take().map_or_else(boot, Ok)?;
        guest.send((serde_json::to_string(trial)? + "\n").as_bytes());
        match guest.receive(self.patience) {
            Ok(GuestMessage::Tried(tried)) => {
                (self.guest, self.facts) = (Some(guest), tried.1.clone());
                Ok(*tried)
            }
            Ok(GuestMessage::Done(Err(error))) => bail!(error),
            other => Ok((GuestLoss::new(&guest, other).outcome(), self.facts.clone())),
        }
    }
}

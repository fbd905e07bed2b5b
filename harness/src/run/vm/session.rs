//! Boots a guest, and boots it again whenever a case crashes it.

use super::executable::Executable;
use super::initramfs::Contents;
use super::loss::GuestLoss;
use super::progress::RunProgress;
use super::qemu::{Accel, Qemu, Settings};
use super::wire::{GuestMessage, GuestTask, Work};
use super::{Kernel, PmuModel, inputs};
use crate::host::machine::Facts;
use crate::host::program::{Ended, Standalone};
use crate::run::{Consumer, Job, Trial, TrialRunner};
use crate::suite::SpecStorage;
use crate::util::terminal;
use anyhow::{Result, anyhow, bail};
use perfspec_arch::Arch;
use perfspec_core::judge::Outcome;
use std::cell::Cell;
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

/// The time allowed for a trial boot with KVM. Nested KVM can accept a guest and then never run it.
const KVM_BOOT: Duration = Duration::from_secs(20);

/// Environment variables with these prefixes are not passed to the guest. They would change how perfspec behaves there,
/// or name folders that only the host has.
const HOST_VARIABLES: [&str; 5] = ["PERFSPEC_", "XDG_", "LD_", "TMPDIR", "HOME"];

pub struct Vm {
    pub kernel: Rc<Kernel>,
    pub settings: Settings,
    executable: Executable,
    /// The accelerator, which stays `Auto` until a boot shows which one works.
    accel: Cell<Accel>,
}

impl Vm {
    pub fn new(kernel: Rc<Kernel>, settings: Settings) -> Result<Vm> {
        let target = kernel.target;
        settings.program(target)?;
        let executable = Executable::find(settings.guest.as_deref(), target)?;
        if let Some(model) = settings.pmu_model.filter(|model| model.qemu_cpu(target).is_none()) {
            let fitting = PmuModel::ALL.into_iter().filter(|model| model.qemu_cpu(target).is_some());
            let fitting = Vec::from_iter(fitting.map(PmuModel::name)).join(", ");
            bail!("a guest for {} cannot have the PMU `{}`; it can have: {fitting}", target.arch(), model.name());
        }
        let is_foreign = target.arch() != Arch::native();
        let emulated_for =
            settings.pmu_model.map(|_| "--pmu-model").or(settings.coverage.as_ref().map(|_| "--kernel-coverage"));
        let emulated_for = emulated_for.or(is_foreign.then_some("a kernel of another architecture"));
        let accel = match (emulated_for, settings.accel) {
            (None, accel) => accel,
            (Some(flag), Accel::Kvm) => bail!("{flag} needs software emulation, so it cannot be used with --accel kvm"),
            (Some(_), _) => Accel::Tcg,
        };
        Ok(Vm { kernel, executable, accel: Cell::new(accel), settings })
    }

    /// Runs the job in the guest, with host changes and CPU hotplug allowed.
    pub fn run(&self, job: &Job, consumer: &mut dyn Consumer) -> Result<()> {
        let mut contents = self.contents()?;
        let timeout = self.timeout() + self.add_inputs(&mut contents, job)?;
        // By default cases run one at a time, so that a crash can be blamed on one case.
        let mut job = Job { allow_host_changes: true, allow_hotplug: true, jobs: job.jobs.or(Some(1)), ..job.clone() };
        let mut progress = RunProgress::default();
        loop {
            let mut guest = self.boot(&contents, Work::Run(Box::new(job.clone())))?;
            let Some(loss) = progress.relay(&mut guest, &job, timeout, consumer)? else { return Ok(()) };
            drop(guest);
            progress.blame(&loss, consumer)?;
            if progress.is_over() {
                return Ok(());
            }
            job.done = progress.done();
        }
    }

    pub fn trial_runner(&self, job: &Job) -> Result<GuestTrialRunner<'_>> {
        let mut contents = self.contents()?;
        let timeout = self.timeout() + self.add_inputs(&mut contents, job)?;
        let job = Job { allow_host_changes: true, allow_hotplug: true, specs: Vec::new(), ..job.clone() };
        Ok(GuestTrialRunner { vm: self, contents, job, timeout, guest: None, facts: Facts::default() })
    }

    /// Runs exported programs in turn, with host changes allowed. If one crashes the guest, another guest runs the rest.
    pub fn run_programs(&self, job: &Job, programs: &[Standalone]) -> Result<Vec<Ended>> {
        let (mut contents, mut ended) = (self.contents()?, Vec::new());
        BTreeSet::from_iter(programs.iter().map(|program| &program.path))
            .into_iter()
            .try_for_each(|path| contents.add(path))?;
        let job = Box::new(Job { allow_host_changes: true, specs: Vec::new(), ..job.clone() });
        while ended.len() < programs.len() {
            let rest = &programs[ended.len()..];
            let guest = self.boot(&contents, Work::Programs(job.clone(), rest.to_vec()))?;
            for program in rest {
                match guest.receive(self.timeout() + program.time_limit) {
                    Ok(GuestMessage::Ended(own)) => ended.push(own),
                    Ok(GuestMessage::Done(Err(error))) => bail!(error),
                    other => {
                        ended.push(Ended { status: None, output: GuestLoss::new(&guest, other).to_string() });
                        break;
                    }
                }
            }
        }
        Ok(ended)
    }

    /// Runs a subcommand that only prints, with copies of these host files. Returns its standard output, standard error
    /// and exit status.
    pub fn command(&self, args: &[String], files: &[&Path]) -> Result<(String, String, Option<i32>)> {
        if args.iter().any(|argument| argument == "--builtin") {
            self.executable.check_builtin_specs()?;
        }
        let mut contents = self.contents()?;
        files.iter().try_for_each(|path| contents.add(path))?;
        let guest = self.boot(&contents, Work::Command(args.to_vec()))?;
        match guest.receive(self.timeout()) {
            Ok(GuestMessage::Printed { stdout, stderr, code }) => Ok((stdout, stderr, code)),
            Ok(GuestMessage::Done(Err(error))) => bail!(error),
            other => bail!("{}", GuestLoss::new(&guest, other)),
        }
    }

    /// Boots the kernel once, to see whether its PMU model lacks this guest's CPU. Any other trouble shows in later use.
    pub fn lacks_chip(&self) -> bool {
        self.command(&["--version".to_owned()], &[])
            .is_err_and(|error| error.to_string() == super::pmu_model::LACKS_CHIP)
    }

    fn timeout(&self) -> Duration {
        Duration::from_secs(self.settings.timeout.into())
    }

    fn add_inputs(&self, contents: &mut Contents, job: &Job) -> Result<Duration> {
        if job.specs.iter().any(|spec| spec.storage == SpecStorage::Builtin) {
            self.executable.check_builtin_specs()?;
        }
        inputs::add(contents, job, self.kernel.target)
    }

    fn contents(&self) -> Result<Contents> {
        let mut contents = Contents::new(&self.executable, self.kernel.target.arch())?;
        self.settings.root.iter().try_for_each(|root| contents.add_root(root))?;
        self.settings.include.iter().try_for_each(|path| contents.add(path))?;
        Ok(contents)
    }

    fn boot(&self, contents: &Contents, work: Work) -> Result<Qemu> {
        let is_host_only =
            |name: &OsStr| HOST_VARIABLES.iter().any(|start| name.as_bytes().starts_with(start.as_bytes()));
        let environment = std::env::vars_os().filter(|(name, _)| !is_host_only(name)).collect();
        let needs_pmu_model = self.settings.pmu_model.is_some_and(PmuModel::is_in_kernel);
        let task = GuestTask { directory: std::env::current_dir()?, environment, needs_pmu_model, work };
        let initramfs = contents.archive(&task)?;
        let attempt = |accel, timeout| {
            let guest = Qemu::start(&self.kernel, initramfs.try_clone()?, &self.settings, accel == Accel::Kvm)?;
            anyhow::Ok(match guest.receive(timeout) {
                Ok(GuestMessage::Booted) => {
                    self.accel.set(accel);
                    Ok(guest)
                }
                other => Err(GuestLoss::new(&guest, other)),
            })
        };
        let booted = match self.accel.get() {
            Accel::Auto => match attempt(Accel::Kvm, KVM_BOOT.min(self.timeout()))? {
                Ok(guest) => Ok(guest),
                Err(_) => {
                    terminal::tell("note: the guest did not boot with KVM, so it is emulated, which is slower");
                    attempt(Accel::Tcg, self.timeout())?
                }
            },
            accel => attempt(accel, self.timeout())?,
        };
        booted.map_err(|loss| anyhow!("the kernel {} did not boot: {loss}", self.kernel.given.display()))
    }
}

/// Runs trials one after another in one guest, and reboots only when a trial crashes it.
pub struct GuestTrialRunner<'a> {
    vm: &'a Vm,
    contents: Contents,
    job: Job,
    timeout: Duration,
    guest: Option<Qemu>,
    facts: Facts,
}

impl TrialRunner for GuestTrialRunner<'_> {
    fn run(&mut self, trial: &Trial) -> Result<(Outcome, Facts)> {
        let boot = || self.vm.boot(&self.contents, Work::Trials(Box::new(self.job.clone())));
        let mut guest = self.guest.take().map_or_else(boot, Ok)?;
        guest.send((serde_json::to_string(trial)? + "\n").as_bytes());
        match guest.receive(self.timeout) {
            Ok(GuestMessage::Tried(tried)) => {
                (self.guest, self.facts) = (Some(guest), tried.1.clone());
                Ok(*tried)
            }
            Ok(GuestMessage::Done(Err(error))) => bail!(error),
            other => Ok((GuestLoss::new(&guest, other).outcome(), self.facts.clone())),
        }
    }
}

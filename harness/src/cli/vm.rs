//! `perfspec vm`.

use super::guest::{DEFAULT_TIMEOUT, GuestArgs};
use super::site::Site;
use super::{Cli, Command, Status};
use crate::results::invocation::{Flag, Guest};
use crate::run::vm::{Accel, Kernel, KernelCoverage, PmuModel, Settings, Vm};
use crate::util::files::safe_name;
use crate::util::secrets::{HIDDEN, without_secrets};
use crate::util::terminal;
use anyhow::{Result, ensure};
use clap::Parser;
use clap::builder::PossibleValuesParser;
use perfspec_arch::{Arch, Target};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// The subcommands that only print, and whose answer depends on the kernel.
const RELAYED: &[&str] = &["probe", "explain"];

const ALL_MODELS: &str = "all";

fn model_names() -> PossibleValuesParser {
    PossibleValuesParser::new(PmuModel::ALL.map(PmuModel::name).into_iter().chain([ALL_MODELS]))
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  perfspec vm --kernel ~/linux -- run --builtin
  perfspec vm --kernel kernel-core-5.14.0-503.el9.x86_64.rpm -- run --builtin specs
  perfspec vm --kernel vmlinuz-6.1 --kernel vmlinuz-6.12 -- run specs --out results
  perfspec vm --kernel bzImage --pmu-model sapphire-rapids -- run --builtin
  perfspec vm --kernel Image --guest perfspec-aarch64 -- run --builtin
  perfspec vm --kernel bzImage --append nosmt -- probe")]
pub struct Args {
    /// The kernel to boot: an image, a built tree, a .deb or an .rpm. Several kernels run in turn, each with its own
    /// folder under --out
    #[arg(long = "kernel", value_name = "KERNEL", required = true)]
    kernels: Vec<PathBuf>,
    /// Add these arguments to the last kernel's command line only, to compare a kernel with itself
    #[arg(long, value_name = "ARGS", allow_hyphen_values = true)]
    append_to_last: Vec<String>,
    /// Run the kernel's PMU driver on a model of this CPU's PMU. The kernel must include the model, which the script
    /// ci/lab/build in perfspec's repository adds. `qemu` gives any arm64 kernel QEMU's own PMU. Several models run in turn
    #[arg(long = "pmu-model", value_name = "CPU", conflicts_with = "cpu", value_parser = model_names())]
    pmu_models: Vec<String>,
    /// Report which functions and lines of the kernel's perf code ran, as text and as lcov, in this folder. Needs a
    /// perfspec built with `--features kernel-coverage`
    #[arg(long, value_name = "DIR")]
    kernel_coverage: Option<PathBuf>,
    /// The kernel's vmlinux, with line numbers; one for each --kernel [default: the one in its tree]
    #[arg(long, value_name = "FILE", requires = "kernel_coverage")]
    vmlinux: Vec<PathBuf>,
    /// Add to the coverage that earlier runs of this kernel build left in the folder
    #[arg(long, requires = "kernel_coverage")]
    add_coverage: bool,
    #[command(flatten)]
    guest: GuestArgs,
    /// `run`, `explore`, `shrink`, `export`, `record`, `coverage`, `probe` or `explain`, and its arguments. Paths are the host's
    #[arg(last = true, required = true, value_name = "COMMAND")]
    words: Vec<String>,
}

pub fn run(args: Args) -> Result<Status> {
    let command = Cli::parse_from(["perfspec".to_owned()].iter().chain(&args.words)).command;
    let is_relayed = RELAYED.contains(&args.words[0].as_str());
    match command {
        Command::Run(_) | Command::Explore(_) | Command::Shrink(_) | Command::Export(_) => {}
        Command::Record(_) | Command::Coverage(_) => {
            let is_one = args.kernels.len() == 1
                && args.pmu_models.iter().all(|name| *name == args.pmu_models[0] && name != ALL_MODELS);
            ensure!(is_one, "`{}` takes one --kernel and one --pmu-model", args.words[0]);
        }
        _ => ensure!(is_relayed, "`{}` does not run in a guest; run it without `vm`", args.words[0]),
    }
    let sites = args.sites();
    let settings = sites.iter().flatten().filter_map(|site| Some(&site.vm.as_ref()?.settings));
    let mut coverages: Vec<_> = settings.filter_map(|settings| settings.coverage.clone()).collect();
    coverages.dedup_by(|one, other| Rc::ptr_eq(one, other));
    let status = match command {
        Command::Run(run) => super::run::run(&run, sites),
        Command::Explore(explore) => super::explore::run(&explore, &sites?)?,
        Command::Shrink(shrink) => super::shrink::run(&shrink, &sites?)?,
        Command::Export(export) => super::export::run(&export, &sites?)?,
        Command::Record(record) => super::record::run(record, &sites?[0])?,
        Command::Coverage(coverage) => super::coverage::run(coverage, &sites?[0])?,
        _ => sites?.iter().try_fold(Status::Success, |worst, site| anyhow::Ok(worst.max(relay(site, &args.words)?)))?,
    };
    for coverage in coverages {
        terminal::tell(coverage.write(args.add_coverage)?);
    }
    Ok(status)
}

fn relay(site: &Site, words: &[String]) -> Result<Status> {
    let Some(vm) = &site.vm else { return Ok(Status::Success) };
    site.announce()?;
    let files: Vec<&Path> = words[1..].iter().map(Path::new).filter(|path| path.exists()).collect();
    // A run in a guest may always make these changes, so the answer must assume them too.
    let implied = ["--allow-host-changes", "--allow-hotplug"].map(str::to_owned);
    let all: Vec<String> = words.iter().chain(implied.iter().filter(|flag| !words.contains(flag))).cloned().collect();
    let (stdout, stderr, code) = vm.command(&all, &files)?;
    std::io::stdout().write_all(stdout.as_bytes())?;
    stderr.lines().for_each(terminal::tell);
    Ok([Status::Success, Status::Failure]
        .into_iter()
        .find(|&status| Some(status as i32) == code)
        .unwrap_or(Status::Trouble))
}

impl Args {
    /// Returns the models in the order given, each once. Without the flag there is one guest, with no model.
    fn models(&self, target: Target) -> Vec<Option<PmuModel>> {
        let mut models = Vec::new();
        for name in &self.pmu_models {
            for model in PmuModel::ALL {
                if ((name == ALL_MODELS && model.qemu_cpu(target).is_some()) || *name == model.name())
                    && !models.contains(&Some(model))
                {
                    models.push(Some(model));
                }
            }
        }
        if models.is_empty() { vec![None] } else { models }
    }

    fn sites(&self) -> Result<Vec<Site>> {
        let mut sites = Vec::new();
        for (index, kernel) in self.kernels.iter().enumerate() {
            let found = Rc::new(Kernel::find(kernel)?);
            let models = self.models(found.target);
            let coverage = self.coverage(index, &found)?.map(Rc::new);
            for &pmu_model in &models {
                let model_label = pmu_model.filter(|_| models.len() > 1).map(PmuModel::name).unwrap_or_default();
                let mut labels = vec![self.label(index), model_label.to_owned()];
                labels.retain(|label| !label.is_empty());
                let mut settings = Settings { pmu_model, coverage: coverage.clone(), ..self.guest.to_settings() };
                if index + 1 == self.kernels.len() {
                    settings.append.extend_from_slice(&self.append_to_last);
                }
                // A printed command has placeholders for values that may be secret. It must not run until they are
                // filled in.
                let is_whole = settings.append.iter().all(|text| !text.contains(HIDDEN));
                ensure!(is_whole, "--append has `{HIDDEN}` in place of a value; put the value back");
                let guest = Some(guest(kernel, &settings));
                let vm = Vm::new(Rc::clone(&found), settings)?;
                // `all` stands for the CPUs that this kernel's model has.
                if let Some(name) = pmu_model.filter(|model| model.is_in_kernel()).map(PmuModel::name)
                    && !self.pmu_models.iter().any(|given| given == name)
                    && vm.lacks_chip()
                {
                    terminal::tell(format!(
                        "note: `{name}` is left out, because the PMU model in {} lacks it",
                        kernel.display()
                    ));
                    continue;
                }
                sites.push(Site { vm: Some(vm), label: labels.join("+"), guest });
            }
        }
        Ok(sites)
    }

    fn coverage(&self, index: usize, kernel: &Kernel) -> Result<Option<KernelCoverage>> {
        let Some(folder) = &self.kernel_coverage else { return Ok(None) };
        ensure!([0, self.kernels.len()].contains(&self.vmlinux.len()), "give one --vmlinux for each --kernel");
        ensure!(kernel.target.arch() == Arch::X86_64, "--kernel-coverage works only for x86-64 kernels");
        let find_vmlinux = || self.vmlinux.get(index).cloned().map_or_else(|| kernel.vmlinux(), Ok);
        KernelCoverage::new(find_vmlinux, folder.join(self.label(index))).map(Some)
    }

    /// Returns the kernel's file name, with a number if another kernel has the same name.
    fn label(&self, index: usize) -> String {
        let name = |kernel: &PathBuf| {
            // A tree may be given as `.` or `..`.
            let named = if kernel.file_name().is_some() { Ok(kernel.clone()) } else { kernel.canonicalize() };
            safe_name(&named.unwrap_or_default().file_name().unwrap_or_default().to_string_lossy())
        };
        let own = name(&self.kernels[index]);
        match self.kernels.iter().filter(|kernel| name(kernel) == own).count() {
            _ if self.kernels.len() == 1 => String::new(),
            1 => own,
            _ => format!("{own}@{}", index + 1),
        }
    }
}

/// Returns the arguments that set up such a guest. They go into reports, so they hold no secret.
fn guest(kernel: &Path, settings: &Settings) -> Guest {
    // Every field is listed, so that a new field causes a compile error here.
    let Settings { pmu_model, qemu, guest, root, append, cpu, cpus, memory, include, accel, timeout, coverage: _ } =
        settings;
    let mut options = Vec::from_iter(pmu_model.map(|model| Flag::with("pmu-model", model.name())));
    options.extend(qemu.iter().map(|program| Flag::with("qemu", program.display())));
    options.extend(guest.iter().map(|file| Flag::with("guest", file.display())));
    options.extend(root.iter().map(|folder| Flag::with("root", folder.display())));
    options.extend(append.iter().map(|text| Flag::with("append", without_secrets(text))));
    options.extend(cpu.iter().map(|model| Flag::with("cpu", model)));
    options.extend(cpus.map(|count| Flag::with("cpus", count)));
    options.extend(memory.map(|size| Flag::with("memory", size)));
    options.extend(include.iter().map(|path| Flag::with("include", path.display())));
    options.extend((*accel == Accel::Tcg).then(|| Flag::with("accel", "tcg")));
    options.extend((*accel == Accel::Kvm).then(|| Flag::with("accel", "kvm")));
    options.extend((*timeout != DEFAULT_TIMEOUT).then(|| Flag::with("timeout", timeout)));
    Guest { kernel: kernel.display().to_string(), options }
}

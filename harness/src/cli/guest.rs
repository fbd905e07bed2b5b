//! The arguments of `perfspec vm` that set up the guest.

use crate::run::vm::{Accel, Settings};
use clap::value_parser;
use std::path::PathBuf;

pub const DEFAULT_TIMEOUT: u32 = 120;

#[derive(clap::Args)]
pub struct GuestArgs {
    /// The QEMU to run [default: qemu-system-ARCH for the kernel's architecture, or else /usr/libexec/qemu-kvm]
    #[arg(long, value_name = "PROGRAM", env = "PERFSPEC_QEMU")]
    qemu: Option<PathBuf>,
    /// The perfspec that runs in the guest [default: this one, or perfspec-ARCH for a kernel of another architecture]
    #[arg(long, value_name = "FILE")]
    guest: Option<PathBuf>,
    /// Copy what this folder holds to the guest's root, such as a shell and perf for the guest's architecture
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// Add these arguments to the kernel's command line
    #[arg(long, value_name = "ARGS", allow_hyphen_values = true)]
    append: Vec<String>,
    /// The guest's CPU, as QEMU's -cpu option takes it [default: host with KVM, max without]
    #[arg(long, value_name = "NAME")]
    cpu: Option<String>,
    /// The guest's number of CPUs [default: 2; 4 for a hybrid --pmu-model, and 1 for `--pmu-model qemu`]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..))]
    cpus: Option<u8>,
    /// The guest's memory, in MiB [default: 1536, or 5120 for a kernel with 64K pages]
    #[arg(long, value_name = "MIB", value_parser = value_parser!(u32).range(64..))]
    memory: Option<u32>,
    /// How QEMU runs the guest
    #[arg(long, value_enum, env = "PERFSPEC_ACCEL", default_value_t = AccelArg::Auto)]
    accel: AccelArg,
    /// Seconds that a boot may take, and that a case may overrun its own timeout, before the guest counts as hung
    #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_TIMEOUT, value_parser = value_parser!(u32).range(1..))]
    timeout: u32,
    /// Also copy this file, folder or program to the guest
    #[arg(long, value_name = "PATH")]
    include: Vec<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum AccelArg {
    /// Use KVM if a guest boots with it, and software emulation otherwise
    Auto,
    /// Software emulation
    Tcg,
    /// Use KVM, and fail if it does not work
    Kvm,
}

impl GuestArgs {
    pub fn to_settings(&self) -> Settings {
        Settings {
            qemu: self.qemu.clone(),
            guest: self.guest.clone(),
            root: self.root.clone(),
            append: self.append.clone(),
            cpu: self.cpu.clone(),
            cpus: self.cpus,
            memory: self.memory,
            accel: match self.accel {
                AccelArg::Auto => Accel::Auto,
                AccelArg::Tcg => Accel::Tcg,
                AccelArg::Kvm => Accel::Kvm,
            },
            timeout: self.timeout,
            include: self.include.clone(),
            pmu_model: None,
            coverage: None,
        }
    }
}

//! Runs perfspec on another kernel, under QEMU. The guest needs no disk, network or kernel module. It gets only an
//! initramfs, and it reports on a serial port.

mod agent;
#[cfg_attr(not(feature = "kernel-coverage"), path = "coverage/disabled.rs")]
mod coverage;
mod executable;
mod image;
mod init;
mod initramfs;
mod inputs;
mod kernel;
mod loss;
mod pmu_model;
mod progress;
mod qemu;
mod session;
mod wire;

pub use coverage::KernelCoverage;
pub use kernel::Kernel;
pub use pmu_model::PmuModel;
pub use qemu::{Accel, Settings};
pub use session::Vm;

/// The paths of perfspec's own files in the guest.
const EXECUTABLE: &str = "/perfspec/perfspec";
const INIT: &str = "/perfspec/init";
const TASK: &str = "/perfspec/task.json";
/// The folder that holds the files that a mount would hide, until `init` has mounted everything and moves them into
/// place.
const PARKED: &str = "/perfspec/parked";

/// Runs `init` or the agent if this process is one of them, and then never returns.
pub fn take_over_if_asked() {
    match std::env::args_os().next() {
        Some(name) if name == INIT && std::process::id() == 1 => init::main(),
        Some(name) if name == agent::NAME && std::os::unix::process::parent_id() == 1 => agent::main(),
        _ => {}
    }
}

//! Starts one QEMU process, communicates over its two serial ports, and stops it.

use super::pmu_model::{self, PmuModel};
use super::wire::{GuestMessage, Reply};
use super::{INIT, Kernel, KernelCoverage};
use crate::util::countdown::{Countdown, LONGEST_WAIT};
use crate::util::files::find_program;
use anyhow::{Context, Result};
use nix::sys::signal::Signal;
use nix::sys::wait::{Id, WaitPidFlag, WaitStatus, waitid};
use nix::unistd::Pid;
use perfspec_arch::{Arch, Emulator, Target, native};
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

/// RHEL's only QEMU, which runs guests of the host's own architecture.
const QEMU_KVM: &str = "/usr/libexec/qemu-kvm";
const CONSOLE_LINES: usize = 60;

/// The settings of a guest. A field that is `None` gets a default.
#[derive(Clone)]
pub struct Settings {
    pub qemu: Option<PathBuf>,
    /// The build of perfspec that runs in the guest.
    pub guest: Option<PathBuf>,
    /// A folder of programs and libraries that becomes the guest's root.
    pub root: Option<PathBuf>,
    /// Extra arguments for the kernel's command line.
    pub append: Vec<String>,
    pub cpu: Option<String>,
    pub cpus: Option<u8>,
    /// The memory size, in MiB.
    pub memory: Option<u32>,
    pub accel: Accel,
    /// The seconds allowed for a boot. A case may also overrun its own timeout by this much.
    pub timeout: u32,
    /// Extra files, folders and programs to copy to the guest.
    pub include: Vec<PathBuf>,
    /// The PMU that the guest is to have under emulation.
    pub pmu_model: Option<PmuModel>,
    pub coverage: Option<Rc<KernelCoverage>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Accel {
    /// KVM is used if a guest boots with it, and emulation otherwise.
    Auto,
    Tcg,
    Kvm,
}

/// Why no message arrived from the guest.
#[derive(Clone, Copy, Debug)]
pub enum Silence {
    Ended,
    Hung(Duration),
}

pub struct Qemu {
    pub is_emulated: bool,
    child: Child,
    messages: Receiver<GuestMessage>,
    /// The files that receive the kernel's console and QEMU's standard error.
    console: File,
    stderr: File,
    /// The user's part of the kernel's command line, which the console may repeat.
    appended: String,
    _initramfs: File,
}

/// Returns a path through which QEMU can open an unnamed file.
pub fn path_of(file: &File) -> String {
    format!("/proc/{}/fd/{}", std::process::id(), file.as_raw_fd())
}

impl Settings {
    pub(super) fn program(&self, target: Target) -> Result<PathBuf> {
        let Emulator { program, package, .. } = target.facts().emulator;
        let of_rhel = || find_program(QEMU_KVM).filter(|_| target.arch() == Arch::native());
        match &self.qemu {
            Some(given) => find_program(given).with_context(|| format!("{} is not a program", given.display())),
            None => find_program(program).or_else(of_rhel).with_context(|| {
                format!("{program} is not on PATH; install QEMU (in Debian, {package}), or pass --qemu")
            }),
        }
    }

    /// Returns the arguments that choose the guest's machine, CPUs and memory.
    fn machine(&self, target: Target, kvm: bool) -> Vec<String> {
        const USUAL_MIB: u64 = 1536;
        const HUGE_PAGES: u64 = 10;
        let emulator = &target.facts().emulator;
        // With one thread for each emulated CPU, QEMU 7.2 occasionally fails to boot.
        let (accel, usual_cpu) = if kvm { ("kvm", "host") } else { ("tcg,thread=single", emulator.cpu) };
        let (cpu, of_pmu) =
            self.pmu_model.and_then(|model| model.qemu_cpu(target)).unwrap_or((usual_cpu.to_owned(), &[]));
        let cpus = self.cpus.or(self.pmu_model.map(PmuModel::default_cpus)).unwrap_or(2).to_string();
        let memory = self.memory.map_or(USUAL_MIB.max((HUGE_PAGES * target.huge()) >> 20), u64::from).to_string();
        let own = ["-accel", accel, "-cpu", self.cpu.as_ref().unwrap_or(&cpu), "-smp", &cpus, "-m", &memory];
        [emulator.machine[usize::from(kvm)], &own, of_pmu].concat().into_iter().map(str::to_owned).collect()
    }
}

impl Qemu {
    /// Starts QEMU, which dies with the calling thread.
    pub fn start(kernel: &Kernel, initramfs: File, settings: &Settings, kvm: bool) -> Result<Qemu> {
        let (console, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
        let (target, emulator) = (kernel.target, &kernel.target.facts().emulator);
        let measured = (!kvm && target.arch() == Arch::native()).then(native::guest_clock_parameter).flatten();
        let clock = format!("{} {}", if kvm { "" } else { emulator.parameters }, measured.unwrap_or_default());
        let switch =
            if settings.pmu_model.is_some_and(PmuModel::is_in_kernel) { pmu_model::BOOT_PARAMETER } else { "" };
        // Coverage needs the code to be at the addresses that vmlinux gives.
        let fixed = settings.coverage.as_ref().map(|_| "nokaslr".to_owned());
        let appended = [fixed.as_slice(), &settings.append].concat().join(" ");
        let boot =
            format!("console={} quiet panic=-1 oops=panic rdinit={INIT} {clock} {switch} {appended}", emulator.console);
        let program = settings.program(target)?;
        let mut command = Command::new(&program);
        command.args(settings.machine(target, kvm));
        command.args(["-nodefaults", "-no-user-config", "-nic", "none", "-display", "none", "-no-reboot"]);
        command.args(["-serial", &format!("file:{}", path_of(&console))]);
        command.args(["-chardev", "stdio,id=agent,signal=off"]).args(emulator.port);
        command.arg("-kernel").arg(std::path::absolute(&kernel.image)?).args([
            "-initrd",
            &path_of(&initramfs),
            "-append",
            &boot,
        ]);
        if let Some(coverage) = &settings.coverage {
            command.args(coverage.qemu_arguments()?);
        }
        // QEMU gets its own process group. Otherwise Ctrl-C could kill it before perfspec, which would look like a
        // crash.
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(stderr.try_clone()?).process_group(0);
        die_with_parent(&mut command);
        let mut child = command.spawn().with_context(|| format!("cannot start {}", program.display()))?;

        let mut port = BufReader::new(InBatches(child.stdout.take().context("QEMU has no output")?));
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(
            move || while GuestMessage::receive(&mut port).is_ok_and(|message| sender.send(message).is_ok()) {},
        );
        Ok(Qemu { is_emulated: !kvm, child, messages, console, stderr, appended, _initramfs: initramfs })
    }

    pub fn receive(&self, timeout: Duration) -> Result<GuestMessage, Silence> {
        let mut countdown = Countdown::new(timeout);
        while countdown.left().is_some() {
            match self.messages.recv_timeout(LONGEST_WAIT) {
                Ok(message) => return Ok(message),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(Silence::Ended),
            }
        }
        Err(Silence::Hung(timeout))
    }

    /// Describes how QEMU failed, if QEMU itself failed and not the guest.
    pub fn own_failure(&self, silence: Silence) -> Option<String> {
        let flags = WaitPidFlag::WEXITED | WaitPidFlag::WSTOPPED | WaitPidFlag::WNOHANG | WaitPidFlag::WNOWAIT;
        let status = || waitid(Id::Pid(Pid::from_raw(self.child.id().cast_signed())), flags).ok();
        // A process closes its files a moment before it has ended.
        let mut countdown = Countdown::new(Duration::from_secs(matches!(silence, Silence::Ended).into()));
        while status()? == WaitStatus::StillAlive && countdown.left().is_some() {
            std::thread::sleep(LONGEST_WAIT);
        }
        match status()? {
            WaitStatus::Signaled(_, signal, _) => Some(format!("QEMU was killed by {signal}")),
            WaitStatus::Stopped(_, signal) => Some(format!("QEMU was stopped by {signal}")),
            WaitStatus::Exited(_, 0) => {
                tail(&self.stderr).contains("terminating on signal").then(|| "QEMU was killed by a signal".into())
            }
            WaitStatus::Exited(_, code) => Some(format!("QEMU exited with status {code}")),
            _ => None,
        }
    }

    /// Sends a reply. If the guest is gone, the next `receive` says so.
    pub fn reply(&mut self, reply: Reply) {
        self.send(&[reply as u8]);
    }

    pub fn send(&mut self, bytes: &[u8]) {
        if let Some(port) = &mut self.child.stdin {
            let _ = port.write_all(bytes);
        }
    }

    /// Returns the last lines of the console and of QEMU's standard error, with the command line's secrets hidden.
    pub fn output_tail(&self) -> String {
        let mut text = tail(&self.console) + &tail(&self.stderr);
        crate::util::secrets::Secrets::of(&self.appended).scrub(&mut text);
        text
    }
}

/// Reads the serial port, which QEMU writes one byte at a time. Waking for each byte would slow down QEMU as much as the
/// reader, so in the middle of a line it lets more bytes arrive.
struct InBatches(ChildStdout);

impl Read for InBatches {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.0.read(buffer)?;
        if len < buffer.len() && !buffer[..len].ends_with(b"}\n") {
            std::thread::sleep(Duration::from_micros(300));
        }
        Ok(len)
    }
}

fn tail(file: &File) -> String {
    let text = String::from_utf8_lossy(&std::fs::read(path_of(file)).unwrap_or_default()).into_owned();
    let lines: Vec<&str> = text.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
    lines[lines.len().saturating_sub(CONSOLE_LINES)..].iter().map(|line| format!("{line}\n")).collect()
}

impl Drop for Qemu {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Makes the kernel kill the child when its parent dies, even if the parent dies of SIGKILL.
#[allow(unsafe_code)]
fn die_with_parent(command: &mut Command) {
    let parent = nix::unistd::getpid();
    let arrange = move || {
        nix::sys::prctl::set_pdeathsig(Signal::SIGKILL)?;
        if nix::unistd::getppid() == parent { Ok(()) } else { Err(io::ErrorKind::BrokenPipe.into()) }
    };
    // SAFETY: between fork and exec the closure makes two system calls, and neither allocates nor locks.
    unsafe { command.pre_exec(arrange) };
}

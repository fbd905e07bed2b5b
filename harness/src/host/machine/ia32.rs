//! Finds out whether the kernel runs 32-bit x86 programs, by running one. A kernel can be built with that support and
//! booted without it, and no file says so.

use super::Machine;
use super::capability::Probed;
use super::capability::State::{Absent, NotPermitted};
use nix::sys::memfd::{MFdFlags, memfd_create};
use perfspec_core::needs::Capability;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::process::{Command, ExitStatus, Stdio};

const STATUS: u8 = 32;

pub fn available(machine: &Machine) -> Probed {
    machine.probe(Capability::X86_64)?;
    machine.probe(Capability::OwnProc)?;
    let blocked = |how: String| {
        NotPermitted.because(format!("a 32-bit program {how}"), "run outside the sandbox, or use `perfspec vm`")
    };
    match run() {
        Ok(status) if status.code() == Some(STATUS.into()) => Ok(()),
        Ok(status) => Err(blocked(format!("ended with {status}"))),
        Err(error) if error.raw_os_error() == Some(libc::ENOEXEC) => Err(Absent.because(
            "this kernel does not run 32-bit programs",
            "use a kernel built with CONFIG_IA32_EMULATION, and boot it with `ia32_emulation=1`",
        )),
        Err(error) => Err(blocked(format!("cannot be started: {error}"))),
    }
}

fn run() -> io::Result<ExitStatus> {
    let mut file = File::from(memfd_create(c"ia32", MFdFlags::MFD_CLOEXEC)?);
    file.write_all(&program())?;
    let mut command = Command::new(format!("/proc/self/fd/{}", file.as_raw_fd()));
    perfspec_workloads::spawn(command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()))?.wait()
}

/// Returns an ELF file that exits with [`STATUS`].
fn program() -> Vec<u8> {
    const BASE: u32 = 0x0804_8000;
    const HEADER: u32 = 52;
    const SEGMENT: u32 = 32;
    // The instructions are `mov $1, %eax`, `mov $STATUS, %ebx` and `int $0x80`.
    let code = [0xb8, 1, 0, 0, 0, 0xbb, STATUS, 0, 0, 0, 0xcd, 0x80];
    let size = HEADER + SEGMENT + code.len() as u32;
    let halves = |low: u16, high: u16| u32::from(low) | u32::from(high) << 16;
    let (kind, sizes) = (halves(libc::ET_EXEC, libc::EM_386), halves(HEADER as u16, SEGMENT as u16));
    let header = [kind, 1, BASE + HEADER + SEGMENT, HEADER, 0, 0, sizes, 1, 0];
    let segment = [libc::PT_LOAD, 0, BASE, BASE, size, size, libc::PF_R | libc::PF_X, 4096];
    let words = header.into_iter().chain(segment).flat_map(u32::to_le_bytes);
    b"\x7fELF\x01\x01\x01\0\0\0\0\0\0\0\0\0".iter().copied().chain(words).chain(code).collect()
}

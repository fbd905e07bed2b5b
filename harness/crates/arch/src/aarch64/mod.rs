//! AArch64, which Linux calls arm64.

#[cfg(target_arch = "aarch64")]
pub mod host;
#[allow(dead_code, non_upper_case_globals)]
pub mod numbers;

use crate::facts::{FRAMES, LEAVES, Labels};
use crate::{Assembly, Breakpoints, ByteOrder, Dwarf, Emulator, Facts, Image, ImageHeader, PageSizes};
use std::sync::LazyLock;

#[rustfmt::skip]
const REGISTERS: &[&str] = &[
    "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13", "x14", "x15",
    "x16", "x17", "x18", "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28", "x29",
    "lr", "sp", "pc",
];

#[rustfmt::skip]
const LABELS: &[Labels] = &[
    (&["enter"], &[("call", 68), ("jump", 72), ("indirect_call", 80)]),
    (FRAMES, &[("body", 12), ("branch", 24), ("call", 28), ("called", 32), ("return", 40), ("indirect_call", 48), ("indirectly_called", 52)]),
    (&["touch"], &[("access", 36)]),
    (&["load", "store"], &[("loop", 32), ("access1", 52), ("access2", 60), ("access4", 68), ("access8", 76), ("next", 80)]),
    (&["spin"], &[("loop", 8), ("branch", 12)]),
    (&["chase"], &[("access", 48)]),
    (LEAVES, &[("body", 8), ("return", 16)]),
];

const PAGE_SIZES: [PageSizes; 3] =
    [PageSizes::SMALLEST, PageSizes::new(16 << 10, 32 << 20), PageSizes::new(64 << 10, 512 << 20)];

pub static FACTS: Facts = Facts {
    name: "aarch64",
    other_names: &["aarch64_be", "arm64"],
    title: "AArch64",
    byte_order: ByteOrder::Little,
    page_sizes: &PAGE_SIZES,
    elf_machine: 183,
    registers: REGISTERS,
    register_prefix: "perf_reg_arm64_",
    roles: ["x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28", "x0", "x1", "x2", "x29", "sp", "pc"],
    dwarf: Dwarf {
        numbers: &[
            0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28,
            29, 30, 31, 32,
        ],
        fp: 29,
        sp: 31,
        pc: 32,
        return_register: 30,
        signs_return_addresses: true,
        // `siginfo_t` takes 128 bytes, and `uc_mcontext.regs` lies at 184 in the `ucontext_t` after it.
        signal_registers: Some(128 + 184),
    },
    bpf_address_offset: 35 * 8,
    syscalls: LazyLock::new(syscalls),
    syscall_prefix: "__arm64_sys_",
    arena: 2 * numbers::AREA..4 * numbers::AREA,
    kernel_start: 0xff00_0000_0000_0000,
    ignores_top_byte: true,
    defers_callchains: false,
    // The kernel steps past a hit. A signal's handler takes that step instead, so the instruction has still not run.
    breakpoints: Breakpoints { execution_length: 4, watchpoints: None, debug_registers: None, survive_signals: false },
    labels: LABELS,
    assembly: Assembly {
        spin: "1: subs %0, %0, #1; b.ne 1b",
        loads: ["ldrb wzr, [%0]", "ldrh wzr, [%0]", "ldr wzr, [%0]", "ldr xzr, [%0]"],
        stores: ["strb %w0, [%0]", "strh %w0, [%0]", "str %w0, [%0]", "str %0, [%0]"],
        count_constraint: "+r",
        address_constraint: "r",
        register: str::to_owned,
    },
    image: Image { in_tree: "arch/arm64/boot/Image", header, boots_from_elf: false },
    emulator: Emulator {
        program: "qemu-system-aarch64",
        package: "qemu-system-arm",
        machine: [&["-M", "virt,gic-version=3"], &["-M", "virt,gic-version=host"]],
        // QEMU's own algorithm for pointer authentication is much faster than Arm's. Without `-icount` its PMU counts no
        // instructions, and its cycles are the host's time.
        cpu: "max,pauth-impdef=on,pmu=off",
        own_pmu: Some(("max,pauth-impdef=on", &["-icount", "shift=0"])),
        parameters: "",
        console: "ttyAMA0",
        port: &["-device", "pci-serial,chardev=agent"],
        port_device: "/dev/ttyS0",
        port_options: "CONFIG_SERIAL_8250_PCI=y and CONFIG_PCI_HOST_GENERIC=y",
    },
};

/// The table that the numbers come from also lists the calls that only 32-bit architectures have, and has the name
/// `fstatat` for the call that tracefs and x86-64 call `newfstatat`.
fn syscalls() -> Vec<(&'static str, i64)> {
    const OF_32_BITS: std::ops::Range<i64> = 403..424;
    let all = syscalls::aarch64::Sysno::iter().map(|call| (call.name(), i64::from(call.id())));
    let own = all.filter(|(_, number)| !OF_32_BITS.contains(number));
    own.map(|(name, number)| (if name == "fstatat" { "newfstatat" } else { name }, number)).collect()
}

/// The offsets come from Documentation/arch/arm64/booting.rst. The header's own size includes memory that is not in the
/// file, so only an image that UEFI can load shows how long it is.
fn header(head: &[u8]) -> Option<ImageHeader> {
    const FLAGS: usize = 24;
    const MAGIC: usize = 56;
    head.get(MAGIC..)?.starts_with(b"ARM\x64").then_some(())?;
    let flags = usize::from(head[FLAGS]);
    Some(ImageHeader {
        page: PAGE_SIZES[(flags >> 1 & 3).saturating_sub(1)].page(),
        byte_order: if flags & 1 == 0 { ByteOrder::Little } else { ByteOrder::Big },
        least_size: end_of_pe_sections(head).unwrap_or(0),
    })
}

fn end_of_pe_sections(head: &[u8]) -> Option<u64> {
    const SECTION_HEADER: usize = 40;
    let word = |at: usize| Some(u32::from_le_bytes(*head.get(at..)?.first_chunk()?) as usize);
    let pe = word(60).filter(|&at| head.starts_with(b"MZ") && word(at) == Some(0x4550))?;
    let (count, sections) = (word(pe + 6)? & 0xffff, pe + 24 + (word(pe + 20)? & 0xffff));
    let last = sections + count.checked_sub(1)? * SECTION_HEADER;
    Some(word(last + 16)? as u64 + word(last + 20)? as u64)
}

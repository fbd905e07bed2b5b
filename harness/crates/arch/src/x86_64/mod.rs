//! x86-64.

#[cfg(target_arch = "x86_64")]
pub mod host;
#[allow(dead_code, non_upper_case_globals)]
pub mod numbers;

use crate::facts::{FRAMES, LEAVES, Labels};
use crate::{Assembly, Breakpoints, ByteOrder, Dwarf, Emulator, Facts, Image, ImageHeader, PageSizes};
use std::sync::LazyLock;

#[rustfmt::skip]
const REGISTERS: &[&str] = &[
    "ax", "bx", "cx", "dx", "si", "di", "bp", "sp", "ip", "flags", "cs", "ss", "ds", "es", "fs", "gs",
    "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15",
    "reg24", "reg25", "reg26", "reg27", "reg28", "reg29", "reg30", "reg31",
    "xmm0_lo", "xmm0_hi", "xmm1_lo", "xmm1_hi", "xmm2_lo", "xmm2_hi", "xmm3_lo", "xmm3_hi",
    "xmm4_lo", "xmm4_hi", "xmm5_lo", "xmm5_hi", "xmm6_lo", "xmm6_hi", "xmm7_lo", "xmm7_hi",
    "xmm8_lo", "xmm8_hi", "xmm9_lo", "xmm9_hi", "xmm10_lo", "xmm10_hi", "xmm11_lo", "xmm11_hi",
    "xmm12_lo", "xmm12_hi", "xmm13_lo", "xmm13_hi", "xmm14_lo", "xmm14_hi", "xmm15_lo", "xmm15_hi",
];

#[rustfmt::skip]
const LABELS: &[Labels] = &[
    (&["enter"], &[("call", 0x45), ("jump", 0x4a), ("indirect_call", 0x4c)]),
    (FRAMES, &[("body", 4), ("branch", 8), ("call", 10), ("called", 15), ("return", 16), ("indirect_call", 17), ("indirectly_called", 20)]),
    (&["touch"], &[("access", 0x20)]),
    (&["load"], &[("loop", 0x20), ("access1", 0x2c), ("access2", 0x30), ("access4", 0x35), ("access8", 0x39), ("next", 0x3c)]),
    (&["store"], &[("loop", 0x20), ("access1", 0x2c), ("access2", 0x30), ("access4", 0x35), ("access8", 0x39), ("next", 0x3c)]),
    (&["spin"], &[("loop", 4), ("branch", 7)]),
    (&["chase"], &[("access", 0x2d)]),
    (LEAVES, &[("body", 4), ("return", 6)]),
];

pub static FACTS: Facts = Facts {
    name: "x86_64",
    // A 32-bit x86 numbers its registers as a 64-bit one does.
    other_names: &["x86", "amd64", "i386", "i486", "i586", "i686"],
    title: "x86-64",
    byte_order: ByteOrder::Little,
    page_sizes: &[PageSizes::SMALLEST],
    elf_machine: 62,
    registers: REGISTERS,
    register_prefix: "perf_reg_x86_",
    roles: ["bx", "cx", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "di", "si", "dx", "bp", "sp", "ip"],
    dwarf: Dwarf {
        numbers: &[0, 3, 2, 1, 4, 5, 6, 7, 16, !0, !0, !0, !0, !0, !0, !0, 8, 9, 10, 11, 12, 13, 14, 15],
        fp: 6,
        sp: 7,
        pc: 16,
        return_register: 16,
        signs_return_addresses: false,
        signal_registers: None,
    },
    bpf_address_offset: 22 * 8,
    syscalls: LazyLock::new(|| syscalls::x86_64::Sysno::iter().map(|call| (call.name(), call.id().into())).collect()),
    syscall_prefix: "__x64_sys_",
    arena: 2 * numbers::AREA..4 * numbers::AREA,
    kernel_start: 0xff00_0000_0000_0000,
    ignores_top_byte: false,
    defers_callchains: true,
    breakpoints: Breakpoints {
        execution_length: 8,
        watchpoints: Some(4),
        debug_registers: Some(848),
        survive_signals: true,
    },
    labels: LABELS,
    assembly: Assembly {
        spin: "1: dec %0; jnz 1b",
        loads: ["cmpb $1, (%0)", "cmpw $1, (%0)", "cmpl $1, (%0)", "cmpq $1, (%0)"],
        stores: ["movb $1, (%0)", "movw $1, (%0)", "movl $1, (%0)", "movq $1, (%0)"],
        count_constraint: "+S",
        address_constraint: "D",
        register: |name| if name.starts_with('r') { name.to_owned() } else { format!("r{name}") },
    },
    image: Image { in_tree: "arch/x86/boot/bzImage", header, boots_from_elf: true },
    emulator: Emulator {
        program: "qemu-system-x86_64",
        package: "qemu-system-x86",
        machine: [&[], &[]],
        // ERMS is off because emulated `rep movsb` is slow.
        cpu: "max,-erms,-la57",
        own_pmu: None,
        // The kernel's timer check is off because it can time out on a busy host, and then panics.
        parameters: "tsc=reliable no_timer_check",
        console: "ttyS0",
        port: &["-serial", "chardev:agent"],
        port_device: "/dev/ttyS1",
        port_options: "CONFIG_SERIAL_8250=y, with two ports",
    },
};

/// The offsets come from the boot protocol, Documentation/arch/x86/boot.rst.
fn header(head: &[u8]) -> Option<ImageHeader> {
    const SETUP_SECTORS: usize = 0x1f1;
    const SYSTEM_PARAGRAPHS: usize = 0x1f4;
    const MAGIC: usize = 0x202;
    head.get(MAGIC..)?.starts_with(b"HdrS").then_some(())?;
    let paragraphs = u32::from_le_bytes(*head[SYSTEM_PARAGRAPHS..].first_chunk()?);
    let least_size = (u64::from(head[SETUP_SECTORS]) + 1) * 512 + u64::from(paragraphs.saturating_sub(1)) * 16;
    Some(ImageHeader { page: PageSizes::SMALLEST.page(), byte_order: ByteOrder::Little, least_size })
}

//! The form of what perfspec knows about one architecture.

use crate::{ByteOrder, PageSizes, ROLES};
use std::ops::Range;
use std::sync::LazyLock;

/// Some built-in functions, and the offset of each label in them.
pub type Labels = (&'static [&'static str], &'static [(&'static str, u64)]);

pub struct Facts {
    /// The name that `uname -m` prints.
    pub name: &'static str,
    pub other_names: &'static [&'static str],
    /// The name in messages.
    pub title: &'static str,
    pub byte_order: ByteOrder,
    /// The page sizes that Linux can be built for, smallest first.
    pub page_sizes: &'static [PageSizes],
    pub elf_machine: u16,

    /// The registers, by their bit in `sample_regs_user` and `sample_regs_intr`.
    pub registers: &'static [&'static str],
    /// What the kernel's names of those bits start with.
    pub register_prefix: &'static str,
    /// The register that has each of [`ROLES`].
    pub roles: [&'static str; ROLES.len()],
    pub dwarf: Dwarf,
    /// The offset of `addr` in `bpf_perf_event_data`, where the registers and the period come before it.
    pub bpf_address_offset: i16,

    pub syscalls: LazyLock<Vec<(&'static str, i64)>>,
    /// The function that handles a system call is named with this prefix and the call's name.
    pub syscall_prefix: &'static str,

    /// The addresses of a spec's regions, far from anything that the kernel maps on its own.
    pub arena: Range<u64>,
    /// The kernel's addresses start here.
    pub kernel_start: u64,
    /// Whether a program may keep a tag in the top byte of an address.
    pub ignores_top_byte: bool,
    /// Whether every kernel that knows the attr bit `defer_callchain` acts on it.
    pub defers_callchains: bool,

    pub breakpoints: Breakpoints,
    /// The named instructions of the built-in functions. Each entry has the functions that share one layout, and the
    /// offset of each label in them.
    pub labels: &'static [Labels],
    pub assembly: Assembly,
    pub image: Image,
    pub emulator: Emulator,
}

/// What unwinding a stack needs to know. Registers have their DWARF numbers.
pub struct Dwarf {
    /// The number of each general register, by its bit in `sample_regs_user`. Other registers have `u16::MAX`.
    pub numbers: &'static [u16],
    pub fp: u16,
    pub sp: u16,
    pub pc: u16,
    /// The register under which tables list the return address.
    pub return_register: u16,
    pub signs_return_addresses: bool,
    /// The offset in a signal frame at which the kernel saves all registers in the order of their numbers, if the code
    /// that returns from a handler has no table.
    pub signal_registers: Option<i64>,
}

impl Dwarf {
    /// Whether a call leaves the return address in a register, and not on the stack.
    pub fn has_link_register(&self) -> bool {
        self.return_register != self.pc
    }
}

pub struct Breakpoints {
    /// The `bp_len` of an instruction breakpoint.
    pub execution_length: u64,
    /// The number of watchpoints, if every CPU of the architecture has the same number.
    pub watchpoints: Option<u32>,
    /// The offset of `u_debugreg` in `struct user`, if ptrace writes the debug registers there.
    pub debug_registers: Option<u64>,
    /// Whether a task gets past a hit that sends it a signal. Otherwise the instruction hits again after the handler.
    pub survive_signals: bool,
}

/// The pieces of GNU C's inline assembly that an exported program may need. Each has one operand, `%0`.
pub struct Assembly {
    /// A loop of two instructions that counts its operand down.
    pub spin: &'static str,
    /// One access of 1, 2, 4 or 8 bytes at the address in the operand.
    pub loads: [&'static str; 4],
    pub stores: [&'static str; 4],
    /// The constraints for the count of `spin` and for the address of an access.
    pub count_constraint: &'static str,
    pub address_constraint: &'static str,
    /// Turns perf's name of a register into the compiler's.
    pub register: fn(&str) -> String,
}

/// How to recognise a kernel image.
pub struct Image {
    /// Where a built tree has the image.
    pub in_tree: &'static str,
    /// Reads the first kilobyte of a file, and returns `None` unless the file is such an image.
    pub header: fn(&[u8]) -> Option<ImageHeader>,
    /// Whether QEMU can also start the kernel from its `vmlinux`.
    pub boots_from_elf: bool,
}

pub struct ImageHeader {
    pub page: u64,
    pub byte_order: ByteOrder,
    /// A shorter file than this is truncated.
    pub least_size: u64,
}

/// How QEMU runs a guest of the architecture.
pub struct Emulator {
    pub program: &'static str,
    /// The Debian package that has the program.
    pub package: &'static str,
    /// The arguments that choose the machine, under emulation and under KVM.
    pub machine: [&'static [&'static str]; 2],
    /// The value of `-cpu` under emulation. The guest then has no PMU.
    pub cpu: &'static str,
    /// The value of `-cpu` and the further arguments that give the guest QEMU's own PMU, if QEMU has one.
    pub own_pmu: Option<(&'static str, &'static [&'static str])>,
    /// The kernel's parameters under emulation.
    pub parameters: &'static str,
    /// The device that QEMU's first `-serial` becomes.
    pub console: &'static str,
    /// The arguments that attach a second port to the character device `agent`.
    pub port: &'static [&'static str],
    /// That port's device in the guest, and the kernel options that it needs.
    pub port_device: &'static str,
    pub port_options: &'static str,
}

impl Facts {
    pub fn syscall_name(&self, number: i64) -> Option<&'static str> {
        self.syscalls.iter().find(|(_, known)| *known == number).map(|&(name, _)| name)
    }

    pub fn syscall_number(&self, name: &str) -> Option<i64> {
        self.syscalls.iter().find(|(known, _)| *known == name).map(|&(_, number)| number)
    }

    /// Lists the labels of a built-in function, each with its offset in the function.
    pub fn labels_of(&self, function: &str) -> &'static [(&'static str, u64)] {
        self.labels.iter().find(|(functions, _)| functions.contains(&function)).map_or(&[], |(_, labels)| labels)
    }
}

pub(crate) const FRAMES: &[&str] = &["frame1", "frame2", "frame3", "frame4", "frame5", "frame6", "frame7", "frame8"];
pub(crate) const LEAVES: &[&str] = &["alpha", "beta", "gamma", "delta"];

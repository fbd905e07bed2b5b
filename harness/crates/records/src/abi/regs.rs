//! The registers of `sample_regs_user` and `sample_regs_intr`.

#[rustfmt::skip]
const X86: &[&str] = &[
    "ax", "bx", "cx", "dx", "si", "di", "bp", "sp", "ip", "flags", "cs", "ss", "ds", "es", "fs", "gs",
    "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15",
    "reg24", "reg25", "reg26", "reg27", "reg28", "reg29", "reg30", "reg31",
    "xmm0_lo", "xmm0_hi", "xmm1_lo", "xmm1_hi", "xmm2_lo", "xmm2_hi", "xmm3_lo", "xmm3_hi",
    "xmm4_lo", "xmm4_hi", "xmm5_lo", "xmm5_hi", "xmm6_lo", "xmm6_hi", "xmm7_lo", "xmm7_hi",
    "xmm8_lo", "xmm8_hi", "xmm9_lo", "xmm9_hi", "xmm10_lo", "xmm10_hi", "xmm11_lo", "xmm11_hi",
    "xmm12_lo", "xmm12_hi", "xmm13_lo", "xmm13_hi", "xmm14_lo", "xmm14_hi", "xmm15_lo", "xmm15_hi",
];

#[rustfmt::skip]
const AARCH64: &[&str] = &[
    "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12", "x13", "x14", "x15",
    "x16", "x17", "x18", "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28", "x29",
    "lr", "sp", "pc",
];

const ARM: &[&str] = &["r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "fp", "ip", "sp", "lr", "pc"];

/// Names by bit number, for an architecture as `uname -m` prints it. A bit past the end is shown as `regN`.
pub fn names(arch: &str) -> &'static [&'static str] {
    match arch {
        "x86_64" | "x86" | "i386" | "i486" | "i586" | "i686" => X86,
        "aarch64" | "aarch64_be" | "arm64" => AARCH64,
        _ if arch.starts_with("arm") => ARM,
        _ => &[],
    }
}

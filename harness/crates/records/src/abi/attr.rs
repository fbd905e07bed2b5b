//! A `struct perf_event_attr` of any length, whose fields have the kernel's names.

use serde::{Deserialize, Serialize};

/// A range of bits in the attr. The members of a union are separate fields at the same position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    pub name: &'static str,
    /// The offset in bits from the start of the attr, in little-endian order.
    pub position: usize,
    pub width: usize,
}

impl Field {
    pub const fn max(self) -> u64 {
        u64::MAX >> (64 - self.width)
    }

    pub fn named(name: &str) -> Option<Field> {
        FIELDS.iter().copied().find(|field| field.name == name)
    }
}

macro_rules! fields {
    ($($constant:ident $name:literal $byte:literal $bit:literal $width:literal;)*) => {
        $(pub const $constant: Field = Field { name: $name, position: $byte * 8 + $bit, width: $width };)*
        /// Every field this release knows, in layout order.
        pub const FIELDS: &[Field] = &[$($constant),*];
    };
}

const _: () = {
    let mut index = 0;
    while index < FIELDS.len() {
        assert!(FIELDS[index].position % 64 + FIELDS[index].width <= 64, "`Attr::get` reads only one word");
        index += 1;
    }
};

// The columns are the constant, the kernel's name, the byte offset, the bit offset and the width in bits.
fields! {
    TYPE "type" 0 0 32;
    SIZE "size" 4 0 32;
    CONFIG "config" 8 0 64;
    SAMPLE_PERIOD "sample_period" 16 0 64;
    SAMPLE_FREQ "sample_freq" 16 0 64;
    SAMPLE_TYPE "sample_type" 24 0 64;
    READ_FORMAT "read_format" 32 0 64;
    DISABLED "disabled" 40 0 1;
    INHERIT "inherit" 40 1 1;
    PINNED "pinned" 40 2 1;
    EXCLUSIVE "exclusive" 40 3 1;
    EXCLUDE_USER "exclude_user" 40 4 1;
    EXCLUDE_KERNEL "exclude_kernel" 40 5 1;
    EXCLUDE_HV "exclude_hv" 40 6 1;
    EXCLUDE_IDLE "exclude_idle" 40 7 1;
    MMAP "mmap" 40 8 1;
    COMM "comm" 40 9 1;
    FREQ "freq" 40 10 1;
    INHERIT_STAT "inherit_stat" 40 11 1;
    ENABLE_ON_EXEC "enable_on_exec" 40 12 1;
    TASK "task" 40 13 1;
    WATERMARK "watermark" 40 14 1;
    PRECISE_IP "precise_ip" 40 15 2;
    MMAP_DATA "mmap_data" 40 17 1;
    SAMPLE_ID_ALL "sample_id_all" 40 18 1;
    EXCLUDE_HOST "exclude_host" 40 19 1;
    EXCLUDE_GUEST "exclude_guest" 40 20 1;
    EXCLUDE_CALLCHAIN_KERNEL "exclude_callchain_kernel" 40 21 1;
    EXCLUDE_CALLCHAIN_USER "exclude_callchain_user" 40 22 1;
    MMAP2 "mmap2" 40 23 1;
    COMM_EXEC "comm_exec" 40 24 1;
    USE_CLOCKID "use_clockid" 40 25 1;
    CONTEXT_SWITCH "context_switch" 40 26 1;
    WRITE_BACKWARD "write_backward" 40 27 1;
    NAMESPACES "namespaces" 40 28 1;
    KSYMBOL "ksymbol" 40 29 1;
    BPF_EVENT "bpf_event" 40 30 1;
    AUX_OUTPUT "aux_output" 40 31 1;
    CGROUP "cgroup" 40 32 1;
    TEXT_POKE "text_poke" 40 33 1;
    BUILD_ID "build_id" 40 34 1;
    INHERIT_THREAD "inherit_thread" 40 35 1;
    REMOVE_ON_EXEC "remove_on_exec" 40 36 1;
    SIGTRAP "sigtrap" 40 37 1;
    DEFER_CALLCHAIN "defer_callchain" 40 38 1;
    DEFER_OUTPUT "defer_output" 40 39 1;
    WAKEUP_EVENTS "wakeup_events" 48 0 32;
    WAKEUP_WATERMARK "wakeup_watermark" 48 0 32;
    BP_TYPE "bp_type" 52 0 32;
    CONFIG1 "config1" 56 0 64;
    BP_ADDR "bp_addr" 56 0 64;
    CONFIG2 "config2" 64 0 64;
    BP_LEN "bp_len" 64 0 64;
    BRANCH_SAMPLE_TYPE "branch_sample_type" 72 0 64;
    SAMPLE_REGS_USER "sample_regs_user" 80 0 64;
    SAMPLE_STACK_USER "sample_stack_user" 88 0 32;
    CLOCKID "clockid" 92 0 32;
    SAMPLE_REGS_INTR "sample_regs_intr" 96 0 64;
    AUX_WATERMARK "aux_watermark" 104 0 32;
    SAMPLE_MAX_STACK "sample_max_stack" 108 0 16;
    AUX_SAMPLE_SIZE "aux_sample_size" 112 0 32;
    AUX_START_PAUSED "aux_start_paused" 116 0 1;
    AUX_PAUSE "aux_pause" 116 1 1;
    AUX_RESUME "aux_resume" 116 2 1;
    SIG_DATA "sig_data" 120 0 64;
    CONFIG3 "config3" 128 0 64;
    CONFIG4 "config4" 136 0 64;
    SAMPLE_SIMD_REGS_ENABLED "sample_simd_regs_enabled" 144 0 16;
    SAMPLE_SIMD_PRED_REG_QWORDS "sample_simd_pred_reg_qwords" 146 0 16;
    SAMPLE_SIMD_VEC_REG_QWORDS "sample_simd_vec_reg_qwords" 148 0 16;
    SAMPLE_SIMD_PRED_REG_INTR "sample_simd_pred_reg_intr" 152 0 32;
    SAMPLE_SIMD_PRED_REG_USER "sample_simd_pred_reg_user" 156 0 32;
    SAMPLE_SIMD_VEC_REG_INTR "sample_simd_vec_reg_intr" 160 0 64;
    SAMPLE_SIMD_VEC_REG_USER "sample_simd_vec_reg_user" 168 0 64;
}

/// The size of the first published attr, which is the smallest that any kernel accepts.
pub const FIRST_SIZE: usize = 64;

/// The attr's bytes, in little-endian order. A field past the end reads as zero, as it does in the kernel.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attr(Vec<u8>);

impl Attr {
    /// Lists the type and every other field that is set, each as `name=hex`.
    pub fn summary(&self) -> String {
        let set = FIELDS.iter().filter(|&&field| field == TYPE || self.has(field));
        let set = set.filter(|&&field| self.member_in_use(field) == field);
        set.map(|&field| format!("{}={:x}", field.name, self.get(field))).collect::<Vec<_>>().join(" ")
    }

    pub fn from_bytes(bytes: &[u8]) -> Attr {
        Attr(bytes.to_vec())
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    #[inline]
    pub fn get(&self, field: Field) -> u64 {
        // No field crosses a word of the attr, but the attr may end in the middle of one.
        let bytes = self.0.get(field.position / 64 * 8..).unwrap_or_default();
        let word = bytes.first_chunk().map_or_else(
            || bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
            |word| u64::from_le_bytes(*word),
        );
        word >> (field.position % 64) & field.max()
    }

    #[inline]
    pub fn has(&self, field: Field) -> bool {
        self.get(field) != 0
    }

    /// Grows the attr to hold the field. Bits of `value` beyond its width are dropped.
    pub fn set(&mut self, field: Field, value: u64) {
        let end = (field.position + field.width).div_ceil(64) * 8;
        if self.0.len() < end {
            self.0.resize(end, 0);
        }
        for index in 0..field.width {
            let bit = field.position + index;
            let byte = &mut self.0[bit / 8];
            *byte = *byte & !(1 << (bit % 8)) | ((value >> index & 1) as u8) << (bit % 8);
        }
    }

    /// Returns the member of `field`'s union that this attr's type and flags select.
    pub fn member_in_use(&self, field: Field) -> Field {
        let is_breakpoint = self.get(TYPE) == super::event_names::TYPE_BREAKPOINT;
        let unions = [
            (SAMPLE_PERIOD, SAMPLE_FREQ, self.has(FREQ)),
            (WAKEUP_EVENTS, WAKEUP_WATERMARK, self.has(WATERMARK)),
            (CONFIG1, BP_ADDR, is_breakpoint),
            (CONFIG2, BP_LEN, is_breakpoint),
        ];
        let union = unions.into_iter().find(|&(usual, other, _)| field == usual || field == other);
        union.map_or(field, |(usual, other, selected)| if selected { other } else { usual })
    }

    /// Returns the attr without its trailing zeros and with `size` to match, so that the oldest possible kernel or tool
    /// accepts it.
    pub fn trimmed(&self) -> Attr {
        let used = self.0.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        let mut attr = self.clone();
        attr.0.resize(used.next_multiple_of(8).max(FIRST_SIZE), 0);
        attr.set(SIZE, attr.0.len() as u64);
        attr
    }
}

//! The attr's bit masks, by name.

/// The names of the bits in one mask. They are the kernel's names, in lower case and without their prefix.
#[derive(Debug)]
pub struct BitSet {
    pub prefix: &'static str,
    pub bits: &'static [(&'static str, u64)],
}

impl BitSet {
    /// Takes `tid`, `TID` and `PERF_SAMPLE_TID` alike.
    pub fn bit(&self, name: &str) -> Option<u64> {
        let name = name.to_ascii_lowercase();
        let name = name.strip_prefix(self.prefix).unwrap_or(&name);
        self.bits.iter().find(|(known, _)| *known == name).map(|&(_, bit)| bit)
    }

    pub fn name(&self, bit: u64) -> Option<&'static str> {
        self.bits.iter().find(|&&(_, known)| known == bit).map(|&(name, _)| name)
    }

    /// Returns the bits of a mask that have no name.
    pub const fn unknown(&self, mut mask: u64) -> u64 {
        let mut bits = self.bits;
        while let [(_, bit), rest @ ..] = bits {
            (mask, bits) = (mask & !*bit, rest);
        }
        mask
    }

    /// Names the set bits, lowest first. A bit without a name is `bitN`.
    pub fn names(&self, mask: u64) -> Vec<String> {
        let name = |index: u32| self.name(1 << index).map_or_else(|| format!("bit{index}"), str::to_owned);
        (0..64).filter(|index| mask >> index & 1 == 1).map(name).collect()
    }
}

macro_rules! bit_set {
    ($(#[$doc:meta])* $module:ident $prefix:literal: $($constant:ident $name:literal $bit:literal;)*) => {
        $(#[$doc])*
        pub mod $module {
            $(pub const $constant: u64 = 1 << $bit;)*
            pub const SET: super::BitSet = super::BitSet { prefix: $prefix, bits: &[$(($name, $constant)),*] };
        }
    };
}

bit_set! {
    /// `sample_type`.
    sample "perf_sample_":
    IP "ip" 0;
    TID "tid" 1;
    TIME "time" 2;
    ADDR "addr" 3;
    READ "read" 4;
    CALLCHAIN "callchain" 5;
    ID "id" 6;
    CPU "cpu" 7;
    PERIOD "period" 8;
    STREAM_ID "stream_id" 9;
    RAW "raw" 10;
    BRANCH_STACK "branch_stack" 11;
    REGS_USER "regs_user" 12;
    STACK_USER "stack_user" 13;
    WEIGHT "weight" 14;
    DATA_SRC "data_src" 15;
    IDENTIFIER "identifier" 16;
    TRANSACTION "transaction" 17;
    REGS_INTR "regs_intr" 18;
    PHYS_ADDR "phys_addr" 19;
    AUX "aux" 20;
    CGROUP "cgroup" 21;
    DATA_PAGE_SIZE "data_page_size" 22;
    CODE_PAGE_SIZE "code_page_size" 23;
    WEIGHT_STRUCT "weight_struct" 24;
}

bit_set! {
    /// `read_format`.
    read "perf_format_":
    TOTAL_TIME_ENABLED "total_time_enabled" 0;
    TOTAL_TIME_RUNNING "total_time_running" 1;
    ID "id" 2;
    GROUP "group" 3;
    LOST "lost" 4;
}

bit_set! {
    /// `branch_sample_type`.
    branch "perf_sample_branch_":
    USER "user" 0;
    KERNEL "kernel" 1;
    HV "hv" 2;
    ANY "any" 3;
    ANY_CALL "any_call" 4;
    ANY_RETURN "any_return" 5;
    IND_CALL "ind_call" 6;
    ABORT_TX "abort_tx" 7;
    IN_TX "in_tx" 8;
    NO_TX "no_tx" 9;
    COND "cond" 10;
    CALL_STACK "call_stack" 11;
    IND_JUMP "ind_jump" 12;
    CALL "call" 13;
    NO_FLAGS "no_flags" 14;
    NO_CYCLES "no_cycles" 15;
    TYPE_SAVE "type_save" 16;
    HW_INDEX "hw_index" 17;
    PRIV_SAVE "priv_save" 18;
    COUNTERS "counters" 19;
}

bit_set! {
    /// The `flags` argument of `perf_event_open`.
    open_flag "perf_flag_":
    FD_NO_GROUP "fd_no_group" 0;
    FD_OUTPUT "fd_output" 1;
    PID_CGROUP "pid_cgroup" 2;
    FD_CLOEXEC "fd_cloexec" 3;
}

bit_set! {
    /// The `flags` of an AUX record.
    aux_flag "perf_aux_flag_":
    TRUNCATED "truncated" 0;
    OVERWRITE "overwrite" 1;
    PARTIAL "partial" 2;
    COLLISION "collision" 3;
}

bit_set! {
    /// The `abi` word that opens a sample's registers.
    regs_abi "perf_sample_regs_abi_":
    BITS_32 "32" 0;
    BITS_64 "64" 1;
    SIMD "simd" 2;
}

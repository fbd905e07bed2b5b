//! The kernel's record types.

macro_rules! record_types {
    ($($name:ident $number:literal,)*) => {
        $(pub const $name: u32 = $number;)*
        /// Each type's name without `PERF_RECORD_`, and its number. The list is in order, starting from 1.
        pub const ALL: &[(&str, u32)] = &[$((stringify!($name), $name)),*];
    };
}

record_types! {
    MMAP 1,
    LOST 2,
    COMM 3,
    EXIT 4,
    THROTTLE 5,
    UNTHROTTLE 6,
    FORK 7,
    READ 8,
    SAMPLE 9,
    MMAP2 10,
    AUX 11,
    ITRACE_START 12,
    LOST_SAMPLES 13,
    SWITCH 14,
    SWITCH_CPU_WIDE 15,
    NAMESPACES 16,
    KSYMBOL 17,
    BPF_EVENT 18,
    CGROUP 19,
    TEXT_POKE 20,
    AUX_OUTPUT_HW_ID 21,
    CALLCHAIN_DEFERRED 22,
}

/// Types from this number on are reserved for tools. Their records have no trailer.
pub const FIRST_OF_TOOLS: u32 = 64;

/// A count from `perf stat record`. This is the only one of perf's own record types that is decoded and printed.
pub const STAT: u32 = 76;

/// The size of `struct perf_event_header`.
pub const HEADER_SIZE: usize = 8;

#[inline]
pub fn name(number: u32) -> Option<&'static str> {
    ALL.get((number as usize).wrapping_sub(1)).map(|&(name, _)| name).or((number == STAT).then_some("STAT"))
}

/// Returns a type's name, or its number if the type is unknown.
pub fn label(number: u32) -> String {
    name(number).map_or_else(|| format!("type {number}"), str::to_owned)
}

/// Takes `mmap2`, `MMAP2` and `PERF_RECORD_MMAP2` alike.
pub fn number(name: &str) -> Option<u32> {
    let name = name.to_ascii_uppercase();
    let name = name.strip_prefix("PERF_RECORD_").unwrap_or(&name);
    ALL.iter().chain(&[("STAT", STAT)]).find(|(known, _)| *known == name).map(|&(_, number)| number)
}

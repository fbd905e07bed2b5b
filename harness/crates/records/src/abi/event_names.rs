//! The event names that mean the same on every machine.

use perf_event_open_sys::bindings as perf;

pub const TYPE_HARDWARE: u64 = perf::PERF_TYPE_HARDWARE as u64;
pub const TYPE_SOFTWARE: u64 = perf::PERF_TYPE_SOFTWARE as u64;
pub const TYPE_TRACEPOINT: u64 = perf::PERF_TYPE_TRACEPOINT as u64;
pub const TYPE_CACHE: u64 = perf::PERF_TYPE_HW_CACHE as u64;
pub const TYPE_RAW: u64 = perf::PERF_TYPE_RAW as u64;
pub const TYPE_BREAKPOINT: u64 = perf::PERF_TYPE_BREAKPOINT as u64;

/// Each table is indexed by the kernel's number, and lists the usual spelling first.
type Table = &'static [&'static [&'static str]];

const HARDWARE: Table = &[
    &["cpu-cycles", "cycles"],
    &["instructions"],
    &["cache-references"],
    &["cache-misses"],
    &["branch-instructions", "branches"],
    &["branch-misses"],
    &["bus-cycles"],
    &["stalled-cycles-frontend", "idle-cycles-frontend"],
    &["stalled-cycles-backend", "idle-cycles-backend"],
    &["ref-cycles"],
];

const SOFTWARE: Table = &[
    &["cpu-clock"],
    &["task-clock"],
    &["page-faults", "faults"],
    &["context-switches", "cs"],
    &["cpu-migrations", "migrations"],
    &["minor-faults"],
    &["major-faults"],
    &["alignment-faults"],
    &["emulation-faults"],
    &["dummy"],
    &["bpf-output"],
    &["cgroup-switches"],
];

const CACHES: Table = &[
    &["L1-dcache", "l1-d", "l1d", "L1-data"],
    &["L1-icache", "l1-i", "l1i", "L1-instruction"],
    &["LLC", "L2"],
    &["dTLB", "d-tlb", "Data-TLB"],
    &["iTLB", "i-tlb", "Instruction-TLB"],
    &["branch", "branches", "bpu", "btb", "bpc"],
    &["node"],
];

const CACHE_OPERATIONS: Table = &[
    &["load", "loads", "read"],
    &["store", "stores", "write"],
    &["prefetch", "prefetches", "speculative-read", "speculative-load"],
];

const CACHE_RESULTS: Table = &[&["refs", "reference", "ops", "access"], &["misses", "miss"]];

/// The sysfs aliases that may be written without their PMU. The list is closed, so that a
/// misspelt event is an error on every machine rather than a skip.
const BARE_ALIASES: &[&str] =
    &["mem-loads", "mem-stores", "mem-loads-aux", "slots", "cycles-t", "cycles-ct", "tsc", "aperf", "mperf", "smi"];
const BARE_ALIAS_FAMILIES: &[&str] = &["topdown-", "tx-", "el-", "energy-"];

/// An event whose `type` and `config` are part of the ABI.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Generic {
    pub kind: u64,
    pub config: u64,
}

impl Generic {
    pub fn named(name: &str) -> Option<Generic> {
        let find = |kind, table| number(table, name).map(|config| Generic { kind, config });
        let cache = || cache_config(name).map(|config| Generic { kind: TYPE_CACHE, config });
        find(TYPE_HARDWARE, HARDWARE).or_else(|| find(TYPE_SOFTWARE, SOFTWARE)).or_else(cache)
    }

    /// Returns the usual spelling of a hardware or software event.
    pub fn name(self) -> Option<&'static str> {
        let table = [HARDWARE, SOFTWARE].get(self.kind as usize).copied()?;
        table.get(self.config as usize).map(|names| names[0])
    }

    /// Returns the usual spelling of a cache event.
    pub fn cache_name(self) -> Option<String> {
        let cache = CACHES.get(self.config as usize & 0xff).filter(|_| self.kind == TYPE_CACHE)?[0];
        let operation = CACHE_OPERATIONS.get(self.config as usize >> 8 & 0xff)?;
        match self.config >> 16 {
            0 => Some(format!("{cache}-{}", operation[1])),
            1 => Some(format!("{cache}-{}-misses", operation[0])),
            _ => None,
        }
    }

    /// Returns the name of the file that advertises this event in a core PMU's `events` folder.
    pub fn sysfs_name(self) -> Option<&'static str> {
        self.name().filter(|_| self.kind == TYPE_HARDWARE)
    }
}

fn number(table: Table, name: &str) -> Option<u64> {
    table.iter().position(|names| names.iter().any(|known| known.eq_ignore_ascii_case(name))).map(|index| index as u64)
}

/// Splits one of the table's names off the front of a hyphenated name, and returns its number and the rest.
fn take(table: Table, text: &str) -> Option<(u64, &str)> {
    let ends = text.match_indices('-').map(|(at, _)| at).chain([text.len()]);
    ends.take(3).find_map(|end| Some((number(table, &text[..end])?, text.get(end + 1..).unwrap_or(""))))
}

/// Parses `CACHE[-OPERATION][-RESULT]`, where the last two parts may come in either order.
fn cache_config(name: &str) -> Option<u64> {
    let (cache, mut rest) = take(CACHES, name)?;
    let (mut operation, mut result) = (None, None);
    while !rest.is_empty() {
        let (slot, (value, after)) = match take(CACHE_OPERATIONS, rest) {
            Some(found) => (&mut operation, found),
            None => (&mut result, take(CACHE_RESULTS, rest)?),
        };
        if slot.replace(value).is_some() {
            return None;
        }
        rest = after;
    }
    (!name.ends_with('-')).then(|| cache | operation.unwrap_or(0) << 8 | result.unwrap_or(0) << 16)
}

/// Parses a raw event such as `r01c2` or `r0x01c2`.
pub fn raw_config(name: &str) -> Option<u64> {
    let digits = name.strip_prefix("r0x").or(name.strip_prefix('r'))?;
    u64::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
}

pub fn is_bare_alias(name: &str) -> bool {
    BARE_ALIASES.contains(&name) || BARE_ALIAS_FAMILIES.iter().any(|family| name.starts_with(family))
}

/// Lists the usual spelling of each software event, by its `config`.
pub fn software() -> impl Iterator<Item = &'static str> {
    SOFTWARE.iter().map(|names| names[0])
}

pub fn is_timer(software_config: u64) -> bool {
    [perf::PERF_COUNT_SW_CPU_CLOCK, perf::PERF_COUNT_SW_TASK_CLOCK].map(u64::from).contains(&software_config)
}

pub fn is_hardware_pmu(name: &str) -> bool {
    !["software", "tracepoint", "breakpoint", "uprobe", "kprobe"].contains(&name)
}

/// Lists the names to suggest in place of a misspelt one.
pub fn usual() -> Vec<String> {
    let plain = HARDWARE.iter().chain(SOFTWARE).copied().flatten().chain(BARE_ALIASES).map(|&name| name.to_owned());
    let accesses = CACHES.iter().flat_map(|cache| CACHE_OPERATIONS.iter().map(|operation| (cache[0], operation)));
    let cached = accesses.flat_map(|(cache, op)| [format!("{cache}-{}", op[1]), format!("{cache}-{}-misses", op[0])]);
    plain.chain(cached).collect()
}

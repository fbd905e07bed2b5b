//! The kernel's and libc's constants by name.

use perfspec_core::spec::events::TYPES;
use perfspec_records::abi::attr::{self, Attr, Field};
use perfspec_records::abi::bits::{BitSet, branch, open_flag, read, sample};
use perfspec_workloads::ioctl;
use perfspec_workloads::script::EVENT_SIGNALS;

/// The constants that the headers of Linux 5.15 lack. A program defines those that it uses.
pub const NEWER: [(&str, &str); 6] = [
    ("PERF_FORMAT_LOST", "(1U << 4)"),
    ("PERF_SAMPLE_BRANCH_PRIV_SAVE", "(1U << 18)"),
    ("PERF_SAMPLE_BRANCH_COUNTERS", "(1U << 19)"),
    ("PERF_RECORD_AUX_OUTPUT_HW_ID", "21"),
    ("PERF_RECORD_CALLCHAIN_DEFERRED", "22"),
    ("PERF_CONTEXT_USER_DEFERRED", "((__u64)-640)"),
];

type Names = Vec<(String, i64)>;

macro_rules! of_libc {
    ($($name:ident)*) => { vec![$((stringify!($name).to_owned(), libc::$name as i64)),*] };
}

fn numbered(prefix: &str, names: &[&str]) -> Names {
    names.iter().zip(0..).map(|(name, number)| (format!("{prefix}{}", name.to_uppercase()), number)).collect()
}

fn of_bits(set: &BitSet) -> Names {
    set.bits.iter().map(|&(name, bit)| (format!("{}{name}", set.prefix).to_uppercase(), bit as i64)).collect()
}

fn software_events() -> Names {
    let names = "cpu_clock task_clock page_faults context_switches cpu_migrations page_faults_min page_faults_maj \
        alignment_faults emulation_faults dummy bpf_output cgroup_switches";
    numbered("PERF_COUNT_SW_", &Vec::from_iter(names.split(' ')))
}

fn hardware_events() -> Names {
    let names = "cpu_cycles instructions cache_references cache_misses branch_instructions branch_misses bus_cycles \
        stalled_cycles_frontend stalled_cycles_backend ref_cpu_cycles";
    numbered("PERF_COUNT_HW_", &Vec::from_iter(names.split(' ')))
}

fn given(names: &[(&str, i64)]) -> Names {
    names.iter().map(|&(name, number)| (name.to_owned(), number)).collect()
}

fn accesses() -> Names {
    given(&[("HW_BREAKPOINT_R", 1), ("HW_BREAKPOINT_W", 2), ("HW_BREAKPOINT_X", 4)])
}

fn clocks() -> Names {
    of_libc!(CLOCK_REALTIME CLOCK_MONOTONIC CLOCK_THREAD_CPUTIME_ID CLOCK_MONOTONIC_RAW CLOCK_BOOTTIME CLOCK_TAI)
}

fn signals() -> Names {
    of_libc!(SIGHUP SIGINT SIGILL SIGTRAP SIGABRT SIGBUS SIGKILL SIGUSR1 SIGSEGV SIGUSR2 SIGTERM SIGCONT SIGSTOP SIGIO)
}

fn one_of(names: Names, value: u64) -> Option<String> {
    names.into_iter().find(|&(_, number)| number as u64 == value).map(|(name, _)| name)
}

fn some_of(names: Names, value: u64) -> Option<String> {
    let set: Names = names.into_iter().filter(|&(_, bits)| value & bits as u64 == bits as u64).collect();
    let rest = set.iter().fold(value, |rest, &(_, bits)| rest & !(bits as u64));
    let words: Vec<String> =
        set.into_iter().map(|(name, _)| name).chain((rest != 0).then(|| format!("{rest:#x}"))).collect();
    (rest != value).then(|| words.join(" | "))
}

fn or_number(name: Option<String>, value: impl ToString) -> String {
    name.unwrap_or_else(|| value.to_string())
}

/// Names a signal. The one signal that libc has no name for is the spec's real-time signal.
pub fn signal(number: i32) -> String {
    let is_real_time = EVENT_SIGNALS.iter().any(|&(_, own)| own == number);
    or_number(one_of(signals(), number as u64).or(is_real_time.then(|| "SIGRTMIN".to_owned())), number)
}

pub fn clock(number: i32) -> String {
    or_number(one_of(clocks(), number as u64), number)
}

pub fn request(number: u64) -> String {
    let known = ioctl::ALL.iter().find(|&&(_, own)| own == number);
    known.map_or_else(|| format!("{number:#x}"), |(name, _)| format!("PERF_EVENT_IOC_{name}"))
}

pub fn protection(bits: i32) -> String {
    or_number(some_of(of_libc!(PROT_READ PROT_WRITE PROT_EXEC), bits as u64), "PROT_NONE")
}

pub fn map_flags(bits: i32) -> String {
    let names = of_libc!(MAP_SHARED MAP_PRIVATE MAP_ANON MAP_FIXED MAP_LOCKED MAP_HUGETLB);
    or_number(some_of(names, bits as u64), 0)
}

/// Names an advice of `madvise`. The newest ones stay numbers, because an older libc lacks them.
pub fn advice(number: i32) -> String {
    let names = of_libc!(MADV_NORMAL MADV_RANDOM MADV_SEQUENTIAL MADV_WILLNEED MADV_DONTNEED MADV_FREE MADV_DONTFORK
        MADV_HUGEPAGE MADV_NOHUGEPAGE MADV_PAGEOUT MADV_POPULATE_READ MADV_POPULATE_WRITE);
    or_number(one_of(names, number as u64), number)
}

pub fn namespaces(bits: i32) -> String {
    let names = of_libc!(CLONE_NEWNET CLONE_NEWUTS CLONE_NEWIPC CLONE_NEWPID CLONE_NEWUSER CLONE_NEWNS CLONE_NEWCGROUP);
    or_number(some_of(names, bits as u64), 0)
}

pub fn open_flags(bits: u64) -> String {
    or_number(some_of(of_bits(&open_flag::SET), bits), format!("{bits:#x}").replace("0x0", "0"))
}

/// Names the bits of a mask for `poll`. Those of `epoll` have the same values, and names that start with `E`.
pub fn poll_bits(bits: u64, prefix: &str) -> String {
    let names = of_libc!(POLLIN POLLPRI POLLOUT POLLERR POLLHUP POLLRDNORM).into_iter();
    let mut names: Names = names.map(|(name, bit)| (format!("{prefix}{name}"), bit)).collect();
    names.push(("EPOLLET".to_owned(), (libc::EPOLLET as u32).into()));
    or_number(some_of(names, bits), bits)
}

/// Names a number that a raw system call gets, where the call and the position say what it means.
pub fn argument(call: &str, position: usize, value: u64) -> Option<String> {
    match (call, position) {
        ("mmap" | "mprotect", 2) if value < 8 => Some(protection(value as i32)),
        ("mmap", 3) if value < 1 << 31 => Some(map_flags(value as i32)),
        ("ioctl", 1) => Some(request(value)),
        ("perf_event_open", 4) => Some(open_flags(value)),
        ("fcntl", 1) => one_of(of_libc!(F_GETFD F_SETFD F_GETFL F_SETFL), value),
        ("setrlimit", 0) | ("prlimit64", 1) => one_of(of_libc!(RLIMIT_CORE RLIMIT_NOFILE RLIMIT_MEMLOCK), value),
        _ => None,
    }
}

/// Names the value of one of an attr's fields.
pub fn in_attr(attr: &Attr, field: Field) -> Option<String> {
    let value = attr.get(field);
    match (field, TYPES.get(attr.get(attr::TYPE) as usize).copied()) {
        (attr::TYPE, _) => one_of(numbered("PERF_TYPE_", &TYPES), value),
        (attr::CONFIG, Some("software")) => one_of(software_events(), value),
        (attr::CONFIG, Some("hardware")) => one_of(hardware_events(), value),
        (attr::SAMPLE_TYPE, _) => some_of(of_bits(&sample::SET), value),
        (attr::READ_FORMAT, _) => some_of(of_bits(&read::SET), value),
        (attr::BRANCH_SAMPLE_TYPE, _) => some_of(of_bits(&branch::SET), value),
        (attr::BP_TYPE, _) => some_of(accesses(), value),
        (attr::CLOCKID, _) if attr.has(attr::USE_CLOCKID) => one_of(clocks(), value),
        (attr::SAMPLE_REGS_USER | attr::SAMPLE_REGS_INTR, _) if value != 0 => Some(format!("{value:#x}")),
        _ => None,
    }
}

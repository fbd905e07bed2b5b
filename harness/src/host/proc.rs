//! What `/proc` says about a process: evidence that does not come from perf.

use perfspec_arch::Target;
use perfspec_records::capture::Mapping;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::os::unix::fs::FileExt;

fn read(path: String) -> String {
    // These files have no size, so `fs::read` would take many small reads.
    let mut bytes = Vec::with_capacity(8 << 10);
    _ = File::open(path).and_then(|file| file.take(u64::MAX).read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Lists a process's mappings. There are none if the process is gone.
pub fn mappings(pid: u32) -> Vec<Mapping> {
    read(format!("/proc/{pid}/maps")).lines().filter_map(|line| mapping(pid, line)).collect()
}

fn mapping(pid: u32, line: &str) -> Option<Mapping> {
    let hex = |text| u64::from_str_radix(text, 16).ok();
    let [range, access, offset, device, inode, path] = line.splitn(6, ' ').collect::<Vec<_>>()[..] else { return None };
    let ((start, end), (major, minor)) = (range.split_once('-')?, device.split_once(':')?);
    let prot = "rwx".chars().zip(0..).filter(|(letter, _)| access.contains(*letter)).map(|(_, bit)| 1 << bit).sum();
    Some(Mapping {
        pid,
        start: hex(start)?,
        len: hex(end)? - hex(start)?,
        offset: hex(offset)?,
        prot,
        shared: access.ends_with('s'),
        major: hex(major)? as u32,
        minor: hex(minor)? as u32,
        inode: inode.parse().ok()?,
        path: Some(path.trim_start()).filter(|path| !path.is_empty()).unwrap_or("//anon").to_owned(),
    })
}

pub fn comm(tid: u32) -> String {
    read(format!("/proc/{tid}/comm")).trim_end_matches('\n').to_owned()
}

/// Returns a task's effective capabilities as a mask. A task that has ended has them until it is reaped.
pub fn capabilities(tid: u32) -> Option<u64> {
    let status = read(format!("/proc/{tid}/status"));
    u64::from_str_radix(status.lines().find_map(|line| line.strip_prefix("CapEff:"))?.trim(), 16).ok()
}

/// A task is marked as asleep a moment before it leaves its CPU. Its `syscall` file says `running` until it has left.
pub fn is_runnable(tid: u32) -> bool {
    let is_marked =
        read(format!("/proc/{tid}/stat")).rsplit_once(") ").is_some_and(|(_, rest)| rest.starts_with(['R', 'D']));
    is_marked || read(format!("/proc/{tid}/syscall")).starts_with("running")
}

/// Returns the start of each mapping, its resident KiB, and how many of those KiB are in transparent huge pages.
pub fn huge_page_use(pid: u32) -> Vec<(u64, u64, u64)> {
    let mut all = Vec::new();
    for line in read(format!("/proc/{pid}/smaps")).lines() {
        let kibibytes = || line.split_whitespace().nth(1).and_then(|number| number.parse::<u64>().ok()).unwrap_or(0);
        match (line.split(':').next(), all.last_mut()) {
            (Some("Rss"), Some((_, resident, _))) => *resident = kibibytes(),
            (Some("AnonHugePages" | "ShmemPmdMapped"), Some((.., huge))) => *huge += kibibytes(),
            _ => all.extend(mapping(pid, line).map(|mapping| (mapping.start, 0, 0))),
        }
    }
    all
}

/// Returns the sum of these counters in `/proc/vmstat`, if the kernel has any of them.
pub fn memory_events(names: &[&str]) -> Option<u64> {
    let all = read("/proc/vmstat".to_owned());
    let wanted = all.lines().filter_map(|line| line.split_once(' ')).filter(|(name, _)| names.contains(name));
    wanted.filter_map(|(_, count)| count.parse::<u64>().ok()).reduce(u64::wrapping_add)
}

/// Reads the clocks as a `mark` step does.
pub fn clocks() -> Vec<u8> {
    let read = |clock| nix::time::clock_gettime(nix::time::ClockId::from_raw(clock));
    let times =
        perfspec_workloads::log::CLOCKS.map(|clock| read(clock).map_or([0, 0], |time| [time.tv_sec(), time.tv_nsec()]));
    times.as_flattened().iter().flat_map(|word| word.to_ne_bytes()).collect()
}

pub fn balances_numa() -> bool {
    !matches!(read("/proc/sys/kernel/numa_balancing".to_owned()).trim(), "" | "0")
}

/// Some of a process's pages, whose physical frames can be read repeatedly.
pub struct Pagemap {
    file: File,
    /// The addresses of the pages. Adjacent mappings are joined, so that one read covers them.
    ranges: Vec<Range<u64>>,
}

impl Pagemap {
    pub fn open<'a>(pid: u32, mappings: impl Iterator<Item = &'a Mapping>) -> Option<Pagemap> {
        let mut ranges = Vec::<Range<u64>>::new();
        for &Mapping { start, len, .. } in mappings {
            match ranges.last_mut() {
                Some(last) if last.end == start => last.end += len,
                _ => ranges.push(start..start + len),
            }
        }
        Some(Pagemap { file: File::open(format!("/proc/{pid}/pagemap")).ok()?, ranges })
    }

    /// Returns the frame behind each page. It returns `None` if the process has ended, or if the reader lacks
    /// `CAP_SYS_ADMIN` and so sees every frame as 0.
    pub fn frames(&self) -> Option<Vec<u64>> {
        const FRAME_BITS: u64 = (1 << 55) - 1;
        let mut frames = Vec::new();
        for range in &self.ranges {
            let mut entries = vec![0; ((range.end - range.start) / Target::native().page() * 8) as usize];
            self.file.read_exact_at(&mut entries, range.start / Target::native().page() * 8).ok()?;
            frames.extend(entries.as_chunks().0.iter().map(|entry| u64::from_ne_bytes(*entry) & FRAME_BITS));
        }
        frames.iter().any(|&frame| frame != 0).then_some(frames)
    }
}

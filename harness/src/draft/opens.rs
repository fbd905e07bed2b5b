//! Tells the opens that a program meant from those that only try out the kernel, and sums up what became of each.

use super::watch::Observed;
use crate::host::tool::Detail;
use nix::unistd::Pid;
use perf_event_open_sys::bindings::PERF_COUNT_SW_DUMMY;
use perfspec_arch::Target;
use perfspec_core::journal::{Call, CallKind, IoctlArgument, Open};
use perfspec_records::abi::attr::{self, Attr, FIELDS};
use perfspec_records::abi::bits::open_flag;
use perfspec_records::abi::event_names::TYPE_SOFTWARE;
use perfspec_workloads::ioctl;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

/// These refusals are the kernel's answer to the attr. Others depend on the machine, the user or the moment.
const LASTING_REFUSALS: [i32; 4] = [libc::EINVAL, libc::E2BIG, libc::EOVERFLOW, libc::ENOSPC];

#[derive(Clone, Copy, Debug)]
pub struct Mapping {
    pub pages: u64,
    pub is_read_only: bool,
}

/// One call of `perf_event_open`, with what was later done to set its event up.
pub struct Opened<'a> {
    /// The index of the call.
    pub index: usize,
    pub call: &'a Open,
    pub errno: Option<i32>,
    pub is_by_perf: bool,
    pub closed: Option<usize>,
    pub ring: Option<Mapping>,
    pub aux: Option<Mapping>,
    /// The open whose ring gets this one's records.
    pub output: Option<usize>,
    pub filter: Option<&'a str>,
    /// A kprobe's symbol or a uprobe's file.
    pub probed: Option<&'a Path>,
    pub is_async: bool,
    pub signal: Option<i32>,
}

impl<'a> Opened<'a> {
    pub fn new(index: usize, call: &'a Open, errno: Option<i32>, is_by_perf: bool) -> Opened<'a> {
        let (closed, ring, aux, output, filter, probed, is_async, signal) = Default::default();
        Opened { index, call, errno, is_by_perf, closed, ring, aux, output, filter, probed, is_async, signal }
    }

    pub fn caller(&self) -> Pid {
        Pid::from_raw(self.call.caller.cast_signed())
    }

    /// Returns the task that the event follows, or `None` if it follows a CPU or a cgroup.
    pub fn task(&self) -> Option<Pid> {
        match self.call.pid {
            pid if pid < 0 || self.is_on_cgroup() => None,
            0 => Some(self.caller()),
            pid => Some(Pid::from_raw(pid)),
        }
    }

    pub fn is_on_cgroup(&self) -> bool {
        self.call.flags & open_flag::PID_CGROUP != 0
    }

    /// Whether a spec can expect the same refusal.
    pub fn is_lasting_refusal(&self) -> bool {
        !self.is_by_perf && self.is_refused_for_attr()
    }

    fn is_refused_for_attr(&self) -> bool {
        self.errno.is_some_and(|errno| LASTING_REFUSALS.contains(&errno))
    }

    /// Whether perf only asks what the kernel supports. Such an event is not set up to sample or to be read.
    fn is_trial(&self) -> bool {
        let attr = &self.call.attr;
        self.is_by_perf && !attr.has(attr::SAMPLE_TYPE) && !attr.has(attr::READ_FORMAT) && self.call.leader.is_none()
    }

    /// Whether this is the event through which a thread of `perf record` learns of new BPF programs.
    fn is_side_event(&self) -> bool {
        let attr = &self.call.attr;
        self.is_by_perf && is_dummy(attr) && attr.has(attr::BPF_EVENT) && !attr.has(attr::MMAP)
    }
}

pub fn is_dummy(attr: &Attr) -> bool {
    what_it_counts(attr) == (TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY.into())
}

fn what_it_counts(attr: &Attr) -> (u64, u64) {
    (attr.get(attr::TYPE), attr.get(attr::CONFIG))
}

/// Returns the opens that the program meant, in order. That includes refused ones that it found no other way to make.
pub fn meant(observed: &Observed) -> Vec<Opened<'_>> {
    let all = all(observed);
    let is_prctl = |(_, detail): &&(usize, Detail)| matches!(detail, Detail::Prctl { .. });
    let prctls: Vec<usize> = observed.history.details.iter().filter(is_prctl).map(|&(moment, _)| moment).collect();
    // An event can do its work with no further call, as one that sends signals does.
    let works_unused = |open: &Opened| {
        let is_switched = |closed| prctls.iter().any(|&moment| open.index < moment && moment <= closed);
        open.closed.is_none_or(is_switched) || open.is_async || open.call.attr.has(attr::SIGTRAP)
    };
    let mut kept: Vec<bool> = (all.values())
        .map(|open| open.errno.is_none() && (open.call.is_used || (!open.is_by_perf && works_unused(open))))
        .collect();
    if !kept.contains(&true) {
        kept = all.values().map(|open| open.errno.is_none() && !open.is_by_perf).collect();
    }
    let mut last_success = HashMap::new();
    for (open, _) in all.values().zip(&kept).filter(|(_, is_kept)| **is_kept) {
        last_success.insert(what_it_counts(&open.call.attr), open.index);
    }
    let is_wanted = |open: &Opened| {
        let was_retried = last_success.get(&what_it_counts(&open.call.attr)).is_some_and(|&later| later > open.index);
        open.errno.is_some() && !was_retried && !open.is_trial()
    };
    let mut meant: BTreeMap<usize, bool> =
        all.values().zip(kept).map(|(open, is_kept)| (open.index, is_kept || is_wanted(open))).collect();
    for open in all.values().rev() {
        if let Some(leader) = open.call.leader.filter(|_| meant[&open.index] && open.errno.is_none()) {
            meant.insert(leader, true);
        }
    }
    all.into_values().filter(|open| meant[&open.index] && !open.is_side_event()).collect()
}

/// Names the flags of refused attrs that the program left out when it opened the same event again.
pub fn given_up(observed: &Observed, meant: &[Opened]) -> BTreeSet<&'static str> {
    let mut flags = BTreeSet::new();
    for tried in all(observed).into_values().filter(|open| open.is_refused_for_attr() && !open.is_trial()) {
        let asked = &tried.call.attr;
        let is_retry = |open: &&Opened| {
            open.index > tried.index && open.errno.is_none() && what_it_counts(&open.call.attr) == what_it_counts(asked)
        };
        let Some(retry) = meant.iter().find(is_retry) else { continue };
        let dropped = FIELDS.iter().filter(|&&flag| flag.width == 1 && asked.has(flag) && !retry.call.attr.has(flag));
        flags.extend(dropped.map(|flag| flag.name));
    }
    flags
}

fn all(observed: &Observed) -> BTreeMap<usize, Opened<'_>> {
    let mut all: BTreeMap<usize, Opened> = BTreeMap::new();
    for (index, Call { result, kind, .. }) in observed.calls.iter().enumerate() {
        match kind {
            CallKind::Open(call) => {
                let is_by_perf = observed.history.is_perf(Pid::from_raw(call.caller.cast_signed()));
                all.insert(index, Opened::new(index, call, (*result < 0).then(|| -*result as i32), is_by_perf));
            }
            _ if *result < 0 => {}
            &CallKind::Mmap { open, len, offset, prot } => {
                let (pages, is_read_only) =
                    (len.div_ceil(Target::native().page()), prot.cast_signed() & libc::PROT_WRITE == 0);
                all.entry(open).and_modify(|open| match offset {
                    0 => open.ring = Some(Mapping { pages: pages - 1, is_read_only }),
                    _ => open.aux = Some(Mapping { pages, is_read_only }),
                });
            }
            CallKind::Ioctl { open, request, argument } => {
                all.entry(*open).and_modify(|open| match (*request, argument) {
                    (ioctl::SET_OUTPUT, IoctlArgument::Event(owner)) => _ = open.output.get_or_insert(*owner),
                    (ioctl::SET_FILTER, IoctlArgument::Text(text)) => _ = open.filter.get_or_insert(text),
                    _ => {}
                });
            }
            CallKind::Close { open } => _ = all.entry(*open).and_modify(|open| open.closed = Some(index)),
            CallKind::Read { .. } => {}
        }
    }
    for (moment, detail) in &observed.history.details {
        match detail {
            Detail::Probed(text) => _ = all.entry(*moment).and_modify(|open| open.probed = Some(text)),
            Detail::Async { open } => _ = all.entry(*open).and_modify(|open| open.is_async = true),
            Detail::Signal { open, signal } => _ = all.entry(*open).and_modify(|open| open.signal = Some(*signal)),
            Detail::Modified(_) | Detail::Prctl { .. } => {}
        }
    }
    all
}

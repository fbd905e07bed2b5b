//! Reads the header's optional sections (perf's "features") into [`Metadata`], and writes them for a capture.

use super::format::feature::*;
use super::format::{Bytes, Section, string, until_nul};
use super::{Metadata, tracing};
use crate::abi::{attr, ibs, misc};
use crate::capture::{Event, Origin};
use crate::decode::{Cursor, Malformed};
use std::collections::BTreeMap;

/// Returns what a section is called in a warning, or `None` if it is not read.
pub fn name(feature: u8) -> Option<&'static str> {
    Some(match feature {
        TRACING_DATA => "tracepoint formats",
        BUILD_ID => "build id",
        HOSTNAME => "host",
        OSRELEASE => "kernel",
        VERSION => "perf",
        ARCH => "architecture",
        NRCPUS => "CPU count",
        CPUDESC => "CPU",
        CPUID => "CPU id",
        CMDLINE => "command",
        EVENT_DESC => "event names",
        PMU_MAPPINGS => "PMU names",
        GROUP_DESC => "groups",
        META_INFO => "simpleperf",
        _ => return None,
    })
}

impl Metadata {
    /// Reads a section. `offset` is used in the warning if the section is damaged.
    pub fn add_feature(&mut self, feature: u8, offset: u64, bytes: &[u8]) {
        let Some(name) = name(feature) else { return };
        if let Err(cause) = self.read_feature(feature, name, &mut Cursor::new(bytes, self.endian)) {
            self.warn_of_damage(name, offset, cause);
        }
    }

    /// Warns that something is left out, unless the same warning has been given already.
    pub fn skip(&mut self, warning: &str) {
        if !self.warnings.iter().any(|known| known == warning) {
            self.warnings.push(warning.to_owned());
        }
    }

    pub(super) fn warn_of_damage(&mut self, section: &str, offset: u64, cause: impl std::fmt::Display) {
        const MOST_WARNINGS: usize = 20;
        if self.warnings.len() < MOST_WARNINGS {
            self.warnings.push(format!("offset {offset:#x}: ignoring damaged {section} information: {cause}"));
        }
    }

    fn read_feature(&mut self, feature: u8, name: &'static str, from: &mut Cursor) -> Result<(), Malformed> {
        match feature {
            // perf leaves a section empty if it cannot find the information, such as the CPU's model.
            _ if from.rest().is_empty() => {}
            TRACING_DATA => self.add_tracepoints(tracing::read(from.rest())?),
            BUILD_ID => self.read_build_ids(from)?,
            OSRELEASE => self.origin.kernel_release = string(from, name)?,
            ARCH => self.origin.arch = string(from, name)?,
            CPUID => self.origin.cpuid = string(from, name)?,
            NRCPUS => self.origin.cpus = from.u32(name)?,
            EVENT_DESC => self.read_event_names(from)?,
            PMU_MAPPINGS => self.read_pmu_names(from)?,
            META_INFO => self.read_meta_info(from)?,
            GROUP_DESC => self.read_groups(from)?,
            CMDLINE => {
                let words: Result<Vec<_>, _> = (0..from.u32(name)?).map(|_| string(from, name)).collect();
                self.add_fact(name, words?.join(" "));
            }
            _ => self.add_fact(name, string(from, name)?),
        }
        Ok(())
    }

    /// Reads a series of records, each with a header, a pid, an id and a path.
    pub(super) fn read_build_ids(&mut self, from: &mut Cursor) -> Result<(), Malformed> {
        const HAS_SIZE: u16 = 1 << 15;
        while !from.rest().is_empty() {
            let (_, bits, size) = (from.u32("type")?, from.u16("misc")?, from.u16("size")?);
            let mut entry = from.array(size.saturating_sub(8).into(), 1, "entry")?;
            let (_, id) = (entry.u32("pid")?, entry.take(24, "id")?);
            let len = if bits & HAS_SIZE != 0 { usize::from(id[20]).min(20) } else { 20 };
            if !matches!(bits & misc::CPUMODE_MASK, misc::GUEST_KERNEL | misc::GUEST_USER) {
                self.build_ids.insert(until_nul(entry.rest()), id[..len].to_vec());
            }
        }
        Ok(())
    }

    fn add_fact(&mut self, label: &'static str, text: String) {
        self.facts.retain(|&(known, _)| known != label);
        self.facts.push((label, text));
    }

    fn read_event_names(&mut self, from: &mut Cursor) -> Result<(), Malformed> {
        let (count, attr_size) = (from.u32("count")?, from.u32("attr size")?);
        for position in 0..count as usize {
            from.take(attr_size.into(), "attr")?;
            let id_count = from.u32("id count")?;
            let name = string(from, "name")?;
            let first_id = from.array(id_count.into(), 8, "ids")?.words().next();
            let in_place = self.events.get(position).filter(|event| event.ids.first().copied() == first_id);
            let index = match (in_place, first_id) {
                (None, Some(id)) => self.events.iter().position(|event| event.ids.contains(&id)),
                _ => Some(position),
            };
            if let Some(event) = index.and_then(|index| self.events.get_mut(index))
                && !name.is_empty()
            {
                event.name = name;
            }
        }
        Ok(())
    }

    fn read_pmu_names(&mut self, from: &mut Cursor) -> Result<(), Malformed> {
        let mut names = BTreeMap::new();
        for _ in 0..from.u32("count")? {
            names.insert(u64::from(from.u32("type")?), string(from, "name")?);
        }
        for event in &mut self.events {
            event.pmu = names.get(&event.attr.get(attr::TYPE)).cloned();
        }
        Ok(())
    }

    fn read_groups(&mut self, from: &mut Cursor) -> Result<(), Malformed> {
        for _ in 0..from.u32("count")? {
            string(from, "name")?;
            let (leader, members) = (from.u32("leader")? as usize, from.u32("members")? as usize);
            self.events.iter_mut().skip(leader).take(members).skip(1).for_each(|event| event.leader = Some(leader));
        }
        Ok(())
    }
}

/// Returns the sections for `perf`, by number. `traces` are the AUXTRACE records.
pub fn write(events: &[Event], origin: &Origin, traces: &[Section]) -> BTreeMap<u8, Vec<u8>> {
    let text = |text: &str| if text.is_empty() { None } else { Some(Bytes::default().string(text).take()) };
    let cpus = origin.cpus.max(1);
    let sections = [
        (TRACING_DATA, tracing::write(events)),
        // `perf data convert` crashes without these two. Captures get shared, so they do not name the host.
        (HOSTNAME, text("(not recorded)")),
        (CPUDESC, text(&origin.cpuid)),
        (OSRELEASE, text(&origin.kernel_release)),
        (VERSION, text(concat!("perfspec ", env!("CARGO_PKG_VERSION")))),
        (ARCH, text(&origin.arch)),
        (NRCPUS, Some(Bytes::default().u32(cpus).u32(cpus).take())),
        (CPUID, text(&origin.cpuid)),
        (EVENT_DESC, Some(event_names(events))),
        (NUMA_TOPOLOGY, Some(nodes(&origin.nodes, cpus))),
        (PMU_MAPPINGS, pmu_names(events)),
        (GROUP_DESC, groups(events)),
        (AUXTRACE, trace_index(traces)),
        (PMU_CAPS, ibs_caps(&origin.ibs_caps)),
    ];
    sections.into_iter().filter_map(|(feature, bytes)| Some((feature, bytes?))).collect()
}

fn event_names(events: &[Event]) -> Vec<u8> {
    let mut out = Bytes::default();
    out.u32(events.len() as u32).u32(events.first().map_or(0, |event| event.attr.bytes().len() as u32));
    for event in events {
        out.raw(event.attr.bytes()).u32(event.ids.len() as u32).string(&event.name).words(&event.ids);
    }
    out.take()
}

/// Returns the section without which `perf c2c` refuses a file. The sizes of each node's memory are left at 0.
fn nodes(nodes: &[(u32, String)], cpus: u32) -> Vec<u8> {
    let only = [(0, format!("0-{}", cpus - 1))];
    let (nodes, mut out) = (if nodes.is_empty() { &only } else { nodes }, Bytes::default());
    out.u32(nodes.len() as u32);
    for (number, cpus) in nodes {
        out.u32(*number).words(&[0, 0]).string(cpus);
    }
    out.take()
}

fn pmu_names(events: &[Event]) -> Option<Vec<u8>> {
    // The lower types are generic, and do not belong to the PMU that happens to serve them.
    let dynamic = events.iter().filter(|event| event.attr.get(attr::TYPE) >= 4);
    let names: BTreeMap<_, _> =
        dynamic.filter_map(|event| Some((event.attr.get(attr::TYPE), event.pmu.as_ref()?))).collect();
    let mut out = Bytes::default();
    out.u32(names.len() as u32);
    for (&kind, name) in &names {
        out.u32(kind as u32).string(name);
    }
    (!names.is_empty()).then(|| out.take())
}

/// Returns the section without which `perf` reads IBS's raw data as that of an older CPU.
fn ibs_caps(caps: &[(String, String)]) -> Option<Vec<u8>> {
    let mut out = Bytes::default();
    out.u32(1).u32(caps.len() as u32);
    for (name, value) in caps {
        out.string(name).string(value);
    }
    (!caps.is_empty()).then(|| out.string(ibs::OP_PMU).take())
}

/// Returns the section that describes groups. The format can express only the siblings that directly follow their
/// leader.
fn groups(events: &[Event]) -> Option<Vec<u8>> {
    let siblings = |leader: usize| events[leader + 1..].iter().take_while(|event| event.leader == Some(leader)).count();
    let leaders = (0..events.len()).filter(|&index| events[index].leader.is_none());
    let groups: Vec<_> = leaders.map(|leader| (leader, siblings(leader))).filter(|group| group.1 > 0).collect();
    let mut out = Bytes::default();
    out.u32(groups.len() as u32);
    for &(leader, siblings) in &groups {
        out.string("{anon_group}").u32(leader as u32).u32(siblings as u32 + 1);
    }
    (!groups.is_empty()).then(|| out.take())
}

fn trace_index(traces: &[Section]) -> Option<Vec<u8>> {
    let mut out = Bytes::default();
    traces.iter().fold(out.u64(traces.len() as u64), |out, &record| out.section(record));
    (!traces.is_empty()).then(|| out.take())
}

//! The summary counts records by type, losses, and samples by event, command and file.

use super::Printer;
use crate::abi::bits::{branch, read, sample};
use crate::abi::{attr, misc, record_type as kind};
use crate::capture::Event;
use crate::decode::{Name, Record, Scalars, Source};
use crate::stream::order::OrderEntry;
use crate::stream::{Refusal, Sink, Totals};
use crate::text::one_line;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};

pub struct Summary<W> {
    out: W,
    counts: Counts,
    scalars: Scalars,
}

#[derive(Default)]
struct Counts {
    from_trace: u64,
    sideband: BTreeMap<u32, u64>,
    events: SumsByName,
    commands: SumsByName,
    files: SumsByName,
    /// The number of kernel samples in no known mapping.
    in_kernel: u64,
    lost: SumsByName,
    lost_samples: SumsByName,
    filtered: SumsByName,
    /// The totals that `perf record` read from `PERF_FORMAT_LOST` when it ended. They include what LOST records
    /// reported.
    lost_by_perf: SumsByName,
}

#[derive(Default)]
struct SumsByName {
    /// The sums, indexed by `Name::index` so that counting needs no hashing.
    sums: Vec<u64>,
    names: BTreeMap<usize, String>,
    nameless: u64,
}

impl SumsByName {
    #[inline]
    fn add(&mut self, name: Option<&Name>, amount: u64) {
        let sum = match name {
            None => &mut self.nameless,
            Some(name) => match self.sums.get_mut(name.index) {
                Some(sum @ 1..) => sum,
                _ => self.introduce(name),
            },
        };
        *sum = sum.saturating_add(amount);
    }

    #[cold]
    fn introduce(&mut self, name: &Name) -> &mut u64 {
        self.sums.resize(self.sums.len().max(name.index + 1), 0);
        self.names.insert(name.index, name.text.clone());
        &mut self.sums[name.index]
    }

    fn rows(&self) -> Vec<(u64, &str)> {
        let named = self.names.iter().map(|(&index, name)| (self.sums[index], name.as_str()));
        named.chain([(self.nameless, "(unknown)")]).collect()
    }

    fn total(&self) -> u64 {
        self.sums.iter().fold(self.nameless, |total, &sum| total.saturating_add(sum))
    }
}

impl<W> Summary<W> {
    pub fn new(out: W) -> Self {
        Summary { out, counts: Counts::default(), scalars: Scalars::default() }
    }

    #[inline(never)]
    fn count_sideband(&mut self, record: &Record) -> Result<(), Refusal> {
        let counts = &mut self.counts;
        let losses = match (record.header.kind, record.source) {
            (kind::LOST, _) => Some(&mut counts.lost),
            (kind::LOST_SAMPLES, Source::Tool) if record.header.misc & misc::LOST_SAMPLES_BPF != 0 => {
                Some(&mut counts.filtered)
            }
            (kind::LOST_SAMPLES, Source::Tool) => Some(&mut counts.lost_by_perf),
            (kind::LOST_SAMPLES, _) => Some(&mut counts.lost_samples),
            _ => None,
        };
        match losses {
            Some(losses) => losses.add(record.event.map(|event| &event.name), self.scalars.read(record)?.get("lost")),
            None => drop(record.check()?),
        }
        *counts.sideband.entry(record.header.kind).or_default() += 1;
        Ok(())
    }
}

impl<W> Sink for Summary<W> {
    const COUNTS: bool = true;

    #[inline]
    fn record(&mut self, record: &Record, _entry: &OrderEntry) -> Result<(), Refusal> {
        if record.header.kind != kind::SAMPLE {
            return self.count_sideband(record);
        }
        record.check()?;
        self.samples(record, 1);
        Ok(())
    }

    #[inline]
    fn samples(&mut self, first: &Record, count: u64) {
        let counts = &mut self.counts;
        if first.source == Source::Trace {
            counts.from_trace += count;
        }
        counts.events.add(first.event.map(|event| &event.name), count);
        counts.commands.add(first.resolved.comm, count);
        match first.resolved.dso {
            None if first.header.misc & misc::CPUMODE_MASK == misc::KERNEL => counts.in_kernel += count,
            file => counts.files.add(file, count),
        }
    }
}

impl<W: Write> Printer for Summary<W> {
    fn finish(self, totals: &Totals) -> io::Result<()> {
        let (out, counts) = (&mut BufWriter::new(self.out), &self.counts);
        write_facts(totals, out)?;

        let types = counts.sideband.iter().map(|(&kind, &count)| (count, kind::label(kind)));
        let types: Vec<_> = types.chain([(counts.events.total(), kind::label(kind::SAMPLE))]).collect();
        let rows = types.iter().map(|(count, name)| (*count, name.as_str())).collect();
        write_table(&format!("Records: {}", types.iter().map(|row| row.0).sum::<u64>()), rows, out)?;
        for (count, what) in [
            (counts.from_trace, "Samples decoded from Intel PT"),
            (totals.trace_error_count, "Errors in the trace"),
            (totals.late, "Records that arrived late"),
        ] {
            if count > 0 {
                writeln!(out, "{what}: {count}")?;
            }
        }

        writeln!(out)?;
        write_losses("Records lost in a full ring (LOST)", &counts.lost, out)?;
        write_losses("Samples lost by the hardware (LOST_SAMPLES)", &counts.lost_samples, out)?;
        if counts.lost_by_perf.total() > 0 {
            let what = match counts.lost_by_perf.total().saturating_sub(counts.lost.total()) {
                0 => "Ring losses as perf record counted them at its end, not additional".to_owned(),
                more => format!("Ring losses as perf record counted them at its end, {more} more than LOST reports"),
            };
            write_losses(&what, &counts.lost_by_perf, out)?;
        }
        if counts.filtered.total() > 0 {
            write_losses("Samples that perf record's BPF filter dropped", &counts.filtered, out)?;
        }

        if counts.events.total() > 0 {
            write_table("\nSamples by event", counts.events.rows(), out)?;
            write_table("\nSamples by command", counts.commands.rows(), out)?;
            write_table(
                "\nSamples by file",
                [counts.files.rows(), vec![(counts.in_kernel, "(kernel)")]].concat(),
                out,
            )?;
        }
        out.flush()
    }
}

fn write_losses(what: &str, losses: &SumsByName, out: &mut impl Write) -> io::Result<()> {
    write_table(&format!("{what}: {}", losses.total()), losses.rows(), out)
}

fn write_facts(totals: &Totals, out: &mut impl Write) -> io::Result<()> {
    let (origin, events) = (&totals.origin, &totals.events);
    let group = |leader: usize| {
        let siblings = events.iter().filter(|event| event.leader == Some(leader));
        let names: Vec<_> = [&events[leader]].into_iter().chain(siblings).map(|event| event.name.as_str()).collect();
        if let [alone] = names[..] { alone.to_owned() } else { format!("{{{}}}", names.join(", ")) }
    };
    let groups: Vec<_> = (0..events.len()).filter(|&index| events[index].leader.is_none()).map(group).collect();
    let mut facts = vec![
        ("events", groups.join(", ")),
        ("kernel", format!("{} {}", origin.kernel_release, origin.arch)),
        ("CPUs", if origin.cpus == 0 { String::new() } else { format!("{} {}", origin.cpus, origin.cpuid) }),
    ];
    facts.extend(totals.facts.iter().cloned());
    facts.extend(events.iter().filter_map(unknown_bits).map(|text| ("unknown", text)));
    for (label, text) in facts.iter().filter(|(_, text)| !text.trim().is_empty()) {
        writeln!(out, "{label:<8} {}", one_line(text.trim()))?;
    }
    writeln!(out)
}

/// Describes the bits of an event's attr that this release does not know.
fn unknown_bits(event: &Event) -> Option<String> {
    let mut rest = event.attr.clone();
    attr::FIELDS.iter().for_each(|&field| rest.set(field, 0));
    let bytes = rest.bytes().iter().enumerate().filter(|&(_, &byte)| byte != 0);
    let mut found: Vec<_> = bytes.map(|(offset, byte)| format!("{byte:#04x} in attr byte {offset}")).collect();
    let masks =
        [(attr::SAMPLE_TYPE, sample::SET), (attr::READ_FORMAT, read::SET), (attr::BRANCH_SAMPLE_TYPE, branch::SET)];
    for (field, set) in masks {
        let unknown = set.unknown(event.attr.get(field));
        if unknown != 0 {
            found.push(format!("{unknown:#x} in {}", field.name));
        }
    }
    (!found.is_empty()).then(|| format!("{}: {}", event.name, found.join(", ")))
}

/// Writes the rows that are not zero, largest first.
fn write_table(title: &str, mut rows: Vec<(u64, &str)>, out: &mut impl Write) -> io::Result<()> {
    rows.retain(|&(count, _)| count > 0);
    rows.sort_by_key(|&(count, name)| (Reverse(count), name));
    writeln!(out, "{title}")?;
    rows.into_iter().try_for_each(|(count, name)| writeln!(out, "{count:>10}  {}", one_line(name)))
}

//! Works out expectations from what some runs had in common.

use super::quoted;
use perfspec_core::spec::events::EventSpec;
use perfspec_records::abi::{attr, record_type};
use perfspec_records::decode::Record;
use perfspec_records::stream::order::OrderEntry;
use perfspec_records::stream::{Refusal, Sink};
use perfspec_records::symbols::{Reach, Symbolizer};
use perfspec_records::value::{self, Value};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// The fields whose values are counted. The number says how many of a field's most common values get an expectation.
const COUNTED: [(&str, usize); 6] =
    [("symbol", 4), ("addr_symbol", 3), ("comm", 0), ("cpumode", 0), ("data_page_size", 0), ("code_page_size", 0)];

/// A value gets no `share` expectation if fewer of the samples have it, because the next run may not have it at all.
const LEAST_PERCENT: u64 = 20;
/// A run needs this many samples for a share of them to be meaningful.
const LEAST_FOR_SHARES: u64 = 40;

/// A count that depends on timing gets no expectation if a run had less than this, because the next may have none.
pub const LEAST_UNSTEADY: u64 = 8;

/// An event, and how repeatable its samples are.
pub struct Source {
    name: String,
    steadiness: Steadiness,
}

#[derive(Clone, Copy, PartialEq)]
enum Steadiness {
    /// The samples come from a stored capture.
    Stored,
    /// Every occurrence of the event in the program gives one sample.
    Counted,
    /// A timer or a period decides where the samples fall.
    Sampled,
}

impl Source {
    pub fn stored(name: &str) -> Source {
        Source { name: name.to_owned(), steadiness: Steadiness::Stored }
    }

    pub fn of_spec(event: &EventSpec) -> Source {
        let known = &event.attr.known;
        let is_statistical = event.attr.syntax.as_ref().is_none_or(|(syntax, _)| syntax.is_statistical());
        let takes_all = !is_statistical && !known.has(attr::FREQ) && known.get(attr::SAMPLE_PERIOD) == 1;
        let steadiness = if takes_all && !event.is_cpu_wide() && !event.may_lose {
            Steadiness::Counted
        } else {
            Steadiness::Sampled
        };
        Source { name: event.name.clone(), steadiness }
    }
}

/// What one run recorded.
pub struct Tally {
    symbolizer: Rc<Symbolizer>,
    records: u64,
    /// The records and samples that were reported as lost.
    pub lost: u64,
    events: BTreeMap<usize, Samples>,
}

#[derive(Default)]
struct Samples {
    count: u64,
    /// For each field in [`COUNTED`], the number of samples with each value. The values are in a spec's syntax.
    values: [BTreeMap<String, u64>; COUNTED.len()],
    /// Whether a user-mode sample had no mapped file, in which case its symbol is unknown.
    has_unmapped: bool,
    /// The values that came in a sample with no file.
    without_file: BTreeSet<String>,
}

impl Tally {
    pub fn new(reach: Reach) -> Tally {
        Tally { symbolizer: Rc::new(Symbolizer::new(reach, false)), records: 0, lost: 0, events: BTreeMap::new() }
    }
}

impl Sink for Tally {
    fn record(&mut self, record: &Record, _: &OrderEntry) -> Result<(), Refusal> {
        self.records += 1;
        if [record_type::LOST, record_type::LOST_SAMPLES].contains(&record.header.kind) {
            let lost = value::field(&record.fields()?.0, "lost").and_then(Value::number);
            self.lost = self.lost.saturating_add(lost.and_then(|lost| lost.try_into().ok()).unwrap_or(0));
        }
        let Some(event) = record.event.filter(|_| record.header.kind == record_type::SAMPLE) else { return Ok(()) };
        let (samples, (fields, _)) = (self.events.entry(event.name.index).or_default(), record.fields()?);
        samples.count += 1;
        let text = |name| value::field(&fields, name).and_then(Value::as_str);
        let lacks_file = text("dso").is_none() && value::field(&fields, "ip").is_some();
        samples.has_unmapped |= lacks_file && text("cpumode") == Some("user");
        for ((name, _), counts) in COUNTED.iter().zip(&mut samples.values) {
            if let Some(written) = value::field(&fields, name).and_then(written) {
                samples.without_file.extend(lacks_file.then(|| written.clone()));
                *counts.entry(written).or_default() += 1;
            }
        }
        Ok(())
    }

    fn symbolizer(&self) -> Option<Rc<Symbolizer>> {
        Some(self.symbolizer.clone())
    }
}

fn written(value: &Value) -> Option<String> {
    match value.number() {
        Some(bytes @ 1024..) if bytes % 1024 == 0 => Some(format!("{}K", bytes / 1024)),
        Some(number) => Some(number.to_string()),
        None => value.as_str().map(quoted),
    }
}

/// Returns each expectation as an item of a YAML list.
pub fn propose(sources: &[Source], runs: &[Tally]) -> Vec<String> {
    let (mut proposals, none) = (Vec::new(), Samples::default());
    for (index, source) in sources.iter().enumerate() {
        let samples: Vec<&Samples> = runs.iter().map(|run| run.events.get(&index).unwrap_or(&none)).collect();
        let least = if source.steadiness == Steadiness::Sampled { LEAST_UNSTEADY } else { 1 };
        if samples.iter().all(|run| run.count >= least) {
            proposals.push(of_all(source, &samples));
            proposals.extend((0..COUNTED.len()).flat_map(|field| of_commonest(source, &samples, field)));
        }
    }
    if let ([], [only]) = (&proposals[..], runs) {
        proposals.push(format!("  - records: {{}}\n    count: {}\n", only.records));
    }
    if let [Tally { lost: lost @ 1.., .. }] = runs {
        let remark = "  # Records were lost, so the other counts fall short of what happened.\n";
        proposals.push(format!("{remark}  - records: {{ type: [LOST, LOST_SAMPLES] }}\n    sum: {{ lost: {lost} }}\n"));
    }
    proposals
}

fn of_all(source: &Source, runs: &[&Samples]) -> String {
    let (least, most) = range(runs.iter().map(|run| run.count));
    let count = match source.steadiness {
        Steadiness::Stored => least.to_string(),
        // The work of the dynamic loader and the C library varies with the environment.
        Steadiness::Counted => roughly(least, most),
        Steadiness::Sampled => at_least(least),
    };
    let constant = |field: usize| {
        let name = COUNTED[field].0;
        let values: BTreeSet<&String> = runs.iter().flat_map(|run| run.values[field].keys()).collect();
        let is_in_all = runs.iter().all(|run| run.values[field].values().sum::<u64>() == run.count);
        // A timer's next sample may fall anywhere.
        let is_sure = source.steadiness != Steadiness::Sampled;
        values.first().filter(|_| values.len() == 1 && is_in_all && is_sure).map(|value| format!("{name}: {value}"))
    };
    let constants: Vec<String> = (0..COUNTED.len()).filter_map(constant).collect();
    let all = if constants.is_empty() { String::new() } else { format!("    all: {{ {} }}\n", constants.join(", ")) };
    format!("  - samples: {{ event: {} }}\n    count: {count}\n{all}", quoted(&source.name))
}

fn of_commonest(source: &Source, runs: &[&Samples], field: usize) -> Vec<String> {
    let ((name, most_shown), event) = (COUNTED[field], quoted(&source.name));
    let mut values: Vec<(&String, &u64)> = runs[0].values[field].iter().collect();
    values.sort_by_key(|&(_, &count)| std::cmp::Reverse(count));
    let has_unmapped = runs.iter().any(|run| run.has_unmapped);
    let mapped = if has_unmapped { ", dso: present" } else { "" };
    values.retain(|(value, _)| !has_unmapped || runs.iter().all(|run| !run.without_file.contains(*value)));
    let proposal = |(value, _): (&String, &u64)| {
        let having = |run: &Samples| run.values[field].get(value).copied().unwrap_or(0);
        let (least, most) = range(runs.iter().map(|run| having(run)));
        let (percent, _) = range(runs.iter().map(|run| 100 * having(run) / run.count));
        let has_enough = percent >= LEAST_PERCENT && runs.iter().all(|run| run.count >= LEAST_FOR_SHARES);
        // Names with a leading underscore or a dot are the C library's and the compiler's.
        let is_own = !value.trim_start_matches('"').starts_with('_') && !value.contains('.');
        if source.steadiness == Steadiness::Stored
            || (source.steadiness == Steadiness::Counted && least == most && is_own)
        {
            Some(format!("  - samples: {{ event: {event}{mapped}, {name}: {value} }}\n    count: {least}\n"))
        } else if has_enough {
            let share = format!("{{ of: {{ {name}: {value} }}, is: \">= {}%\" }}", percent / 2);
            Some(format!("  - samples: {{ event: {event}{mapped} }}\n    share: {share}\n"))
        } else {
            None
        }
    };
    values.into_iter().take(most_shown).filter_map(proposal).collect()
}

/// Returns a range with some room around the counts that were seen.
pub fn roughly(least: u64, most: u64) -> String {
    format!("{}..{}", (least * 3 / 4).max(1), (most * 5).div_ceil(4))
}

/// Returns a lower bound for a count that depends on timing.
pub fn at_least(least: u64) -> String {
    format!("\">= {}\"", (least / 4).max(1))
}

pub fn range(numbers: impl Iterator<Item = u64> + Clone) -> (u64, u64) {
    (numbers.clone().min().unwrap_or(0), numbers.max().unwrap_or(0))
}

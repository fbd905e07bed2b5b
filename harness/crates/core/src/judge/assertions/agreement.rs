//! Compares what a reader printed with perfspec's own decoding of the same file.
//!
//! `perf script` is compared sample by sample, and `perf report` by the totals of each of its rows. Only the fields that
//! the reader printed are compared.

use crate::judge::evidence::{Evidence, Matching, Row};
use crate::printed::fields as printed;
use crate::spec::expect::{Path, Selection};
use perfspec_records::abi::callchain::FIRST_MARKER;
use perfspec_records::abi::fields::{self, FieldInfo, UNKNOWN_SYMBOL};
use perfspec_records::decode::FieldSet;
use perfspec_records::symbols::is_named;
use perfspec_records::value::{Value, field};
use rustc_hash::FxHashMap;

/// The fields that must simply be equal.
const EXACT: [FieldInfo; 14] = [
    printed::EVENT,
    printed::PID,
    printed::TID,
    printed::CPU,
    printed::PERIOD,
    printed::IP,
    printed::ADDR,
    printed::CPUMODE,
    printed::DATA_SRC,
    printed::WEIGHT,
    printed::PHYS_ADDR,
    printed::DATA_PAGE_SIZE,
    printed::CODE_PAGE_SIZE,
    printed::TYPE,
];
const OTHERS: [FieldInfo; 11] = [
    printed::TIME,
    printed::COMM,
    printed::DSO,
    printed::SYMBOL,
    printed::SYMBOL_OFFSET,
    printed::ADDR_FILE,
    printed::ADDR_SYMBOL,
    printed::CALLCHAIN,
    printed::CALLCHAIN_SYMBOLS,
    printed::REGS_INTR,
    printed::REGS_USER,
];
/// The sort keys by which a report's rows are matched with samples.
const KEYS: [FieldInfo; 11] = [
    printed::EVENT,
    printed::COMM,
    printed::PID,
    printed::TID,
    printed::CPU,
    printed::DSO,
    printed::SYMBOL,
    printed::CPUMODE,
    printed::DATA_PAGE_SIZE,
    printed::CODE_PAGE_SIZE,
    printed::ADDR_FILE,
];
/// A report's key has this value where the two sides may rightly use different names.
const ANY: &str = "(any)";

pub struct Disagreement {
    /// The index of the printed row, if one row shows the difference.
    pub row: Option<usize>,
    pub field: Option<FieldInfo>,
    /// What perfspec reads from the file, and what the reader printed.
    pub wanted: String,
    pub seen: String,
    /// What the two values are of, such as `the symbol of number 3`.
    pub about: String,
}

/// Returns the first difference in each field.
pub fn compare<'a>(rows: &[Row], samples: &'a Selection, matching: &Matching<'a>) -> Vec<Disagreement> {
    let (evidence, own) = (matching.evidence, samples_as_shown(samples, matching));
    let is_entry = |row: &Row| row.get(printed::FOLDED) == Some(&Value::Bool(false));
    let is_sample = |row: &Row| {
        row.get(printed::TYPE).and_then(Value::as_str) == Some("SAMPLE") && row.get(printed::RECORDS).is_none()
    };
    let those = |is_wanted: &dyn Fn(&Row) -> bool| {
        rows.iter().enumerate().filter(|(_, row)| is_wanted(row)).collect::<Vec<_>>()
    };
    match those(&is_entry) {
        entries if entries.is_empty() => one_by_one(&those(&is_sample), &own, evidence),
        entries => {
            let is_whole = samples.between.is_none()
                && samples.conditions.iter().all(|condition| condition.path.is(fields::EVENT));
            by_totals(&entries, &own, is_whole, evidence)
        }
    }
}

/// Returns the selected samples as perf shows them. A sample with counter values becomes one sample for each counter that
/// has moved, with the increase as its period.
fn samples_as_shown<'a>(selection: &'a Selection, matching: &Matching<'a>) -> Vec<Row> {
    let (evidence, mut shown) = (matching.evidence, Vec::new());
    let mut selector = crate::judge::evidence::Selector::new(selection, matching);
    let mut counts = FxHashMap::default();
    evidence.each(selection.subject, FieldSet::ALL, |row| {
        let mut offer = |row: Row| shown.extend(selector.takes(&row, matching).then_some(row));
        let Some(Value::Map(read)) = row.get(fields::READ) else { return offer(row.clone()) };
        let members = match field(read, fields::VALUES.name) {
            Some(Value::List(members)) => members
                .iter()
                .filter_map(|member| if let Value::Map(own) = member { Some(own) } else { None })
                .collect(),
            _ => vec![read],
        };
        for member in members {
            let [id, value] = [fields::ID, fields::VALUE]
                .map(|name| field(member, name.name).and_then(Value::number).unwrap_or(0) as u64);
            let Some(index) = evidence.events.iter().position(|event| event.ids.contains(&id)) else { continue };
            let event = &evidence.events[index];
            // An inherited event reports each thread's own count.
            let thread = row.number(fields::TID).filter(|_| event.attr.has(perfspec_records::abi::attr::INHERIT));
            let increase = value.wrapping_sub(counts.insert((id, thread), value).unwrap_or(0));
            if increase > 0 {
                let mut own = Row { event: Some(index), ..row.clone() };
                own.set(&Path::of(fields::EVENT), Some(Value::text(&event.name)));
                own.set(&Path::of(fields::PERIOD), Some(Value::Unsigned(increase)));
                offer(own);
            }
        }
    });
    selector.finish(matching);
    shown
}

fn one_by_one(rows: &[(usize, &Row)], own: &[Row], evidence: &Evidence<'_>) -> Vec<Disagreement> {
    if rows.len() != own.len() {
        let (wanted, seen) = (own.len().to_string(), rows.len().to_string());
        return vec![Disagreement { row: None, field: None, wanted, seen, about: "the number of samples".to_owned() }];
    }
    let first_difference = |field: FieldInfo| {
        rows.iter().zip(own).find_map(|(&(index, row), own)| {
            let seen = row.get(field)?;
            let wanted = differs(field, seen, row, own, evidence)?.map(|wanted| match (wanted, seen) {
                (Value::Unsigned(number), Value::Hex(_)) => Value::Hex(number),
                (wanted, _) => wanted,
            });
            // Two addresses in one function have the same name.
            let are_alike =
                wanted.as_ref().is_some_and(|wanted| evidence.show(field, wanted) == evidence.show(field, seen));
            let show = |value: &Value| evidence.show(if are_alike { fields::number("") } else { field }, value);
            let about = format!("{} in number {}", field.name, index + 1);
            let wanted = wanted.as_ref().map_or_else(|| "none".to_owned(), show);
            Some(Disagreement { row: Some(index), field: Some(field), wanted, seen: show(seen), about })
        })
    };
    EXACT.into_iter().chain(OTHERS).filter_map(first_difference).collect()
}

/// Returns perfspec's own value, which may be none, if the printed value contradicts it.
fn differs(info: FieldInfo, seen: &Value, row: &Row, own: &Row, evidence: &Evidence<'_>) -> Option<Option<Value>> {
    let frames = frames(own);
    // With a callchain, `ip` and its location are those of the first frame, which the lists cover.
    let is_of_frame = row.get(printed::CALLCHAIN).is_some()
        && [printed::IP, printed::SYMBOL, printed::SYMBOL_OFFSET, printed::DSO].contains(&info);
    if is_of_frame && frames.as_ref().is_none_or(|frames| frames.first() != own.get(fields::IP)) {
        return None;
    }
    let wanted = if info == printed::CALLCHAIN { frames.clone().map(Value::List) } else { own.get(info).cloned() };
    let (text, own_text) = (seen.as_str().unwrap_or_default(), wanted.as_ref().and_then(Value::as_str));
    let holds = match (info, seen, &wanted) {
        (printed::TIME, _, Some(time)) => {
            let step = row.number(printed::TIME_STEP).unwrap_or(1);
            time.number().map(|time| time - time % step) == seen.number()
        }
        // perf makes up a name from the thread id.
        (printed::COMM, _, None) => text.starts_with(':'),
        // A space at the end of a name cannot be told from the padding of its column.
        (printed::COMM, ..) => own_text.map(str::trim) == Some(text),
        (printed::DSO, ..) => file_key(Some(text), own) == file_key(own_text, own),
        (printed::ADDR_FILE, ..) => {
            own_text.is_none_or(|own| !is_of_spec(own, evidence) || own == text)
                && (!is_of_spec(text, evidence) || own_text.is_some())
        }
        (printed::SYMBOL, ..) => symbol_holds(text, own_text, own.get(printed::DSO), evidence),
        (printed::ADDR_SYMBOL, ..) => symbol_holds(text, own_text, own.get(printed::ADDR_FILE), evidence),
        (printed::SYMBOL_OFFSET, _, wanted) => wanted
            .as_ref()
            .is_none_or(|wanted| !is_spec_file(own.get(printed::DSO), evidence) || wanted.number() == seen.number()),
        // What perf prints for such a sample depends on the unwinder that it was built with, and on its options.
        (printed::CALLCHAIN | printed::CALLCHAIN_SYMBOLS, ..)
            if evidence.events[own.event?].user_frames().is_some() =>
        {
            true
        }
        (printed::CALLCHAIN_SYMBOLS, Value::List(names), Some(Value::List(own_names))) => {
            let holds = |((name, own_name), address): ((&Value, &Value), &Value)| {
                let is_named_here = address.number().is_some_and(|address| evidence.function(address as u64).is_some());
                !is_named_here || own_name.as_str() == Some(UNKNOWN_SYMBOL) || name == own_name
            };
            names.len() == own_names.len() && names.iter().zip(own_names).zip(frames.iter().flatten()).all(holds)
        }
        (printed::REGS_INTR | printed::REGS_USER, Value::Map(all), Some(Value::Map(own))) => {
            all.len() == own.len()
                && all.iter().all(|(name, value)| field(own, name).and_then(Value::number) == value.number())
        }
        // perf prints a placeholder for what the event did not sample.
        (_, _, None) => info != printed::CALLCHAIN,
        (_, _, Some(wanted)) => {
            wanted == seen
                || wanted
                    .number()
                    .zip(seen.number())
                    .is_some_and(|(own, seen)| own == seen || own == i128::from(seen as u32) && seen == -1)
        }
    };
    (!holds).then_some(wanted)
}

/// Returns a sample's callchain without its context markers.
fn frames(own: &Row) -> Option<Vec<Value>> {
    let Value::List(chain) = own.get(fields::CALLCHAIN)? else { return None };
    Some(chain.iter().filter(|word| word.number() < Some(FIRST_MARKER.into())).cloned().collect())
}

fn is_of_spec(path: &str, evidence: &Evidence<'_>) -> bool {
    let ledger = evidence.ledger();
    ledger.executable == path
        || ledger.files.iter().any(|file| file.path == path)
        || ledger.programs.iter().any(|own| own == path)
}

fn is_spec_file(path: Option<&Value>, evidence: &Evidence<'_>) -> bool {
    path.and_then(Value::as_str).is_some_and(|path| is_of_spec(path, evidence))
}

/// Returns what the two sides' names for the file of a sample have in common. The kernel and anonymous code have several.
fn file_key<'p>(path: Option<&'p str>, own: &Row) -> &'p str {
    match path.unwrap_or(UNKNOWN_SYMBOL) {
        _ if own.get(fields::CPUMODE).and_then(Value::as_str).is_some_and(|mode| mode != "user") => ANY,
        path if ["//anon", "/anon_hugepage", "/dev/zero"].iter().any(|start| path.starts_with(start))
            || path.starts_with("[JIT]")
            || path.starts_with("/tmp/perf-") && path.ends_with(".map") =>
        {
            "anonymous code"
        }
        path => path.rsplit('/').next().unwrap_or(path),
    }
}

/// Compares symbols only in the spec's own files. Elsewhere the two sides may rightly choose different aliases.
fn symbol_holds(seen: &str, own: Option<&str>, file: Option<&Value>, evidence: &Evidence<'_>) -> bool {
    let is_scratch = |path: &str| evidence.ledger().files.iter().any(|file| file.path == path);
    match (own, file.and_then(Value::as_str)) {
        (Some(own), _) => !is_spec_file(file, evidence) || own == seen || is_named(seen, own),
        (None, Some(path)) => !is_scratch(path) || seen == UNKNOWN_SYMBOL,
        (None, None) => true,
    }
}

/// The samples that have one combination of a report's keys.
#[derive(Default)]
struct Totals {
    /// The index of the first printed row with these keys, and the number of such rows.
    row: Option<usize>,
    rows: i128,
    printed: [Option<i128>; 3],
    samples: i128,
    period: i128,
}

/// `is_whole` says that the samples are all those of their events, so that the percentages are known too.
fn by_totals(entries: &[(usize, &Row)], own: &[Row], is_whole: bool, evidence: &Evidence<'_>) -> Vec<Disagreement> {
    const AMOUNTS: [FieldInfo; 3] = [printed::SAMPLES, printed::PERIOD, printed::OVERHEAD];
    let keys: Vec<FieldInfo> = KEYS.into_iter().filter(|&key| entries[0].1.get(key).is_some()).collect();
    let compared: Vec<&str> = own
        .iter()
        .filter(|own| is_spec_file(own.get(printed::DSO), evidence))
        .filter_map(|own| own.get(printed::SYMBOL)?.as_str())
        .collect();
    let (mut all, mut of_events) =
        (std::collections::BTreeMap::<Vec<String>, Totals>::new(), FxHashMap::<_, i128>::default());
    for &(index, row) in entries {
        let totals =
            all.entry(keys.iter().map(|&key| report_key(key, row, &compared, evidence)).collect()).or_default();
        (totals.row, totals.rows) = (totals.row.or(Some(index)), totals.rows + 1);
        for (sum, amount) in totals.printed.iter_mut().zip(AMOUNTS) {
            *sum = row.number(amount).map(|amount| amount + sum.unwrap_or(0));
        }
    }
    for sample in own {
        let totals =
            all.entry(keys.iter().map(|&key| report_key(key, sample, &compared, evidence)).collect()).or_default();
        let period = sample.number(fields::PERIOD).unwrap_or(1);
        (totals.samples, totals.period) = (totals.samples + 1, totals.period + period);
        *of_events.entry(report_key(fields::EVENT, sample, &compared, evidence)).or_default() += period;
    }
    let mut found: Vec<Disagreement> = Vec::new();
    for (values, totals) in &all {
        let whole = of_events.get(&values[0]).copied().filter(|&whole| is_whole && whole > 0);
        let share = whole.map(|whole| (totals.period * 10_000 + whole / 2) / whole);
        let total =
            totals.row.and_then(|index| entries.iter().find(|(own, _)| *own == index)?.1.number(printed::TOTAL));
        let [samples, period, overhead] = totals.printed;
        let amounts = [
            (printed::SAMPLES, Some(totals.samples), if totals.row.is_some() { samples } else { Some(0) }, 0),
            (printed::PERIOD, Some(totals.period), period, 0),
            // Each printed percentage is rounded.
            (printed::OVERHEAD, share, overhead, totals.rows),
            (printed::TOTAL, whole, total, 0),
        ];
        for (field, wanted, seen, rounding) in amounts {
            if let Some((wanted, seen)) = wanted.zip(seen).filter(|(wanted, seen)| (wanted - seen).abs() > rounding)
                && found.iter().all(|known| known.field != Some(field))
            {
                let each: Vec<String> =
                    keys.iter().zip(values).map(|(key, value)| format!("{}: {value}", key.name)).collect();
                let about = format!("{} for {{ {} }}", field.name, each.join(", "));
                found.push(Disagreement {
                    row: totals.row,
                    field: Some(field),
                    wanted: wanted.to_string(),
                    seen: seen.to_string(),
                    about,
                });
            }
        }
    }
    found
}

/// Returns the value of a sort key in a printed row or in a sample. `compared` lists the symbols that must be equal.
fn report_key(key: FieldInfo, row: &Row, compared: &[&str], evidence: &Evidence<'_>) -> String {
    let text = row.get(key).and_then(Value::as_str);
    let is_known = |path: &&str| {
        is_of_spec(path, evidence) || evidence.ledger().programs.iter().any(|own| own.ends_with(&format!("/{path}")))
    };
    match key {
        printed::DSO | printed::ADDR_FILE => {
            text.filter(is_known).and_then(|path| path.rsplit('/').next()).unwrap_or(ANY).to_owned()
        }
        printed::SYMBOL => text
            .and_then(|text| compared.iter().find(|own| **own == text || is_named(text, own)))
            .unwrap_or(&ANY)
            .to_string(),
        // perf replaces the separator of the columns wherever a name has it.
        printed::COMM => text.filter(|name| !name.starts_with(':')).unwrap_or(ANY).trim().replace(';', "."),
        // perf prints -1 or 0 for what the event did not sample.
        _ => row
            .get(key)
            .filter(|value| value.number().is_none_or(|number| number >= 0))
            .map_or_else(|| ANY.to_owned(), |value| evidence.show(key, value)),
    }
}

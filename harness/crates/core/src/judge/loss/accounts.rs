//! Works out which losses the expectations account for. That takes a pass over the records, so it is done only if
//! something was lost.

use crate::judge::evidence::{Evidence, Row, Selector};
use crate::judge::findings::Selected;
use crate::spec::expect::{Assertion, Path, Subject};
use perfspec_records::abi::{fields, record_type};
use perfspec_records::decode::FieldSet;
use perfspec_records::value::Value;
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Accounts {
    /// The record type and the event of each loss record that an expectation selects, if the expectation names that
    /// type.
    pub reports: BTreeSet<(u32, Option<usize>)>,
    /// The events whose `lost` field an expectation uses, where that field is not 0 or fails the expectation.
    pub counted: BTreeSet<usize>,
    /// The events for which an expectation expects an incomplete AUX trace, each with the flag that it names.
    pub cut: BTreeSet<(Option<usize>, &'static str)>,
    /// The rings whose last record is pinned, which means that an expectation with an exact count selects it.
    pub pinned_ends: BTreeSet<usize>,
    /// The ring and the arrival rank of each LOST record that follows a pinned record.
    pub pinned_losses: BTreeSet<(usize, u64)>,
}

pub fn is_lost(path: &&Path) -> bool {
    path.last_name() == Some(fields::LOST.name)
}

impl Accounts {
    pub fn new(evidence: &Evidence<'_>, selected: &[Selected<'_>]) -> Accounts {
        let mut accounts = Accounts::default();
        let (of_records, of_results): (Vec<_>, Vec<_>) =
            selected.iter().partition(|own| own.expectation.selection.subject.is_recorded());
        for own in of_results {
            own.rows().iter().for_each(|row| accounts.add(own, row));
        }
        let mut selectors: Vec<_> =
            of_records.into_iter().map(|own| (own, Selector::new(&own.expectation.selection, &own.matching))).collect();
        let mut rings = evidence.census().rings.clone();
        rings.iter_mut().for_each(|ring| ring.losses.sort_unstable());
        // For each LOST record, this holds the arrival rank of the last other record since the previous LOST, and
        // whether that record is pinned.
        let mut before: Vec<Vec<Option<(u64, bool)>>> =
            rings.iter().map(|ring| vec![None; ring.losses.len()]).collect();
        evidence.each(Subject::Records, FieldSet::ALL, |row| {
            let mut is_pinned = false;
            for (own, selector) in &mut selectors {
                if selector.takes(row, &own.matching) {
                    accounts.add(own, row);
                    is_pinned |= own.holds && own.expectation.pins();
                }
            }
            let Some((index, ring)) = row.ring().and_then(|index| Some((index, rings.get(index)?))) else { return };
            accounts.pinned_ends.extend((is_pinned && ring.last == Some(row.arrival)).then_some(index));
            let next_loss = before[index].get_mut(ring.losses.partition_point(|&loss| loss < row.arrival));
            if let Some(last) = next_loss.filter(|_| !row.is_record(record_type::LOST)) {
                *last = (*last).max(Some((row.arrival, is_pinned)));
            }
        });
        for (index, (ring, before)) in rings.iter().zip(before).enumerate() {
            let mut is_pinned = false;
            for (&loss, last) in ring.losses.iter().zip(before) {
                is_pinned = last.map_or(is_pinned, |(_, is_pinned)| is_pinned);
                accounts.pinned_losses.extend(is_pinned.then_some((index, loss)));
            }
        }
        accounts
    }

    fn add(&mut self, Selected { expectation, matching, .. }: &Selected<'_>, row: &Row) {
        let evidence = matching.evidence;
        if let Some(kind @ (record_type::LOST | record_type::LOST_SAMPLES)) = row.record_type() {
            let types = expectation.conditions().filter(|condition| condition.path.is(fields::TYPE));
            let mut words = types.filter_map(|condition| condition.matcher.words()).flatten();
            self.reports.extend(words.any(|word| Some(word) == record_type::name(kind)).then_some((kind, row.event)));
        }
        for flag in row.trace_losses() {
            let mut about_it = expectation.conditions().filter(|condition| condition.path.is(flag));
            self.cut.extend(about_it.any(|condition| matching.holds(condition, row)).then_some((row.event, flag.name)));
        }
        for path in expectation.paths().filter(is_lost) {
            self.counted.extend(losers(evidence, row, Some(path)).into_iter().map(|(event, _)| event));
        }
        // If an assertion on `lost` fails, that failure already reports the loss, or a known bug excuses it.
        for asserted in &expectation.assertions {
            if let (Assertion::Is(all) | Assertion::All(all), Some(event)) = (&asserted.assertion, row.event)
                && all.iter().any(|condition| is_lost(&&condition.path) && !matching.holds(condition, row))
            {
                self.counted.extend(evidence.group(event));
            }
        }
    }
}

/// Lists the events that a read says have lost records, and how many. `path` may pick one member of a group.
pub fn losers(evidence: &Evidence<'_>, row: &Row, path: Option<&Path>) -> Vec<(usize, i128)> {
    let Some(event) = row.event else { return Vec::new() };
    let read = |member: &str| {
        row.value(&Path::new(&if row.subject().is_recorded() { format!("read.{member}") } else { member.to_owned() }))
    };
    let mut counts = match read("values.lost").as_deref() {
        Some(Value::List(members)) => {
            // Once a member has left the group, the read no longer says which count belongs to which event.
            let group = Some(evidence.group(event)).filter(|group| group.len() == members.len());
            let group = group.unwrap_or_else(|| vec![event; members.len()]);
            let mut counts: Vec<_> = group.into_iter().zip(members.iter().filter_map(Value::number)).collect();
            if let Some(picked) = path.and_then(|path| path.index_among(counts.len())) {
                counts = counts.get(picked).copied().into_iter().collect();
            }
            counts
        }
        _ => read(fields::LOST.name).and_then(|lost| Some((event, lost.number()?))).into_iter().collect(),
    };
    counts.retain(|&(_, lost)| lost > 0);
    counts
}

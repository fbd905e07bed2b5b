//! Checks one expectation during a pass. Each assertion has an accumulator, which keeps counts and a few rows to show.

mod accumulators;
mod agreement;
mod wording;

use super::evidence::{Matching, Row, Selector, Summary, Witnesses, fields_of, is_of_symbols};
use super::findings::Finding;
use crate::spec::expect::{Assertion, Expectation, Path};
use crate::spec::syntax::Location;
use accumulators::{Accumulator, Group, Passing, Rule};
use perfspec_records::decode::FieldSet;
use perfspec_records::value::Value;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use wording::Asserter;

pub struct Check<'a> {
    pub expectation: &'a Expectation,
    pub matching: Matching<'a>,
    pub summary: Summary,
    selector: Selector<'a>,
    /// One rule for each assertion.
    rules: Vec<Rule<'a>>,
    keeps_previous: bool,
    /// The fields whose values the expectation uses, and that may not be fully known in some samples.
    maybe_unread: Vec<(Location, Path)>,
    groups: Vec<Group<'a>>,
    places: FxHashMap<Option<Value>, usize>,
    /// The group of the last row, which is usually the group of the next row too.
    current: usize,
    /// Whether the selection says `order: arrival`, and a group's rows have come in a different order.
    is_out_of_order: bool,
}

impl<'a> Check<'a> {
    pub fn new(expectation: &'a Expectation, matching: Matching<'a>, summary: Summary) -> Check<'a> {
        let assertions = || expectation.assertions.iter().map(|asserted| &asserted.assertion);
        let of_summary = summary.paths().map(|path| (expectation.selection.at, path));
        let valued = expectation.valued_paths().into_iter().chain(of_summary);
        let maybe_unread = valued
            .filter(|(_, path)| matching.evidence.may_be_unread(path) || is_of_symbols(path))
            .map(|(at, path)| (at, path.clone()))
            .collect();
        Check {
            expectation,
            summary,
            maybe_unread,
            selector: Selector::new(&expectation.selection, &matching),
            rules: assertions().map(|assertion| Rule::new(assertion, &expectation.selection, &matching)).collect(),
            keeps_previous: assertions()
                .any(|assertion| matches!(assertion, Assertion::Last(_) | Assertion::Following(_))),
            matching,
            groups: Vec::new(),
            places: FxHashMap::default(),
            current: 0,
            is_out_of_order: false,
        }
    }

    /// Returns the fields that the expectation reads.
    pub fn fields(&self) -> FieldSet {
        // Only samples can lack fields.
        if self.selector.skips_samples {
            return FieldSet::NONE;
        }
        let paths = self.expectation.paths().chain(&self.expectation.each);
        FieldSet::from_iter(paths.map(Path::needed))
            .and(fields_of(self.expectation.conditions()))
            .and(self.summary.fields())
    }

    #[inline]
    pub fn offer(&mut self, row: &Row) {
        if self.selector.takes(row, &self.matching) {
            self.summary.take(row);
            if !self.is_out_of_order {
                self.take(row);
            }
        }
    }

    fn take(&mut self, row: &Row) {
        self.maybe_unread.iter().for_each(|(at, path)| self.matching.note_if_unread(*at, path, row));
        let key = self.expectation.each.as_ref().and_then(|path| row.value(path));
        if self.groups.get(self.current).is_none_or(|group| group.key.as_ref() != key.as_deref()) {
            self.current = *self.places.entry(key.as_deref().cloned()).or_insert(self.groups.len());
        }
        if self.current == self.groups.len() {
            let shown_key = self.expectation.each.as_ref().map(|path| accumulators::show(row, path, &self.matching));
            let (key, arrivals) = (key.as_deref().cloned(), (row.arrival, row.arrival));
            self.groups.push(Group { key, shown_key: shown_key.unwrap_or_default(), arrivals, ..self.empty_group() });
        }
        let group = &mut self.groups[self.current];
        self.is_out_of_order |= self.expectation.selection.by_arrival && row.arrival < group.arrivals.1;
        group.arrivals.1 = row.arrival;
        group.rows.push_row(row);
        let passing = Passing { row, rows: &group.rows, previous: group.previous.as_ref(), matching: &self.matching };
        for (accumulator, rule) in group.accumulators.iter_mut().zip(&mut self.rules) {
            accumulator.take(rule, &passing);
        }
        if self.keeps_previous {
            group.previous = Some(Rc::new(row.clone()));
        }
    }

    fn empty_group(&self) -> Group<'a> {
        let accumulators =
            self.rules.iter().map(|rule| Accumulator::new(rule, self.expectation.selection.subject)).collect();
        Group {
            key: None,
            shown_key: String::new(),
            arrivals: (0, 0),
            rows: Witnesses::default(),
            previous: None,
            accumulators,
        }
    }

    /// Starts over with the rows sorted by arrival. A pass gives them in time order, so they must be held in memory.
    fn take_by_arrival(&mut self) {
        self.matching.take_undecidable();
        (self.groups, self.places, self.current) = Default::default();
        self.matching.select(&self.expectation.selection, self.fields()).iter().for_each(|row| self.take(row));
    }

    /// Returns a finding for each way in which the rows fail the expectation.
    pub fn finish(&mut self) -> Vec<Finding<'a>> {
        if self.is_out_of_order {
            self.take_by_arrival();
        }
        self.selector.finish(&self.matching);
        let (expectation, total) = (self.expectation, self.summary.count);
        if expectation.selection.by_arrival {
            self.groups.sort_by_key(|group| group.arrivals.0);
        }
        let (narrowing, empty) = (expectation.selection.narrowing(), self.empty_group());
        let whole = Asserter::new(
            &expectation.selection,
            &narrowing,
            total,
            self.groups.first().unwrap_or(&empty),
            &self.matching,
        );
        let has_count = expectation.assertions.iter().any(|asserted| matches!(asserted.assertion, Assertion::Count(_)));
        if total == 0 && !has_count {
            return vec![whole.nothing_selected()];
        }
        if let (Some(path), [Group { key: None, .. }]) = (&expectation.each, &self.groups[..]) {
            let message = || format!("none of the {} has `{path}` to go by", whole.all_rows());
            self.matching.note_undecidable(expectation.selection.at, &path.to_string(), message);
        }
        let mut findings = Vec::new();
        for (index, (asserted, rule)) in expectation.assertions.iter().zip(&self.rules).enumerate() {
            let asserter = whole.at(asserted);
            // One row that surely matches settles `any`, whatever could not be decided about the rows before it.
            let is_met = |group: &Group<'a>| matches!(&group.accumulators[index], Accumulator::Meeting(rows) if rows.having.count > 0);
            if let Assertion::Any(all) = &asserted.assertion
                && self.groups.iter().all(is_met)
            {
                let is_valued = |at: Location| self.maybe_unread.iter().any(|(own, _)| *own == at);
                all.iter()
                    .filter(|condition| !is_valued(condition.at))
                    .for_each(|condition| self.matching.withdraw_undecidable(condition.at));
            }
            let own = match (&expectation.each, &asserted.assertion) {
                (Some(path), Assertion::Groups(count)) => {
                    Vec::from_iter(asserter.groups(path, self.groups.len(), count))
                }
                (Some(path), _) if total > 0 => {
                    let of_group = |group: &Group<'a>| {
                        let narrowing = format!("{narrowing} with {path} {}", group.shown_key);
                        asserter.of_group(group, &narrowing).check(rule, index)
                    };
                    self.groups.iter().flat_map(of_group).collect()
                }
                _ => asserter.check(rule, index),
            };
            findings.extend(own.into_iter().map(|finding| Finding { asserted: Some(asserted), ..finding }));
        }
        findings
    }
}

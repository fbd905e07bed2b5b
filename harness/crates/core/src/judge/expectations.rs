//! Checks a list of expectations against the evidence, in as few passes over the records as their names allow.

use super::assertions::Check;
use super::evidence::{Evidence, Matching, Summary, Undecidable};
use super::findings::{Finding, Quote, Selected};
use super::{ExpectationKey, Failure, FailureKey, stored};
use crate::spec::Spec;
use crate::spec::expect::{Aggregate, Expectation, Subject, Term};
use perfspec_records::decode::FieldSet;

pub struct Checked<'a> {
    pub findings: Vec<Finding<'a>>,
    pub selected: Vec<Selected<'a>>,
    /// A matching context that knows the named selections.
    pub matching: Matching<'a>,
}

/// Checks the expectations. They share one pass over the records, except that an expectation starts a new pass if it
/// compares its rows with a named selection of the current pass.
pub fn check<'a>(spec: &Spec, expectations: &'a [Expectation], evidence: &'a Evidence<'a>) -> Checked<'a> {
    let mut checked = Checked { findings: Vec::new(), selected: Vec::new(), matching: Matching::new(evidence) };
    let (used, mut rest) = (uses_of_names(spec), expectations);
    while !rest.is_empty() {
        let len = (1..rest.len()).find(|&index| waits_for(&rest[index], &rest[..index])).unwrap_or(rest.len());
        let start = |expectation: &'a Expectation| {
            let own = used
                .iter()
                .filter(|(name, _)| Some(*name) == expectation.name.as_ref())
                .map(|(_, aggregate)| *aggregate);
            let summary = Summary::new(&own.collect::<Vec<_>>(), expectation.selection.by_arrival);
            Check::new(expectation, checked.matching.sibling(), summary)
        };
        let mut checks: Vec<Check<'a>> = rest[..len].iter().map(start).collect();
        offer_rows(&mut checks, evidence);
        checks.into_iter().for_each(|check| checked.add(spec, check));
        rest = &rest[len..];
    }
    checked
}

fn uses_of_names(spec: &Spec) -> Vec<(&String, &Aggregate)> {
    let terms = spec.expectations().flat_map(|expectation| expectation.terms(true));
    let terms = terms.chain(spec.measures.iter().flat_map(|measure| measure.of.terms()));
    terms
        .filter_map(|term| if let Term::Selected(name, aggregate) = term { Some((name, aggregate)) } else { None })
        .collect()
}

fn waits_for(expectation: &Expectation, earlier: &[Expectation]) -> bool {
    let is_earlier = |name: &String| earlier.iter().any(|earlier| earlier.name.as_ref() == Some(name));
    expectation.terms(false).into_iter().any(|term| matches!(term, Term::Selected(name, _) if is_earlier(name)))
}

fn offer_rows(checks: &mut [Check<'_>], evidence: &Evidence<'_>) {
    let (mut of_records, of_results): (Vec<_>, Vec<_>) =
        checks.iter_mut().partition(|check| check.expectation.selection.subject.is_recorded());
    if !of_records.is_empty() {
        let needed = of_records.iter().fold(FieldSet::NONE, |needed, check| needed.and(check.fields()));
        evidence.each(Subject::Records, needed, |row| of_records.iter_mut().for_each(|check| check.offer(row)));
    }
    for check in of_results {
        evidence.each(check.expectation.selection.subject, FieldSet::ALL, |row| check.offer(row));
    }
}

impl<'a> Checked<'a> {
    fn add(&mut self, spec: &Spec, mut check: Check<'a>) {
        let mut own = check.finish();
        let Check { expectation, matching, summary, .. } = check;
        // The finding for an undecidable condition has no expectation index, so that no known bug can excuse it.
        let mut of_rows = matching.take_undecidable();
        of_rows.sort_by_key(|part| part.at);
        if spec.capture.is_some() || (spec.tool.is_some() && expectation.selection.subject.is_recorded()) {
            stored::check(expectation, &matching);
        } else if spec.tool.is_some() {
            super::misspelt::check(spec, expectation, &matching);
        }
        super::ibs::check(expectation, &matching);
        of_rows
            .into_iter()
            .for_each(|Undecidable { at, field, message }| matching.note_undecidable(at, &field, || message));
        let undecidable = matching.take_undecidable();
        own.retain(|finding| {
            undecidable.iter().all(|part| finding.quote.as_ref().is_none_or(|quote| quote.at != part.at))
        });
        let (index, holds, count) = (self.selected.len(), own.is_empty() && undecidable.is_empty(), summary.count);
        let undecidable = undecidable.into_iter().map(|part| undecidable_finding(expectation, part));
        for mut finding in
            undecidable.chain(own.into_iter().map(|finding| Finding { expectation: Some(index), ..finding }))
        {
            if let FailureKey::Expectation(key) = &mut finding.failure.key {
                key.earlier = self.selected.iter().filter(|earlier| key.may_be_of(earlier.expectation)).count();
            }
            self.findings.push(finding);
        }
        if let Some(name) = &expectation.name {
            matching.name(name, summary);
        }
        self.selected.push(Selected { expectation, matching: matching.into(), count, holds });
    }
}

fn undecidable_finding<'a>(expectation: &Expectation, Undecidable { at, field, message }: Undecidable) -> Finding<'a> {
    let key = FailureKey::Expectation(ExpectationKey {
        selection: expectation.selection.key(),
        assertion: Some(ExpectationKey::INCOMPARABLE.to_owned()),
        field: Some(field).filter(|field| !field.is_empty()),
        earlier: 0,
    });
    let quote = Quote { at, from: expectation.selection.at, label: "this cannot be decided".to_owned() };
    Finding { quote: Some(quote), ..Finding::plain(Failure::new(key, message)) }
}

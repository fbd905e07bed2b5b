//! Collects the failures of a case: those of its expectations, and of what must hold in every case.

use super::assertions::Check;
use super::evidence::{Evidence, Matching, Row, Summary, Undecidable, Witnesses};
use super::{ExpectationKey, Failure, FailureKey, invariants, laws, loss, stored};
use crate::spec::Spec;
use crate::spec::expect::{Aggregate, Asserted, Expectation, Path, Subject, Term};
use crate::spec::syntax::{Location, Source};
use perfspec_records::abi::fields::FieldInfo;
use perfspec_records::decode::FieldSet;
use std::rc::Rc;

/// A failure, with the part of the spec and the rows that a report shows for it.
pub struct Finding<'a> {
    pub failure: Failure,
    /// The index of its expectation. An invariant has none.
    pub expectation: Option<usize>,
    /// Its assertion, and where that is written. Without one, this is the place of the selection.
    pub asserted: Option<&'a Asserted>,
    pub asserted_at: Location,
    /// The field that the assertion failed for, if there is just one.
    pub field: Option<Path>,
    pub quote: Option<Quote>,
    /// A line of advice.
    pub help: Option<&'static str>,
    /// The rows that show it, each with its index among the `total` that were selected.
    pub rows: Witnesses,
    pub total: usize,
    pub subject: Subject,
    /// The fields that matter to it.
    pub fields: Vec<Path>,
}

/// The part of the spec to quote.
pub struct Quote {
    pub at: Location,
    /// Where the quotation starts.
    pub from: Location,
    pub label: String,
}

impl<'a> Finding<'a> {
    /// Makes a finding that has no place in the spec and no rows.
    pub fn plain(failure: Failure) -> Self {
        Finding {
            failure,
            expectation: None,
            asserted: None,
            field: None,
            asserted_at: Location::default(),
            help: None,
            quote: None,
            rows: Witnesses::default(),
            total: 0,
            subject: Subject::Records,
            fields: Vec::new(),
        }
    }

    /// Makes a finding whose report shows `field` in these rows. There is none without a row.
    pub fn showing(failure: Failure, rows: impl Into<Listed>, field: FieldInfo) -> Option<Finding<'a>> {
        let Listed { first, rows } = rows.into();
        let (subject, total, fields) = (first.as_ref()?.subject(), rows.count, vec![Path::of(field)]);
        let failure = Failure { rows: Some(first?.kind_name()), fields: vec![field.name.to_owned()], ..failure };
        Some(Finding { rows, total, subject, fields, ..Finding::plain(failure) })
    }

    /// Notes that its rows are all that are wrong, out of its `total`.
    pub fn of_each_row(self) -> Self {
        Finding { failure: Failure { wrong_rows: Some((self.rows.count, self.total)), ..self.failure }, ..self }
    }

    fn to_failure(&self, source: &Source) -> Failure {
        match &self.quote {
            Some(quote) => self.failure.clone().at(source, quote.at),
            None => self.failure.clone(),
        }
    }
}

/// Lists the failures. With `each` there may be millions, so a long list goes on with only the first failure of each
/// key, and counts the rest. No key is ever left out.
pub fn failures<'f>(findings: impl IntoIterator<Item = &'f Finding<'f>>, source: &Source) -> Vec<Failure> {
    const MOST_WHOLE: usize = 100;
    let mut listed: Vec<Failure> = Vec::new();
    for finding in findings {
        let Failure { key, seen, .. } = &finding.failure;
        let is_long = listed.len() >= MOST_WHOLE;
        let same = listed.iter().rposition(|known| is_long && known.key == *key && known.seen == *seen);
        let like = || (MOST_WHOLE..listed.len()).find(|&index| listed[index].key == *key);
        match same.or_else(like).map(|index| &mut listed[index]) {
            Some(known) => {
                known.more += 1;
                if known.seen != *seen {
                    known.seen = Some("several values".into());
                }
            }
            None => listed.push(finding.to_failure(source)),
        }
    }
    listed
}

/// Rows that break a check of every case.
#[derive(Default)]
pub struct Listed {
    pub first: Option<Row>,
    pub rows: Witnesses,
}

impl Listed {
    pub fn push(&mut self, row: &Row) {
        self.first.get_or_insert_with(|| row.clone());
        self.rows.push_row(row);
    }
}

impl From<Vec<&Row>> for Listed {
    fn from(rows: Vec<&Row>) -> Listed {
        let mut listed = Listed::default();
        rows.into_iter().for_each(|row| listed.push(row));
        listed
    }
}

/// An expectation, and what it selected.
#[derive(Clone)]
pub struct Selected<'a> {
    pub expectation: &'a Expectation,
    /// It can select the rows again.
    pub matching: Rc<Matching<'a>>,
    pub count: usize,
    pub holds: bool,
}

impl Selected<'_> {
    /// Gives the rows all at once, which is for subjects that have few.
    pub fn rows(&self) -> Vec<Row> {
        self.matching.select(&self.expectation.selection, FieldSet::ALL)
    }
}

pub struct Checked<'a> {
    pub findings: Vec<Finding<'a>>,
    pub selected: Vec<Selected<'a>>,
    /// It knows the named selections.
    pub matching: Matching<'a>,
}

/// Expectations share a pass over the records, up to one that compares its rows with what an earlier one selects.
pub fn of_expectations<'a>(spec: &Spec, expectations: &'a [Expectation], evidence: &'a Evidence<'a>) -> Checked<'a> {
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
    let expectations = spec.expect.iter().chain(spec.known_bug.iter().flat_map(|bug| &bug.expect));
    let terms = expectations.flat_map(|expectation| expectation.terms(true));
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
        let wanted = of_records.iter().fold(FieldSet::NONE, |wanted, check| wanted.and(check.fields()));
        evidence.each(Subject::Records, wanted, |row| of_records.iter_mut().for_each(|check| check.offer(row)));
    }
    for check in of_results {
        evidence.each(check.expectation.selection.subject, FieldSet::ALL, |row| check.offer(row));
    }
}

impl<'a> Checked<'a> {
    fn add(&mut self, spec: &Spec, mut check: Check<'a>) {
        let mut own = check.finish();
        let Check { expectation, matching, summary, .. } = check;
        // A doubt belongs to no expectation's own findings, so that no known bug excuses it.
        let mut of_rows = matching.take_doubts();
        of_rows.sort_by_key(|doubt| doubt.at);
        if spec.capture.is_some() {
            stored::check(expectation, &matching);
        }
        of_rows.into_iter().for_each(|Undecidable { at, field, message }| matching.doubt(at, &field, || message));
        let doubts = matching.take_doubts();
        own.retain(|finding| {
            doubts.iter().all(|doubt| finding.quote.as_ref().is_none_or(|quote| quote.at != doubt.at))
        });
        let (index, holds, count) = (self.selected.len(), own.is_empty() && doubts.is_empty(), summary.count);
        let doubts = doubts.into_iter().map(|doubt| of_doubt(expectation, doubt));
        for mut finding in doubts.chain(own.into_iter().map(|finding| Finding { expectation: Some(index), ..finding }))
        {
            if let FailureKey::Expectation(key) = &mut finding.failure.key {
                key.earlier = self.selected.iter().filter(|earlier| can_fail_as(earlier.expectation, key)).count();
            }
            self.findings.push(finding);
        }
        if let Some(name) = &expectation.name {
            matching.name(name, summary);
        }
        self.selected.push(Selected { expectation, matching: matching.into(), count, holds });
    }
}

/// Whether an expectation could have a failure with this key, which a later one must then be told from. That a
/// selection is empty is one fact, however many expectations find it.
fn can_fail_as(expectation: &Expectation, key: &ExpectationKey) -> bool {
    let is_field = |path: &Path| key.field == Some(path.to_string());
    let gives_key = |asserted: &Asserted| match &asserted.assertion.paths()[..] {
        [only] if asserted.is_indivisible() => is_field(only),
        _ if asserted.is_indivisible() => key.field.is_none(),
        paths => key.field.is_none() || paths.iter().copied().any(is_field),
    };
    let has_assertion = match key.assertion.as_deref() {
        None => false,
        Some(ExpectationKey::INCOMPARABLE) => key.field.is_none() || expectation.paths().any(is_field),
        Some(name) => expectation.assertions.iter().any(|asserted| asserted.key == name && gives_key(asserted)),
    };
    has_assertion && expectation.selection.key() == key.selection
}

fn of_doubt<'a>(expectation: &Expectation, Undecidable { at, field, message }: Undecidable) -> Finding<'a> {
    let key = FailureKey::Expectation(ExpectationKey {
        selection: expectation.selection.key(),
        assertion: Some(ExpectationKey::INCOMPARABLE.to_owned()),
        field: Some(field).filter(|field| !field.is_empty()),
        earlier: 0,
    });
    let quote = Quote { at, from: expectation.selection.at, label: "this cannot be decided".to_owned() };
    Finding { quote: Some(quote), ..Finding::plain(Failure::new(key, message)) }
}

/// Checks what must hold in every case, except as these expectations allow otherwise.
pub fn of_invariants<'a>(spec: &Spec, evidence: &'a Evidence<'a>, selected: &[Selected<'a>]) -> Vec<Finding<'a>> {
    let mut findings = invariants::check(evidence, selected);
    // One of the laws accounts for loss.
    findings.extend(if spec.laws { laws::check(spec, evidence) } else { loss::check(spec, evidence, selected) });
    findings
}

//! Collects the failures of a case: those of its expectations, and of what must hold in every case.

use super::evidence::{Evidence, Matching, Row};
use super::{Failure, assertions, invariants};
use crate::spec::expect::{Expectation, Path, Subject};
use crate::spec::syntax::{Location, Source};

/// A failure, with the part of the spec and the rows that a report shows for it.
pub struct Finding<'a> {
    pub failure: Failure,
    pub quote: Option<Quote>,
    /// The rows that show it, each with its index among the `total` that were selected.
    pub rows: Vec<(usize, &'a Row)>,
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

impl Finding<'_> {
    /// Makes a finding that has no place in the spec and no rows.
    pub fn plain(failure: Failure) -> Self {
        Finding { failure, quote: None, rows: Vec::new(), total: 0, subject: Subject::Records, fields: Vec::new() }
    }

    pub fn to_failure(&self, source: &Source) -> Failure {
        match &self.quote {
            Some(quote) => self.failure.clone().at(source, quote.at),
            None => self.failure.clone(),
        }
    }
}

pub struct Checked<'a> {
    pub findings: Vec<Finding<'a>>,
    /// The number of rows that each expectation selected.
    pub selected: Vec<usize>,
}

pub fn check<'a>(expectations: &[Expectation], evidence: &'a Evidence) -> Checked<'a> {
    let mut matching = Matching::new(evidence);
    let mut findings = invariants::check(expectations, evidence);
    let mut selected = Vec::new();
    for expectation in expectations {
        let rows = matching.select(&expectation.selection);
        findings.extend(assertions::check(expectation, &rows, &matching));
        selected.push(rows.len());
        if let Some(name) = &expectation.name {
            matching.name(name, rows);
        }
    }
    Checked { findings, selected }
}

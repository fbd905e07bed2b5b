//! Collects the failures of a case: those of its expectations, and of what must hold in every case.

use super::evidence::{Evidence, Matching, Row};
use super::{assertions, invariants};
use crate::spec::expect::{Expectation, Path};
use crate::spec::syntax::NodeId;

pub struct Failure<'a> {
    pub headline: String,
    pub place: Option<Quote>,
    /// The rows that show it, each with its index among the `total` that were selected.
    pub rows: Vec<(usize, &'a Row)>,
    pub total: usize,
    pub noun: &'static str,
    /// The fields that matter to it.
    pub fields: Vec<Path>,
}

/// The part of the spec to quote.
pub struct Quote {
    pub node: NodeId,
    /// Where the quotation starts.
    pub from: NodeId,
    pub label: String,
}

impl Failure<'_> {
    pub fn plain(headline: String, place: Option<Quote>) -> Self {
        Failure { headline, place, rows: Vec::new(), total: 0, noun: "record", fields: Vec::new() }
    }
}

pub struct Checked<'a> {
    /// All of them, not just the first.
    pub failures: Vec<Failure<'a>>,
    /// How many rows each expectation selected.
    pub selected: Vec<usize>,
}

pub fn check<'a>(expectations: &[Expectation], evidence: &'a Evidence) -> Checked<'a> {
    let mut matching = Matching::new(evidence);
    let mut failures = invariants::check(expectations, evidence);
    let mut selected = Vec::new();
    for expectation in expectations {
        let rows = matching.select(&expectation.selection);
        failures.extend(assertions::check(expectation, &rows, &matching));
        selected.push(rows.len());
        if let Some(name) = &expectation.name {
            matching.name(name, rows);
        }
    }
    Checked { failures, selected }
}

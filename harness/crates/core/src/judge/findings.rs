//! Collects the failures of a case: those of its expectations, and of what must hold in every case.

use super::Failure;
use super::evidence::{Matching, Row, Witnesses};
use crate::spec::expect::{Asserted, Expectation, Path, Subject};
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

//! What the judge's checks return: findings, and what each expectation selected.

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
    /// The index of the expectation that failed. It is `None` for a finding that no expectation owns.
    pub expectation: Option<usize>,
    /// The assertion that failed, if the finding has one.
    pub asserted: Option<&'a Asserted>,
    /// The field that the assertion failed for, if there is just one.
    pub field: Option<Path>,
    pub quote: Option<Quote>,
    /// A line of advice.
    pub help: Option<&'static str>,
    /// The rows that the report shows, each with its index among the `total` rows that were selected.
    pub rows: Witnesses,
    pub total: usize,
    pub subject: Subject,
    /// The fields that the report shows in those rows.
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

    /// Makes a finding whose report shows `field` in these rows. Returns `None` if there are no rows.
    pub fn showing(failure: Failure, rows: impl Into<Listed>, field: FieldInfo) -> Option<Finding<'a>> {
        let Listed { first, rows } = rows.into();
        let (subject, total, fields) = (first.as_ref()?.subject(), rows.count, vec![Path::of(field)]);
        let failure = Failure { rows: Some(first?.kind_name()), fields: vec![field.name.to_owned()], ..failure };
        Some(Finding { rows, total, subject, fields, ..Finding::plain(failure) })
    }

    /// Records in the failure that `rows` counts all the wrong rows, out of `total`.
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

/// Converts findings to failures. With `each` there may be millions, so after the first hundred only one more failure
/// is listed for each key, and the rest are counted in `more`. No key is ever left out.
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

/// The rows that break an invariant or a law.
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
    /// The matching context of the expectation, with which its rows can be selected again.
    pub matching: Rc<Matching<'a>>,
    pub count: usize,
    pub holds: bool,
}

impl Selected<'_> {
    /// Collects the selected rows in memory, so use it only where there are few.
    pub fn rows(&self) -> Vec<Row> {
        self.matching.select(&self.expectation.selection, FieldSet::ALL)
    }
}

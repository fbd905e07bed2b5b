//! One way in which a case failed, as data. Failures are stored in the JSON report and in result folders.

use super::FailureKey;
use super::wide::Wide;
use crate::spec::syntax::{Location, Source};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "StoredFailure", into = "StoredFailure")]
pub struct Failure {
    pub key: FailureKey,
    /// The failure in one line, for a person.
    pub message: String,
    pub file: Option<PathBuf>,
    pub line: Option<usize>,
    pub column: Option<usize>,
    pub wanted: Option<Compared>,
    pub seen: Option<Compared>,
    /// The kind of the rows that failed, as a transcript names it. For a failed step, this is the step's key.
    pub rows: Option<String>,
    /// The fields that are wrong in those rows. The list is empty if the number of rows is what failed.
    pub fields: Vec<String>,
    /// The value of the `each` field in the rows that fail.
    pub group: Option<String>,
    /// How many rows are wrong and how many were selected, for an assertion that each row must meet.
    pub wrong_rows: Option<(usize, usize)>,
    /// How many further failures with this key were left out of a long list.
    pub more: usize,
}

/// One side of a comparison: what was wanted, or what was seen.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Compared {
    /// The value in the spec's words, such as `4K`, `>= 1ms` or `EINVAL`.
    pub text: String,
    /// The value as a number, or the bound if the value is a comparison.
    pub number: Option<i128>,
    /// Whether the value is exactly `number` in every run, and is neither a bound nor derived from the run.
    pub is_exact: bool,
}

impl Compared {
    /// Makes a bound, such as `>= 1`.
    pub fn bound(comparison: &str, number: i128) -> Compared {
        Compared { text: format!("{comparison} {number}"), number: Some(number), is_exact: false }
    }

    /// Makes a value whose text need not be its digits, such as `4K` for 4096.
    pub fn spelt(text: String, number: Option<i128>) -> Compared {
        Compared { text, number, is_exact: number.is_some() }
    }
}

impl From<i128> for Compared {
    fn from(number: i128) -> Compared {
        Compared::spelt(number.to_string(), Some(number))
    }
}

impl From<usize> for Compared {
    fn from(number: usize) -> Compared {
        Compared::from(number as i128)
    }
}

impl From<String> for Compared {
    fn from(text: String) -> Compared {
        Compared::spelt(text, None)
    }
}

impl From<&str> for Compared {
    fn from(text: &str) -> Compared {
        text.to_owned().into()
    }
}

impl fmt::Display for Compared {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}

impl Failure {
    pub fn new(key: FailureKey, message: impl Into<String>) -> Failure {
        Failure {
            key,
            message: message.into(),
            file: None,
            line: None,
            column: None,
            wanted: None,
            seen: None,
            rows: None,
            fields: Vec::new(),
            group: None,
            wrong_rows: None,
            more: 0,
        }
    }

    pub fn comparing(self, wanted: impl Into<Compared>, seen: impl Into<Compared>) -> Failure {
        Failure { wanted: Some(wanted.into()), seen: Some(seen.into()), ..self }
    }

    /// Records that there were `seen` of something, such as lost records, where there should be none. The count varies
    /// between runs, so the 0 is treated as a bound.
    pub fn counting(self, seen: impl Into<Compared>) -> Failure {
        self.comparing(Compared { is_exact: false, ..Compared::from(0usize) }, seen)
    }

    pub fn at(self, source: &Source, at: Location) -> Failure {
        let Some(position) = source.position(at) else { return self };
        Failure {
            file: Some(position.path.to_owned()),
            line: Some(position.line),
            column: Some(position.column),
            ..self
        }
    }
}

/// The JSON form of a failure. `wanted` and `seen` are text, and their numbers have keys of their own.
#[derive(Serialize, Deserialize)]
struct StoredFailure {
    key: FailureKey,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    wanted: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    wanted_number: Option<Wide>,
    #[serde(skip_serializing_if = "Option::is_none")]
    wanted_bound: Option<Wide>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seen: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seen_number: Option<Wide>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rows: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    fields: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    group: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    wrong_rows: Option<(usize, usize)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    more: Option<usize>,
}

impl From<Failure> for StoredFailure {
    fn from(failure: Failure) -> StoredFailure {
        let Failure { key, message, file, line, column, wanted, seen, rows, fields, group, wrong_rows, more } = failure;
        let wanted_if = |is_exact| wanted.as_ref().filter(|wanted| wanted.is_exact == is_exact)?.number.map(Wide::new);
        StoredFailure {
            wanted_number: wanted_if(true),
            wanted_bound: wanted_if(false),
            wanted: wanted.map(|wanted| wanted.text),
            seen_number: seen.as_ref().and_then(|seen| seen.number).map(Wide::new),
            seen: seen.map(|seen| seen.text),
            more: (more > 0).then_some(more),
            key,
            message,
            file,
            line,
            column,
            rows,
            fields,
            group,
            wrong_rows,
        }
    }
}

impl From<StoredFailure> for Failure {
    fn from(stored: StoredFailure) -> Failure {
        let StoredFailure { key, message, file, line, column, rows, fields, group, wrong_rows, .. } = stored;
        let (is_exact, number) = (stored.wanted_number.is_some(), stored.wanted_number.or(stored.wanted_bound));
        let wanted = stored.wanted.map(|text| Compared { text, number: number.and_then(Wide::get), is_exact });
        let seen = stored.seen.map(|text| Compared::spelt(text, stored.seen_number.and_then(Wide::get)));
        Failure {
            key,
            message,
            file,
            line,
            column,
            wanted,
            seen,
            rows,
            fields,
            group,
            wrong_rows,
            more: stored.more.unwrap_or(0),
        }
    }
}

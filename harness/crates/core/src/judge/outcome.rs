//! What one run of one case came to, before snapshots and runner profiles have their say.

use super::{Failure, Measurement, Mutated, RowRun};
use crate::needs::Missing;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Pass,
    Skip,
    Xfail,
    Fail,
    Error,
}

/// A wrong result that is on record, and where it is tracked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "link", rename_all = "snake_case")]
pub enum Known {
    /// A spec's `known_bug`.
    Bug(String),
    /// An entry of a runner profile's `known_failures`.
    Failure(String),
}

impl Known {
    pub fn noun(&self) -> &'static str {
        match self {
            Known::Bug(_) => "known bug",
            Known::Failure(_) => "known failure",
        }
    }

    pub fn link(&self) -> &str {
        let (Known::Bug(link) | Known::Failure(link)) = self;
        link
    }

    /// Gives the reason of a case that it excuses.
    pub fn reason(&self, failure: &str) -> String {
        format!("{} {}: {failure}", self.noun(), self.link())
    }

    /// Gives the note for a case that passed in spite of it.
    pub fn unexpected_pass(&self) -> String {
        match self {
            Known::Bug(link) => format!("unexpected pass: this kernel is listed for the known bug {link}"),
            Known::Failure(link) => format!("unexpected pass: the profile lists it as the known failure {link}"),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub verdict: Verdict,
    /// One line that says why the case did not pass.
    pub reason: Option<String>,
    /// Plain text that follows the reason: the spec's lines, wanted and seen, the records.
    pub details: String,
    /// Every failure, if the verdict is fail or xfail.
    pub failures: Vec<Failure>,
    /// What makes the verdict xfail.
    pub known: Option<Known>,
    /// What should have shown here, if the case passed all the same.
    pub unexpected_pass: Option<Known>,
    /// What a skipped case lacked.
    pub missing: Option<Missing>,
    /// Facts that are worth a line in any report: what the hardware forced, a repeated run, an unexpected pass.
    pub notes: Vec<String>,
    /// The transcript is absent when nothing was recorded, or the spec says `snapshot: none`.
    pub transcript: Option<String>,
    /// The rows that the transcript was printed from.
    pub rows: Vec<RowRun>,
    pub measures: Vec<Measurement>,
    /// The items of the kernel's interface that this run asserted or, unless it passed, was to assert.
    pub covered: Vec<String>,
    /// What mutation its evidence showed, if that was asked for.
    pub mutated: Option<Mutated>,
}

impl Outcome {
    pub fn new(verdict: Verdict, reason: Option<String>) -> Outcome {
        Outcome {
            verdict,
            reason,
            details: String::new(),
            failures: Vec::new(),
            known: None,
            unexpected_pass: None,
            missing: None,
            notes: Vec::new(),
            transcript: None,
            rows: Vec::new(),
            measures: Vec::new(),
            covered: Vec::new(),
            mutated: None,
        }
    }

    pub fn failed(failure: Failure) -> Outcome {
        let reason = failure.message.clone();
        Outcome { failures: vec![failure], ..Outcome::new(Verdict::Fail, Some(reason)) }
    }

    pub fn error(reason: impl Into<String>) -> Outcome {
        Outcome::new(Verdict::Error, Some(reason.into()))
    }

    pub fn skip(missing: Missing) -> Outcome {
        let reason = missing.to_string();
        Outcome { missing: Some(missing), ..Outcome::new(Verdict::Skip, Some(reason)) }
    }
}

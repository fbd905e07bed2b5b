//! The outcome of one run of one case, before snapshots and runner profiles are applied.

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

/// A wrong result that is already known, with the link at which it is tracked.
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

    /// Returns the reason line of a case whose failure is excused.
    pub fn reason(&self, failure: &str) -> String {
        format!("{} {}: {failure}", self.noun(), self.link())
    }

    /// Returns the note for a case that passed although it was expected to fail.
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
    /// The known bug or known failure that makes the verdict xfail.
    pub known: Option<Known>,
    /// The known bug or known failure that was expected, if the case passed all the same.
    pub unexpected_pass: Option<Known>,
    /// The capability that a skipped case is missing.
    pub missing: Option<Missing>,
    /// Facts that every report shows, such as what the hardware forced, a repeated recording or an unexpected pass.
    pub notes: Vec<String>,
    /// The transcript is absent when nothing was recorded, or the spec says `snapshot: none`.
    pub transcript: Option<String>,
    /// The rows that the transcript was printed from.
    pub rows: Vec<RowRun>,
    pub measures: Vec<Measurement>,
    /// The items of the kernel's interface that this run asserted, or would have asserted if it had passed.
    pub covered: Vec<String>,
    /// The result of mutating the evidence, if that was asked for.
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

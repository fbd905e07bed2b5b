//! The outcome of one run of one case, before snapshots and runner profiles are applied.

use super::{Failure, Measurement, Mutated, RowRun};
use crate::needs::Missing;
use crate::spec::Bug;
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

/// A wrong result that is already known.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Known {
    /// A spec's `known_bug`.
    Bug(Box<Bug>),
    /// An entry of a runner profile's `known_failures`, with the link at which it is tracked.
    Failure { link: String },
}

impl Known {
    pub fn noun(&self) -> &'static str {
        match self {
            Known::Bug(_) => "known bug",
            Known::Failure { .. } => "known failure",
        }
    }

    /// Returns a bug's id, or else the link.
    pub fn name(&self) -> &str {
        match self {
            Known::Bug(bug) => bug.name(),
            Known::Failure { link } => link,
        }
    }

    pub fn bug(&self) -> Option<&Bug> {
        if let Known::Bug(bug) = self { Some(bug) } else { None }
    }

    /// Returns the reason line of a case whose failure is excused.
    pub fn reason(&self, failure: &str) -> String {
        match self.bug().and_then(Bug::meaning) {
            Some(meaning) => format!("{} {}: {meaning}; here, {failure}", self.noun(), self.name()),
            None => format!("{} {}: {failure}", self.noun(), self.name()),
        }
    }

    /// Returns the note for a case that passed although it was expected to fail.
    pub fn unexpected_pass(&self) -> String {
        match self {
            Known::Bug(bug) => format!("unexpected pass: this kernel is listed for the known bug {}", bug.name()),
            Known::Failure { link } => format!("unexpected pass: the profile lists it as the known failure {link}"),
        }
    }
}

/// A guest sends each outcome over a slow serial port, so empty members are left out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub verdict: Verdict,
    /// One line that says why the case did not pass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Plain text that follows the reason: the spec's lines, wanted and seen, the records.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub details: String,
    /// Every failure, if the verdict is fail or xfail.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failures: Vec<Failure>,
    /// The known bug or known failure that makes the verdict xfail.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub known: Option<Known>,
    /// The known bug or known failure that was expected, if the case passed all the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unexpected_pass: Option<Known>,
    /// Whether the case has a recorder or a `command` step.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub runs_program: bool,
    /// Whether the spec was loaded for one architecture, as a spec with `per_arch` is.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub needs_arch: bool,
    /// The capability that a skipped case is missing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub missing: Option<Missing>,
    /// Facts that every report shows, such as what the hardware forced, a repeated recording or an unexpected pass.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// The transcript is absent when nothing was recorded, or the spec says `snapshot: none`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub transcript: Option<String>,
    /// What a result folder keeps in place of the transcript, if the spec says `snapshot: none`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outline: Option<String>,
    /// The rows that the transcript was printed from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rows: Vec<RowRun>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub measures: Vec<Measurement>,
    /// How many rows each expectation selected. Only `covered` is worked out from it.
    #[serde(skip)]
    pub selected: Vec<usize>,
    /// The items of the kernel's interface that this run asserted, or would have asserted if it had passed. They are
    /// listed only if that was asked for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub covered: Vec<String>,
    /// The result of mutating the evidence, if that was asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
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
            runs_program: false,
            needs_arch: false,
            missing: None,
            notes: Vec::new(),
            transcript: None,
            outline: None,
            rows: Vec::new(),
            measures: Vec::new(),
            selected: Vec::new(),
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

//! What a step or the harness observed, before it is decoded.
//!
//! Captures store observations in their journal. After a change to these types, `journal/migration.rs` must still read
//! every earlier form.
//!
//! It is stored inside captures, so a change to these types needs a new version of the journal, or a default.

use crate::spec::results::{self, ResultKind};
use crate::spec::steps::{self, StepKind};
use serde::{Deserialize, Serialize};

/// One thing that a step or the harness observed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Observation {
    pub kind: ObservationKind,
    /// The step's name, or the name of the mark at which the harness read a control page or an event.
    pub name: Option<String>,
    pub event: Option<usize>,
    pub task: Option<String>,
    /// The id of the step that made the observation, if a step did.
    pub step: Option<u32>,
    /// One part for each of the event's file descriptors.
    pub parts: Vec<Part>,
}

/// What made an observation. The journal stores a kind as its name.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
pub enum ObservationKind {
    Step(&'static StepKind),
    /// The workload got a signal.
    Signal,
    /// A signal was still blocked when its task ended.
    Pending,
    /// The kernel refused a call that has no result of its own.
    Refusal,
    /// The harness read an event for the last time.
    Counter,
    /// The harness read an event at a program's mark.
    MarkRead,
    /// The harness copied a control page.
    Page,
}

impl ObservationKind {
    pub fn all() -> impl Iterator<Item = ObservationKind> {
        [
            Self::Signal,
            Self::Pending,
            Self::Refusal,
            Self::Counter,
            Self::MarkRead,
            Self::Page,
            Self::Step(&steps::PROGRAM_NOTE),
        ]
        .into_iter()
        .chain(steps::kinds().map(Self::Step))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Step(step) => step.name,
            Self::Signal => "signal",
            Self::Pending => "pending",
            Self::Refusal => "refusal",
            Self::Counter => "counter",
            Self::MarkRead => "mark_read",
            Self::Page => "page",
        }
    }

    pub fn result(self) -> &'static ResultKind {
        match self {
            Self::Step(step) => step.result(),
            Self::Signal => &results::SIGNAL,
            Self::Pending => &results::PENDING,
            Self::Refusal => &results::REFUSAL,
            Self::Counter => &results::COUNTER,
            Self::MarkRead => &results::READ,
            Self::Page => &results::PAGE,
        }
    }
}

impl From<ObservationKind> for &str {
    fn from(kind: ObservationKind) -> &'static str {
        kind.name()
    }
}

impl TryFrom<String> for ObservationKind {
    type Error = String;

    fn try_from(name: String) -> Result<ObservationKind, String> {
        let known = ObservationKind::all().find(|kind| kind.name() == name);
        known.ok_or_else(|| format!("this perfspec does not know the step `{name}`"))
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Part {
    /// What the call returned, which is a negated errno if it failed.
    pub result: i64,
    pub data: Vec<u8>,
    pub cpu: Option<u32>,
}

#[cfg(test)]
mod tests {
    use super::ObservationKind;
    use std::collections::HashSet;

    #[test]
    fn each_kind_of_observation_is_stored_under_a_name_of_its_own() {
        let mut seen = HashSet::new();
        for name in ObservationKind::all().map(ObservationKind::name) {
            assert!(seen.insert(name), "`{name}` names two steps, or a step and something that the harness sees");
        }
    }
}

//! One change to one case, and what it means for the review.

use super::measures::MeasureChange;
use crate::results::{CaseResult, worse};
use crate::suite::snapshot::same_text;
use perfspec_core::judge::{Failure, Verdict};

/// The order is that of a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    Regression,
    /// A case that has no snapshot keeps its verdict, and its outline changed.
    Unasserted,
    /// The results do not show whether anything got worse.
    Undecided,
    /// A waiver covers a change of one of the kinds above. Only a cause has this effect.
    Waived,
    /// The suite has a snapshot for each side's behaviour.
    Harmless,
    Fix,
    /// Both sides have the same known bug or known failure.
    SharedBug,
    StillFailing,
    /// The change is worth a look, but neither better nor worse: a case is new, or runs for the first time.
    Other,
    /// The new kernel did not run the case, and neither did the old one.
    Untested,
}

impl Effect {
    pub fn is_regression(self) -> bool {
        self <= Effect::Unasserted
    }

    pub fn needs_decision(self) -> bool {
        self <= Effect::Undecided
    }

    /// Whether the two sides differ at all.
    pub fn is_difference(self) -> bool {
        !matches!(self, Effect::SharedBug | Effect::Untested)
    }
}

/// What a change is about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Case,
    /// The two runs of a runner cannot be compared completely.
    WholeRun,
    /// A runner lacks the results of one side.
    MissingResults,
    UnfinishedRun,
    /// A pipeline noted that something went wrong with a runner.
    Trouble,
}

/// One change to one case, seen on one or more runners. `old` and `new` are the results of the first such runner.
#[derive(Clone)]
pub struct Change {
    pub name: String,
    pub(super) subject: Subject,
    pub(super) effect: Effect,
    pub(super) what: String,
    pub(super) old: Option<CaseResult>,
    pub(super) new: Option<CaseResult>,
    /// The measure, if that is what changed.
    pub(super) measure: Option<MeasureChange>,
    /// The indexes of the runners that show the change.
    pub(super) on: Vec<usize>,
}

impl Change {
    /// Makes a change that concerns a whole run or runner.
    pub(super) fn without_case(subject: Subject, name: String, effect: Effect, what: String, on: Vec<usize>) -> Change {
        Change { name, subject, effect, what, old: None, new: None, measure: None, on }
    }

    pub(super) fn is_of_case(&self) -> bool {
        self.subject == Subject::Case
    }

    /// Returns the new result, or the old one of a case that has vanished.
    pub(super) fn latest(&self) -> Option<&CaseResult> {
        self.new.as_ref().or(self.old.as_ref())
    }

    /// Whether the case ran and failed.
    pub fn is_failure(&self) -> bool {
        self.measure.is_none()
            && self.new.as_ref().is_some_and(|new| new.verdict == Verdict::Fail && new.lacks.is_none())
    }

    /// Whether a snapshot can stand for the change.
    pub fn fits_snapshot(&self) -> bool {
        self.measure.is_none()
            && self.new.as_ref().is_some_and(|new| {
                let has_changed = new.verdict == Verdict::Fail || self.transcripts().is_some();
                has_changed && new.verdict != Verdict::Xfail && new.expectations == Verdict::Pass && !new.is_outline
            })
    }

    /// Returns the transcript that the new one is shown against.
    pub fn old_transcript(&self) -> Option<&str> {
        self.old.as_ref()?.full_transcript()
    }

    pub(super) fn reason(&self) -> Option<&str> {
        let own = self.new.as_ref()?;
        // The cause has already said what the bug is.
        let of_bug = own.bug().filter(|bug| bug.title.is_some()).and(own.failures.first());
        of_bug.map(|failure| &failure.message).or(own.reason.as_ref()).map(String::as_str)
    }

    /// Lists the new or worse failures of a case that was failing already.
    pub(super) fn new_failures(&self) -> Vec<&Failure> {
        let both = self.old.as_ref().zip(self.new.as_ref()).filter(|(old, _)| !old.failures.is_empty());
        let both = both.filter(|_| self.effect == Effect::Regression && self.measure.is_none());
        both.map(|(old, new)| worse::worse_failures(old, new)).unwrap_or_default()
    }

    /// Returns the old and the new transcript, if they can be compared and they differ.
    pub(super) fn transcripts(&self) -> Option<(&str, &str)> {
        let new = self.new.as_ref().filter(|_| self.effect.is_difference() && self.effect != Effect::Other)?;
        changed_transcripts(self.old.as_ref()?, new)
    }

    /// Returns the failure's details, unless they would only repeat the difference between the two transcripts. The
    /// details are kept if the old transcript differed from the snapshot too, because accepting the new one then
    /// changes more than that difference shows.
    pub(super) fn details(&self) -> Option<&str> {
        let new = self.new.as_ref().filter(|new| new.is_bad() && self.effect == Effect::Regression)?;
        let is_snapshot = |old: &str| new.snapshot.as_deref().is_some_and(|snapshot| same_text(snapshot, old));
        let passed_before = self.old.as_ref().is_some_and(|old| old.verdict == Verdict::Pass && old.variant.is_some());
        let repeats_transcripts = new.expectations == Verdict::Pass
            && self.transcripts().is_some_and(|(old, _)| is_snapshot(old) || (passed_before && new.snapshot.is_none()));
        if repeats_transcripts || new.details.trim().is_empty() { None } else { Some(&new.details) }
    }
}

/// Returns the old transcript, and a new one that no old run had. Outlines are compared only if the runs of each side
/// agree on theirs, and not for a known bug, whose own expectations say how its result may vary.
pub fn changed_transcripts<'a>(old: &'a CaseResult, new: &'a CaseResult) -> Option<(&'a str, &'a str)> {
    let is_steady_outline =
        |side: &CaseResult| side.is_outline && side.bug().is_none() && side.other_transcripts.is_empty();
    let can_compare = !(old.is_outline || new.is_outline) || (is_steady_outline(old) && is_steady_outline(new));
    let changed = new.transcripts().find(|is| can_compare && !old.has_transcript(is))?;
    Some((old.transcript.as_deref()?, changed))
}

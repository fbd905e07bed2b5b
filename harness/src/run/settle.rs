//! Turns an outcome into a result, by applying the snapshot and the runner profile's allowed skips and known failures.

use crate::results::{CaseResult, RunHeader};
use crate::suite::snapshot::{self, InstaAssertion, SnapshotFile, SnapshotFolders};
use crate::suite::{KnownFailure, Profile, SpecFile, TranscriptId};
use crate::util::terminal::line_diff;
use anyhow::Result;
use perfspec_core::judge::{Failure, FailureKey, Known, Outcome, Verdict};
use perfspec_records::text::indented;
use std::borrow::Cow;

#[derive(Clone, Copy)]
pub enum Snapshots {
    Ignore,
    Compare,
    Update,
    /// Snapshots go through insta, as they do under `cargo test`.
    Insta(InstaAssertion),
}

pub struct Rules<'a> {
    pub snapshots: Snapshots,
    pub folders: &'a SnapshotFolders,
    pub profile: Option<&'a Profile>,
    pub header: &'a RunHeader,
}

impl Rules<'_> {
    /// Settles one run. `snapshot` keeps the case's snapshot from one run to the next, so that the file is read once.
    /// `--update` writes nothing yet, because a later run may still fail.
    pub fn settle(
        &self,
        name: &str,
        spec: &SpecFile,
        snapshot: &mut Option<SnapshotFile>,
        mut outcome: Outcome,
    ) -> CaseResult {
        let outline = outcome.outline.take();
        let skipped_for = outcome.missing.clone().filter(|_| outcome.verdict == Verdict::Skip);
        let mut result = CaseResult {
            spec: Some(spec.path.clone()),
            spec_name: Some(spec.name.clone()),
            ..CaseResult::new(name, outcome)
        };
        if let (Some(profile), Some(missing)) = (self.profile, skipped_for)
            && let Some(why) = profile.forbids_skip(name, &missing)
        {
            result.fail(Failure::new(FailureKey::Skip(missing.capability.to_string()), why));
        }
        if let Some(transcript) = result.transcript.clone().filter(|_| !matches!(self.snapshots, Snapshots::Ignore)) {
            match snapshot.take().map_or_else(|| self.snapshot_of(spec, name), Ok) {
                Ok(file) => self.check_snapshot(snapshot.insert(file), &transcript, &mut result),
                Err(error) if result.verdict == Verdict::Pass => result.set_error(&error),
                // An unreadable snapshot must not hide the failure of an expectation.
                Err(_) => {}
            }
        }
        let known = known_failures(self.profile, self.header);
        let transcript = match self.snapshots {
            // Only a profile's known failures need the digest, which is slow to compute for a long transcript.
            _ if self.profile.is_none() => TranscriptId::Ignored,
            Snapshots::Ignore => TranscriptId::Ignored,
            _ => TranscriptId::among(result.transcript.as_deref(), &known, &self.header.machine),
        };
        excuse(&known, &mut result, &transcript);
        // An outline has no part in the verdict, so it is added last.
        result.is_outline = outline.is_some();
        result.transcript = outline.or(result.transcript);
        result
    }

    /// Under `--update`, writes the transcript to the snapshot file if the case passed in every run.
    pub fn update_snapshot(&self, file: &SnapshotFile, result: &mut CaseResult) {
        let (Snapshots::Update, Verdict::Pass, Some(transcript)) = (self.snapshots, result.verdict, &result.transcript)
        else {
            return;
        };
        let is_as_written =
            file.is_built_in || file.text.as_ref().is_some_and(|text| snapshot::same_text(text, transcript));
        if file.matches(transcript) && (is_as_written || self.knows_wrong_transcript(&result.name)) {
            return;
        }
        result.snapshot_updated = !file.matches(transcript);
        let verb = if file.text.is_some() && !file.is_built_in { "updated" } else { "wrote" };
        match file.write(transcript) {
            Ok(()) => result.notes.push(format!("{verb} {}", file.path.display())),
            Err(error) => result.set_error(&error),
        }
    }

    fn snapshot_of(&self, spec: &SpecFile, case: &str) -> Result<SnapshotFile> {
        self.header.snapshot_among(&self.folders.variants(spec, case)?)
    }

    fn knows_wrong_transcript(&self, case: &str) -> bool {
        known_failures(self.profile, self.header).iter().any(|entry| entry.names_failure(case, &FailureKey::Snapshot))
    }

    fn check_snapshot(&self, file: &SnapshotFile, transcript: &str, result: &mut CaseResult) {
        let (matches, has_passed) = (file.matches(transcript), result.verdict == Verdict::Pass);
        let will_be_replaced = has_passed && matches!(self.snapshots, Snapshots::Update);
        if !matches && !will_be_replaced {
            result.snapshot = file.text_to_compare(transcript).map(Cow::into_owned);
        }
        if !has_passed {
            return;
        }
        result.variant = Some(snapshot::describe(file.scope.as_ref()));
        // A transcript that is known to be wrong must not become the snapshot.
        let is_known_wrong = file.text.is_some() && self.knows_wrong_transcript(&result.name);
        let remedy = match self.snapshots {
            _ if matches && (file.is_built_in || is_known_wrong) => return,
            _ if is_known_wrong => "remove its known failure from the profile",
            Snapshots::Update => return,
            Snapshots::Insta(assertion) if !file.passes_insta(transcript, assertion) => "run `cargo insta review`",
            Snapshots::Compare if !matches => "run again with --update",
            _ => return result.notes.extend(file.upgrade_note().filter(|_| matches)),
        };
        mismatch(result, file, transcript, remedy);
    }
}

fn mismatch(result: &mut CaseResult, file: &SnapshotFile, transcript: &str, remedy: &str) {
    let path = file.path.display();
    let kind = if file.is_built_in { "built-in snapshot" } else { "snapshot" };
    let (reason, evidence) = match file.text_to_compare(transcript) {
        Some(text) => (
            format!("the transcript differs from the {kind} {path}"),
            format!("- the snapshot\n+ this run\n{}", line_diff(&text, transcript)),
        ),
        None => (format!("the snapshot {path} is missing"), format!("transcript:\n{}", indented(transcript, "  "))),
    };
    let key = if file.text.is_some() { FailureKey::Snapshot } else { FailureKey::SnapshotMissing };
    result.fail(Failure { file: Some(file.path.clone()), ..Failure::new(key, reason) });
    result.details += &indented(&evidence, "  ");
    result.notes.push(format!("every expectation held; if this transcript is right, {remedy}"));
}

/// Lists the profile's known failures that apply to the run's kernel.
pub fn known_failures<'a>(profile: Option<&'a Profile>, header: &RunHeader) -> Vec<&'a KnownFailure> {
    profile.iter().flat_map(|profile| &profile.known_failures).filter(|entry| entry.is_on(header.release())).collect()
}

/// Turns a `fail` into an `xfail` if the entries cover all of its failures. A listed case that passes, or that fails
/// in another way, gets a note.
pub fn excuse(entries: &[&KnownFailure], result: &mut CaseResult, transcript: &TranscriptId) {
    let Some(listed) = entries.iter().find(|entry| entry.names(&result.name)) else { return };
    let covering = |failure: &Failure| entries.iter().find(|entry| entry.covers(&result.name, failure, transcript));
    let naming = |key: &FailureKey| entries.iter().find(|entry| entry.names_failure(&result.name, key));
    let mut others = Vec::from_iter(result.failures.iter().filter(|failure| covering(failure).is_none()));
    others.sort_by_key(|failure| naming(&failure.key).is_some());
    match (result.verdict, others.first()) {
        (Verdict::Pass, _) => {
            let known = result.unexpected_pass.insert(Known::Failure { link: listed.link.clone() });
            result.notes.push(known.unexpected_pass());
        }
        (Verdict::Fail, Some(other)) => {
            result.notes.push(match naming(&other.key) {
                None => format!("`{}` is not a key of the known failure {}", other.key, listed.link),
                Some(entry) => format!(
                    "the known failure {} has another {}; if this one is the same bug, list it too with \
                     `perfspec accept --known-failures`",
                    entry.link,
                    if entry.seen.is_empty() { "transcript" } else { "result" }
                ),
            });
            // The headline shows the new failure. The details start with the first failure, so they get its message.
            if let Some(first) = result.reason.replace(other.message.clone()).filter(|first| *first != other.message) {
                result.details.insert_str(0, &format!("  known: {first}\n"));
            }
        }
        (Verdict::Fail, None) => {
            let entry = result.failures.first().and_then(covering).unwrap_or(listed);
            let known = Known::Failure { link: entry.link.clone() };
            result.reason = Some(known.reason(result.reason.as_deref().unwrap_or_default()));
            (result.verdict, result.known) = (Verdict::Xfail, Some(known));
        }
        _ => {}
    }
}

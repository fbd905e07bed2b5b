//! The last word on a case: its snapshot, and what the runner's profile lets it skip or fail.

use crate::results::{CaseResult, RunHeader};
use crate::suite::snapshot::{self, InstaAssertion, SnapshotFile, SnapshotFolders};
use crate::suite::{Profile, SpecFile, TranscriptId};
use crate::util::terminal::line_diff;
use anyhow::Result;
use perfspec_core::judge::{Failure, FailureKey, Known, Outcome, Verdict};
use perfspec_records::text::indented;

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
    /// Settles one run. It writes no snapshot of `--update`, since a later run may yet fail.
    pub fn settle(&self, name: &str, spec: &SpecFile, outcome: Outcome) -> CaseResult {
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
        if let Err(error) = self.check_snapshot(spec, &mut result) {
            (result.verdict, result.reason) = (Verdict::Error, Some(format!("{error:#}")));
        }
        let transcript = match self.snapshots {
            // Only a profile's known failures need the digest, which is slow for a long transcript.
            _ if self.profile.is_none() => TranscriptId::Ignored,
            Snapshots::Ignore => TranscriptId::Ignored,
            _ => TranscriptId::of(result.transcript.as_deref()),
        };
        excuse(self.profile, &mut result, &transcript);
        result
    }

    /// Under `--update`, makes the transcript of a case that passed in every run its snapshot.
    pub fn update_snapshot(&self, spec: &SpecFile, result: &mut CaseResult) {
        let (Snapshots::Update, Verdict::Pass, Some(transcript)) = (self.snapshots, result.verdict, &result.transcript)
        else {
            return;
        };
        let written = self.snapshot_of(spec, &result.name).and_then(|file| {
            let is_cut = file.text.as_deref().is_some_and(snapshot::has_cut_bytes) && !file.is_built_in;
            if file.matches(transcript) && (!is_cut || self.knows_wrong_transcript(&result.name)) {
                return Ok(None);
            }
            file.write(transcript)?;
            let verb = if file.text.is_some() && !file.is_built_in { "updated" } else { "wrote" };
            Ok(Some(format!("{verb} {}", file.path.display())))
        });
        match written {
            Ok(note) => result.notes.extend(note),
            Err(error) => (result.verdict, result.reason) = (Verdict::Error, Some(format!("{error:#}"))),
        }
    }

    fn snapshot_of(&self, spec: &SpecFile, case: &str) -> Result<SnapshotFile> {
        self.folders.variants(spec, case)?.for_machine(|scope| self.header.is_within(scope))
    }

    fn knows_wrong_transcript(&self, case: &str) -> bool {
        let mut entries = self.profile.iter().flat_map(|profile| &profile.known_failures);
        entries.any(|entry| entry.names_failure(case, &FailureKey::Snapshot))
    }

    fn check_snapshot(&self, spec: &SpecFile, result: &mut CaseResult) -> Result<()> {
        let Some(transcript) = result.transcript.clone() else { return Ok(()) };
        if matches!(self.snapshots, Snapshots::Ignore) {
            return Ok(());
        }
        let file = self.snapshot_of(spec, &result.name);
        let text = file.as_ref().ok().filter(|file| !file.matches(&transcript)).and_then(|file| file.text.clone());
        result.snapshot =
            text.filter(|_| !matches!(self.snapshots, Snapshots::Update) || result.verdict != Verdict::Pass);
        if result.verdict != Verdict::Pass {
            return Ok(());
        }
        let file = file?;
        result.variant = Some(snapshot::describe(file.scope.as_ref()));
        let is_cut = file.text.as_deref().is_some_and(snapshot::has_cut_bytes);
        // A transcript that is known to be wrong must not become the snapshot.
        let is_known_wrong = file.text.is_some() && self.knows_wrong_transcript(&result.name);
        match self.snapshots {
            _ if (file.is_built_in || is_known_wrong) && file.matches(&transcript) => {}
            _ if is_known_wrong => mismatch(result, &file, &transcript, "remove its known failure from the profile"),
            Snapshots::Compare | Snapshots::Insta(_) if is_cut && file.matches(&transcript) => {
                let note = "holds only the start of long values; `perfspec run --update` stores them whole";
                result.notes.push(format!("{} {note}", file.path.display()));
            }
            Snapshots::Insta(assertion) if file.passes_insta(&transcript, assertion) => {}
            Snapshots::Insta(_) => mismatch(result, &file, &transcript, "run `cargo insta review`"),
            _ if file.matches(&transcript) => {}
            Snapshots::Update => {}
            _ => mismatch(result, &file, &transcript, "run again with --update"),
        }
        Ok(())
    }
}

fn mismatch(result: &mut CaseResult, file: &SnapshotFile, transcript: &str, remedy: &str) {
    let path = file.path.display();
    let kind = if file.is_built_in { "built-in snapshot" } else { "snapshot" };
    let (reason, evidence) = match &file.text {
        Some(text) => (
            format!("the transcript differs from the {kind} {path}"),
            format!("- the snapshot\n+ this run\n{}", line_diff(text, transcript)),
        ),
        None => (format!("the snapshot {path} is missing"), transcript.to_owned()),
    };
    let key = if file.text.is_some() { FailureKey::Snapshot } else { FailureKey::SnapshotMissing };
    result.fail(Failure { file: Some(file.path.clone()), ..Failure::new(key, reason) });
    result.details += &indented(&evidence, "  ");
    result.notes.push(format!("every expectation held; if this transcript is right, {remedy}"));
}

/// Turns a failure that the profile knows whole into an `xfail`. Any other result of a listed case gets a note.
pub fn excuse(profile: Option<&Profile>, result: &mut CaseResult, transcript: &TranscriptId) {
    let entries = profile.map_or(&[][..], |profile| &profile.known_failures);
    let Some(listed) = entries.iter().find(|entry| entry.names(&result.name)) else { return };
    let covering = |failure: &Failure| entries.iter().find(|entry| entry.covers(&result.name, failure, transcript));
    let naming = |key: &FailureKey| entries.iter().find(|entry| entry.names_failure(&result.name, key));
    let mut others = Vec::from_iter(result.failures.iter().filter(|failure| covering(failure).is_none()));
    others.sort_by_key(|failure| naming(&failure.key).is_some());
    match (result.verdict, others.first()) {
        (Verdict::Pass, _) => {
            let known = result.unexpected_pass.insert(Known::Failure(listed.link.clone()));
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
            // The headline is for what is new, and the details still start with the first failure.
            if let Some(first) = result.reason.replace(other.message.clone()).filter(|first| *first != other.message) {
                result.details.insert_str(0, &format!("  known: {first}\n"));
            }
        }
        (Verdict::Fail, None) => {
            let entry = result.failures.first().and_then(covering).unwrap_or(listed);
            let known = Known::Failure(entry.link.clone());
            result.reason = Some(known.reason(result.reason.as_deref().unwrap_or_default()));
            (result.verdict, result.known) = (Verdict::Xfail, Some(known));
        }
        _ => {}
    }
}

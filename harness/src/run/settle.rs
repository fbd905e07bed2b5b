//! The last word on a case: its snapshot, and what the runner's profile lets it skip.

use crate::results::{CaseResult, RunHeader};
use crate::suite::snapshot::{self, InstaAssertion, SnapshotFile, SnapshotFolders};
use crate::suite::{Profile, SpecFile, SpecStorage};
use crate::util::terminal::line_diff;
use anyhow::Result;
use perfspec_core::judge::{Failure, Outcome, Verdict};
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
            result.fail(Failure::new(format!("skip[{}]", missing.capability), why));
        }
        if let Err(error) = self.check_snapshot(spec, &mut result) {
            (result.verdict, result.reason) = (Verdict::Error, Some(format!("{error:#}")));
        }
        result
    }

    fn check_snapshot(&self, spec: &SpecFile, result: &mut CaseResult) -> Result<()> {
        let (Verdict::Pass, Some(transcript)) = (result.verdict, result.transcript.clone()) else { return Ok(()) };
        if matches!(self.snapshots, Snapshots::Ignore) {
            return Ok(());
        }
        let file = self
            .folders
            .variants(spec, &result.name)?
            .for_machine(&self.header.machine, self.header.runner.as_deref())?;
        result.variant = Some(snapshot::describe(file.scope.as_ref()));
        let is_cut = file.text.as_deref().is_some_and(snapshot::has_cut_bytes);
        match self.snapshots {
            Snapshots::Compare | Snapshots::Insta(_) if is_cut && file.matches(&transcript) => {
                let note = "holds only the start of long values; `perfspec run --update` stores them whole";
                result.notes.push(format!("{} {note}", file.path.display()));
            }
            Snapshots::Insta(assertion) if file.passes_insta(&transcript, assertion) => {}
            Snapshots::Insta(_) => mismatch(result, &file, &transcript, "run `cargo insta review`"),
            _ if file.matches(&transcript) && !is_cut => {}
            Snapshots::Update => {
                file.write(&transcript)?;
                let verb = if file.text.is_some() { "updated" } else { "wrote" };
                result.notes.push(format!("{verb} {}", file.path.display()));
            }
            _ if spec.storage == SpecStorage::Builtin => {
                mismatch(
                    result,
                    &file,
                    &transcript,
                    "keep the results with --out and `perfspec accept` them in a checkout",
                );
            }
            _ => mismatch(result, &file, &transcript, "run again with --update"),
        }
        Ok(())
    }
}

fn mismatch(result: &mut CaseResult, file: &SnapshotFile, transcript: &str, remedy: &str) {
    let path = file.path.display();
    let (reason, evidence) = match &file.text {
        Some(text) => (
            format!("the transcript differs from the snapshot {path}"),
            format!("- the snapshot\n+ this run\n{}", line_diff(text, transcript)),
        ),
        None => (format!("the snapshot {path} is missing"), transcript.to_owned()),
    };
    let key = if file.text.is_some() { "snapshot" } else { "snapshot.missing" };
    result.fail(Failure { file: Some(file.path.clone()), ..Failure::new(key, reason) });
    result.details += &indented(&evidence, "  ");
    result.notes.push(format!("every expectation held; if this transcript is right, {remedy}"));
}

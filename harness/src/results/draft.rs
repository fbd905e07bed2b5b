//! Drafts a profile's known failures from results.

use super::accept::RunnerResult;
use crate::suite::{KnownFailure, Profile, TranscriptId};
use anyhow::{Result, bail};
use perfspec_core::judge::{FailureKey, Verdict};

/// Returns entries that cover each failure of this case that the profile does not cover yet. An entry names the
/// transcripts of one runner, and the failures that came with them.
pub fn known_failures(
    case: &str,
    results: &[RunnerResult<'_>],
    profile: &Profile,
    link: &str,
) -> Result<Vec<KnownFailure>> {
    let mut entries = Vec::new();
    for RunnerResult { run, result, .. } in results.iter().filter(|one| one.is_chosen && one.result.is_bad()) {
        if result.verdict == Verdict::Error {
            let reason = result.reason.as_deref().unwrap_or_default();
            bail!("the case had an error in {}, and an error is not a failure of the kernel: {reason}", run.label);
        }
        let others = result.other_transcripts.iter().map(|text| Some(text.as_str()));
        let transcripts =
            Vec::from_iter([result.transcript.as_deref()].into_iter().chain(others).map(TranscriptId::of));
        let mut unlisted = Vec::new();
        for failure in &result.failures {
            let known = || profile.known_failures.iter().chain(&entries);
            match failure.key {
                _ if transcripts.iter().all(|own| known().any(|entry| entry.covers(case, failure, own))) => {}
                FailureKey::Unrecorded => bail!("these results have no failure keys; run the case again"),
                FailureKey::SnapshotMissing => bail!("the case has no snapshot; accept it without --known-failures"),
                FailureKey::Skip(_) => {
                    bail!("the case skipped; if this class lacks the capability, list that under `may_skip`")
                }
                _ => unlisted.push(failure),
            }
        }
        entries.extend(KnownFailure::exactly(case, &unlisted, &transcripts, link));
    }
    Ok(entries)
}

//! Decides which snapshot files to write for a set of reviewed results.

use super::{CaseResult, Run};
use crate::results;
use crate::suite::snapshot::migrate::same_stored_text;
use crate::suite::snapshot::{SnapshotFile, Variants};
use anyhow::{Result, bail, ensure};
use perfspec_core::judge::{FailureKey, Verdict};
use perfspec_core::needs::MachineFilter;
use std::collections::BTreeMap;
use std::path::Path;

/// One runner's result for the case.
#[derive(Clone, Copy)]
pub struct RunnerResult<'a> {
    pub run: &'a Run,
    pub result: &'a CaseResult,
    /// Whether the user chose to accept this result. A result that was not chosen only protects its snapshot from being
    /// replaced by the others.
    pub is_chosen: bool,
    /// The old transcript that `diff` or `review` showed this result's change against.
    pub shown_against: Option<&'a str>,
    /// The text that this result's snapshot should have.
    pub text: &'a str,
}

impl<'a> RunnerResult<'a> {
    fn class(self) -> Option<&'a str> {
        self.run.header.runner.as_deref()
    }
}

/// Returns the results that have a usable transcript. If the expectations failed in any chosen result, the whole case
/// is refused.
pub fn with_transcripts<'a>(candidates: &[RunnerResult<'a>]) -> Result<Vec<RunnerResult<'a>>> {
    let candidates = || candidates.iter().copied().filter(|candidate| candidate.result.verdict != Verdict::Xfail);
    if let Some(failed) = candidates().find(|one| one.is_chosen && results::is_bad(one.result.expectations)) {
        let reason = failed.result.reason.as_deref().unwrap_or_default();
        let is_unstable = failed.result.failures.iter().any(|failure| failure.key == FailureKey::SnapshotUnstable);
        ensure!(!is_unstable, "its transcript differs between the runs in {}", failed.run.label);
        bail!("its expectations did not hold in {}: {reason}", failed.run.label);
    }
    let has_transcript = |candidate: &RunnerResult<'_>| {
        (candidate.result.expectations == Verdict::Pass || !candidate.is_chosen)
            && candidate.result.full_transcript().is_some()
    };
    Ok(candidates().filter(has_transcript).collect())
}

/// Returns the files to write, with their new text, so that every chosen candidate would pass, and every other one
/// keeps the snapshot that it has.
pub fn decide<'a>(
    variants: &Variants,
    candidates: &[RunnerResult<'a>],
    scope: Option<&MachineFilter>,
) -> Result<Vec<(SnapshotFile, &'a str)>> {
    let (mut relevant, mut files) = (Vec::new(), Vec::new());
    for &candidate in candidates {
        let file = candidate.run.header.snapshot_among(variants)?;
        let mut known =
            [Some(candidate.text), candidate.result.snapshot.as_deref(), candidate.shown_against].into_iter().flatten();
        let present = known.find(|text| file.matches(text));
        if candidate.is_chosen {
            ensure!(
                present.is_some() || file.text.is_none() || candidate.shown_against.is_none(),
                "{} is not the transcript that its change was shown against, so more would change than was shown; \
                 review the case with `perfspec run`",
                file.path.display()
            );
            relevant.push(candidate);
        } else if let Some(text) = present {
            relevant.push(RunnerResult { text, ..candidate });
        } else {
            continue;
        }
        files.push(file);
    }
    let candidates = &relevant[..];
    if candidates.iter().all(|candidate| !candidate.is_chosen) {
        return Ok(Vec::new());
    } else if let Some(scope) = scope {
        return into_scope(variants.with_scope(Some(scope)), agreed(candidates)?, &files);
    }
    let mut by_file = BTreeMap::<&Path, (&SnapshotFile, Vec<RunnerResult<'a>>)>::new();
    for (file, &candidate) in files.iter().zip(candidates) {
        by_file.entry(&file.path).or_insert((file, Vec::new())).1.push(candidate);
    }
    let mut writes = Vec::new();
    for (file, candidates) in by_file.into_values() {
        match agreed(&candidates) {
            Ok(transcript) if file.matches(transcript) => {}
            Ok(transcript) => writes.push((file.clone(), transcript)),
            Err(disagreement) if file.scope.is_some() && !file.is_built_in => return Err(disagreement),
            Err(_) => writes.extend(by_class(variants, file, &candidates)?),
        }
    }
    Ok(writes)
}

/// Puts the transcript into the variant `file`, unless the snapshots that apply now, `current`, all have it already.
fn into_scope<'a>(
    file: SnapshotFile,
    transcript: &'a str,
    current: &[SnapshotFile],
) -> Result<Vec<(SnapshotFile, &'a str)>> {
    if current.iter().all(|current| current.matches(transcript)) {
        return Ok(Vec::new());
    }
    for other in current.iter().filter(|other| other.scope.is_some() && !other.is_built_in) {
        ensure!(
            other.path == file.path,
            "the variant {} applies there too; narrow its `on` first",
            other.path.display()
        );
    }
    Ok(vec![(file, transcript)])
}

/// Writes a variant for each runner class that differs from the default snapshot. Only runners without a class change
/// the default.
fn by_class<'a>(
    variants: &Variants,
    default: &SnapshotFile,
    candidates: &[RunnerResult<'a>],
) -> Result<Vec<(SnapshotFile, &'a str)>> {
    let mut classes = BTreeMap::<Option<&str>, Vec<RunnerResult<'a>>>::new();
    for &candidate in candidates {
        classes.entry(candidate.class()).or_default().push(candidate);
    }
    let (mut default, mut writes) = (default.clone(), Vec::new());
    for (class, candidates) in classes {
        let transcript = agreed(&candidates)?;
        if default.matches(transcript) {
            continue;
        }
        let scope = class.map(|class| MachineFilter { runner: Some(class.to_owned()), ..MachineFilter::default() });
        writes.push((scope.map_or_else(|| default.clone(), |scope| variants.with_scope(Some(&scope))), transcript));
        if class.is_none() {
            default.text = Some(transcript.to_owned());
        }
    }
    Ok(writes)
}

fn agreed<'a>(candidates: &[RunnerResult<'a>]) -> Result<&'a str> {
    let first = candidates[0];
    let Some(other) = candidates.iter().find(|other| !same_stored_text(other.text, first.text)) else {
        return Ok(first.text);
    };
    ensure!(first.result.name == other.result.name, "{} and {} disagree", first.result.name, other.result.name);
    let class = first.class().filter(|_| first.class() == other.class());
    let class = class.map_or_else(String::new, |class| format!(", both of class {class},"));
    let (one, other) = (&first.run.label, &other.run.label);
    bail!("{one} and {other}{class} disagree; if both are right, accept one at a time with --on-kernel or --on-arch")
}

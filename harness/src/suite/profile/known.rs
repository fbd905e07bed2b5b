//! The failures that a class of machine is known to have.

use crate::host::machine::Facts;
use crate::suite::KERNEL_LOG;
use crate::suite::case::without_core_type;
use crate::util::digest;
use perfspec_core::judge::{Failure, FailureKey, in_bytes_and_names};
use perfspec_core::needs::{KernelRange, KernelVersion};
use perfspec_core::number::parse_number;
use perfspec_records::text::matches_pattern;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KnownFailure {
    /// A pattern of case names.
    pub cases: String,
    pub link: String,
    /// The kernels that have the failure. `None` stands for all.
    pub kernel: Option<KernelRange>,
    /// Patterns of failure keys. If the list is empty, the entry covers any failure of those cases.
    pub keys: Vec<String>,
    /// Patterns or ranges of the value that a failure saw, or of its message if it compares no values. If the list is
    /// empty, any value is covered.
    pub seen: Vec<String>,
    /// The digests of the transcripts that go with the failure. If the list is empty, any transcript is covered.
    pub transcripts: Vec<String>,
}

/// Identifies a run's transcript, for comparison with a known failure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TranscriptId {
    Digest(String),
    Absent,
    /// The run is judged by its expectations alone.
    Ignored,
}

impl TranscriptId {
    pub fn of(transcript: Option<&str>) -> TranscriptId {
        transcript.map_or(TranscriptId::Absent, |text| TranscriptId::Digest(digest(text.trim_end())))
    }

    /// An entry from a release without pages and roles has the digest of the transcript in that release's words. Those
    /// releases ran only with the smallest pages.
    pub fn among(transcript: Option<&str>, entries: &[&KnownFailure], machine: &Facts) -> TranscriptId {
        let listed = || entries.iter().flat_map(|entry| &entry.transcripts);
        let earlier = transcript
            .filter(|_| listed().next().is_some() && machine.larger_page().is_none())
            .map(|text| digest(in_bytes_and_names(text).trim_end()));
        earlier
            .filter(|own| listed().any(|known| known == own))
            .map_or_else(|| TranscriptId::of(transcript), TranscriptId::Digest)
    }
}

impl KnownFailure {
    /// Makes entries that cover these failures of this case with these transcripts, and nothing else.
    pub fn exactly(case: &str, failures: &[&Failure], transcripts: &[TranscriptId], link: &str) -> Vec<KnownFailure> {
        let digests = transcripts
            .iter()
            .filter_map(|id| if let TranscriptId::Digest(own) = id { Some(own.clone()) } else { None });
        let digests = Vec::from_iter(digests);
        let mut by_key = BTreeMap::<&FailureKey, BTreeSet<Option<String>>>::new();
        for failure in failures {
            by_key.entry(&failure.key).or_default().insert(seen_pattern(failure, !digests.is_empty()));
        }
        // Keys share an entry if they have the same `seen` patterns and the same transcripts.
        let mut keys = BTreeMap::<(Vec<String>, Vec<String>), Vec<String>>::new();
        for (key, seen) in by_key {
            let seen = seen.into_iter().collect::<Option<_>>().unwrap_or_default();
            let transcripts = if *key == FailureKey::SnapshotUnstable { Vec::new() } else { digests.clone() };
            keys.entry((seen, transcripts)).or_default().push(literal(&key.to_string()));
        }
        let entry = |((seen, transcripts), keys)| KnownFailure {
            cases: literal(case),
            link: link.to_owned(),
            kernel: None,
            keys,
            seen,
            transcripts,
        };
        keys.into_iter().map(entry).collect()
    }

    pub fn is_on(&self, release: &str) -> bool {
        self.kernel.as_ref().is_none_or(|range| range.contains(&KernelVersion::of_release(release)))
    }

    pub fn names(&self, case: &str) -> bool {
        match case {
            // A pattern for many cases must not hide the kernel's warnings too.
            KERNEL_LOG => self.cases == KERNEL_LOG,
            _ => [case, &without_core_type(case)].iter().any(|name| matches(&self.cases, name)),
        }
    }

    pub fn names_failure(&self, case: &str, key: &FailureKey) -> bool {
        self.names(case) && (self.keys.is_empty() || self.keys.iter().any(|pattern| matches(pattern, &key.to_string())))
    }

    pub fn covers(&self, case: &str, failure: &Failure, transcript: &TranscriptId) -> bool {
        let is_own_transcript = match transcript {
            TranscriptId::Digest(digest) if self.transcripts.contains(digest) => true,
            TranscriptId::Ignored => true,
            _ => self.transcripts.is_empty(),
        };
        let is_seen = self.seen.is_empty() || self.seen.iter().any(|pattern| saw(failure, pattern));
        is_own_transcript && is_seen && self.names_failure(case, &failure.key)
    }
}

/// In a pattern, this sequence matches a literal `*`. A failure key has one if its selection contains a pattern.
const ESCAPED_STAR: &str = r"\*";

fn literal(text: &str) -> String {
    text.replace('*', ESCAPED_STAR)
}

/// Returns a pattern for the value that a failure saw, if its key and the transcript are not enough to identify it.
fn seen_pattern(failure: &Failure, has_transcript: bool) -> Option<String> {
    match (&failure.key, failure.telling_words(), failure.like_numbers()) {
        (FailureKey::KernelWarning(Some(_)), ..) => None,
        (_, Some(words), _) => {
            let pattern = Vec::from_iter(words.into_iter().map(|word| word.map_or("*".to_owned(), literal)));
            Some(pattern.join(" ").replace(" *", "*"))
        }
        (.., Some(range)) if !has_transcript => Some(format!("{}..{}", range.start(), range.end())),
        _ => None,
    }
}

/// Whether the value that a failure saw matches a pattern, or is a number in a range such as `6..9`.
fn saw(failure: &Failure, pattern: &str) -> bool {
    let range = pattern.split_once("..").and_then(|(low, high)| Some(parse_number(low)?..=parse_number(high)?));
    match range {
        Some(range) => failure.seen.as_ref().and_then(|seen| seen.number).is_some_and(|seen| range.contains(&seen)),
        None => matches(pattern, failure.seen_text()),
    }
}

fn matches(pattern: &str, text: &str) -> bool {
    matches_pattern(&pattern.replace(ESCAPED_STAR, "\0"), &text.replace('*', "\0"))
}

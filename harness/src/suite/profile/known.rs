//! The failures that a class of machine is known to have.

use crate::suite::KERNEL_LOG;
use crate::suite::case::without_core_type;
use crate::util::digest;
use perfspec_core::judge::{Failure, FailureKey};
use perfspec_records::text::matches_pattern;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KnownFailure {
    /// A pattern of case names.
    pub cases: String,
    pub link: String,
    /// Patterns of the failures' keys. With none, it covers any failure of those cases.
    pub keys: Vec<String>,
    /// Patterns of what the failures saw, or of their messages if they compare nothing. With none, anything does.
    pub seen: Vec<String>,
    /// The digests of the transcripts that go with the failure. With none, any transcript does.
    pub transcripts: Vec<String>,
}

/// What a run's transcript is, as far as a known failure asks.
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
}

impl KnownFailure {
    /// Makes entries that cover these failures of this case with this transcript, and nothing else.
    pub fn exactly(case: &str, failures: &[&Failure], transcript: &TranscriptId, link: &str) -> Vec<KnownFailure> {
        let mut keys = BTreeMap::<Option<String>, BTreeSet<String>>::new();
        for failure in failures {
            keys.entry(seen_pattern(failure)).or_default().insert(literal(&failure.key.to_string()));
        }
        let entry = |(seen, keys): (Option<String>, BTreeSet<String>)| KnownFailure {
            cases: literal(case),
            link: link.to_owned(),
            keys: keys.into_iter().collect(),
            seen: seen.into_iter().collect(),
            transcripts: if let TranscriptId::Digest(digest) = transcript { vec![digest.clone()] } else { Vec::new() },
        };
        keys.into_iter().map(entry).collect()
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
        let is_seen = self.seen.is_empty() || self.seen.iter().any(|pattern| matches(pattern, seen(failure)));
        is_own_transcript && is_seen && self.names_failure(case, &failure.key)
    }
}

/// A pattern says this for a `*` that stands for itself, as in the key of a selection that has a pattern of its own.
const ESCAPED_STAR: &str = r"\*";

fn literal(text: &str) -> String {
    text.replace('*', ESCAPED_STAR)
}

fn seen(failure: &Failure) -> &str {
    failure.seen.as_ref().map_or(&failure.message, |seen| &seen.text)
}

/// Gives a pattern for a failure whose key says too little to tell it from others, such as a crash from a hang. The
/// pattern leaves out the details after a `;`, and the numbers that differ from run to run.
fn seen_pattern(failure: &Failure) -> Option<String> {
    let varies: fn(&str) -> bool = match failure.key {
        FailureKey::Step { .. } | FailureKey::Workload => |word| word.contains("0x"),
        FailureKey::KernelWarning(None) | FailureKey::KernelLost => |word| word.contains(char::is_numeric),
        _ => return None,
    };
    let (start, rest) = seen(failure).split_once(';').map_or((seen(failure), ""), |(start, _)| (start, "*"));
    let word = |word| if varies(word) { "*".to_owned() } else { literal(word) };
    Some(Vec::from_iter(start.split(' ').map(word)).join(" ") + rest)
}

fn matches(pattern: &str, text: &str) -> bool {
    matches_pattern(&pattern.replace(ESCAPED_STAR, "\0"), &text.replace('*', "\0"))
}

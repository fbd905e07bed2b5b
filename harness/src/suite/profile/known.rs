//! The failures that a class of machine is known to have.

use crate::suite::KERNEL_LOG;
use crate::suite::case::without_core_type;
use crate::util::digest;
use perfspec_core::judge::FailureKey;
use perfspec_records::text::matches_pattern;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KnownFailure {
    /// A pattern of case names.
    pub cases: String,
    pub link: String,
    /// Patterns of the failures' keys. With none, it covers any failure of those cases.
    pub keys: Vec<String>,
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
    /// Makes an entry that covers these failures of this case with this transcript, and nothing else.
    pub fn exactly(case: &str, keys: &[&FailureKey], transcript: TranscriptId, link: &str) -> KnownFailure {
        let literal = |text: &str| text.replace('*', ESCAPED_STAR);
        let mut keys = Vec::from_iter(keys.iter().map(|key| literal(&key.to_string())));
        keys.sort();
        keys.dedup();
        let transcripts = if let TranscriptId::Digest(digest) = transcript { vec![digest] } else { Vec::new() };
        KnownFailure { cases: literal(case), link: link.to_owned(), keys, transcripts }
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

    pub fn covers(&self, case: &str, key: &FailureKey, transcript: &TranscriptId) -> bool {
        let is_own_transcript = match transcript {
            TranscriptId::Digest(digest) if self.transcripts.contains(digest) => true,
            TranscriptId::Ignored => true,
            _ => self.transcripts.is_empty(),
        };
        is_own_transcript && self.names_failure(case, key)
    }
}

/// A pattern says this for a `*` that stands for itself, as in the key of a selection that has a pattern of its own.
const ESCAPED_STAR: &str = r"\*";

fn matches(pattern: &str, text: &str) -> bool {
    matches_pattern(&pattern.replace(ESCAPED_STAR, "\0"), &text.replace('*', "\0"))
}

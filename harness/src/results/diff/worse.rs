//! What is news in a case that failed on both sides.

use crate::results::CaseResult;
use perfspec_core::judge::{Failure, FailureKey, Known, Verdict};

/// Lists the failures of `new` that `old` did not have, or had in a lesser form, with one of each kind. A failed
/// snapshot is left out, since the transcripts are compared with each other.
pub fn worse_failures<'a>(old: &CaseResult, new: &'a CaseResult) -> Vec<&'a Failure> {
    // The first result folders name only one failure of a known bug.
    let is_same_bug = matches!(new.known, Some(Known::Bug(_))) && old.known == new.known;
    if is_same_bug && old.failures.iter().any(|failure| failure.key == FailureKey::Unrecorded) {
        return Vec::new();
    }
    let is_news = |is: &Failure| {
        let [were, are] = [old, new].map(|side| Vec::from_iter(side.failures.iter().filter(|one| one.is_like(is))));
        let times = |all: &[&Failure]| all.iter().fold(all.len(), |sum, one| sum.saturating_add(one.more));
        match (&is.key, &were[..]) {
            (FailureKey::Snapshot | FailureKey::SnapshotMissing, _) => false,
            (_, []) => true,
            // A bug's own expectations say how wrong its result may be.
            _ if is_same_bug => false,
            (FailureKey::KernelWarning(_), _) => false,
            (key, [was, ..]) if was.key != *key => false,
            _ => {
                times(&are) > times(&were)
                    || is_new_group(&were, is)
                    || were.iter().all(|was| is.is_far_worse_than(was))
            }
        }
    };
    let mut news: Vec<&Failure> = Vec::new();
    for failure in &new.failures {
        if news.iter().all(|known| !known.is_like(failure)) && is_news(failure) {
            news.push(failure);
        }
    }
    news
}

/// Whether a group of an `each` fails that held before. Which CPU or which bare address fails may be chance, so only
/// a group with a name counts.
fn is_new_group(were: &[&Failure], is: &Failure) -> bool {
    let is_named = is.group.as_ref().is_some_and(|group| !group.starts_with(|symbol: char| symbol.is_ascii_digit()));
    is_named && were.iter().all(|was| was.group.is_some() && was.more == 0 && was.group != is.group)
}

/// Whether the share of the runs of `--repeat` that did not pass has risen by a half or more.
pub fn fails_far_more_often(old: &CaseResult, new: &CaseResult) -> bool {
    let passing = |result: &CaseResult| {
        let passes = result.runs.get(&Verdict::Pass).copied().unwrap_or(0);
        f64::from(passes) / result.runs.values().copied().map(f64::from).sum::<f64>()
    };
    passing(old) - passing(new) >= 0.5
}

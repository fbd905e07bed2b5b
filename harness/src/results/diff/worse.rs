//! Which failures of a case are news, where it failed on both sides.

use crate::results::CaseResult;
use perfspec_core::judge::{Failure, FailureKey, Known};

/// Lists the failures of `new` that `old` did not have, or had in a lesser form. Each key is listed once. A failed
/// snapshot is left out, since the transcripts are compared with each other.
pub fn worse_failures<'a>(old: &CaseResult, new: &'a CaseResult) -> Vec<&'a Failure> {
    // The first result folders name only one failure of a known bug.
    let is_same_bug = matches!(new.known, Some(Known::Bug(_))) && old.known == new.known;
    if is_same_bug && old.failures.iter().any(|failure| failure.key == FailureKey::Unrecorded) {
        return Vec::new();
    }
    let times = |result: &CaseResult, key: &FailureKey| -> usize {
        result.failures.iter().filter(|failure| failure.key == *key).map(|failure| failure.more.saturating_add(1)).sum()
    };
    let is_news = |is: &&Failure| match old.failures.iter().find(|was| is_same(was, is)) {
        _ if matches!(is.key, FailureKey::Snapshot | FailureKey::SnapshotMissing) => false,
        None => true,
        // A bug's own expectations say how wrong its result may be.
        Some(was) if is_same_bug || was.key != is.key || is_warning(is) => false,
        Some(was) => times(new, &is.key) > times(old, &is.key) || is_further_off(was, is),
    };
    let firsts = new.failures.iter().enumerate();
    let firsts = firsts.filter(|&(index, one)| new.failures[..index].iter().all(|earlier| !is_same(earlier, one)));
    firsts.map(|(_, failure)| failure).filter(is_news).collect()
}

fn is_warning(failure: &Failure) -> bool {
    matches!(failure.key, FailureKey::KernelWarning(_))
}

fn is_same(one: &Failure, other: &Failure) -> bool {
    match (&one.key, &other.key) {
        (FailureKey::Unrecorded | FailureKey::KernelWarning(_) | FailureKey::Workload, _)
        | (_, FailureKey::Unrecorded) => words(&one.message).eq(words(&other.message)),
        (FailureKey::Step { .. }, _) => one.key == other.key && one.seen == other.seen,
        _ => one.key == other.key,
    }
}

/// Gives a message's words without its numbers, since CPUs, pids, lines and offsets differ from boot to boot.
fn words(message: &str) -> impl Iterator<Item = &str> {
    let all = message.split(|symbol: char| !symbol.is_alphanumeric() && symbol != '_');
    all.filter(|word| word.starts_with(|symbol: char| !symbol.is_ascii_digit()))
}

/// A wrong count may vary a little from run to run, so it is worse only once it is twice as far from the right one.
fn is_further_off(was: &Failure, is: &Failure) -> bool {
    was.distance().zip(is.distance()).is_some_and(|(was, is)| is > was && is / 2 >= was)
}

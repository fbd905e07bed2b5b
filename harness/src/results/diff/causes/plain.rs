//! Describes the changes whose cause can be read directly from their results, such as a missing capability or a missing
//! runner.

use crate::results::KERNEL_LOG;
use crate::results::diff::{Change, Effect, Subject};
use perfspec_core::judge::{FailureKey, Verdict};
use perfspec_core::needs::Capability;
use perfspec_records::text::unwrapped;

fn plain(words: impl Into<String>, sentence: impl Into<String>) -> Option<(String, String)> {
    Some((words.into(), sentence.into()))
}

/// Returns the words of the cause's id and its sentence, if it is obvious. Changes with the same words share one cause.
pub(super) fn of(change: &Change) -> Option<(String, String)> {
    let (old, new) = (change.old.as_ref(), change.new.as_ref());
    let (was, is) = (old.map(|old| old.verdict), new.map(|new| new.verdict));
    if let Some(measure) = &change.measure {
        let promise =
            new.and_then(|new| new.about.as_deref()).map(|about| format!(". It stands for: {}", unwrapped(about)));
        let sentence = format!("The measure {} ({}){}", change.what, measure.amount(), promise.unwrap_or_default());
        return plain(format!("measure {}", change.what), sentence);
    }
    match (was, is, new) {
        _ if change.subject == Subject::UnfinishedRun => plain("unfinished runs", "Runs stopped before their end"),
        _ if change.effect == Effect::Undecided || change.subject == Subject::Trouble => {
            plain(&change.what, capitalised(&change.what))
        }
        (None, None, _) if change.effect == Effect::Other => plain("new runners", "Runners have no old results"),
        (None, None, _) => plain("missing runners", "Runners have no results that can be compared"),
        (_, _, Some(new)) if change.name == KERNEL_LOG => {
            let warning = change.new_failures().first().copied().or(new.failures.first());
            let sentence = warning.map(|warning| &warning.message).or(new.reason.as_ref());
            plain("kernel warning", capitalised(sentence.map_or("the kernel warned", String::as_str)))
        }
        _ if change.name == KERNEL_LOG => plain("no warning", "The kernel no longer warns"),
        (_, None, _) => plain("vanished", "Cases have vanished"),
        (_, _, Some(new)) if change.effect == Effect::Untested => {
            // Such a reason names details of its case, while a machine's lack is the same for all.
            let general = Capability::UNPROBED.iter().find(|(known, _)| Some(known.to_string()) == new.lacks);
            let own = new.reason.as_deref().and_then(|reason| Some(reason.split(';').next()?.split_once(": ")?.1));
            let why = general
                .map(|(known, why)| if *known == Capability::NewerKernel { "the kernel is too old" } else { *why })
                .or(own)
                .unwrap_or("they skipped");
            plain(general.and(new.lacks.as_deref()).unwrap_or(why), why)
        }
        (None, _, Some(new)) if !new.is_bad() => plain("new cases", "There are new cases"),
        (_, _, Some(new)) if new.lacks.is_some() => {
            let why = new.reason.as_deref().unwrap_or_default().split(';').next().unwrap_or_default();
            plain(format!("lacks {}", new.lacks.as_ref()?), format!("Cases can no longer run: {why}"))
        }
        (Some(Verdict::Skip), Some(Verdict::Pass | Verdict::Xfail), _) => {
            let capability = old.and_then(|old| old.lacks.as_deref()).unwrap_or("something");
            let sentence = match capability == Capability::NewerKernel.to_string() {
                true => "Cases of features that the old kernel lacks now run".to_owned(),
                false => format!("Cases that needed `{capability}` now run"),
            };
            plain(format!("has {capability}"), sentence)
        }
        (Some(Verdict::Fail | Verdict::Error), Some(Verdict::Xfail), _) if change.effect == Effect::Other => {
            plain("now known", "Failures are now known")
        }
        (.., Some(new))
            if new.failures.iter().any(|failure| failure.key == FailureKey::SnapshotMissing)
                && change.transcripts().is_none() =>
        {
            plain("no snapshot", "Cases have no snapshot")
        }
        _ => None,
    }
}

pub fn capitalised(text: &str) -> String {
    let mut symbols = text.chars();
    symbols.next().into_iter().flat_map(char::to_uppercase).chain(symbols).collect()
}

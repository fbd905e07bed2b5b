//! Brings result folders from earlier releases to the current form. No other file knows how those releases differed.
//!
//! They stored some facts only as prose, which is parsed here. Other facts were never stored, and can only be taken
//! from the results that an old folder is compared with.

use super::invocation::{BUILTIN, Flag, Guest, Invocation};
use super::{CaseResult, KERNEL_LOG, Run, RunHeader};
use crate::host::machine::Facts;
use crate::suite::snapshot::migrate::{is_outdated, respelt, upgraded};
use crate::suite::{CaseFeatures, SpecFile, builtin_specs};
use crate::util::secrets::without_secrets;
use perfspec_core::judge::{Failure, FailureKey, Known, Verdict, read_transcript};
use perfspec_core::number::parse_number;
use perfspec_core::spec::Bug;
use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;
use std::sync::{LazyLock, Mutex, PoisonError};

/// Hides the secrets on the kernel's command line, which earlier releases stored whole.
pub fn header(header: &mut RunHeader) {
    let line = &mut header.machine.identity.command_line;
    *line = line.as_deref().map(without_secrets);
}

/// The first release kept a capture for a known bug too, and did not name that capture in the result.
pub fn may_have_unnamed_capture(verdict: Verdict) -> bool {
    verdict == Verdict::Xfail
}

pub fn case(result: &mut CaseResult, machine: &Facts) {
    let reason = result.reason.clone().unwrap_or_default();
    let mut message = &*reason;
    if result.verdict == Verdict::Xfail
        && let Some((known, rest)) = known_in(&reason)
    {
        result.known.get_or_insert(known);
        message = rest;
    }
    if result.verdict == Verdict::Skip && result.lacks.is_none() {
        result.lacks = reason.split(':').next().map(|words| words.trim_start_matches("needs ").to_owned());
    }
    if matches!(result.verdict, Verdict::Fail | Verdict::Xfail) && result.failures.is_empty() {
        let messages = match &*result.name {
            KERNEL_LOG => Vec::from_iter(result.notes.iter().map(|warning| format!("the kernel warned: {warning}"))),
            _ => {
                let others = result.details.lines().filter_map(|line| line.strip_prefix("  and: "));
                [message].into_iter().chain(others).map(str::to_owned).collect()
            }
        };
        let key = match result.expectations {
            Verdict::Pass if reason.ends_with(" is missing") => FailureKey::SnapshotMissing,
            Verdict::Pass => FailureKey::Snapshot,
            _ => FailureKey::Unrecorded,
        };
        result.failures = messages.into_iter().map(|message| Failure::new(key.clone(), message)).collect();
    }
    if result.invocation.is_none() {
        result.failures.iter_mut().for_each(add_numbers);
        result.invocation = result.rerun.as_deref().and_then(invocation_in).or_else(|| plain_invocation(result));
        hide_secrets(result);
    }
    if result.bug().is_some_and(|bug| bug.id.is_none()) {
        describe(result);
    }
    if let Some((snapshot, transcript)) = result.snapshot.as_mut().zip(result.transcript.as_ref())
        && machine.larger_page().is_none()
    {
        *snapshot = upgraded(snapshot, transcript).into_owned();
    }
}

/// Earlier releases stored no promise, and only a link for a bug. For a built-in case, today's spec supplies them.
pub fn describe(result: &mut CaseResult) {
    static LOADED: LazyLock<Mutex<HashMap<String, Vec<CaseFeatures>>>> = LazyLock::new(Mutex::default);
    let is_due = result.about.is_none() && result.invocation.as_ref().is_some_and(Invocation::is_builtin);
    let Some(spec) = shipped_spec(result).filter(|_| is_due) else { return };
    let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    let cases = loaded.entry(spec.name.clone()).or_insert_with(|| spec.features());
    let Some(case) = cases.iter().find(|case| case.describes(&result.name)) else { return };
    result.about = Some(case.about.clone());
    if let (Some(Known::Bug(bug)), Some(facts)) = (&mut result.known, &case.bug) {
        **bug = facts.clone();
    }
}

fn shipped_spec(result: &CaseResult) -> Option<&'static SpecFile> {
    static SHIPPED: LazyLock<HashMap<String, SpecFile>> =
        LazyLock::new(|| builtin_specs(Path::new("")).into_iter().map(|spec| (spec.name.clone(), spec)).collect());
    SHIPPED.get(result.spec_name.as_ref()?).filter(|spec| Some(&spec.path) == result.spec.as_ref())
}

/// Fills in what the first release did not store, from the other side of a comparison. A run is copied only if it
/// needs a change, since one baseline may be shared by a whole fleet.
pub fn pair(old: &mut Rc<Run>, new: &mut Rc<Run>) {
    respell(old, new);
    respell(new, old);
    let is_incomplete = |case: &CaseResult| case.transcripts().any(is_outdated) || lacks_keys(case);
    if !old.cases.iter().chain(&new.cases).any(is_incomplete) {
        return;
    }
    let new_cases = Rc::make_mut(new).cases.iter_mut().map(|case| (case.name.clone(), case));
    let mut new_cases = HashMap::<String, &mut CaseResult>::from_iter(new_cases);
    for old in &mut Rc::make_mut(old).cases {
        let Some(new) = new_cases.get_mut(&old.name) else { continue };
        (old.stored_hash, new.stored_hash) = (None, None);
        restore_cut_values(old, new);
        restore_cut_values(new, old);
        match_failures(old, new);
    }
}

/// Gives a run that has bytes and register names the pages and roles of the other run.
fn respell(run: &mut Rc<Run>, other: &Run) {
    // The same specs give the same words. On a machine with larger pages, `4K` is not a page.
    if run.header.suite_hash == other.header.suite_hash || run.header.machine.larger_page().is_some() {
        return;
    }
    let theirs =
        HashMap::<_, _>::from_iter(other.cases.iter().filter_map(|case| Some((&case.name, case.transcript.as_ref()?))));
    for index in 0..run.cases.len() {
        let Some(words) = theirs.get(&run.cases[index].name) else { continue };
        let Some(text) = run.cases[index].transcript.as_ref().and_then(|own| respelt(own, words)) else { continue };
        let case = &mut Rc::make_mut(run).cases[index];
        for other in case.other_transcripts.iter_mut().chain(&mut case.snapshot) {
            *other = upgraded(other, words).into_owned();
        }
        (case.rows, case.transcript, case.stored_hash) = (read_transcript(&text), Some(text), None);
    }
}

fn lacks_keys(result: &CaseResult) -> bool {
    result.failures.iter().any(|failure| failure.key == FailureKey::Unrecorded)
}

fn restore_cut_values(result: &mut CaseResult, other: &CaseResult) {
    let Some(cut) = result.transcript.clone().filter(|text| is_outdated(text)) else { return };
    let mut restored = other.transcripts().map(|transcript| upgraded(&cut, transcript).into_owned());
    if let Some(first) = restored.next() {
        (result.rows, result.transcript) = (read_transcript(&first), Some(first));
        result.other_transcripts.extend(restored);
    }
}

/// A failure without a key has only its message, so nothing shows whether it got worse. Where the other side has a
/// failure with the same words, the old result takes the new failure, and the two then compare as equal.
fn match_failures(old: &mut CaseResult, new: &CaseResult) {
    // The first release named only one of the failures of a known bug.
    if lacks_keys(old) && old.shares_bug_with(new) {
        return old.failures.clone_from(&new.failures);
    }
    let is_among = |failure: &Failure, others: &[Failure]| {
        others.iter().any(|other| other.key != failure.key && other.is_like(failure))
    };
    let taken = Vec::from_iter(new.failures.iter().filter(|failure| is_among(failure, &old.failures)).cloned());
    old.failures.retain(|failure| !is_among(failure, &new.failures));
    old.failures.extend(taken);
}

/// Reads `known bug LINK: FAILURE`.
fn known_in(reason: &str) -> Option<(Known, &str)> {
    let (head, failure) = reason.split_once(": ")?;
    let bug = head.strip_prefix("known bug ").map(|link| Known::Bug(Box::new(Bug::with_link(link))));
    Some((bug.or_else(|| Some(Known::Failure { link: head.strip_prefix("known failure ")?.to_owned() }))?, failure))
}

/// Parses the numbers out of `wanted` and `seen`. A comparison or a sum has its value last, perhaps in parentheses.
fn add_numbers(failure: &mut Failure) {
    for value in failure.wanted.iter_mut().chain(&mut failure.seen).filter(|value| value.number.is_none()) {
        value.number = value.text.rsplit([' ', '(']).next().and_then(|last| parse_number(last.trim_end_matches(')')));
    }
}

/// Reads `perfspec [vm OPTIONS --] run SPECS OPTIONS`.
fn invocation_in(rerun: &str) -> Option<Invocation> {
    let words = shlex::split(rerun.strip_prefix("perfspec ")?)?;
    let (guest, run) = match words.iter().position(|word| word == "--") {
        Some(end) => {
            let mut options = flags(words.get(1..end)?).into_iter();
            (Some(Guest { kernel: options.next()?.value?, options: options.collect() }), words.get(end + 2..)?)
        }
        None => (None, words.get(1..)?),
    };
    let specs = Vec::from_iter(run.iter().take_while(|word| *word == BUILTIN || !word.starts_with("--")).cloned());
    let mut options = flags(&run[specs.len()..]);
    options.retain(|flag| !["exact", "filter"].contains(&&*flag.name));
    Some(Invocation { guest, cargo_test: None, specs, options })
}

fn hide_secrets(result: &mut CaseResult) {
    let Some(invocation @ Invocation { guest: Some(_), .. }) = &mut result.invocation else { return };
    let options = invocation.guest.iter_mut().flat_map(|guest| &mut guest.options);
    options
        .filter(|flag| flag.name == "append")
        .for_each(|flag| flag.value = flag.value.as_deref().map(without_secrets));
    result.rerun = Some(invocation.rerun(&result.name));
}

fn flags(words: &[String]) -> Vec<Flag> {
    let flag =
        |words: &[String]| Flag { name: words[0].trim_start_matches('-').to_owned(), value: words.get(1).cloned() };
    words.chunk_by(|_, next| !next.starts_with("--")).map(flag).collect()
}

fn plain_invocation(result: &CaseResult) -> Option<Invocation> {
    let path = result.spec.as_ref().filter(|_| result.spec_name.is_some())?;
    let argument = if shipped_spec(result).is_some() { BUILTIN.to_owned() } else { path.display().to_string() };
    Some(Invocation { specs: vec![argument], ..Invocation::default() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn migrated(mut stored: serde_json::Value) -> CaseResult {
        (stored["name"], stored["seconds"], stored["expectations"]) = ("a".into(), 0.into(), stored["verdict"].clone());
        let mut result = serde_json::from_value(stored).unwrap();
        case(&mut result, &Facts::default());
        result
    }

    #[test]
    fn bytes_are_read_as_pages_only_on_a_machine_with_the_smallest_pages() {
        let mut result = migrated(json!({ "verdict": "pass" }));
        (result.snapshot, result.transcript) = (Some("MMAP  len=4K\n".into()), Some("MMAP  len=1 page\n".into()));
        case(&mut result, &Facts { settings: [("page_size".into(), "16K".into())].into(), ..Facts::default() });
        assert_ne!(result.snapshot, result.transcript);
        case(&mut result, &Facts::default());
        assert_eq!(result.snapshot, result.transcript);
    }

    #[test]
    fn prose_becomes_data() {
        let known = migrated(json!({ "verdict": "xfail", "reason": "known bug https://a/b: it was 4: not 5" }));
        assert_eq!(known.known, Some(Known::Bug(Box::new(Bug::with_link("https://a/b")))));
        assert_eq!(known.failures, [Failure::new(FailureKey::Unrecorded, "it was 4: not 5")]);
        let skipped = migrated(json!({ "verdict": "skip", "reason": "needs thp: it is off; turn it on" }));
        assert_eq!(skipped.lacks.as_deref(), Some("thp"));
        let failure = json!({ "key": "samples.count", "message": "m", "wanted": ">= a.count (7)", "seen": "4" });
        let failed =
            migrated(json!({ "verdict": "fail", "failures": [failure], "transcript": "SAMPLE a  ip=b  x4\n" }));
        let Failure { wanted, seen, .. } = failed.failures[0].clone();
        assert_eq!((wanted.unwrap().number, seen.unwrap().number, failed.rows()[0].times), (Some(7), Some(4), 4));
    }

    #[test]
    fn a_stored_command_keeps_its_options() {
        for rerun in [
            "perfspec run specs --exact --filter a --runner lenient",
            "perfspec vm --kernel 'a b' --append 'x y' --cpus 4 -- run --builtin my --exact --filter a --no-snapshots --repeat 3",
        ] {
            assert_eq!(migrated(json!({ "verdict": "pass", "rerun": rerun })).invocation.unwrap().rerun("a"), rerun);
        }
        let rerun = "perfspec vm --kernel k --append token=swordfish -- run specs --exact --filter a";
        assert!(!migrated(json!({ "verdict": "pass", "rerun": rerun })).rerun.unwrap().contains("swordfish"));
    }
}

//! Compares runs on different architectures, where some differences say nothing about the kernel.

use super::Effect;
use super::classify::classify;
use crate::results::{CaseResult, Run, RunHeader, word};
use perfspec_arch::Arch;
use perfspec_core::judge::{Verdict, read_transcript};
use perfspec_core::needs::Capability;
use std::rc::Rc;

const SYSCALL_FIELD: &str = "__syscall_nr=";

pub fn archs_differ(old: &RunHeader, new: &RunHeader) -> bool {
    old.machine.arch != new.machine.arch
}

/// Like [`classify`], for two results from different architectures.
pub fn classify_across(old: &CaseResult, new: &CaseResult) -> Option<(Effect, String)> {
    let of_archs = Arch::RECORDED.into_iter().filter_map(Capability::of_arch).chain([Capability::BreakpointSignals]);
    let cannot_run = of_archs.into_iter().any(|capability| Some(capability.to_string()) == new.lacks);
    match classify(Some(old), Some(new))? {
        _ if cannot_run && new.verdict == Verdict::Skip => Some((Effect::Untested, word(Verdict::Skip).into())),
        (Effect::Unasserted, _) if new.needs_arch => {
            Some((Effect::Harmless, "the spec has other values for this architecture".into()))
        }
        other => Some(other),
    }
}

/// Writes the system calls in a run's outlines by name, because each architecture has its own numbers.
pub fn name_syscalls(run: &mut Rc<Run>) {
    let Some(facts) = Arch::named(&run.header.machine.arch).facts() else { return };
    let named = |word: &str| {
        let (path, number) = word.trim_end().split_once(SYSCALL_FIELD)?;
        let name = facts.syscall_name(number.parse().ok()?)?;
        Some(format!("{path}{SYSCALL_FIELD}{name}{}", &word[word.trim_end().len()..]))
    };
    for case in Rc::make_mut(run).cases.iter_mut().filter(|case| case.is_outline) {
        let Some(text) = case.transcript.as_ref().filter(|text| text.contains(SYSCALL_FIELD)) else { continue };
        let words = text.split_inclusive(char::is_whitespace);
        let text = String::from_iter(words.map(|word| named(word).unwrap_or_else(|| word.to_owned())));
        (case.rows, case.transcript, case.stored_hash) = (read_transcript(&text), Some(text), None);
    }
}

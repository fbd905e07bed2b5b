//! Formats a run's results for people and for CI pipelines.

#[cfg(feature = "cli")]
pub mod json;
#[cfg(feature = "cli")]
pub mod junit;
#[cfg(feature = "cli")]
pub mod kcidb;
#[cfg(feature = "cli")]
pub mod ktap;
pub mod pretty;
#[cfg(feature = "cli")]
pub mod tmt;

pub use pretty::case_report;

use super::Run;
use perfspec_records::text::{counted, one_line};
use std::collections::BTreeMap;

/// Returns the error message for a run in which every case skipped, with the most common reasons.
pub fn nothing_ran(reasons: impl Iterator<Item = String>) -> String {
    const SHOWN: usize = 3;
    let mut counts = BTreeMap::<String, usize>::new();
    reasons.for_each(|reason| *counts.entry(reason).or_default() += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let line = |(reason, count): &(String, usize)| format!("\n  {}: {}", counted(*count, "case"), one_line(reason));
    let lines: String = counts.iter().take(SHOWN).map(line).collect();
    format!("no case could run; `perfspec probe` lists all that is missing{lines}")
}

pub fn warn_if_log_unchecked(run: &Run) {
    if let Some(why) = &run.header.kernel_log_unchecked {
        crate::util::terminal::tell(format_args!("warning: {why}"));
    }
}

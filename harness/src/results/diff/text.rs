//! Formats the comparison as text, for a terminal.

use super::{Cause, Change, Comparison};
use crate::util::terminal::line_diff;
use perfspec_records::text::{indented, one_line, printable};

pub fn render(comparison: &Comparison) -> String {
    let mut text = String::new();
    for (side, summary) in comparison.sides() {
        text += &format!("{side}: {}\n", one_line(&summary));
    }
    text.extend(comparison.warnings.iter().map(|warning| format!("warning: {}\n", one_line(warning))));
    for (title, causes) in comparison.overview() {
        text += &format!("\n{title}\n");
        text.extend(causes.iter().map(|cause| format!("  {}\n", one_line(&cause.summary))));
    }
    for (title, causes) in comparison.sections() {
        text += &format!("\n{title}\n");
        for cause in causes {
            text += &format!("\n{}", heading(comparison, cause));
            text.extend(comparison.changes_of(cause).map(|change| entry(comparison, change)));
        }
    }
    if !comparison.measures.is_empty() {
        text += "\nMeasures\n";
    }
    for measure in &comparison.measures {
        text += &format!("  {}\n", one_line(&comparison.measure_line(measure)));
    }
    if !comparison.facts.is_empty() {
        text += "\nMachine facts\n";
    }
    for fact in &comparison.facts {
        let spread = comparison.spread(&fact.on).map_or_else(String::new, |spread| format!(" ({spread})"));
        text += &format!("  {}\n", one_line(&format!("{}: {} -> {}{spread}", fact.name, fact.old, fact.new)));
    }
    text + &format!("\n{}\n", comparison.headline())
}

pub fn heading(comparison: &Comparison, cause: &Cause) -> String {
    let line = |(label, value): (&str, String)| format!("  {:<10} {}\n", format!("{label}:"), one_line(&value));
    let advice: String = comparison.advice(cause).into_iter().map(line).collect();
    let gap = if advice.is_empty() { "" } else { "\n" };
    format!("{}\n{advice}{gap}", one_line(&cause.summary))
}

pub fn entry(comparison: &Comparison, change: &Change) -> String {
    let mut text = format!("  {}: {}\n", one_line(&change.name), one_line(&change.what));
    for line in &comparison.remarks(change) {
        text += &format!("    {}\n", one_line(line));
    }
    let diff = change.transcripts().map(|(old, new)| line_diff(old, new));
    for block in change.details().into_iter().chain(diff.as_deref()) {
        text += &indented(&printable(block.trim_end()), "    ");
    }
    text
}

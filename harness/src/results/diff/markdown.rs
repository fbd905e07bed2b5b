//! This format is for a merge request. Text from results that could be markup appears as code.

use super::Comparison;
use crate::util::terminal::line_diff;
use perfspec_records::text::{indented, one_line, printable};

/// Evidence stops at this length, to leave room for the names in a comment of 65,536 characters.
const EVIDENCE_BUDGET: usize = 40_000;
const LINES_PER_BLOCK: usize = 40;

pub fn render(comparison: &Comparison) -> String {
    let mut text = format!("## perfspec: {}\n\n", comparison.headline());
    for (side, summary) in comparison.sides() {
        text += &format!("- {side}: {}\n", prose(&summary));
    }
    let mut evidence = 0;
    for (title, changes) in comparison.sections() {
        text += &format!("\n### {title}\n\n");
        for change in changes {
            text += &format!("- **{}**: {}\n", code(&change.name), prose(&change.what));
            for line in &comparison.remarks(change) {
                text += &format!("  - {}\n", prose(line));
            }
            let mut blocks = Vec::new();
            if let Some(details) = change.details() {
                blocks.push(block("text", details));
            }
            if let Some((old, new)) = change.transcripts() {
                blocks.push(block("diff", &line_diff(old, new)));
            }
            for block in blocks {
                evidence += block.len();
                if evidence <= EVIDENCE_BUDGET {
                    text += &format!("\n{}\n", indented(&block, "  "));
                }
            }
        }
    }
    if !comparison.facts.is_empty() {
        text += "\n### Machine facts\n\n";
    }
    for fact in &comparison.facts {
        let spread = comparison.spread(&fact.on).map_or_else(String::new, |spread| format!(", {}", prose(&spread)));
        text += &format!("- {}: {} → {}{spread}\n", code(&fact.name), code(&fact.old), code(&fact.new));
    }
    if evidence > EVIDENCE_BUDGET {
        text += "\nSome evidence is left out for length. `--format html` shows all of it.\n";
    }
    text
}

/// Returns more backticks than the text has in a row.
fn fence(text: &str, least: usize) -> String {
    "`".repeat(least.max(text.split(|c| c != '`').map(str::len).max().unwrap_or(0) + 1))
}

fn code(text: &str) -> String {
    let (text, fence) = (one_line(text), fence(text, 1));
    let pad = if fence.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// Returns the text as it is, or as code if Markdown could take any of it for markup.
fn prose(text: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || " ,.:;()->".contains(c);
    if text.starts_with(char::is_alphabetic) && text.chars().all(is_plain) { text.to_owned() } else { code(text) }
}

fn block(language: &str, text: &str) -> String {
    let (text, fence) = (printable(text.trim_end()), fence(text, 3));
    let mut lines: Vec<&str> = text.lines().collect();
    let cut = format!("... {} more lines", lines.len().saturating_sub(LINES_PER_BLOCK));
    if lines.len() > LINES_PER_BLOCK {
        lines.splice(LINES_PER_BLOCK.., [cut.as_str()]);
    }
    format!("{fence}{language}\n{}\n{fence}", lines.join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_close_its_own_fence() {
        assert_eq!(code("a`` <b>\n# c"), "``` a`` <b>\\n# c ```");
        assert_eq!(block("text", "```\n<b>"), "````text\n```\n<b>\n````");
    }
}

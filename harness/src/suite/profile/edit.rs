//! Adds known failures to a profile's text, and leaves the rest as it was written.

use super::{KnownFailure, read};
use anyhow::{Context, Error, Result};
use serde_json::json;
use std::path::Path;

const KEY: &str = "known_failures:";

/// Formats an entry as one line of YAML.
pub fn spelled(entry: &KnownFailure) -> String {
    let listed = |name: &str, items: &[String]| match items {
        [] => String::new(),
        [only] => format!(", {name}: {}", json!(only)),
        _ => format!(", {name}: [{}]", Vec::from_iter(items.iter().map(|item| json!(item).to_string())).join(", ")),
    };
    let pins = listed("key", &entry.keys) + &listed("seen", &entry.seen) + &listed("transcript", &entry.transcripts);
    format!("{{ cases: {}{pins}, link: {} }}", json!(entry.cases), json!(entry.link))
}

/// Returns the file's bytes with the entries added at the start of its list. The result is parsed again as a check,
/// because YAML has more ways to write a list than this code handles.
pub fn with_known_failures(path: &Path, bytes: &[u8], entries: &[KnownFailure]) -> Result<Vec<u8>> {
    let mut expected = read::profile(path, bytes).map_err(Error::msg)?;
    expected.known_failures.splice(0..0, entries.iter().cloned());
    let edited = str::from_utf8(bytes).ok().map(|text| inserted(text, entries).into_bytes());
    edited.filter(|edited| read::profile(path, edited) == Ok(expected)).with_context(|| {
        let lines: String = entries.iter().map(|entry| format!("\n  - {}", spelled(entry))).collect();
        format!(
            "cannot edit {} in the style that it is written in; add these entries under `{KEY}` yourself:{lines}",
            path.display()
        )
    })
}

fn inserted(text: &str, entries: &[KnownFailure]) -> String {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let at = lines.iter().position(|line| line.starts_with(KEY)).unwrap_or_else(|| {
        lines.push(KEY.to_owned());
        lines.len() - 1
    });
    let value = lines[at][KEY.len()..].trim_start().to_owned();
    match value.strip_prefix('[').map(str::trim_start) {
        Some(rest) if !rest.starts_with(']') => {
            let items: String = entries.iter().map(|entry| format!("{}, ", spelled(entry))).collect();
            lines[at] = format!("{KEY} [{items}{rest}");
        }
        empty_list => {
            if let Some(rest) = empty_list {
                lines[at] = format!("{KEY}{}", &rest[1..]);
            }
            let next = lines[at + 1..].iter().find(|line| !matches!(line.trim().chars().next(), None | Some('#')));
            let margin = next.and_then(|line| line.split_once('-')).map(|(margin, _)| margin.to_owned());
            let margin = margin.filter(|margin| margin.trim().is_empty()).unwrap_or("  ".into());
            lines.splice(at + 1..at + 1, entries.iter().map(|entry| format!("{margin}- {}", spelled(entry))));
        }
    }
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    lines.join(line_end) + line_end
}

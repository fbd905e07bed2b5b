//! Prints a spec in the compact style of the built-in ones, with one line for each event, step and expectation.
//!
//! `serde_yaml` prints only block style, with one line for each value, which makes a spec several times as long.

use super::{Kind, Node};

const WIDTH: usize = 120;

pub fn print_briefly(document: &Node) -> String {
    let Kind::Map(entries) = &document.kind else { return format!("{}\n", inline(document)) };
    let entry = |(key, value): &(Node, Node)| {
        let is_expanded = matches!(key.as_str(), Some("events" | "workload" | "expect"));
        format!("{}:{}", inline(key), after_key(value, "  ", is_expanded))
    };
    entries.iter().map(entry).collect()
}

/// Prints what follows a key and its colon. The value stays on the key's line if it fits, unless `is_expanded` is set.
fn after_key(value: &Node, indent: &str, is_expanded: bool) -> String {
    let line = inline(value);
    match &value.kind {
        _ if !is_expanded && indent.len() + line.len() < WIDTH - 16 => format!(" {line}\n"),
        Kind::Text(text) if needs_no_quotes(text) => format!(" {text}\n"),
        Kind::List(items) if !items.is_empty() => {
            items.iter().fold("\n".to_owned(), |text, node| text + &item(node, indent))
        }
        Kind::Map(entries) if !entries.is_empty() && (is_expanded || value.entry("steps").is_some()) => {
            let entry = |(key, value): &(Node, Node)| {
                format!("{indent}{}:{}", inline(key), after_key(value, &format!("{indent}  "), false))
            };
            format!("\n{}", entries.iter().map(entry).collect::<String>())
        }
        _ => format!(" {line}\n"),
    }
}

fn item(node: &Node, indent: &str) -> String {
    match &node.kind {
        Kind::Map(entries) if entries.len() == 1 => {
            format!("{indent}- {}:{}", inline(&entries[0].0), after_key(&entries[0].1, &format!("{indent}    "), false))
        }
        _ => format!("{indent}- {}\n", inline(node)),
    }
}

fn inline(node: &Node) -> String {
    let entry = |(key, value): &(Node, Node)| format!("{}: {}", inline(key), inline(value));
    // In a list, a mapping with one entry needs no braces.
    let item = |node: &Node| match &node.kind {
        Kind::Map(entries) if entries.len() == 1 => entry(&entries[0]),
        _ => inline(node),
    };
    match &node.kind {
        Kind::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(item)).join(", ")),
        Kind::Map(entries) if entries.is_empty() => "{}".to_owned(),
        Kind::Map(entries) => format!("{{ {} }}", Vec::from_iter(entries.iter().map(entry)).join(", ")),
        Kind::Text(text) if !text.contains([',', '[', ']', '{', '}', '?']) && needs_no_quotes(text) => text.clone(),
        Kind::Text(text) => quoted(text),
        Kind::Integer(number @ 0x10_0000_0000..) if node.typed.is_none() => format!("{number:#x}"),
        _ => super::print(node).trim_end().to_owned(),
    }
}

/// Writes text in double quotes. A JSON string is valid YAML, except that YAML needs a few more characters escaped.
pub fn quoted(text: &str) -> String {
    let escaped = |symbol: char| match symbol {
        '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => {
            format!("\\u{:04x}", u32::from(symbol))
        }
        _ => symbol.to_string(),
    };
    serde_json::Value::from(text).to_string().chars().map(escaped).collect()
}

/// Whether YAML reads the text back unchanged without quotes around it.
fn needs_no_quotes(text: &str) -> bool {
    // No keyword is longer than `false`, so a longer word does not need the parser.
    let is_word = text.len() > 5 && text.chars().all(|symbol| symbol.is_ascii_alphabetic() || symbol == '_');
    is_word || super::parse(text, 0).is_ok_and(|node| node.as_str() == Some(text))
}

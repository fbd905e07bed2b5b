//! Text on its way to a person's terminal.

use std::borrow::Cow;
use std::io::Write;

/// Spells out control characters other than line ends and tabs, so that a name cannot steer the terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    escape_where(text, |c| c.is_control() && c != '\n' && c != '\t')
}

fn escape_where(text: &str, unsafe_char: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&unsafe_char) {
        return Cow::Borrowed(text);
    }
    text.chars().map(|c| if unsafe_char(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// A line on standard error. Unlike `eprintln!`, it survives a closed pipe or a full disk.
pub fn tell(line: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{}", printable(&line.to_string()));
}

//! Decides when two transcripts count as the same.

/// Compares two transcripts, and ignores white space at the end of a line or of the text.
pub fn same_text(one: &str, other: &str) -> bool {
    one.trim_end() == other.trim_end() || lines(one).eq(lines(other))
}

/// Text that was copied from a web page can have no-break spaces in place of plain ones, and the two look alike.
fn lines(text: &str) -> impl Iterator<Item = String> {
    text.trim_end().lines().map(|line| line.replace('\u{a0}', " ").trim_ascii_end().to_owned())
}

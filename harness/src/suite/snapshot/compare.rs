//! When two transcripts count as the same.

/// The first snapshots and result folders give a longer value as this many hex digits and `...(N bytes)`.
const DIGITS_KEPT: usize = 64;

/// Space at the end of a line or of the text does not count. A value that one side has cut is compared as far as it goes.
pub fn same_text(one: &str, other: &str) -> bool {
    let same = |one: &str, other: &str| lines(one).eq(lines(other));
    one.trim_end() == other.trim_end()
        || same(one, other)
        || ((has_cut_bytes(one) || has_cut_bytes(other)) && same(&cut_bytes(one), &cut_bytes(other)))
}

/// A text that was copied from a web page can have no-break spaces, which look like the plain ones that they replace.
fn lines(text: &str) -> impl Iterator<Item = String> {
    text.trim_end().lines().map(|line| line.replace('\u{a0}', " ").trim_ascii_end().to_owned())
}

pub fn has_cut_bytes(text: &str) -> bool {
    let digits_before = |end: usize| text[..end].bytes().rev().take_while(u8::is_ascii_hexdigit).count();
    text.match_indices("...(").any(|(at, _)| digits_before(at) == DIGITS_KEPT)
}

fn cut_bytes(text: &str) -> String {
    let cut = |piece: &str| {
        let digits = piece.bytes().take_while(u8::is_ascii_hexdigit).count();
        if digits > DIGITS_KEPT {
            format!("{}...({} bytes){}", &piece[..DIGITS_KEPT], digits / 2, &piece[digits..])
        } else {
            piece.to_owned()
        }
    };
    text.split_inclusive(|symbol: char| !symbol.is_ascii_hexdigit()).map(cut).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_counts_unless_one_side_was_stored_cut() {
        let start = "0a".repeat(32);
        let whole = |end: &str| format!("call data={start}{end} more");
        let cut = format!("call data={start}...(34 bytes) more");
        assert!(!same_text(&whole("0102"), &whole("0103")));
        assert!(same_text(&cut, &whole("0102")) && same_text(&whole("0103"), &cut));
        assert!(!same_text(&cut, &whole("010203")) && !same_text(&cut, &whole("0102").replace("=0a", "=0b")));
    }
}

//! Brings the text of an old snapshot to the current form.
//!
//! The first release cut a value of more than 32 bytes down to its start, followed by `...(N bytes)`. The rest of the
//! value was never stored, so it has to come from the transcript that the old text is compared with.
//!
//! Earlier releases also wrote every size in bytes and every register by its x86 name, where a transcript may now have
//! pages and roles. Only the transcript shows which words the spec has chosen.

use super::same_text;
use perfspec_core::judge::in_bytes_and_names;
use std::borrow::Cow;
use std::collections::{HashMap, VecDeque};

const DIGITS_KEPT: usize = 64;
const CUT_MARK: &str = "...(";

/// What a run says about a snapshot that still has cut values.
pub const UPGRADE_NOTE: &str = "holds only the start of long values; `perfspec run --update` stores them whole";

pub fn is_outdated(text: &str) -> bool {
    let digits_before = |end: usize| text[..end].bytes().rev().take_while(u8::is_ascii_hexdigit).count();
    text.match_indices(CUT_MARK).any(|(at, _)| digits_before(at) == DIGITS_KEPT)
}

pub fn upgraded<'a>(stored: &'a str, transcript: &str) -> Cow<'a, str> {
    let whole = with_whole_values(stored, transcript);
    respelt(&whole, transcript).map_or(whole, Cow::Owned)
}

/// Replaces each line of `stored` that says in bytes and names what a line of `transcript` says in pages and roles.
/// Returns `None` if there is no such line, or if `stored` has pages or roles itself.
pub fn respelt(stored: &str, transcript: &str) -> Option<String> {
    if same_text(stored, transcript) {
        return None;
    }
    let earlier = in_bytes_and_names(transcript);
    let lines = HashMap::<_, _>::from_iter(earlier.lines().zip(transcript.lines()).filter(|(was, is)| was != is));
    let is_due = stored.lines().any(|line| lines.contains_key(line)) && in_bytes_and_names(stored) == stored;
    is_due.then(|| stored.lines().map(|line| format!("{}\n", lines.get(line).unwrap_or(&line))).collect())
}

/// Replaces each cut value in `stored` with the next value in `transcript` that has the same start and length. A cut
/// value with no such partner stays as it is, and so shows as a difference.
pub fn with_whole_values<'a>(stored: &'a str, transcript: &str) -> Cow<'a, str> {
    if !is_outdated(stored) {
        return stored.into();
    }
    let mut whole_values = HashMap::<String, VecDeque<&str>>::new();
    for value in transcript.split(|symbol: char| !symbol.is_ascii_hexdigit()).filter(|hex| hex.len() > DIGITS_KEPT) {
        let cut = format!("{}{CUT_MARK}{} bytes)", &value[..DIGITS_KEPT], value.len() / 2);
        whole_values.entry(cut).or_default().push_back(value);
    }
    let mut restore = |piece: &str| {
        let (before, cut) = piece.split_at_checked(piece.rfind(CUT_MARK)?.checked_sub(DIGITS_KEPT)?)?;
        Some(format!("{before}{}", whole_values.get_mut(cut)?.pop_front()?))
    };
    let stored = stored.replace('\u{a0}', " ");
    stored.split_inclusive(" bytes)").map(|piece| restore(piece).unwrap_or_else(|| piece.to_owned())).collect()
}

/// Compares two transcripts of which either may have cut values.
pub fn same_stored_text(one: &str, other: &str) -> bool {
    same_text(&with_whole_values(one, other), &with_whole_values(other, one))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(end: &str) -> String {
        format!("call data={}{end} more\n", "0a".repeat(32))
    }

    #[test]
    fn every_byte_counts_unless_one_side_was_stored_cut() {
        let cut = line("...(34 bytes)");
        assert!(!same_stored_text(&line("0102"), &line("0103")));
        assert!(same_stored_text(&cut, &line("0102")) && same_stored_text(&line("0103"), &cut));
        assert!(same_stored_text(&cut, &cut) && !same_text(&cut, &line("0102")));
        assert!(!same_stored_text(&cut, &line("010203")));
        assert!(!same_stored_text(&cut, &line("0102").replace("=0a", "=0b")));
    }

    #[test]
    fn a_snapshot_in_bytes_matches_the_same_transcript_in_pages() {
        let (old, new) = ("MMAP  len=8K\nMMAP  len=4K\n", "MMAP  len=2 pages\nMMAP  len=1 page\n");
        assert_eq!(upgraded(old, new), new);
        assert_eq!(upgraded(new, old), new);
        assert_eq!(upgraded("MMAP  len=8K\nMMAP  len=16K\n", new), "MMAP  len=2 pages\nMMAP  len=16K\n");
        // This snapshot is from a machine with larger pages, where 4K is not a page.
        assert_ne!(upgraded("MMAP  len=2 pages\nMMAP  len=4K\n", new), new);
    }

    #[test]
    fn cut_values_are_restored_in_order_and_other_differences_stay() {
        let stored = line("...(34 bytes)").repeat(3) + "é...(1 bytes) old";
        let transcript = line("0102") + &line("0103") + "new";
        let expected = line("0102") + &line("0103") + &line("...(34 bytes)") + "é...(1 bytes) old";
        assert_eq!(upgraded(&stored, &transcript), expected);
    }
}

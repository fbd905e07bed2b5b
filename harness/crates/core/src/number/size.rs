//! Writes a size in bytes, or in the machine's own pages.

use super::tokens::{Token, tokens};
use perfspec_arch::PageSizes;
use serde::{Deserialize, Serialize};

/// Writes a size as `12K`, `2M`, `40` or `0x1123`.
pub fn size(bytes: i128) -> String {
    match [("G", 30), ("M", 20), ("K", 10)].into_iter().find(|(_, shift)| bytes != 0 && bytes % (1 << shift) == 0) {
        Some((unit, shift)) => format!("{}{unit}", bytes >> shift),
        None if bytes < 1024 => bytes.to_string(),
        None => format!("{bytes:#x}"),
    }
}

/// A unit whose size depends on the machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    Page,
    Huge,
}

impl Unit {
    /// Takes a word in lower case.
    pub fn named(word: &str) -> Option<Unit> {
        match word {
            "page" | "pages" => Some(Unit::Page),
            "huge" | "huge page" | "huge pages" => Some(Unit::Huge),
            _ => None,
        }
    }

    /// Returns the largest unit that a number in the text has.
    pub fn used_in(text: &str) -> Option<Unit> {
        let unit = |token| {
            let Token::Operand(operand) = token else { return None };
            let word = operand.trim_start_matches(|symbol: char| symbol.is_ascii_digit() || "-._".contains(symbol));
            Unit::named(&word.trim().to_lowercase()).filter(|_| word.len() < operand.len())
        };
        // Nearly every number has no such unit, and needs no splitting.
        text.contains(['p', 'P', 'h', 'H']).then(|| tokens(text).into_iter().filter_map(unit).max())?
    }

    pub fn bytes(self, pages: PageSizes) -> u64 {
        match self {
            Unit::Page => pages.page(),
            Unit::Huge => pages.huge(),
        }
    }
}

/// The largest unit in which to write sizes, and how large the units are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scale {
    pub unit: Unit,
    #[serde(flatten)]
    pub pages: PageSizes,
}

impl Scale {
    /// Splits a size that is not negative into huge pages, pages and bytes. A size that is a little below a whole unit is
    /// counted from there, because that is the same on every machine.
    fn parts(self, bytes: i128) -> [i128; 3] {
        const NEAR_BYTES: i128 = 256;
        const NEAR_PAGES: i128 = 16;
        let split = |amount: i128, unit: i128, near: i128| match amount % unit {
            rest if rest >= unit - near => (amount / unit + 1, rest - unit),
            rest => (amount / unit, rest),
        };
        let (pages, rest) = split(bytes, self.pages.page().max(1).into(), NEAR_BYTES);
        let (huge, pages) = match self.unit {
            Unit::Page => (0, pages),
            Unit::Huge => split(pages, (self.pages.huge() / self.pages.page().max(1)).max(1).into(), NEAR_PAGES),
        };
        [huge, pages, rest]
    }

    /// Whether the distance between two offsets is written in the same words on every machine, if the offsets are.
    pub fn has_plain_distance(self, one: i128, other: i128) -> bool {
        let [low, high] = [one.min(other), one.max(other)];
        let [from, to, distance] = [low, high, high.saturating_sub(low)].map(|bytes| self.parts(bytes));
        low < 0 || (0..3).all(|part| from[part] + distance[part] == to[part])
    }

    /// Writes a size as a spec would, such as `3 pages`, `1 huge+1 page+8` or `2 pages - 1`.
    pub fn write(self, bytes: i128) -> String {
        if bytes < 0 {
            return format!("-{}", self.write(bytes.saturating_neg()));
        }
        let [huge, pages, rest] = self.parts(bytes);
        let parts = [
            (huge, format!("{huge} huge")),
            (pages, format!("{} page{}", pages.abs(), if pages.abs() == 1 { "" } else { "s" })),
            (rest, size(rest.abs())),
        ];
        let mut text = String::new();
        for (amount, part) in parts.into_iter().filter(|(amount, _)| *amount != 0) {
            text += if amount < 0 {
                " - "
            } else if text.is_empty() {
                ""
            } else {
                "+"
            };
            text += &part;
        }
        if text.is_empty() { "0".to_owned() } else { text }
    }
}

#[cfg(test)]
mod tests {
    use super::super::parse_size;
    use super::*;
    use perfspec_arch::Target;

    #[test]
    fn a_size_is_written_in_the_same_words_on_every_target() {
        let in_pages = ["0", "8", "1 page", "3 pages+40", "2 pages - 1", "512 pages", "1 page+2K"];
        let in_huge = ["1 huge", "2 huge+1 page+8", "1 huge - 1 page", "1 huge - 8", "5 pages"];
        for pages in Target::all().map(Target::pages) {
            for (unit, texts) in [(Unit::Page, &in_pages[..]), (Unit::Huge, &in_huge[..])] {
                for text in texts {
                    assert_eq!(Scale { unit, pages }.write(parse_size(text, pages).unwrap()), *text);
                }
            }
        }
    }

    #[test]
    fn a_distance_is_plain_on_every_target_or_on_none() {
        let pairs =
            [("8", "2 pages+8", true), ("0", "1K", true), ("200", "2 pages - 200", false), ("2K", "1 page", false)];
        for pages in Target::all().map(Target::pages) {
            for (from, to, is_plain) in pairs {
                let [from, to] = [from, to].map(|text| parse_size(text, pages).unwrap());
                assert_eq!(Scale { unit: Unit::Page, pages }.has_plain_distance(from, to), is_plain);
            }
        }
    }

    #[test]
    fn only_a_number_has_a_unit() {
        assert_eq!(
            ["page", "huge+4K", "heap+2 pages", "1 page + 1huge"].map(Unit::used_in),
            [None, None, Some(Unit::Page), Some(Unit::Huge)]
        );
    }
}

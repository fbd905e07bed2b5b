//! Writes a transcript in the words that releases used before specs had pages and roles, so that it can be compared with
//! what they stored. They recorded only on x86-64.

use crate::number::{parse_size, size};
use perfspec_arch::{Arch, PageSizes};
use regex::{Captures, Regex};
use std::sync::LazyLock;

/// Gives sizes in bytes, and registers by their x86 names and in x86's order.
pub fn in_bytes_and_names(text: &str) -> String {
    const TERM: &str = "[0-9]+ (?:huge|pages?)";
    static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        let size = format!("{TERM}(?:(?:[+]| - )(?:{TERM}|0x[0-9a-f]+|[0-9]+K?))*");
        let all = [&size, "(regs_[a-z]+=[{] )([^}]*) [}]", "(regs_[a-z]+[.])([a-z0-9]+)"];
        all.map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
    });
    let [sizes, sets, paths] = &*PATTERNS;
    let text = sizes.replace_all(text, |found: &Captures<'_>| {
        parse_size(&found[0], PageSizes::SMALLEST).map_or_else(|| found[0].to_owned(), size)
    });
    let text = sets.replace_all(&text, |found: &Captures<'_>| format!("{}{} }}", &found[1], in_order(&found[2])));
    paths.replace_all(&text, |found: &Captures<'_>| format!("{}{}", &found[1], name_of(&found[2]))).into_owned()
}

fn name_of(word: &str) -> &str {
    Arch::X86_64.register_in_role(word).unwrap_or(word)
}

/// Takes members such as `abi=2 val0=1..3 step 1 pc=spin`.
fn in_order(members: &str) -> String {
    let mut pairs = Vec::<(&str, String)>::new();
    for word in members.split(' ') {
        match (word.split_once('='), pairs.last_mut()) {
            (Some((name, value)), _) => pairs.push((name, value.to_owned())),
            (None, Some((_, value))) => value.extend([" ", word]),
            (None, None) => return members.to_owned(),
        }
    }
    if pairs.iter().any(|(word, _)| name_of(word) != *word) {
        pairs.sort_by_key(|(word, _)| Arch::X86_64.register_bit(name_of(word)));
    }
    Vec::from_iter(pairs.into_iter().map(|(word, value)| format!("{}={value}", name_of(word)))).join(" ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn pages_and_roles_become_bytes_and_names() {
        let new = "SAMPLE a  addr=big+1 huge - 8..2 huge step 1 page regs_user={ abi=2 val2=3 pages pc=spin } regs_intr.val0=1";
        let old = "SAMPLE a  addr=big+0x1ffff8..4M step 4K regs_user={ abi=2 ip=spin r8=12K } regs_intr.bx=1";
        assert_eq!([new, old].map(super::in_bytes_and_names), [old, old]);
    }
}

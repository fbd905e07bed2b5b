//! Parses an event's modifiers, which are the letters after its last colon or slash.

use super::syntax::{Stated, Syntax, SyntaxError};
use perfspec_records::abi::attr::{self, Field};
use perfspec_records::abi::bits::sample;

const LETTERS: &str = "ukhGHIDepPS";
/// The modifiers that only affect the perf tool and never reach the kernel.
const TOOL_LETTERS: &str = "WbRX";

/// The families of modifiers. Giving one member of a family excludes the members that are not given.
const FAMILIES: [&[(char, Field)]; 2] = [
    &[('u', attr::EXCLUDE_USER), ('k', attr::EXCLUDE_KERNEL), ('h', attr::EXCLUDE_HV)],
    &[('G', attr::EXCLUDE_GUEST), ('H', attr::EXCLUDE_HOST)],
];
const FLAGS: [(char, Field); 3] = [('I', attr::EXCLUDE_IDLE), ('D', attr::PINNED), ('e', attr::EXCLUSIVE)];

pub fn look_like(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|letter| LETTERS.contains(letter))
}

pub fn apply(letters: &str, syntax: &mut Syntax) -> Result<(), SyntaxError> {
    check(letters)?;
    let Syntax { attr, stated, .. } = syntax;
    if letters.contains('S') {
        attr.set(attr::SAMPLE_TYPE, attr.get(attr::SAMPLE_TYPE) | sample::READ);
    }
    let mut state = |field: Field, value: Option<u64>, by: &str| {
        attr.set(field, value.unwrap_or(0));
        stated.push(Stated { field, value, by: format!("the modifier `{by}`") });
    };
    for family in FAMILIES {
        let named: String =
            family.iter().map(|&(letter, _)| letter).filter(|&letter| letters.contains(letter)).collect();
        for &(letter, field) in family.iter().filter(|_| !named.is_empty()) {
            state(field, Some(u64::from(!named.contains(letter))), &named);
        }
    }
    for (letter, field) in FLAGS.into_iter().filter(|&(letter, _)| letters.contains(letter)) {
        state(field, Some(1), &letter.to_string());
    }
    match letters.matches('p').count() {
        0 if letters.contains('P') => state(attr::PRECISE_IP, None, "P"),
        0 => {}
        level => state(attr::PRECISE_IP, Some(level as u64), &"p".repeat(level)),
    }
    syntax.most_precise = letters.contains('P');
    Ok(())
}

fn check(letters: &str) -> Result<(), SyntaxError> {
    for letter in letters.chars() {
        let count = letters.matches(letter).count();
        let message = match letter {
            _ if TOOL_LETTERS.contains(letter) => {
                format!("modifier `{letter}` affects only the perf tool, not the kernel")
            }
            _ if !LETTERS.contains(letter) => format!("unknown modifier `{letter}`"),
            'p' if count > 3 => "the highest precise level is `ppp`".to_owned(),
            'p' if letters.contains('P') => {
                "`p` asks for a fixed precise level and `P` for the highest, so give only one of them".to_owned()
            }
            _ if letter != 'p' && count > 1 => format!("modifier `{letter}` is given twice"),
            _ => continue,
        };
        return Err(SyntaxError::new(message).suggest("the modifiers are u, k, h, G, H, I, D, e, S, p, pp, ppp and P"));
    }
    Ok(())
}

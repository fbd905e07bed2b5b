//! The letters after an event's last colon or slash.

use super::syntax::{Syntax, SyntaxError};
use perfspec_records::abi::attr::{self, Field};
use perfspec_records::abi::bits::sample;

const LETTERS: &str = "ukhGHIDepPS";
/// These steer the perf tool and never reach the kernel.
const TOOL_LETTERS: &str = "WbRX";

/// Naming one member of a family excludes the members that are not named.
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
    let attr = &mut syntax.attr;
    for family in FAMILIES.iter().filter(|family| family.iter().any(|&(letter, _)| letters.contains(letter))) {
        family.iter().for_each(|&(letter, field)| attr.set(field, u64::from(!letters.contains(letter))));
    }
    FLAGS.iter().filter(|&&(letter, _)| letters.contains(letter)).for_each(|&(_, field)| attr.set(field, 1));
    if letters.contains('S') {
        attr.set(attr::SAMPLE_TYPE, attr.get(attr::SAMPLE_TYPE) | sample::READ);
    }
    attr.set(attr::PRECISE_IP, letters.matches('p').count() as u64);
    syntax.most_precise = letters.contains('P');
    Ok(())
}

fn check(letters: &str) -> Result<(), SyntaxError> {
    for letter in letters.chars() {
        let count = letters.matches(letter).count();
        let message = match letter {
            _ if TOOL_LETTERS.contains(letter) => format!("modifier `{letter}` steers the perf tool, not the kernel"),
            _ if !LETTERS.contains(letter) => format!("unknown modifier `{letter}`"),
            'p' if count > 3 => "the highest precise level is `ppp`".to_owned(),
            'p' if letters.contains('P') => "`p` asks for one precise level and `P` for the highest".to_owned(),
            _ if letter != 'p' && count > 1 => format!("modifier `{letter}` is given twice"),
            _ => continue,
        };
        return Err(SyntaxError::new(message).suggest("the modifiers are u, k, h, G, H, I, D, e, S, p, pp, ppp and P"));
    }
    Ok(())
}

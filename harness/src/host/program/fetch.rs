//! Turns the arguments of a USDT probe, which are operands of the assembler, into fetch arguments of the kernel.

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operand {
    /// The argument as the probe's note has it.
    pub written: String,
    /// The fetch argument without a type, or `None` if the kernel cannot fetch such an operand.
    pub fetch: Option<String>,
    pub bytes: u8,
    /// The first letter of the kernel's type. A floating-point number is shown as its bits, with `x`.
    pub letter: char,
}

/// Returns a variable's distance from the probe's site.
type Variable<'a> = &'a dyn Fn(&str) -> Option<i64>;

impl Operand {
    pub fn is_constant(&self) -> bool {
        self.fetch.as_ref().is_some_and(|fetch| fetch.starts_with('\\'))
    }
}

pub(super) fn operands(arguments: &str, variable: Variable<'_>) -> Vec<Operand> {
    // An operand may have spaces of its own, as in `[sp, 12]`.
    let mut depth = 0;
    let words = arguments.split(|symbol: char| {
        depth += i32::from("[(".contains(symbol)) - i32::from("])".contains(symbol));
        symbol == ' ' && depth == 0
    });
    words.filter(|word| !word.is_empty()).map(|word| operand(word, variable)).collect()
}

/// Parses `[-]SIZE[f]@OPERAND`. The oldest notes have no size.
fn operand(written: &str, variable: Variable<'_>) -> Operand {
    let (size, place) = written.split_once('@').unwrap_or(("8", written));
    let bytes = size.trim_matches(['-', 'f']).parse().ok().filter(|bytes| [1, 2, 4, 8].contains(bytes));
    let letter = match size {
        _ if size.contains('f') => 'x',
        _ if size.starts_with('-') => 's',
        _ => 'u',
    };
    let fetch = if place.contains(['%', '$']) { of_x86(place, variable) } else { of_arm(place) };
    Operand { written: written.to_owned(), fetch: fetch.filter(|_| bytes.is_some()), bytes: bytes.unwrap_or(8), letter }
}

fn number(text: &str) -> Option<i64> {
    let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
    let size = digits.strip_prefix("0x").map_or_else(|| digits.parse(), |digits| u64::from_str_radix(digits, 16));
    Some(size.ok()?.cast_signed().wrapping_mul(sign))
}

/// Takes `$5`, `%eax`, `-20(%rbp)` or `total+8(%rip)`.
fn of_x86(place: &str, variable: Variable<'_>) -> Option<String> {
    if let Some(constant) = place.strip_prefix('$') {
        return Some(format!("\\{}", number(constant)?));
    }
    let Some((offset, base)) = place.strip_suffix(')').and_then(|place| place.split_once('(')) else {
        return x86_register(place);
    };
    if base == "%rip" {
        let add = |sum: i64, term: &str| Some(sum.wrapping_add(number(term).or_else(|| variable(term))?));
        let has_variable = offset.split('+').any(|term| number(term).is_none());
        // While the kernel fetches, the instruction pointer is at the site.
        return Some(format!("{:+}(%ip)", offset.split('+').try_fold(0, add).filter(|_| has_variable)?));
    }
    Some(format!("{:+}({})", if offset.is_empty() { 0 } else { number(offset)? }, x86_register(base)?))
}

/// The kernel names only whole registers, so it cannot fetch `%ah`.
fn x86_register(written: &str) -> Option<String> {
    let name = written.strip_prefix('%')?;
    if let Some(number @ 8..=15) =
        name.strip_prefix('r').and_then(|own| own.trim_end_matches(['d', 'w', 'b']).parse().ok())
    {
        return Some(format!("%r{number}"));
    }
    let is_part = |whole: &&str| {
        name.strip_prefix(['r', 'e']).unwrap_or(name) == *whole
            || name.strip_suffix('l') == Some(whole.trim_end_matches('x'))
    };
    ["ax", "bx", "cx", "dx", "si", "di", "bp", "sp"].into_iter().find(is_part).map(|whole| format!("%{whole}"))
}

/// Takes `5`, `x0` or `[sp, 12]`.
fn of_arm(place: &str) -> Option<String> {
    let constant = |text: &str| number(text.trim().trim_start_matches('#'));
    if let Some(inner) = place.strip_prefix('[').and_then(|place| place.strip_suffix(']')) {
        let (base, offset) = inner.split_once(',').unwrap_or((inner, "0"));
        return Some(format!("{:+}({})", constant(offset)?, arm_register(base)?));
    }
    let value = if ["xzr", "wzr"].contains(&place) { Some(0) } else { constant(place) };
    value.map(|value| format!("\\{value}")).or_else(|| arm_register(place))
}

fn arm_register(name: &str) -> Option<String> {
    match name.strip_prefix(['x', 'w']).map(str::parse::<u8>) {
        Some(Ok(number @ 0..=30)) => Some(format!("%x{number}")),
        _ => (name == "sp").then(|| "%sp".to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fetched(arguments: &str) -> String {
        let show = |Operand { fetch, bytes, letter, .. }| {
            fetch.map_or("none".to_owned(), |fetch| format!("{fetch}:{letter}{}", 8 * bytes))
        };
        let all = operands(arguments, &|name| (name == "total").then_some(0x4000));
        Vec::from_iter(all.into_iter().map(show)).join(" ")
    }

    #[test]
    fn operands_become_fetch_arguments() {
        for (arguments, expected) in [
            ("", ""),
            ("-4@%eax 8@%r12 1@%sil 2@%r8w -1@%dl %rdi", "%ax:s32 %r12:u64 %si:u8 %r8:u16 %dx:s8 %di:u64"),
            ("-4@-20(%rbp) 8@(%rax) 8f@0x10(%rsp)", "-20(%bp):s32 +0(%ax):u64 +16(%sp):x64"),
            ("-4@$-5 8@$7", "\\-5:s32 \\7:u64"),
            ("8@total(%rip) 4@4+total(%rip) 4@total+8(%rip)", "+16384(%ip):u64 +16388(%ip):u32 +16392(%ip):u32"),
            ("1@%ah 8@(%rax,%rbx,8) 8@other(%rip) 8@8(%rip) 16@%rax 8f@%xmm0", "none none none none none none"),
            ("-4@x0 8@[sp, 12] 4@w19 8@[x1] -4@-5 8@xzr", "%x0:s32 +12(%sp):u64 %x19:u32 +0(%x1):u64 \\-5:s32 \\0:u64"),
            ("8@[x0, x1] 8f@v0 8@[x0, #:lo12:total] 4@1", "none none none \\1:u32"),
        ] {
            assert_eq!(fetched(arguments), expected);
        }
    }
}

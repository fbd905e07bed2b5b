//! Reads and writes numbers and sizes, in all the spellings that people commonly use.

mod size;
pub mod tokens;

pub use size::{Scale, Unit, size};

use perfspec_arch::PageSizes;
use tokens::{Operator, Token, tokens};

pub const SIZES: [(&str, u32); 4] = [("k", 10), ("m", 20), ("g", 30), ("t", 40)];
pub const TIMES: [(&str, u64); 6] =
    [("ns", 1), ("us", 1_000), ("µs", 1_000), ("ms", 1_000_000), ("s", 1_000_000_000), ("min", 60_000_000_000)];

/// Parses `16384`, `16_384`, `0x4000`, `16K`, `16 KiB` or `-1`. A time such as `2ms` is converted to nanoseconds.
pub fn parse_number(text: &str) -> Option<i128> {
    with_unit(text, unit_scale)
}

/// Parses what [`parse_number`] does, and also `3 pages` and `1 huge`.
fn parse_term(text: &str, pages: PageSizes) -> Option<i128> {
    with_unit(text, |unit| Unit::named(unit).map(|unit| unit.bytes(pages)).or_else(|| unit_scale(unit)))
}

/// Parses numbers that may be in pages, joined by `+`, `-`, `*` and `/`, as in `2 pages - 8`. Division rounds down.
pub fn parse_size(text: &str, pages: PageSizes) -> Option<i128> {
    let mut tokens = tokens(text).into_iter();
    let term = |token| if let Some(Token::Operand(text)) = token { parse_term(text, pages) } else { None };
    let (mut sum, mut sign, mut product) = (0i128, 1, term(tokens.next())?);
    while let Some(Token::Operator(operator)) = tokens.next() {
        let next = term(tokens.next())?;
        match operator {
            Operator::Times => product = product.checked_mul(next)?,
            Operator::Divide => product = product.checked_div_euclid(next)?,
            Operator::Plus | Operator::Minus => {
                sum = sum.checked_add(product.checked_mul(sign)?)?;
                (sign, product) = (if operator == Operator::Plus { 1 } else { -1 }, next);
            }
            Operator::ShiftRight | Operator::Or => return None,
        }
    }
    sum.checked_add(product.checked_mul(sign)?).filter(|total| total.unsigned_abs() <= u64::MAX.into())
}

fn with_unit(text: &str, scale_of: impl Fn(&str) -> Option<u64>) -> Option<i128> {
    let text = text.trim();
    let (sign, text) = text.strip_prefix('-').map_or((1, text.trim_start_matches('+')), |rest| (-1, rest));
    if !text.starts_with(|symbol: char| symbol.is_ascii_digit()) {
        return None;
    }
    let text = text.to_lowercase().replace('_', "");
    let radix =
        [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().find(|(prefix, _)| text.len() > 2 && text.starts_with(prefix));
    let magnitude = match radix {
        Some((_, radix)) => u64::from_str_radix(&text[2..], radix).ok()?,
        None => {
            let (digits, unit) =
                text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
            scaled(digits, scale_of(unit.trim())?)?
        }
    };
    Some(sign * i128::from(magnitude))
}

fn unit_scale(unit: &str) -> Option<u64> {
    let size = SIZES.iter().find(|(letter, _)| matches!(unit.strip_prefix(letter), Some("" | "ib")));
    let time = TIMES.iter().find(|(name, _)| *name == unit).map(|&(_, scale)| scale);
    size.map(|(_, shift)| 1 << shift).or(time).or(matches!(unit, "" | "b").then_some(1))
}

/// Multiplies a number by its unit. A fraction is accepted only with a unit, and only if the result is a whole number.
fn scaled(digits: &str, scale: u64) -> Option<u64> {
    let Some((whole, fraction)) = digits.split_once('.') else { return digits.parse::<u64>().ok()?.checked_mul(scale) };
    let divisor = 10u128.checked_pow(fraction.len() as u32).filter(|_| scale > 1 && !fraction.is_empty())?;
    let product = format!("{whole}{fraction}").parse::<u128>().ok()?.checked_mul(scale.into())?;
    product.is_multiple_of(divisor).then(|| u64::try_from(product / divisor).ok())?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_size_has_many_spellings() {
        for text in ["16384", "16_384", "0x4000", "0X4000", "16K", "16k", "16 KiB", "16kib", " 16384 B ", "+16K"] {
            assert_eq!(parse_number(text), Some(16384), "{text}");
        }
        assert_eq!(parse_number("1.5M"), Some(3 << 19));
        assert_eq!(parse_number("0.5 ms"), Some(500_000));
        assert_eq!(parse_number("-1"), Some(-1));
    }

    #[test]
    fn ambiguous_and_malformed_numbers_are_refused() {
        for text in ["16KB", "1.234", "16,384", "1.0001K", "K", "", "0x", "1e3", "18446744073709551616", "99999999999T"]
        {
            assert_eq!(parse_number(text), None, "{text}");
        }
    }

    #[test]
    fn a_size_in_pages_depends_on_the_target() {
        let large = PageSizes::new(64 << 10, 512 << 20);
        for (text, in_4k, in_64k) in [
            ("3 pages", 12 << 10, 192 << 10),
            ("1page", 4096, 65536),
            ("2 Huge Pages", 4 << 20, 1 << 30),
            ("1 huge - 1 page + 8", (2 << 20) - 4088, (512 << 20) - 65528),
            ("1 page / 24 * 2 + 1", 341, 5461),
            ("0.5 pages", 2048, 32768),
            ("4K", 4096, 4096),
        ] {
            assert_eq!([PageSizes::SMALLEST, large].map(|pages| parse_size(text, pages)), [Some(in_4k), Some(in_64k)]);
        }
        for text in ["page", "1 page +", "1 page / 0", "1 page-8", "1 pages 2", "1 page | 1", "99999999999 huge"] {
            assert_eq!(parse_size(text, large), None, "{text}");
        }
    }
}

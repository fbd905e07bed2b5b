//! Parses single values, in all the spellings that people commonly use.

use super::{Kind, Node, Parsed, Problem, items};
use crate::number::{SIZES, TIMES, Unit, parse_number, parse_size};
use nix::errno::Errno;
use perfspec_records::abi::bits::BitSet;
use perfspec_workloads::OneOf;
use std::ops::RangeInclusive;
use std::time::Duration;

pub fn expected(node: &Node, what: &str) -> Problem {
    let found = match &node.kind {
        Kind::Null => "nothing".to_owned(),
        Kind::List(_) => "a list".to_owned(),
        Kind::Map(_) => "a mapping".to_owned(),

        _ => format!("`{}`", text(node).unwrap_or_default()),
    };
    Problem::wrong_value(node, format!("expected {what}, found {found}"))
}

/// Returns a value as it was typed, even if YAML reads it as a number, a boolean or a null.
pub fn text(node: &Node) -> Parsed<String> {
    match (&node.kind, &node.typed) {
        (_, Some(typed)) => Ok(typed.to_string()),
        (Kind::Text(text), _) if text.contains('\0') => {
            Err(Problem::wrong_value(node, "text cannot contain a NUL character"))
        }
        (Kind::Text(text), _) => Ok(text.clone()),
        (Kind::Integer(number), _) => Ok(number.to_string()),
        (Kind::Bool(flag), _) => Ok(flag.to_string()),
        _ => Err(expected(node, "a single value")),
    }
}

/// Returns a value as case names and failure keys spell it: an integer in decimal, and a boolean in lower case.
pub fn respelt(node: &Node) -> Parsed<String> {
    match node.kind {
        Kind::Integer(_) | Kind::Bool(_) => text(&node.with(node.kind.clone())),
        _ => text(node),
    }
}

pub fn flag(node: &Node) -> Parsed<bool> {
    match text(node).unwrap_or_default().trim().to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Ok(true),
        "false" | "no" | "off" | "0" => Ok(false),
        _ => Err(expected(node, "true or false")),
    }
}

/// Returns the number that a value spells, if it spells one.
fn as_integer(node: &Node) -> Option<i128> {
    match &node.kind {
        Kind::Integer(number) => Some(*number).filter(|number| number.unsigned_abs() <= u64::MAX.into()),
        Kind::Text(text) => parse_number(text).or_else(|| Unit::used_in(text).and(parse_size(text, node.pages))),
        _ => None,
    }
}

/// Returns the largest of the units `page` and `huge` that a value uses.
pub fn unit(node: &Node) -> Option<Unit> {
    Unit::used_in(node.as_str()?)
}

/// Parses a number of pages. `4` and `4 pages` mean the same.
pub fn pages_within(range: RangeInclusive<u64>) -> impl Fn(&Node) -> Parsed<u64> {
    move |node| match unit(node) {
        Some(_) => size_in_pages(range.clone())(node),
        None => within(range.clone())(node),
    }
}

/// Parses a size that must be a whole number of pages, and returns that number.
pub fn size_in_pages(range: RangeInclusive<u64>) -> impl Fn(&Node) -> Parsed<u64> {
    move |node| {
        let page = node.pages.page();
        let bytes = within(range.start() * page..=range.end() * page)(node)?;
        let whole = bytes.is_multiple_of(page).then_some(bytes / page);
        whole.ok_or_else(|| expected(node, &format!("a multiple of the page size, which is {}K", page >> 10)))
    }
}

pub fn integer(node: &Node) -> Parsed<i128> {
    as_integer(node).ok_or_else(|| {
        let problem = expected(node, "a whole number of at most 64 bits");
        let lower = text(node).unwrap_or_default().to_lowercase();
        match SIZES.iter().find(|(letter, _)| lower.ends_with(&format!("{letter}b"))) {
            Some(_) => {
                problem.label("this unit could mean powers of 1000 or of 1024; write K, M or G, or KiB, MiB or GiB")
            }
            None if lower.trim_start_matches('-').contains(['+', '-', '*', '/']) => problem.help(
                "a calculation needs the unit `page` or `huge`, a space on each side of a minus, and no brackets, as in `2 pages - 8`",
            ),
            None => {
                problem.help("numbers are written as 16384, 16_384, 0x4000, 16K, 16 KiB, 4 pages, 1 huge or 1 page - 8")
            }
        }
    })
}

pub fn within(range: RangeInclusive<u64>) -> impl Fn(&Node) -> Parsed<u64> {
    move |node| {
        let number = u64::try_from(integer(node)?).ok().filter(|number| range.contains(number));
        number.ok_or_else(|| {
            expected(node, &format!("a number from {} up to the limit of {}", range.start(), range.end()))
        })
    }
}

pub fn unsigned(node: &Node) -> Parsed<u64> {
    within(0..=u64::MAX)(node)
}

/// Parses a 64-bit value. A negative number becomes its two's complement.
pub fn bits(node: &Node) -> Parsed<u64> {
    integer(node).map(|number| number as u64)
}

/// Parses a time with its unit, of at most a day.
pub fn parse_duration(text: &str) -> Option<Duration> {
    let written = text.trim().to_lowercase();
    let has_unit = written == "0" || TIMES.iter().any(|(unit, _)| written.ends_with(unit));
    let nanoseconds = parse_number(&written).filter(|_| has_unit).and_then(|number| u64::try_from(number).ok());
    nanoseconds.map(Duration::from_nanos).filter(|time| time.as_secs() <= 24 * 3600)
}

pub fn duration(node: &Node) -> Parsed<Duration> {
    parse_duration(&text(node).unwrap_or_default())
        .ok_or_else(|| expected(node, "a time with its unit, such as 200ms or 5s, of at most a day"))
}

/// Parses one of `choices`, in upper or lower case, with or without `prefix`.
pub fn word<T: Copy>(node: &Node, what: &str, prefix: &str, choices: &[(&'static str, T)]) -> Parsed<T> {
    let written = text(node)?;
    let name = written.trim();
    let bare = name.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix));
    let matches = |choice: &str| {
        choice.eq_ignore_ascii_case(name) || bare.is_some_and(|(_, rest)| choice.eq_ignore_ascii_case(rest))
    };
    let found = choices.iter().find(|(choice, _)| matches(choice));
    found.map(|&(_, value)| value).ok_or_else(|| Problem::unknown(node, what, name, names(choices)))
}

/// Parses either a number or, as [`word`] does, one of `choices`.
pub fn word_or_number<T: Copy + TryFrom<i128>>(
    node: &Node,
    what: &str,
    prefix: &str,
    choices: &[(&'static str, T)],
) -> Parsed<T> {
    match integer(node) {
        Ok(number) => T::try_from(number)
            .map_err(|_| Problem::wrong_value(node, format!("{number} is out of range for a {what}"))),
        Err(_) => word(node, what, prefix, choices),
    }
}

pub fn names<T>(choices: &[(&'static str, T)]) -> Vec<&'static str> {
    choices.iter().map(|(name, _)| *name).collect()
}

/// Parses a mask, given as one number or as its bits. Each bit is a name or looks like `bit40`, and bits are given as a
/// list or joined by `|` or `,`.
pub fn mask(node: &Node, what: &str, set: &BitSet) -> Parsed<u64> {
    if let Some(mask) = as_integer(node).and_then(|number| u64::try_from(number).ok()) {
        return Ok(mask);
    }
    let mut mask = 0;
    for item in items(node) {
        if as_integer(item).is_some() {
            let help = "write `bit25` for bit 25, or give the whole mask as one number outside a list";
            return Err(Problem::wrong_value(item, "a number in this list could be a bit or a mask").help(help));
        }
        for name in text(item)?.split(['|', ',']).map(str::trim) {
            let numbered = || 1u64.checked_shl(name.strip_prefix("bit")?.parse().ok()?);
            mask |=
                set.bit(name).or_else(numbered).ok_or_else(|| Problem::unknown(item, what, name, names(set.bits)))?;
        }
    }
    Ok(mask)
}

pub fn errno_name(errno: i32) -> String {
    match Errno::from_raw(errno) {
        Errno::UnknownErrno if errno == ENOTSUPP => "ENOTSUPP".to_owned(),
        Errno::UnknownErrno => format!("errno {errno}"),
        known => format!("{known:?}"),
    }
}

/// Formats errnos, as in `EINVAL or ENOENT`.
pub fn errno_names(errnos: OneOf) -> String {
    errnos.numbers().map(errno_name).collect::<Vec<_>>().join(" or ")
}

/// Parses one errno, or a list of them for a call on which kernels differ.
pub fn errnos(node: &Node) -> Parsed<OneOf> {
    let all = super::items(node).iter().map(errno).collect::<Parsed<Vec<_>>>()?;
    OneOf::new(&all).ok_or_else(|| Problem::wrong_value(node, format!("give between one and {} errnos", OneOf::MOST)))
}

pub fn hex_bytes(node: &Node, most: usize) -> Parsed<Vec<u8>> {
    let byte = |pair: &[u8]| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok().filter(|_| pair.len() == 2);
    let bytes: Option<Vec<u8>> = text(node)?.as_bytes().chunks(2).map(byte).collect();
    bytes
        .filter(|bytes| (1..=most).contains(&bytes.len()))
        .ok_or_else(|| expected(node, &format!("1 to {most} bytes in hex")))
}

/// An errno that is meant to stay inside the kernel, but that some system calls return.
const ENOTSUPP: i32 = 524;

pub fn errno(node: &Node) -> Parsed<i32> {
    if let Ok(number) = within(1..=4095)(node) {
        return Ok(number as i32);
    }
    let name = text(node)?.trim().to_ascii_uppercase();
    let name = if name == "ENOTSUP" { "EOPNOTSUPP" } else { &name };
    let all = || (1..=libc::EHWPOISON).chain([ENOTSUPP]);
    all().find(|&errno| errno_name(errno) == name).ok_or_else(|| {
        let known: Vec<String> = all().map(errno_name).collect();
        Problem::unknown(node, "errno", name, known.iter().map(String::as_str))
    })
}

pub fn is_name_symbol(symbol: char) -> bool {
    symbol.is_alphanumeric() || symbol == '_' || symbol == '-'
}

/// Parses a name that other values can refer to. Names are also used for scratch files, so a name can never be a path.
pub fn name(node: &Node) -> Parsed<String> {
    let name = text(node)?;
    let starts_well = name.starts_with(|symbol: char| symbol.is_alphabetic() || symbol == '_');
    if starts_well && name.len() <= 255 && name.chars().all(is_name_symbol) {
        return Ok(name);
    }
    Err(expected(node, "a name")
        .help("a name starts with a letter, and has up to 255 bytes of letters, digits, `_` and `-`"))
}

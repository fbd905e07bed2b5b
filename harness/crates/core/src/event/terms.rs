//! Parses an event's terms, which are the list between its slashes.

use super::syntax::{PmuTerm, Stated, SyntaxError};
use perfspec_records::abi::attr::{self, Attr, Field};
use perfspec_records::abi::bits::{branch, sample};

/// The perf tool's own terms that each set one attr field.
const FIELD_TERMS: &[(&str, Field)] = &[
    ("config", attr::CONFIG),
    ("config1", attr::CONFIG1),
    ("config2", attr::CONFIG2),
    ("config3", attr::CONFIG3),
    ("config4", attr::CONFIG4),
    ("period", attr::SAMPLE_PERIOD),
    ("freq", attr::SAMPLE_FREQ),
    ("inherit", attr::INHERIT),
    ("max-stack", attr::SAMPLE_MAX_STACK),
    ("aux-output", attr::AUX_OUTPUT),
    ("aux-sample-size", attr::AUX_SAMPLE_SIZE),
];

/// The perf tool's own terms that do more than set attr bits, each with the event key to use instead.
const KEY_TERMS: &[(&str, &str)] = &[
    ("overwrite", "ring: { overwrite: true }"),
    ("call-graph", "sample: [callchain]"),
    ("stack-size", "sample_stack_user: BYTES"),
    ("time", "sample: [time]"),
];

pub fn own_names() -> impl Iterator<Item = &'static str> {
    FIELD_TERMS.iter().map(|&(name, _)| name).chain(["aux-action", "branch_type", "name", "no-inherit"])
}

/// Applies perf's own terms to the attr and adds them to `stated`. Returns the remaining terms, which belong to the
/// PMU.
pub fn parse(list: &str, attr: &mut Attr, stated: &mut Vec<Stated>) -> Result<Vec<PmuTerm>, SyntaxError> {
    let mut left = Vec::new();
    let mut seen = Vec::new();
    for term in list.split(',').map(str::trim).filter(|_| !list.trim().is_empty()) {
        let (name, value) =
            term.split_once('=').map_or((term, None), |(name, value)| (name.trim(), Some(value.trim())));
        let is_alias_pattern = seen.is_empty() && value.is_none() && is_pattern(name);
        if !is_name(name) && !is_alias_pattern {
            return Err(SyntaxError::new(format!("`{term}` is not a term")).suggest("write NAME or NAME=NUMBER"));
        }
        if seen.contains(&name) {
            return Err(SyntaxError::new(format!("term `{name}` is given twice")));
        }
        seen.push(name);
        if !apply_own(name, value, attr, stated)? {
            left.push(PmuTerm { name: name.to_owned(), value: value.map(number).transpose()? });
        }
    }
    for [one, other] in [["period", "freq"], ["inherit", "no-inherit"]] {
        if seen.contains(&one) && seen.contains(&other) {
            return Err(
                SyntaxError::new(format!("`{one}` and `{other}` share one attr field")).suggest("keep one of them")
            );
        }
    }
    Ok(left)
}

/// Returns whether the term is one of perf's own.
fn apply_own(name: &str, value: Option<&str>, attr: &mut Attr, stated: &mut Vec<Stated>) -> Result<bool, SyntaxError> {
    if let Some((_, key)) = KEY_TERMS.iter().find(|&&(term, _)| term == name) {
        let error = SyntaxError::new(format!("a spec gives `{name}` as a key of the event, not as a term"));
        return Err(error.suggest(format!("write `{key}`")));
    }
    let mut also_sample = |bit| attr.set(attr::SAMPLE_TYPE, attr.get(attr::SAMPLE_TYPE) | bit);
    match name {
        "aux-sample-size" => also_sample(sample::AUX),
        "branch_type" => also_sample(sample::BRANCH_STACK),
        "freq" => attr.set(attr::FREQ, 1),
        _ => {}
    }
    let required = || value.ok_or_else(|| SyntaxError::new(format!("term `{name}` needs a value")));
    let (field, value) = match (name, FIELD_TERMS.iter().find(|&&(term, _)| term == name)) {
        (_, Some(&(_, field))) if field.width == 1 && value.is_none() => (field, 1),
        (_, Some(&(_, field))) => (field, number(required()?)?),
        ("no-inherit", _) if value.is_some() => return Err(SyntaxError::new("term `no-inherit` takes no value")),
        ("no-inherit", _) => (attr::INHERIT, 0),
        ("aux-action", _) => (aux_action(required()?)?, 1),
        ("branch_type", _) => (attr::BRANCH_SAMPLE_TYPE, branch_type(required()?)?),
        // The event already has a name in the spec, so this term is ignored.
        ("name", _) => return Ok(true),
        _ => return Ok(false),
    };
    if value > field.max() {
        return Err(SyntaxError::new(format!("{value} is too big for `{name}`, whose maximum is {}", field.max())));
    }
    attr.set(field, value);
    let rate = matches!(name, "period" | "freq").then_some(attr::FREQ);
    stated.extend([field].into_iter().chain(rate).map(|field| Stated::new(field, attr, format!("the term `{name}`"))));
    Ok(true)
}

fn aux_action(action: &str) -> Result<Field, SyntaxError> {
    match action {
        "start-paused" => Ok(attr::AUX_START_PAUSED),
        "pause" => Ok(attr::AUX_PAUSE),
        "resume" => Ok(attr::AUX_RESUME),
        _ => {
            Err(SyntaxError::new(format!("unknown aux-action `{action}`")).suggest("use start-paused, pause or resume"))
        }
    }
}

fn branch_type(name: &str) -> Result<u64, SyntaxError> {
    branch::SET.bit(if name == "any_ret" { "any_return" } else { name }).ok_or_else(|| {
        let names: Vec<&str> = branch::SET.bits.iter().map(|&(name, _)| name).collect();
        SyntaxError::new(format!("unknown branch_type `{name}`")).suggest(format!("use one of {}", names.join(", ")))
    })
}

/// Whether `text` can name a PMU, term, tracepoint or symbol. Such a name is safe to use in a path.
pub fn is_name(text: &str) -> bool {
    let is_part = |letter: char| letter.is_ascii_alphanumeric() || "_-.".contains(letter);
    !text.is_empty() && !text.starts_with('.') && text.chars().all(is_part)
}

/// Whether `text` is a name in which `*` may stand for any characters.
pub fn is_pattern(text: &str) -> bool {
    is_name(&text.replace('*', "_"))
}

/// Parses a decimal number, or a hexadecimal one that starts with `0x`.
pub fn number(text: &str) -> Result<u64, SyntaxError> {
    let digits = text.replace('_', "");
    let parsed = match digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        Some(hex) => u64::from_str_radix(hex, 16),
        None => digits.parse(),
    };
    parsed.map_err(|_| SyntaxError::new(format!("`{text}` is not a number of at most 64 bits")))
}

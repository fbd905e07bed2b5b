//! Parses a spec's `probes`, which are events that the harness defines through tracefs. A probe may have many sites.

use super::fit::Fit;
use super::syntax::{Key, Node, Parsed, Problem, Problems, Shape, Table, entries, items, key, scalar};
use crate::event::{Syntax, syntax::EventKind};
use perfspec_workloads::code::NAMES;

/// The tracepoint system under which an event refers to a probe.
pub const SYSTEM: &str = "perfspec";

pub const KEYS: &[Key] = &[
    key(
        "at",
        Shape::List(&Shape::Text),
        "The places to probe, such as uprobe:alpha or kretprobe:SYMBOL. All must be of the same kind.",
    ),
    key(
        "args",
        Shape::Named(&Shape::Text),
        "The fields that the probe records, by name. Each is a fetch argument in the kernel's syntax, such as \"%val0:u64\".",
    ),
];

#[derive(Clone, Debug)]
pub struct Probe {
    pub name: String,
    pub on_return: bool,
    pub sites: ProbeSites,
    /// The fetch arguments, each as `NAME=FETCH`.
    pub arguments: Vec<String>,
}

#[derive(Clone, Debug)]
pub enum ProbeSites {
    /// Offsets into the built-in functions.
    User(Vec<u64>),
    /// Kernel addresses, each as `SYMBOL+OFFSET`.
    Kernel(Vec<String>),
}

pub(super) fn parse(node: &Node, fit: &Fit, problems: &Problems) -> Vec<Probe> {
    let probe = |(name, key, value): (String, &Node, &Node)| {
        if name.len() > 32 || !is_identifier(&name) {
            problems.add(Problem::wrong_value(
                key,
                "a probe's name can have at most 32 ASCII letters, digits and `_`, and cannot start with a digit",
            ));
        }
        let table = Table::short(value, KEYS, format!("probe \"{name}\""), problems);
        let (sites, on_return) = table.need("at", |node| sites(node, fit))?;
        Some(Probe {
            name,
            on_return,
            sites,
            arguments: table.get("args", |node| arguments(node, fit)).unwrap_or_default(),
        })
    };
    problems.keep(entries(node)).unwrap_or_default().into_iter().filter_map(probe).collect()
}

/// Returns the name of the probe that an event string refers to, if it refers to one.
pub fn named_by(syntax: &Syntax) -> Option<&str> {
    match &syntax.kind {
        EventKind::Tracepoint { system, name } if system == SYSTEM => Some(name),
        _ => None,
    }
}

fn is_identifier(text: &str) -> bool {
    let is_part = |symbol: char| symbol.is_ascii_alphanumeric() || symbol == '_';
    text.starts_with(|first: char| !first.is_ascii_digit()) && text.chars().all(is_part)
}

fn sites(list: &Node, fit: &Fit) -> Parsed<(ProbeSites, bool)> {
    let (mut user, mut kernel, mut returns) = (Vec::new(), Vec::new(), Vec::new());
    for node in items(list) {
        let syntax = fit.event(node)?;
        if syntax.has_modifiers {
            return Err(Problem::wrong_value(node, "a probe's site takes no modifiers")
                .help("put them on the event that uses the probe"));
        }
        match syntax.kind {
            EventKind::Uprobe { place, on_return } => {
                let unknown = || Problem::unknown(node, "function", &place.name, NAMES);
                user.push(fit.instruction(node, &place)?.ok_or_else(unknown)?);
                returns.push(on_return);
            }
            EventKind::Kprobe { symbol, on_return } if is_identifier(&symbol.replace('.', "_")) => {
                kernel.push(format!("{symbol}+{}", syntax.attr.get(perfspec_records::abi::attr::CONFIG2)));
                returns.push(on_return);
            }
            _ => return Err(scalar::expected(node, "a uprobe or a kprobe, such as uprobe:alpha")),
        }
    }
    returns.dedup();
    match (&returns[..], user.is_empty(), kernel.is_empty()) {
        (&[on_return], false, true) => Ok((ProbeSites::User(user), on_return)),
        (&[on_return], true, false) => Ok((ProbeSites::Kernel(kernel), on_return)),
        _ => Err(Problem::wrong_value(
            list,
            "a probe needs at least one site, and all its sites must be of the same kind",
        )),
    }
}

/// Parses the fetch arguments. Each must be a single word, because the kernel reads the definition as one line of
/// words.
fn arguments(node: &Node, fit: &Fit) -> Parsed<Vec<String>> {
    let argument = |(name, key, value): (String, &Node, &Node)| {
        let fetch = scalar::text(value)?;
        if !is_identifier(&name) {
            return Err(Problem::wrong_value(
                key,
                "a field's name can have only ASCII letters, digits and `_`, and cannot start with a digit",
            ));
        } else if fetch.is_empty() || fetch.contains(|symbol: char| !symbol.is_ascii_graphic() || symbol == '#') {
            return Err(scalar::expected(value, "one word, such as \"%val0:u64\""));
        }
        Ok(format!("{name}={}", with_real_registers(&fetch, value, fit)?))
    };
    entries(node)?.into_iter().map(argument).collect()
}

/// Replaces each role in a fetch argument, as in `+8(%val0)`, with the register that has it.
fn with_real_registers(fetch: &str, node: &Node, fit: &Fit) -> Parsed<String> {
    let mut pieces = fetch.split('%');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.try_fold(first, |done, piece| {
        let (name, rest) =
            piece.split_at(piece.find(|symbol: char| !symbol.is_ascii_alphanumeric()).unwrap_or(piece.len()));
        Ok(format!("{done}%{}{rest}", fit.register(node, name)?.unwrap_or(name)))
    })
}

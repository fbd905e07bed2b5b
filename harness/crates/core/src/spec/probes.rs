//! Parses a spec's `probes`, which are events that the harness defines through tracefs. A probe may have many sites.

use super::events::AttrSpec;
use super::fit::Fit;
use super::names::Names;
use super::syntax::{Key, Location, Node, Parsed, Problem, Problems, Shape, Table, entries, items, key, scalar};
use crate::event::{Syntax, syntax::EventKind};

/// The tracepoint system under which an event refers to a probe.
pub const SYSTEM: &str = "perfspec";

pub const KEYS: &[Key] = &[
    key(
        "at",
        Shape::List(&Shape::Text),
        "The places to probe, such as uprobe:alpha, usdt:PROVIDER:NAME or kretprobe:SYMBOL. All must be of the same kind.",
    ),
    key(
        "args",
        Shape::Named(&Shape::Text),
        "The fields that the probe records, by name. Each is a fetch argument in the kernel's syntax, such as \"%val0:u64\". A USDT probe's arguments are %usdt1, %usdt2 and so on, and by default it records them all.",
    ),
];

#[derive(Clone, Debug)]
pub struct Probe {
    pub name: String,
    pub on_return: bool,
    pub sites: ProbeSites,
    /// The fields that `args` lists, or `None` if the probe lacks that key.
    pub arguments: Option<Vec<Argument>>,
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub at: Location,
    pub name: String,
    /// A fetch argument in the kernel's syntax, which may still name an argument of a USDT probe.
    pub fetch: String,
}

impl Argument {
    /// Splits the fetch argument around `%usdtN`. Returns what is before it, N, and what is after it.
    pub fn of_usdt(&self) -> Option<(&str, usize, &str)> {
        let (before, rest) = self.fetch.split_once("%usdt")?;
        let (number, after) = rest.split_at(rest.find(|symbol: char| !symbol.is_ascii_digit()).unwrap_or(rest.len()));
        Some((before, number.parse().ok()?, after))
    }
}

#[derive(Clone, Debug)]
pub enum ProbeSites {
    /// Places in the built-in functions, in the commands' programs or in libraries.
    User(Vec<AttrSpec>),
    /// Kernel addresses, each as `SYMBOL+OFFSET`.
    Kernel(Vec<String>),
}

impl ProbeSites {
    pub fn in_user_space(&self) -> &[AttrSpec] {
        if let ProbeSites::User(sites) = self { sites } else { &[] }
    }

    pub fn are_usdt(&self) -> bool {
        let is_usdt = |site: &AttrSpec| site.syntax.iter().any(|(syntax, _)| matches!(syntax.kind, EventKind::Usdt(_)));
        matches!(self, ProbeSites::User(sites) if sites.iter().all(is_usdt))
    }
}

pub(super) fn parse(node: &Node, names: &Names, fit: &Fit, problems: &Problems) -> Vec<Probe> {
    let probe = |(name, key, value): (String, &Node, &Node)| {
        if name.len() > 32 || !is_identifier(&name) {
            problems.add(Problem::wrong_value(
                key,
                "a probe's name can have at most 32 ASCII letters, digits and `_`, and cannot start with a digit",
            ));
        }
        let table = Table::short(value, KEYS, format!("probe \"{name}\""), problems);
        let (sites, on_return) = table.need("at", |node| sites(node, names, fit))?;
        let arguments = table.get("args", |node| arguments(node, fit));
        for argument in arguments.iter().flatten().filter(|argument| argument.of_usdt().is_some() && !sites.are_usdt())
        {
            let problem = Problem::at(argument.at, "only a USDT probe has numbered arguments");
            problems.add(problem.help("name the register that holds the argument, as in \"%arg0:u64\""));
        }
        Some(Probe { name, on_return, sites, arguments })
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

fn sites(list: &Node, names: &Names, fit: &Fit) -> Parsed<(ProbeSites, bool)> {
    let (mut user, mut kernel, mut returns) = (Vec::new(), Vec::new(), Vec::new());
    for node in items(list) {
        let syntax = fit.event(node)?;
        if syntax.has_modifiers {
            return Err(Problem::wrong_value(node, "a probe's site takes no modifiers")
                .help("put them on the event that uses the probe"));
        }
        match syntax.kind {
            EventKind::Uprobe { .. } | EventKind::Usdt(_) => {
                returns.push(matches!(syntax.kind, EventKind::Uprobe { on_return: true, .. }));
                user.push(AttrSpec::of_site(syntax, node, names, fit)?);
            }
            EventKind::Kprobe { symbol, on_return } if is_identifier(&symbol.replace('.', "_")) => {
                kernel.push(format!("{symbol}+{}", syntax.attr.get(perfspec_records::abi::attr::CONFIG2)));
                returns.push(on_return);
            }
            _ => return Err(scalar::expected(node, "a uprobe, a USDT probe or a kprobe, such as uprobe:alpha")),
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
fn arguments(node: &Node, fit: &Fit) -> Parsed<Vec<Argument>> {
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
        Ok(Argument { at: value.at, name, fetch: with_real_registers(&fetch, value, fit)? })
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

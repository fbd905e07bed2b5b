//! What a field must be: a value, a comparison, a range, or a pattern over a list.

use super::Path;
use super::expr::{Expr, ExprParser, Term};
use super::scope::{Rows, Scope};
use crate::spec::results::{POLL_CODES, TRAP_CODES};
use crate::spec::syntax::{Kind, Location, Node, Parsed, Problem, Problems, entries, items, scalar};
use perfspec_records::abi::fields::Role;
use perfspec_records::abi::{misc, record_type};
use perfspec_workloads::script::EVENT_SIGNALS;
use std::cmp::Ordering;

#[derive(Clone, Debug)]
pub struct Condition {
    pub at: Location,
    pub path: Path,
    pub role: Role,
    pub matcher: Matcher,
    /// The matcher in the spec's own words.
    pub written: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Matcher {
    Absent,
    /// Text is compared with `text`, where `*` matches anything, and a number with `number`.
    Is {
        text: String,
        number: Option<Expr>,
    },
    /// It holds if the value orders in one of these ways.
    Compare(&'static [Ordering], Expr),
    /// The value lies in this range, which holds both of its ends.
    Range(Expr, Expr),
    MultipleOf(Expr),
    /// A single value matches any of these, and a list matches them in order.
    List(Vec<Matcher>),
    AnyOf(Vec<Matcher>),
    AllOf(Vec<Matcher>),
    /// The field is there, and does not match.
    Not(Box<Matcher>),
    StartsWith(Vec<Matcher>),
    EndsWith(Vec<Matcher>),
    Contains(Box<Matcher>),
    Each(Box<Matcher>),
}

const COMPARISONS: [(&str, &[Ordering]); 4] = [
    (">=", &[Ordering::Greater, Ordering::Equal]),
    ("<=", &[Ordering::Less, Ordering::Equal]),
    (">", &[Ordering::Greater]),
    ("<", &[Ordering::Less]),
];

const OPERATORS: [&str; 8] = ["not", "any_of", "all_of", "multiple_of", "starts_with", "ends_with", "contains", "each"];

/// Reads a mapping from fields to matchers. A field's members may be nested under it or joined with dots.
pub fn conditions(node: &Node, rows: &Rows, scope: &Scope<'_>, problems: &Problems) -> Vec<Condition> {
    let mut all = Vec::new();
    collect(node, &Path::new(""), rows, scope, problems, &mut all);
    all
}

fn collect(node: &Node, parent: &Path, rows: &Rows, scope: &Scope<'_>, problems: &Problems, all: &mut Vec<Condition>) {
    for (name, key, value) in problems.keep(entries(node)).unwrap_or_default() {
        let path = parent.join(&name);
        let members = entries(value).unwrap_or_default();
        let is_map = |item: &Node| matches!(item.kind, Kind::Map(_)) && !is_operator(item);
        if !members.is_empty() && !is_operator(value) {
            collect(value, &path, rows, scope, problems, all);
        } else if let Kind::List(list) = &value.kind
            && list.iter().any(is_map)
        {
            let length = value.with(Kind::Integer(list.len() as i128));
            all.extend(problems.keep(condition(key, path.join("length"), &length, rows, scope)));
            for (index, item) in list.iter().enumerate() {
                collect(item, &path.join(&index.to_string()), rows, scope, problems, all);
            }
        } else {
            all.extend(problems.keep(condition(key, path, value, rows, scope)));
        }
    }
}

fn is_operator(node: &Node) -> bool {
    entries(node).unwrap_or_default().iter().any(|(name, ..)| OPERATORS.contains(&name.as_str()))
}

pub fn condition(key: &Node, path: Path, value: &Node, rows: &Rows, scope: &Scope<'_>) -> Parsed<Condition> {
    let path = scope.field(rows, key, path)?;
    let role = path.field().role;
    let parser = MatcherParser { values: ExprParser { scope, rows: Some(rows), role, node: value } };
    Ok(Condition { at: key.at, matcher: parser.parse(value)?, path, role, written: written(value) })
}

/// Reads the condition on a count, a sum or another number that belongs to no row.
pub fn quantity(key: &Node, value: &Node, path: Path, scope: &Scope<'_>) -> Parsed<Condition> {
    let parser = MatcherParser { values: ExprParser { scope, rows: None, role: Role::Number, node: value } };
    Ok(Condition { at: key.at, matcher: parser.parse(value)?, path, role: Role::Number, written: written(value) })
}

fn written(node: &Node) -> String {
    match &node.kind {
        Kind::List(items) => format!("[{}]", items.iter().map(written).collect::<Vec<_>>().join(", ")),
        Kind::Map(entries) => {
            let each =
                entries.iter().map(|(key, value)| format!("{} {}", written(key).replace('_', " "), written(value)));
            each.collect::<Vec<_>>().join(" and ")
        }
        _ => scalar::text(node).unwrap_or_default(),
    }
}

struct MatcherParser<'a> {
    values: ExprParser<'a>,
}

impl MatcherParser<'_> {
    fn parse(&self, node: &Node) -> Parsed<Matcher> {
        let list = |node| items(node).iter().map(|item| self.parse(item)).collect::<Parsed<Vec<_>>>();
        let operator = |(name, key, value): (String, &Node, _)| {
            Ok(match name.as_str() {
                "not" => Matcher::Not(self.parse(value)?.into()),
                "any_of" => Matcher::AnyOf(list(value)?),
                "all_of" => Matcher::AllOf(list(value)?),
                "multiple_of" => Matcher::MultipleOf(self.expr(value, &scalar::text(value)?)?),
                "starts_with" => Matcher::StartsWith(list(value)?),
                "ends_with" => Matcher::EndsWith(list(value)?),
                "contains" => Matcher::Contains(self.parse(value)?.into()),
                "each" => Matcher::Each(self.parse(value)?.into()),
                _ => return Err(Problem::unknown(key, "operator", &name, OPERATORS)),
            })
        };
        match &node.kind {
            Kind::List(_) => list(node).map(Matcher::List),
            Kind::Map(members) if members.is_empty() => Err(scalar::expected(node, "a value to compare with")),
            Kind::Map(_) => entries(node)?.into_iter().map(operator).collect::<Parsed<_>>().map(Matcher::AllOf),
            _ => self.scalar(node, scalar::text(node)?.trim()),
        }
    }

    fn scalar(&self, node: &Node, text: &str) -> Parsed<Matcher> {
        let role = self.values.role;
        if let Some(rest) = text.strip_prefix("!=") {
            return Ok(Matcher::Not(self.scalar(node, rest.trim_start_matches(['!', '=', ' ']))?.into()));
        }
        match text {
            "absent" => return Ok(Matcher::Absent),
            "present" => return Ok(Matcher::Not(Matcher::Absent.into())),
            _ if role.is_text() => return self.word(node, text),
            _ => {}
        }
        if let Some((sign, orders)) = COMPARISONS.into_iter().find(|(sign, _)| text.starts_with(sign)) {
            return Ok(Matcher::Compare(orders, self.expr(node, &text[sign.len()..])?));
        }
        if let Some((low, high)) = text.split_once("..") {
            let (low, mut high) = (self.expr(node, low)?, self.expr(node, high.trim_start_matches('='))?);
            // As in a transcript, `heap+4K..12K` ends at an offset of the same region.
            let is_plain =
                high.0.iter().flat_map(|product| &product.factors).all(|term| matches!(term, Term::Number(_)));
            if is_plain && matches!(low.0[0].factors[..], [Term::Region(_) | Term::Function(_)]) {
                high.0.insert(0, low.0[0].clone());
            }
            return Ok(Matcher::Range(low, high));
        }
        let text = text.trim_start_matches("==").trim();
        let number = match self.expr(node, text) {
            Err(_) if role == Role::Traced => None,
            number => Some(number?),
        };
        Ok(Matcher::Is { text: text.to_owned(), number })
    }

    fn expr(&self, node: &Node, text: &str) -> Parsed<Expr> {
        ExprParser { node, ..self.values }.parse(text)
    }

    /// Reads the value of a text field. Where those are a closed set, a misspelt one must not quietly match nothing.
    fn word(&self, node: &Node, text: &str) -> Parsed<Matcher> {
        let Scope { names, stored, .. } = *self.values.scope;
        let is = |text: &str| Ok(Matcher::Is { text: text.to_owned(), number: None });
        let (what, known): (&str, Vec<&str>) = match self.values.role {
            Role::RecordType => {
                return is(&record_type::name(record_kind(node, text)?).map_or_else(|| text.to_owned(), str::to_owned));
            }
            Role::CpuMode => ("mode", (0..6).map(misc::cpumode).collect()),
            Role::SignalName => ("signal", scalar::names(&EVENT_SIGNALS)),
            Role::SignalCode if scalar::parse_number(text).is_none() => {
                ("signal code", [POLL_CODES, TRAP_CODES].concat())
            }
            Role::EventName if !stored => ("event", names.events.iter().map(String::as_str).collect()),
            Role::TaskName => ("task", names.tasks.iter().map(String::as_str).chain(["other"]).collect()),
            Role::MarkName => ("mark", names.marks().collect()),
            Role::StepName => ("step name", names.sites.iter().filter_map(|site| site.name.as_deref()).collect()),
            Role::File if !stored && !text.contains(['/', '*', '[']) => {
                ("file", names.files.iter().map(|file| file.name.as_str()).chain(["workload"]).collect())
            }
            Role::CgroupPath if !stored && !text.contains('*') => {
                return is(&crate::spec::steps::cgroup_path(&names.cgroups, &node.with_text(text))?);
            }
            // Bytes may be compared with those of a step's result or another selection.
            _ => {
                return Ok(Matcher::Is {
                    text: text.to_owned(),
                    number: self.expr(node, text).ok().filter(|_| text.contains('.')),
                });
            }
        };
        if known.contains(&text) { is(text) } else { Err(Problem::unknown(node, what, text, known)) }
    }
}

pub fn record_kind(node: &Node, text: &str) -> Parsed<u32> {
    let kind = text.parse().ok().or_else(|| record_type::number(text));
    kind.ok_or_else(|| Problem::unknown(node, "record type", text, scalar::names(record_type::ALL)))
}

impl Matcher {
    pub fn terms(&self) -> Vec<&Term> {
        use Matcher::*;
        let exprs = match self {
            Absent => Vec::new(),
            Is { number, .. } => number.iter().collect(),
            Compare(_, expr) | MultipleOf(expr) => vec![expr],
            Range(low, high) => vec![low, high],
            List(all) | AnyOf(all) | AllOf(all) | StartsWith(all) | EndsWith(all) => {
                return all.iter().flat_map(Matcher::terms).collect();
            }
            Not(inner) | Contains(inner) | Each(inner) => return inner.terms(),
        };
        exprs.into_iter().flat_map(|expr| &expr.0).flat_map(|product| &product.factors).collect()
    }

    /// Gives the words that it is one of, if it is that simple.
    pub fn words(&self) -> Option<Vec<&str>> {
        match self {
            Matcher::Is { text, .. } if !text.contains('*') => Some(vec![text]),
            Matcher::List(options) | Matcher::AnyOf(options) => {
                options.iter().map(Matcher::words).collect::<Option<Vec<_>>>().map(|all| all.concat())
            }
            _ => None,
        }
    }
}

//! Matchers, which say what a field must be: a value, a comparison, a range, or a pattern over a list.

use super::Path;
use super::expr::{Expr, ExprParser, Term};
use super::matcher_parser::MatcherParser;
use super::scope::{Rows, Scope};
use super::value_type::ValueType;
use crate::spec::syntax::{Kind, Location, Node, Parsed, Problems, entries, scalar};
use perfspec_records::abi::fields::{self, Form, Role};
use std::cmp::Ordering;

#[derive(Clone, Debug)]
pub struct Condition {
    pub at: Location,
    pub path: Path,
    pub role: Role,
    pub matcher: Matcher,
    /// The matcher as the spec writes it.
    pub written: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Matcher {
    Absent,
    /// A text field is compared with `text`, in which `*` matches anything. A numeric field is compared with `number`.
    Is {
        text: String,
        number: Option<Expr>,
    },
    /// Comparing the value with the expression gives one of these orderings.
    Compare(&'static [Ordering], Expr),
    /// The value lies in this range, including both ends.
    Range(Expr, Expr),
    MultipleOf(Expr),
    /// A single value must match one of these. A list must match them item by item.
    List(Vec<Matcher>),
    AnyOf(Vec<Matcher>),
    AllOf(Vec<Matcher>),
    /// The field is present and does not match.
    Not(Box<Matcher>),
    StartsWith(Vec<Matcher>),
    EndsWith(Vec<Matcher>),
    Contains(Box<Matcher>),
    Each(Box<Matcher>),
}

pub(super) const OPERATORS: [&str; 8] =
    ["not", "any_of", "all_of", "multiple_of", "starts_with", "ends_with", "contains", "each"];

/// Parses a mapping from fields to matchers. A field's members may be nested under it or joined to it with dots.
pub fn conditions(node: &Node, rows: &Rows, scope: &Scope<'_>, problems: &Problems) -> Vec<Condition> {
    let mut all = Vec::with_capacity(1);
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
    let (field, value_type) = (path.field(), path.value_type().clone());
    let (role, values) = (field.role, ExprParser { scope, rows: Some(rows), field, node: value });
    let parser = MatcherParser { values, subject: format!("`{path}`"), value_type };
    let spell = if role.is_text() || field.form == Form::Unknown { scalar::text } else { scalar::respelt };
    Ok(Condition { at: key.at, matcher: parser.parse(value)?, path, role, written: written(value, spell) })
}

/// Parses a condition on a count, a sum or another number that does not belong to a single row.
pub fn quantity(key: &Node, value: &Node, path: Path, scope: &Scope<'_>) -> Parsed<Condition> {
    let values = ExprParser { scope, rows: None, field: fields::number(""), node: value };
    let parser = MatcherParser { values, subject: format!("`{path}`"), value_type: ValueType::Number };
    Ok(Condition {
        at: key.at,
        matcher: parser.parse(value)?,
        path,
        role: Role::Number,
        written: written(value, scalar::respelt),
    })
}

fn written(node: &Node, spell: fn(&Node) -> Parsed<String>) -> String {
    let written = |node| written(node, spell);
    match &node.kind {
        Kind::List(items) => format!("[{}]", items.iter().map(written).collect::<Vec<_>>().join(", ")),
        Kind::Map(entries) => {
            let each =
                entries.iter().map(|(key, value)| format!("{} {}", written(key).replace('_', " "), written(value)));
            each.collect::<Vec<_>>().join(" and ")
        }
        _ => spell(node).unwrap_or_default(),
    }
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
        exprs.into_iter().flat_map(Expr::terms).collect()
    }

    /// Lists every text that the matcher compares with, including those under `not`.
    pub fn texts(&self) -> Vec<&str> {
        match self {
            Matcher::Is { text, .. } => vec![text],
            Matcher::List(all) | Matcher::AnyOf(all) | Matcher::AllOf(all) => {
                all.iter().flat_map(Matcher::texts).collect()
            }
            Matcher::Not(inner) => inner.texts(),
            _ => Vec::new(),
        }
    }

    /// Returns the words that the value must be one of, if the matcher is that simple.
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

//! Parses a spec's `measure`, which lists numbers to compare between kernels.

use super::expect::{Expr, Scope};
use super::syntax::{Key, Location, Node, Parsed, Problem, Problems, Shape, Table, entries, key, scalar};
use serde::{Deserialize, Serialize};
use std::fmt;

/// A spec that has `measure` and this tag runs only on request.
pub const TAG: &str = "measure";

const DIRECTIONS: &[(&str, Better)] = &[("lower", Better::Lower), ("higher", Better::Higher)];

pub const KEYS: &[Key] = &[
    key(
        "of",
        Shape::Text,
        "The number to measure. Any number that an expectation can refer to will do, such as faults.value or NAME.duration.",
    ),
    key(
        "tolerance",
        Shape::Text,
        "The largest change that does not count as a regression, as a percentage or an amount. Default: 10%.",
    ),
    key(
        "better",
        Shape::Words(|| scalar::names(DIRECTIONS)),
        "Whether a lower or a higher value is better. Default: `lower`.",
    ),
];

#[derive(Clone, Debug)]
pub struct Measure {
    pub name: String,
    pub of: Expr,
    pub at: Location,
    pub tolerance: Tolerance,
    pub better: Better,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tolerance {
    /// A percentage of the old value.
    Percent(f64),
    Amount(f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Better {
    Lower,
    Higher,
}

impl Tolerance {
    /// Returns how far a new value may differ from `value`.
    pub fn around(self, value: f64) -> f64 {
        match self {
            Tolerance::Percent(percent) => value.abs() * percent / 100.0,
            Tolerance::Amount(amount) => amount,
        }
    }
}

impl fmt::Display for Tolerance {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Tolerance::Percent(percent) => write!(out, "{percent}%"),
            Tolerance::Amount(amount) => write!(out, "{amount}"),
        }
    }
}

pub(super) fn parse(node: &Node, scope: &Scope<'_>, problems: &Problems) -> Vec<Measure> {
    let measure = |(name, key, value): (String, &Node, &Node)| {
        problems.keep(scalar::name(key));
        let table = Table::short(value, KEYS, format!("measure \"{name}\""), problems);
        let tolerance = table.get("tolerance", tolerance).unwrap_or(Tolerance::Percent(10.0));
        let better = table.get("better", |node| scalar::word(node, "direction", "", DIRECTIONS));
        let (of, at) = table.need("of", |node| Ok((measured(node, scope)?, node.at)))?;
        Some(Measure { name, of, at, tolerance, better: better.unwrap_or(Better::Lower) })
    };
    problems.keep(entries(node)).unwrap_or_default().into_iter().filter_map(measure).collect()
}

fn measured(node: &Node, scope: &Scope<'_>) -> Parsed<Expr> {
    let expr = Expr::parse_number(node, scope)?;
    if expr.terms().any(|term| term.is_measured()) {
        Ok(expr)
    } else {
        Err(Problem::wrong_value(node, "this value is the same in every run, so there is nothing to measure")
            .help("name a result, such as faults.value"))
    }
}

fn tolerance(node: &Node) -> Parsed<Tolerance> {
    let percent = node.as_str().and_then(|text| text.trim().strip_suffix('%')?.trim().parse::<f64>().ok());
    match (percent, scalar::unsigned(node)) {
        (Some(percent), _) if percent.is_finite() && percent >= 0.0 => Ok(Tolerance::Percent(percent)),
        (None, Ok(amount)) => Ok(Tolerance::Amount(amount as f64)),
        _ => Err(scalar::expected(node, "a percentage such as 10%, or an amount such as 5 or 2ms")),
    }
}

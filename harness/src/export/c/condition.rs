//! A condition, which keeps its parts apart so that a check can print what it compared.

use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    Constant(bool),
    Compare {
        got: String,
        operator: &'static str,
        want: String,
    },
    /// The text `got` matches a pattern for `fnmatch`, which is given as a C expression.
    Matches {
        got: String,
        pattern: String,
    },
    /// Any expression. `got` is a number that is worth printing with it.
    Holds {
        got: String,
        expression: String,
    },
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

const OPPOSITES: [(&str, &str); 6] = [("==", "!="), ("!=", "=="), ("<", ">="), (">=", "<"), (">", "<="), ("<=", ">")];

impl Condition {
    pub const TRUE: Condition = Condition::Constant(true);

    pub fn compare(got: impl Into<String>, operator: &'static str, want: impl ToString) -> Condition {
        Condition::Compare { got: got.into(), operator, want: want.to_string() }
    }

    pub fn all(parts: impl IntoIterator<Item = Condition>) -> Condition {
        Condition::joined(parts, true)
    }

    pub fn any(parts: impl IntoIterator<Item = Condition>) -> Condition {
        Condition::joined(parts, false)
    }

    /// Joins the parts, and leaves out those that cannot affect the result.
    fn joined(parts: impl IntoIterator<Item = Condition>, needs_all: bool) -> Condition {
        let mut kept = Vec::new();
        for part in parts {
            let flat = match part {
                Condition::Constant(value) if value != needs_all => return part,
                _ if part.constant() == Some(needs_all) => Vec::new(),
                Condition::All(inner) if needs_all => inner,
                Condition::Any(inner) if !needs_all => inner,
                other => vec![other],
            };
            for part in flat {
                let is_implied = needs_all && kept.iter().any(|earlier: &Condition| earlier.implies(&part));
                if !is_implied && !kept.contains(&part) {
                    kept.push(part);
                }
            }
        }
        match kept.len() {
            0 => Condition::Constant(needs_all),
            1 => kept.remove(0),
            _ if needs_all => Condition::All(kept),
            _ => Condition::Any(kept),
        }
    }

    pub fn negated(self) -> Condition {
        match self {
            Condition::Constant(value) => Condition::Constant(!value),
            Condition::Compare { got, operator, want } => {
                let opposite = OPPOSITES.iter().find(|(own, _)| *own == operator).map_or(operator, |pair| pair.1);
                Condition::Compare { got, operator: opposite, want }
            }
            Condition::Not(inner) => *inner,
            Condition::All(parts) => Condition::any(parts.into_iter().map(Condition::negated)),
            Condition::Any(parts) => Condition::all(parts.into_iter().map(Condition::negated)),
            other => Condition::Not(other.into()),
        }
    }

    /// Returns the condition's value, if that is known without running the program.
    pub fn constant(&self) -> Option<bool> {
        match self {
            Condition::Constant(value) => Some(*value),
            Condition::Compare { got, operator, want } => {
                let order = got.parse::<i128>().ok()?.cmp(&want.parse().ok()?);
                let holds_for = |sign| operator.contains(sign) || *operator == "!=";
                Some(match order {
                    std::cmp::Ordering::Less => holds_for('<'),
                    std::cmp::Ordering::Greater => holds_for('>'),
                    std::cmp::Ordering::Equal => operator.contains('=') && *operator != "!=",
                })
            }
            Condition::All(parts) if parts.iter().any(|part| part.constant() == Some(false)) => Some(false),
            _ => None,
        }
    }

    /// Whether the other condition plainly holds whenever this one does.
    pub fn implies(&self, other: &Condition) -> bool {
        match (self, other) {
            _ if self == other => true,
            (Condition::All(parts), _) => parts.iter().any(|part| part.implies(other)),
            (
                Condition::Compare { got, operator: "==", want: known },
                Condition::Compare { got: same, operator, want },
            ) => got == same && Condition::compare(known, operator, want).constant() == Some(true),
            _ => false,
        }
    }

    /// Returns the first number that the condition looks at.
    pub fn subject(&self) -> Option<&str> {
        match self {
            Condition::Constant(_) | Condition::Matches { .. } => None,
            Condition::Compare { got, .. } | Condition::Holds { got, .. } => Some(got),
            Condition::Not(inner) => inner.subject(),
            Condition::All(parts) | Condition::Any(parts) => parts.iter().find_map(Condition::subject),
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let join = |parts: &[Condition], operator| {
            let part = |part: &Condition| match part {
                Condition::All(_) | Condition::Any(_) => format!("({part})"),
                _ => part.to_string(),
            };
            parts.iter().map(part).collect::<Vec<_>>().join(operator)
        };
        match self {
            Condition::Constant(value) => write!(out, "{}", u8::from(*value)),
            Condition::Compare { got, operator, want } => {
                // A comparison binds more tightly than the bitwise operators.
                let side = |side: &str| match side.contains(" & ") || side.contains(" | ") {
                    true => super::operand(side),
                    false => side.to_owned(),
                };
                write!(out, "{} {operator} {}", side(got), side(want))
            }
            Condition::Matches { got, pattern } => write!(out, "matches({got}, {pattern})"),
            Condition::Holds { expression, .. } => out.write_str(expression),
            Condition::Not(inner) => write!(out, "!{}", super::operand(&inner.to_string())),
            Condition::All(parts) => out.write_str(&join(parts, " && ")),
            Condition::Any(parts) => out.write_str(&join(parts, " || ")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_negation_reaches_the_comparisons() {
        let either = Condition::any([Condition::compare("a", "<", 1), Condition::compare("m & 7", "==", 2)]);
        let both = Condition::all([either, Condition::TRUE, Condition::compare("b", ">=", 0)]);
        assert_eq!(both.negated().to_string(), "(a >= 1 && (m & 7) != 2) || b < 0");
    }

    #[test]
    fn a_comparison_of_two_numbers_is_constant() {
        for (operator, _) in OPPOSITES {
            let values = [1, 2, 3].map(|want| Condition::compare("2", operator, want).constant().unwrap());
            let right = match operator {
                "==" => [false, true, false],
                "!=" => [true, false, true],
                "<" => [false, false, true],
                "<=" => [false, true, true],
                ">" => [true, false, false],
                _ => [true, true, false],
            };
            assert_eq!(values, right, "{operator}");
        }
    }
}

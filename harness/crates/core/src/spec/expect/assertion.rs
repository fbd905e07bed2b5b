//! The table of assertions that an expectation can make about its rows.

use super::scope::{Rows, Scope};
use super::{Condition, Path, Selection, Subject, matcher, select, selection};
use crate::spec::syntax::{
    Key, Kind, Location, Node, Parsed, Problem, Problems, Shape, Table, entries, items, key, scalar,
};

/// An assertion, with the key that it is written under.
#[derive(Clone, Debug)]
pub struct Asserted {
    pub key: &'static str,
    pub at: Location,
    pub assertion: Assertion,
}

#[derive(Clone, Debug)]
pub enum Assertion {
    Count(Condition),
    /// How many values the `each` field takes.
    Groups(Condition),
    Is(Vec<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
    None(Vec<Condition>),
    First(Vec<Condition>),
    Last(Vec<Condition>),
    /// Each row after the first meets these conditions, which may refer to the row before it.
    Following(Vec<Condition>),
    Sequence {
        items: Vec<SequenceItem>,
        cycles: bool,
    },
    Increasing(Path),
    Distinct(Path),
    Same(Path),
    /// The difference between each row's field and the next one's.
    Stride(Condition),
    Sum(Condition),
    /// The percentage of rows that meet the conditions in `of` must match `percent`.
    Share {
        of: Vec<Condition>,
        percent: Condition,
    },
    Order {
        other: Selection,
        before: bool,
    },
    /// The printed rows say the same as these samples.
    Agrees(Selection),
}

#[derive(Clone, Debug)]
pub struct SequenceItem {
    pub conditions: Vec<Condition>,
    pub times: u64,
}

const FIELDS: Shape = Shape::Named(&Shape::Any);
const PATHS: Shape = Shape::List(&Shape::Text);
const SHARE: &[Key] = &[
    key("of", FIELDS, "The fields that a row must match to be counted."),
    key("is", Shape::Text, "The required share of matching rows, such as \">= 95%\"."),
];

pub(super) struct AssertionKind {
    pub key: Key,
    /// Parses the key's value. A value that names several fields produces one assertion for each.
    pub parse: fn(&AssertionParser<'_>, &Node, &Node) -> Parsed<Vec<Assertion>>,
}

pub(super) const KINDS: &[AssertionKind] = &[
    AssertionKind {
        key: key("groups", Shape::Any, "The field that `each` names has this many different values."),
        parse: |parser, key, value| Ok(vec![Assertion::Groups(parser.number(key, value)?)]),
    },
    AssertionKind {
        key: key(
            "count",
            Shape::Any,
            "There are this many rows. Give a number, a range such as 2..4, or a comparison such as \">= 10\".",
        ),
        parse: |parser, key, value| Ok(vec![Assertion::Count(parser.number(key, value)?)]),
    },
    AssertionKind {
        key: key("is", FIELDS, "There is exactly one row, and it matches these fields."),
        parse: |parser, _, value| Ok(vec![Assertion::Is(parser.conditions(value)?)]),
    },
    AssertionKind {
        key: key("all", FIELDS, "Every row matches these fields."),
        parse: |parser, _, value| Ok(vec![Assertion::All(parser.conditions(value)?)]),
    },
    AssertionKind {
        key: key("any", FIELDS, "At least one row matches these fields."),
        parse: |parser, _, value| Ok(vec![Assertion::Any(parser.conditions(value)?)]),
    },
    AssertionKind {
        key: key("none", FIELDS, "No row matches all of these fields at once."),
        parse: |parser, _, value| Ok(vec![Assertion::None(parser.conditions(value)?)]),
    },
    AssertionKind {
        key: key("first", FIELDS, "The first row matches these fields."),
        parse: |parser, _, value| Ok(vec![Assertion::First(parser.conditions(value)?)]),
    },
    AssertionKind {
        key: key("last", FIELDS, "The last row matches these fields."),
        parse: |parser, _, value| Ok(vec![Assertion::Last(parser.conditions(value)?)]),
    },
    AssertionKind {
        key: key(
            "following",
            FIELDS,
            "Every row after the first matches these fields. `previous.FIELD` refers to the row before it.",
        ),
        parse: |parser, _, value| {
            parser.scope.has_previous.set(true);
            let conditions = parser.conditions(value);
            parser.scope.has_previous.set(false);
            Ok(vec![Assertion::Following(conditions?)])
        },
    },
    AssertionKind {
        key: key(
            "sequence",
            Shape::List(&FIELDS),
            "The rows match this list one by one, and none is left over. An item with `times: N` stands for N rows.",
        ),
        parse: |parser, _, value| parser.sequence(value, false),
    },
    AssertionKind {
        key: key("cycle", Shape::List(&FIELDS), "The rows match this list repeated a whole number of times."),
        parse: |parser, _, value| parser.sequence(value, true),
    },
    AssertionKind {
        key: key(
            "increasing",
            PATHS,
            "Each of these fields increases from one row to the next. A timestamp may also stay the same.",
        ),
        parse: |parser, _, value| {
            parser.some(value)?.iter().map(|item| parser.number_path(item).map(Assertion::Increasing)).collect()
        },
    },
    AssertionKind {
        key: key("stride", FIELDS, "Each of these fields changes by the given amount from one row to the next."),
        parse: |parser, _, value| parser.quantities(value, Assertion::Stride),
    },
    AssertionKind {
        key: key("distinct", PATHS, "Each of these fields has a different value in every row."),
        parse: |parser, _, value| parser.paths(value, Assertion::Distinct),
    },
    AssertionKind {
        key: key("same", PATHS, "Each of these fields has the same value in every row."),
        parse: |parser, _, value| parser.paths(value, Assertion::Same),
    },
    AssertionKind {
        key: key("sum", FIELDS, "The sum of each of these fields over all rows is the given value."),
        parse: |parser, _, value| parser.quantities(value, Assertion::Sum),
    },
    AssertionKind {
        key: key(
            "share",
            Shape::Table(SHARE),
            "A given share of the rows matches some fields. Write it as `{ of: FIELDS, is: \">= 95%\" }`.",
        ),
        parse: |parser, _, value| Ok(Vec::from_iter(parser.share(value))),
    },
    AssertionKind {
        key: key("before", Shape::Table(selection::KEYS), "Every row comes before all the rows of another selection."),
        parse: |parser, key, value| parser.order(key, value, true),
    },
    AssertionKind {
        key: key("after", Shape::Table(selection::KEYS), "Every row comes after all the rows of another selection."),
        parse: |parser, key, value| parser.order(key, value, false),
    },
    AssertionKind {
        key: key(
            "agrees",
            Shape::Any,
            "The printed rows say the same as perfspec's own decoding of the file. Give `true` for all samples, or the fields that the samples to compare with must match.",
        ),
        parse: |parser, key, value| parser.agreement(key, value),
    },
];

pub(super) struct AssertionParser<'a> {
    pub scope: &'a Scope<'a>,
    pub rows: &'a Rows,
    pub problems: &'a Problems,
}

impl AssertionParser<'_> {
    /// Parses a condition on the number that the key itself names, such as `count`.
    fn number(&self, key: &Node, value: &Node) -> Parsed<Condition> {
        matcher::quantity(key, value, Path::new(&scalar::text(key)?), self.scope)
    }

    fn paths(&self, list: &Node, wrap: fn(Path) -> Assertion) -> Parsed<Vec<Assertion>> {
        self.some(list)?.iter().map(|item| self.path(item).map(wrap)).collect()
    }

    fn quantities(&self, mapping: &Node, wrap: fn(Condition) -> Assertion) -> Parsed<Vec<Assertion>> {
        self.some(mapping)?;
        let one = |(_, key, value)| matcher::quantity(key, value, self.number_path(key)?, self.scope).map(wrap);
        entries(mapping)?.into_iter().map(one).collect()
    }

    fn sequence(&self, list: &Node, cycles: bool) -> Parsed<Vec<Assertion>> {
        let items = self.some(list)?.iter().map(|item| self.item(item)).collect::<Parsed<_>>()?;
        Ok(vec![Assertion::Sequence { items, cycles }])
    }

    /// Returns a value's items. An empty value is rejected, because it would match anything.
    fn some<'n>(&self, node: &'n Node) -> Parsed<&'n [Node]> {
        if items(node).is_empty() || node.kind == Kind::Map(Vec::new()) {
            return Err(Problem::wrong_value(node, "this value is empty, so it would assert nothing"));
        }
        Ok(items(node))
    }

    fn number_path(&self, node: &Node) -> Parsed<Path> {
        self.scope.number_field(self.rows, node, Path::new(&scalar::text(node)?))
    }

    pub fn path(&self, node: &Node) -> Parsed<Path> {
        self.scope.field(self.rows, node, Path::new(&scalar::text(node)?))
    }

    fn conditions(&self, node: &Node) -> Parsed<Vec<Condition>> {
        self.some(node)?;
        Ok(matcher::conditions(node, self.rows, self.scope, self.problems))
    }

    fn item(&self, node: &Node) -> Parsed<SequenceItem> {
        let (times, fields): (Vec<_>, Vec<_>) = entries(node)?.into_iter().partition(|(name, ..)| name == "times");
        let fields = Kind::Map(fields.into_iter().map(|(_, key, value)| (key.clone(), value.clone())).collect());
        Ok(SequenceItem {
            times: times.first().map_or(Ok(1), |(.., value)| scalar::within(0..=u32::MAX.into())(value))?,
            conditions: matcher::conditions(&node.with(fields), self.rows, self.scope, self.problems),
        })
    }

    fn share(&self, node: &Node) -> Option<Assertion> {
        let table = Table::new(node, SHARE, "`share`", self.problems);
        let of = table.need("of", |node| self.conditions(node));
        let percent = table.need("is", |node| {
            let written = scalar::text(node)?;
            if !written.ends_with('%') {
                return Err(scalar::expected(node, "a share in percent, such as \">= 95%\""));
            }
            let plain = node.with(Kind::Text(written.replace('%', "")));
            Ok(Condition { written, ..matcher::quantity(node, &plain, Path::new("share"), self.scope)? })
        });
        Some(Assertion::Share { of: of?, percent: percent? })
    }

    fn agreement(&self, key: &Node, node: &Node) -> Parsed<Vec<Assertion>> {
        if self.rows.subject != Subject::Printed {
            return Err(Problem::conflict(key, "`agrees` applies only to the rows of `printed`"));
        }
        let narrowing = match node.kind {
            Kind::Bool(true) => node.with(Kind::Null),
            Kind::Map(_) => node.clone(),
            _ => return Err(scalar::expected(node, "`true`, or fields such as { comm: worker }")),
        };
        let whole = node.with(Kind::Map(vec![(key.with_text(Subject::Samples.key()), narrowing)]));
        // Symbols are compared whenever the reader prints them.
        self.scope.symbols.borrow_mut().get_or_insert_default();
        let samples = select(&Table::new(&whole, selection::KEYS, "`agrees`", self.problems), self.scope);
        Ok(Vec::from_iter(samples.map(|(samples, _)| Assertion::Agrees(samples))))
    }

    fn order(&self, key: &Node, node: &Node, before: bool) -> Parsed<Vec<Assertion>> {
        let table = Table::new(node, selection::KEYS, format!("`{}`", scalar::text(key)?), self.problems);
        let Some((other, _)) = select(&table, self.scope) else { return Ok(Vec::new()) };
        let is_logged =
            |subject| matches!(subject, Subject::Reads | Subject::Polls | Subject::Signals | Subject::Calls);
        let both = [self.rows.subject, other.subject];
        let families: [fn(Subject) -> bool; 4] =
            [Subject::is_recorded, is_logged, Subject::is_tool_call, |subject| subject == Subject::Printed];
        if !families.into_iter().any(|family| both.into_iter().all(family)) {
            table.refuse("", "records cannot be ordered against the results of steps or signals; select them with `between` two marks instead");
        }
        Ok(vec![Assertion::Order { other, before }])
    }
}

impl Assertion {
    /// Lists the fields that the assertion checks.
    pub fn paths(&self) -> Vec<&Path> {
        match self {
            Assertion::Increasing(path) | Assertion::Distinct(path) | Assertion::Same(path) => vec![path],
            Assertion::Count(_) | Assertion::Groups(_) => Vec::new(),
            _ => self.conditions().into_iter().map(|condition| &condition.path).collect(),
        }
    }

    pub fn conditions(&self) -> Vec<&Condition> {
        use Assertion::*;
        match self {
            Is(all)
            | All(all)
            | Any(all)
            | None(all)
            | First(all)
            | Last(all)
            | Following(all)
            | Share { of: all, .. } => all.iter().collect(),
            Sequence { items, .. } => items.iter().flat_map(|item| &item.conditions).collect(),
            Count(one) | Groups(one) | Stride(one) | Sum(one) => vec![one],
            Increasing(_) | Distinct(_) | Same(_) | Order { .. } | Agrees(_) => Vec::new(),
        }
    }
}

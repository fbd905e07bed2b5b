//! Expectations: a selection of rows, and what must be true of them.

mod expr;
mod matcher;
mod path;
mod role;
mod scope;
mod selection;
mod snapshot;
pub mod subject;

pub use expr::{Expr, Summary, Term};
pub use matcher::{Condition, Matcher};
pub use path::Path;
pub use role::Role;
pub use scope::{Scope, TracedField};
pub use selection::Selection;
pub use snapshot::{SnapshotKind, SnapshotSpec, snapshot_keys};
pub use subject::Subject;

use super::syntax::{Key, Kind, Node, NodeId, Parsed, Problem, Problems, Shape, Table, entries, items, key, scalar};
use scope::Rows;

#[derive(Clone, Debug)]
pub struct Expectation {
    pub name: Option<String>,
    pub selection: Selection,
    /// The assertions hold for each value of this field in turn.
    pub each: Option<Path>,
    pub assertions: Vec<(NodeId, Assertion)>,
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
    Sequence {
        items: Vec<Item>,
        cycles: bool,
    },
    Increasing(Path),
    Distinct(Path),
    Same(Path),
    /// The difference between each row's field and the next one's.
    Stride(Condition),
    Sum(Condition),
    /// `percent` is matched by the share of rows, in percent.
    Share {
        of: Vec<Condition>,
        percent: Condition,
    },
    Order {
        other: Selection,
        before: bool,
    },
}

#[derive(Clone, Debug)]
pub struct Item {
    pub conditions: Vec<Condition>,
    pub times: u64,
}

const FIELDS: Shape = Shape::Named(&Shape::Any);
const PATHS: Shape = Shape::List(&Shape::Text);
const SHARE: &[Key] =
    &[key("of", FIELDS, "The rows to count."), key("is", Shape::Text, "Their share, such as \">= 95%\".")];

const OWN_KEYS: &[Key] = &[
    key(
        "name",
        Shape::Text,
        "Lets later expectations use NAME.count, NAME.first.FIELD, NAME.last.FIELD and NAME.sum.FIELD.",
    ),
    key("each", Shape::Text, "Asserts for each value of this field in turn, such as task or cpu."),
    key("groups", Shape::Any, "How many values the `each` field takes."),
    key("count", Shape::Any, "How many rows: a number, a range such as 2..4, or a comparison such as \">= 10\"."),
    key("is", FIELDS, "There is one row, with these fields."),
    key("all", FIELDS, "Every row has these fields."),
    key("any", FIELDS, "At least one row has them."),
    key("none", FIELDS, "No row has them all."),
    key("first", FIELDS, "The first row has them."),
    key("last", FIELDS, "The last row has them."),
    key("sequence", Shape::List(&FIELDS), "The rows are exactly these, in order. An item may say `times`."),
    key("cycle", Shape::List(&FIELDS), "The rows are this sequence, a whole number of times."),
    key("increasing", PATHS, "These fields rise from each row to the next. A time may also stay the same."),
    key("stride", FIELDS, "These fields change by this much from each row to the next."),
    key("distinct", PATHS, "No two rows have the same value in these fields."),
    key("same", PATHS, "All rows have the same value in these fields."),
    key("sum", FIELDS, "These fields add up to this."),
    key("share", Shape::Table(SHARE), "This share of the rows has these fields."),
    key("before", Shape::Table(selection::KEYS), "Every row comes before every row of this other selection."),
    key("after", Shape::Table(selection::KEYS), "Every row comes after every row of this other selection."),
];

pub fn keys() -> Vec<Key> {
    [selection::KEYS, OWN_KEYS].concat()
}

pub fn parse(list: &Node, scope: &Scope<'_>, problems: &Problems) -> Vec<Expectation> {
    items(list).iter().filter_map(|node| expectation(node, scope, problems)).collect()
}

fn select(table: &Table<'_>, scope: &Scope<'_>) -> Option<(Selection, Rows)> {
    if Subject::ALL.iter().all(|(name, _)| table.value(name).is_none()) && !table.is_damaged() {
        table.refuse("", format!("this selects nothing; it needs one of {}", scalar::names(&Subject::ALL).join(", ")));
    }
    Selection::parse(table, scope)
}

fn expectation(node: &Node, scope: &Scope<'_>, problems: &Problems) -> Option<Expectation> {
    let table = Table::new(node, &keys(), "an expectation", problems);
    let (selection, rows) = select(&table, scope)?;
    let parser = Parser { scope, rows: &rows, problems };
    let each = table.get("each", |node| parser.path(node));
    if table.value("groups").is_some() && table.value("each").is_none() {
        table.refuse("groups", "`groups` counts the values of the field that `each` names");
    }
    let mut assertions = Vec::new();
    for (name, key, value) in table.entries() {
        let parsed = problems.keep(parser.assertions(name, key, value)).unwrap_or_default();
        assertions.extend(parsed.into_iter().map(|assertion| (key.id, assertion)));
    }
    let name = table.get("name", scalar::name);
    if let Some(name) = &name {
        let taken = scope.selections.borrow().iter().any(|(known, _)| known == name)
            || scope.names.events.contains(name)
            || scope.names.sites.iter().any(|site| site.name.as_ref() == Some(name));
        if taken {
            table.refuse("name", format!("`{name}` already names an event, a step's result or another expectation"));
        }
        scope.selections.borrow_mut().push((name.clone(), rows));
    }
    Some(Expectation { name, selection, each, assertions })
}

struct Parser<'a> {
    scope: &'a Scope<'a>,
    rows: &'a Rows,
    problems: &'a Problems,
}

impl Parser<'_> {
    fn assertions(&self, name: &str, key: &Node, value: &Node) -> Parsed<Vec<Assertion>> {
        let paths =
            |wrap: fn(Path) -> Assertion| self.some(value)?.iter().map(|item| self.path(item).map(wrap)).collect();
        let quantities = |wrap: fn(Condition) -> Assertion| {
            self.some(value)?;
            let one = |(_, key, value)| matcher::quantity(key, value, self.path(key)?, self.scope).map(wrap);
            entries(value)?.into_iter().map(one).collect()
        };
        let single = match name {
            "count" => Assertion::Count(matcher::quantity(key, value, Path::new(name), self.scope)?),
            "groups" => Assertion::Groups(matcher::quantity(key, value, Path::new(name), self.scope)?),
            "is" => Assertion::Is(self.conditions(value)?),
            "all" => Assertion::All(self.conditions(value)?),
            "any" => Assertion::Any(self.conditions(value)?),
            "none" => Assertion::None(self.conditions(value)?),
            "first" => Assertion::First(self.conditions(value)?),
            "last" => Assertion::Last(self.conditions(value)?),
            "sequence" | "cycle" => {
                let items = self.some(value)?.iter().map(|item| self.item(item)).collect::<Parsed<_>>()?;
                Assertion::Sequence { items, cycles: name == "cycle" }
            }
            "increasing" => return paths(Assertion::Increasing),
            "distinct" => return paths(Assertion::Distinct),
            "same" => return paths(Assertion::Same),
            "stride" => return quantities(Assertion::Stride),
            "sum" => return quantities(Assertion::Sum),
            "share" => return Ok(self.share(value).into_iter().collect()),
            "before" | "after" => return Ok(self.order(name, value).into_iter().collect()),
            _ => return Ok(Vec::new()),
        };
        Ok(vec![single])
    }

    /// An empty assertion would hold for anything.
    fn some<'n>(&self, node: &'n Node) -> Parsed<&'n [Node]> {
        if items(node).is_empty() || node.kind == Kind::Map(Vec::new()) {
            return Err(Problem::new(node, "this is empty, so it would assert nothing"));
        }
        Ok(items(node))
    }

    fn path(&self, node: &Node) -> Parsed<Path> {
        self.scope.field(self.rows, node, Path::new(&scalar::text(node)?))
    }

    fn conditions(&self, node: &Node) -> Parsed<Vec<Condition>> {
        self.some(node)?;
        Ok(matcher::conditions(node, self.rows, self.scope, self.problems))
    }

    fn item(&self, node: &Node) -> Parsed<Item> {
        let (times, fields): (Vec<_>, Vec<_>) = entries(node)?.into_iter().partition(|(name, ..)| name == "times");
        let fields = Kind::Map(fields.into_iter().map(|(_, key, value)| (key.clone(), value.clone())).collect());
        Ok(Item {
            times: times.first().map_or(Ok(1), |(.., value)| scalar::within(0..=u32::MAX.into())(value))?,
            conditions: matcher::conditions(&Node { id: node.id, kind: fields }, self.rows, self.scope, self.problems),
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
            let plain = Node { id: node.id, kind: Kind::Text(written.replace('%', "")) };
            Ok(Condition { written, ..matcher::quantity(node, &plain, Path::new("share"), self.scope)? })
        });
        Some(Assertion::Share { of: of?, percent: percent? })
    }

    fn order(&self, name: &str, node: &Node) -> Option<Assertion> {
        let table = Table::new(node, selection::KEYS, format!("`{name}`"), self.problems);
        let (other, _) = select(&table, self.scope)?;
        let is_logged =
            |subject| matches!(subject, Subject::Reads | Subject::Polls | Subject::Signals | Subject::Calls);
        let both = [self.rows.subject, other.subject];
        if !both.into_iter().all(Subject::is_recorded) && !both.into_iter().all(is_logged) {
            table.refuse("", "records have an order among themselves, and so have the results of steps and signals; use marks to compare the two");
        }
        Some(Assertion::Order { other, before: name == "before" })
    }
}

impl Expectation {
    /// Every condition on its own rows, in the selection and in the assertions.
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.selection.conditions.iter().chain(self.assertions.iter().flat_map(|(_, assertion)| assertion.conditions()))
    }
}

impl Assertion {
    pub fn conditions(&self) -> Vec<&Condition> {
        use Assertion::*;
        match self {
            Is(all) | All(all) | Any(all) | None(all) | First(all) | Last(all) | Share { of: all, .. } => {
                all.iter().collect()
            }
            Sequence { items, .. } => items.iter().flat_map(|item| &item.conditions).collect(),
            Count(one) | Groups(one) | Stride(one) | Sum(one) => vec![one],
            Increasing(_) | Distinct(_) | Same(_) | Order { .. } => Vec::new(),
        }
    }
}

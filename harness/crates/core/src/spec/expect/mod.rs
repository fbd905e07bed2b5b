//! Parses expectations. An expectation selects some rows and makes assertions about them.

mod assertion;
mod claim;
mod expr;
mod matcher;
mod matcher_parser;
mod path;
mod scope;
mod selection;
mod snapshot;
pub mod subject;
mod value_type;

pub use assertion::{Asserted, Assertion, SequenceItem};
pub use claim::Claim;
pub use expr::{Aggregate, Expr, Join, Product, Scaling, Term};
pub use matcher::{Condition, Matcher};
pub use path::{Part as PathPart, Path};
pub use scope::{Scope, TracedField};
pub use selection::Selection;
pub use snapshot::{SnapshotKind, SnapshotSpec, snapshot_keys};
pub use subject::Subject;
pub use value_type::ValueType;

use super::syntax::{Key, Location, Node, Problems, Shape, Table, items, key, scalar};
use assertion::AssertionParser;
use scope::Rows;

#[derive(Clone, Debug)]
pub struct Expectation {
    pub name: Option<String>,
    pub selection: Selection,
    /// The field to group the rows by. The assertions must hold for each group.
    pub each: Option<Path>,
    pub assertions: Vec<Asserted>,
}

const OWN_KEYS: &[Key] = &[
    key(
        "name",
        Shape::Text,
        "A name for the selected rows. Later expectations can then use NAME.count, NAME.first.FIELD, NAME.last.FIELD and NAME.sum.FIELD.",
    ),
    key(
        "each",
        Shape::Text,
        "Groups the rows by the value of this field, such as task or cpu, and checks the assertions on each group.",
    ),
];

pub fn assertion_keys() -> impl Iterator<Item = Key> {
    assertion::KINDS.iter().map(|kind| kind.key)
}

pub fn keys() -> Vec<Key> {
    [selection::KEYS, OWN_KEYS].concat().into_iter().chain(assertion_keys()).collect()
}

pub fn parse(list: &Node, scope: &Scope<'_>, problems: &Problems) -> Vec<Expectation> {
    items(list).iter().filter_map(|node| expectation(node, scope, problems)).collect()
}

fn select(table: &Table<'_>, scope: &Scope<'_>) -> Option<(Selection, Rows)> {
    if Subject::ALL.iter().all(|(name, _)| table.value(name).is_none()) && !table.is_damaged() {
        table.refuse(
            "",
            format!("this expectation selects no rows; it needs one of {}", scalar::names(&Subject::ALL).join(", ")),
        );
    }
    Selection::parse(table, scope)
}

fn expectation(node: &Node, scope: &Scope<'_>, problems: &Problems) -> Option<Expectation> {
    let table = Table::new(node, &keys(), "an expectation", problems);
    let (selection, rows) = select(&table, scope)?;
    let parser = AssertionParser { scope, rows: &rows, problems };
    let each = table.get("each", |node| parser.path(node));
    if table.value("groups").is_some() && table.value("each").is_none() {
        table.refuse("groups", "`groups` needs `each`, because it counts the values of the field that `each` names");
    }
    let mut assertions = Vec::with_capacity(1);
    for (name, key, value) in table.entries() {
        let Some(kind) = assertion::KINDS.iter().find(|kind| kind.key.name == name) else { continue };
        let parsed = problems.keep((kind.parse)(&parser, key, value)).unwrap_or_default();
        assertions.extend(parsed.into_iter().map(|assertion| Asserted { key: name, at: key.at, assertion }));
    }
    if table.value("agrees").is_some() && rows.subject == Subject::Printed {
        check_agreement(&table, &selection, scope);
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

/// Refuses `agrees` unless the rows come from one reader whose output stands for samples.
fn check_agreement(table: &Table<'_>, selection: &Selection, scope: &Scope<'_>) {
    let Some(tool) = scope.tool else { return };
    let names = selection.words(crate::printed::fields::BY).unwrap_or_default();
    let is_comparable =
        matches!(names[..], [name] if tool.commands().any(|own| own.name == name && own.format.shows_samples()));
    if !is_comparable || table.value("each").is_some() {
        let message = "`agrees` needs the rows of one reader, without `each`; its command must start with exactly `perf report`, or with `perf script` with fields that perfspec parses";
        table.refuse("agrees", message);
    }
}

impl Expectation {
    /// Whether the expectation asserts an exact number of records. Loss right after such a record counts as expected.
    pub fn pins(&self) -> bool {
        let is_exact = |assertion: &Assertion| match assertion {
            Assertion::Count(count) => matches!(count.matcher, Matcher::Is { .. }),
            Assertion::Is(_) | Assertion::Sequence { cycles: false, .. } => true,
            _ => false,
        };
        self.selection.subject.is_recorded() && self.assertions.iter().any(|asserted| is_exact(&asserted.assertion))
    }

    /// Lists the fields that the assertions check.
    pub fn asserted_paths(&self) -> impl Iterator<Item = &Path> {
        self.assertions.iter().flat_map(|asserted| asserted.assertion.paths())
    }

    /// Lists the fields that the selection or the assertions use.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.selection.conditions.iter().map(|condition| &condition.path).chain(self.asserted_paths())
    }

    /// Lists the fields whose values are read from the rows rather than just matched, each with its location in the
    /// spec.
    pub fn valued_paths(&self) -> Vec<(Location, &Path)> {
        let mut all: Vec<_> = self.each.iter().map(|path| (self.selection.at, path)).collect();
        for Asserted { at, assertion, .. } in &self.assertions {
            match assertion {
                Assertion::Increasing(path) | Assertion::Distinct(path) | Assertion::Same(path) => {
                    all.push((*at, path))
                }
                Assertion::Stride(condition) | Assertion::Sum(condition) => all.push((condition.at, &condition.path)),
                _ => {}
            }
        }
        for condition in self.conditions() {
            let of_row = condition.matcher.terms().into_iter().filter(|term| term.is_of_row());
            all.extend(of_row.filter_map(Term::path).map(|path| (condition.at, path)));
        }
        all
    }

    /// Lists the terms that single rows are compared with. With `of_all`, also lists those that a count, a sum or a
    /// share is compared with.
    pub fn terms(&self, of_all: bool) -> Vec<&Term> {
        let mut conditions: Vec<&Condition> = self.selection.conditions.iter().collect();
        for Asserted { assertion, .. } in &self.assertions {
            match assertion {
                Assertion::Count(_) | Assertion::Groups(_) | Assertion::Sum(_) if !of_all => continue,
                Assertion::Share { percent, .. } if of_all => conditions.push(percent),
                Assertion::Order { other, .. } | Assertion::Agrees(other) => conditions.extend(&other.conditions),
                _ => {}
            }
            conditions.extend(assertion.conditions());
        }
        conditions.into_iter().flat_map(|condition| condition.matcher.terms()).collect()
    }

    /// Lists every condition on the expectation's own rows, from both the selection and the assertions.
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.selection
            .conditions
            .iter()
            .chain(self.assertions.iter().flat_map(|asserted| asserted.assertion.conditions()))
    }
}

//! Decides when two expectations assert the same thing, even if they expect different values.

use super::{Asserted, Assertion, Condition, Expectation, Path};
use std::collections::BTreeSet;

/// The smallest part of an expectation that can fail by itself: one assertion, and the fields that it fails for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim {
    assertion: &'static str,
    fields: BTreeSet<String>,
}

impl Claim {
    /// An expectation with no assertion also makes this claim, since it requires at least one row.
    pub const COUNT: Claim = Claim { assertion: "count", fields: BTreeSet::new() };

    /// `field` is the one that failed, if the assertion's fields can fail one by one.
    pub fn of(asserted: &Asserted, field: Option<&Path>) -> Claim {
        let paths = if asserted.is_indivisible() { asserted.assertion.paths() } else { Vec::from_iter(field) };
        Claim { assertion: asserted.key, fields: paths.into_iter().map(Path::to_string).collect() }
    }

    /// Returns the assertion and the field as a failure key names them. A key names a field only if there is just one.
    pub fn key(&self) -> (&str, Option<&str>) {
        (self.assertion, self.fields.first().filter(|_| self.fields.len() == 1).map(String::as_str))
    }
}

impl Asserted {
    /// Whether the assertion's conditions can only hold or fail together.
    fn is_indivisible(&self) -> bool {
        matches!(self.assertion, Assertion::Any(_) | Assertion::None(_) | Assertion::Share { .. })
    }
}

impl Expectation {
    /// Lists every claim that one of the assertions can fail for.
    pub fn claims(&self) -> impl Iterator<Item = Claim> {
        self.assertions.iter().flat_map(|asserted| {
            let fields = asserted.assertion.paths().into_iter().map(Some).chain([None]);
            fields.map(|field| Claim::of(asserted, field))
        })
    }

    pub fn makes(&self, claim: &Claim) -> bool {
        self.claims().any(|own| own == *claim) || (self.assertions.is_empty() && *claim == Claim::COUNT)
    }

    /// Whether both expectations select the same rows and group them in the same way. The order of their conditions
    /// does not matter.
    pub fn takes_same_rows(&self, other: &Expectation) -> bool {
        let (ours, theirs) = (&self.selection, &other.selection);
        let is_among = |all: &[Condition], one: &Condition| {
            all.iter().any(|own| own.path == one.path && own.matcher == one.matcher)
        };
        (ours.subject, &ours.between, ours.by_arrival) == (theirs.subject, &theirs.between, theirs.by_arrival)
            && self.each == other.each
            && ours.conditions.iter().all(|condition| is_among(&theirs.conditions, condition))
            && theirs.conditions.iter().all(|condition| is_among(&ours.conditions, condition))
    }
}

//! Checks that the expectations of a smaller spec follow from those of the larger one.

use super::Doubt;
use super::traits::has_tight_ring;
use crate::spec::Spec;
use crate::spec::expect::{Assertion, Condition, Expectation, Expr, Matcher, Path, Selection, Subject, Term};
use perfspec_records::abi::fields;
use std::cmp::Ordering;

pub(super) fn compare(before: &Spec, after: &Spec) -> Result<(), Doubt> {
    let specs = Specs { before, after };
    let follows = |new: &Expectation| before.expect.iter().any(|old| specs.implies(old, new));
    // An expectation can also allow a loss or unknown bytes. Without it, a correct kernel would break an invariant.
    let is_needed = |old: &&Expectation| {
        let stays = |event: &usize| after.names.events.contains(&before.events[*event].name);
        let mut left = (0..before.events.len()).filter(stays);
        mentions(old, fields::UNKNOWN.name)
            || !before.laws && left.any(|event| !before.events[event].may_lose && may_allow_loss(before, old, event))
    };
    let stays = |old: &Expectation| {
        let allows_as_much = |new: &Expectation| {
            let is_plain = old.selection.subject == Subject::Samples
                && !mentions(old, fields::LOST.name)
                && !mentions(old, fields::UNKNOWN.name);
            specs.swapped().implies(new, old) || is_plain && new.pins()
        };
        after.expect.iter().any(|new| specs.implies(old, new) && allows_as_much(new))
    };
    let is_sound = after.expect.iter().all(follows) && before.expect.iter().filter(is_needed).all(stays);
    is_sound.then_some(()).ok_or(Doubt::Expectation)
}

/// Whether an event can lose records on a correct kernel, and this expectation may be what allows that.
pub(super) fn may_allow_loss(spec: &Spec, expectation: &Expectation, event: usize) -> bool {
    let Selection { subject, .. } = expectation.selection;
    let shares_ring = |name: &&str| {
        let named = spec.names.events.iter().position(|known| known == name);
        named.is_none_or(|named| spec.ring_owner(named) == spec.ring_owner(event))
    };
    let selects = || expectation.selection.words(fields::EVENT).is_none_or(|names| names.iter().any(shares_ring));
    let may_pin = expectation.pins() || matches!(subject, Subject::Records | Subject::TraceErrors);
    has_tight_ring(spec, event) && (mentions(expectation, fields::LOST.name) || may_pin && selects())
}

/// Lists the expectation's own selection, and those that its assertions compare it with.
pub(super) fn selections(expectation: &Expectation) -> impl Iterator<Item = &Selection> {
    let others = expectation.assertions.iter().filter_map(|asserted| match &asserted.assertion {
        Assertion::Order { other, .. } | Assertion::Agrees(other) => Some(other),
        _ => None,
    });
    [&expectation.selection].into_iter().chain(others)
}

/// Lists every field that an expectation reads, in any row.
pub(super) fn paths(expectation: &Expectation) -> impl Iterator<Item = &Path> {
    let selecting = selections(expectation).flat_map(|selection| &selection.conditions).map(|own| &own.path);
    let compared = expectation.terms(true).into_iter().filter_map(Term::path);
    selecting.chain(expectation.asserted_paths()).chain(&expectation.each).chain(compared)
}

fn mentions(expectation: &Expectation, field: &str) -> bool {
    paths(expectation).any(|path| path.last_name() == Some(field))
}

/// Whether a count that meets this condition is surely not 0.
pub(super) fn excludes_zero(count: &Condition) -> bool {
    let least = |expr: &Expr| expr.constant().unwrap_or(-1);
    match &count.matcher {
        Matcher::Is { number: Some(expr), .. } | Matcher::Range(expr, _) => least(expr) > 0,
        Matcher::Compare(orderings, expr) if !orderings.contains(&Ordering::Less) => {
            least(expr) > 0 || least(expr) == 0 && !orderings.contains(&Ordering::Equal)
        }
        _ => false,
    }
}

#[derive(Clone, Copy)]
struct Specs<'a> {
    before: &'a Spec,
    after: &'a Spec,
}

impl Specs<'_> {
    fn swapped(self) -> Self {
        Specs { before: self.after, after: self.before }
    }

    fn implies(self, old: &Expectation, new: &Expectation) -> bool {
        let is_implied = |new: &Assertion| old.assertions.iter().any(|old| self.asserts(&old.assertion, new));
        // An empty selection fails unless a count allows it, so removing such a count makes a new claim.
        let may_go = |old: &Assertion| match old {
            Assertion::Count(count) | Assertion::Groups(count) => {
                excludes_zero(count) || new.assertions.iter().any(|new| self.asserts(old, &new.assertion))
            }
            Assertion::Sequence { items, .. } => items.iter().any(|item| item.times > 0),
            _ => true,
        };
        self.selects_alike(&old.selection, &new.selection)
            && old.each == new.each
            && (new.name.is_none() || old.name == new.name)
            && new.assertions.iter().all(|new| is_implied(&new.assertion))
            && old.assertions.iter().all(|old| may_go(&old.assertion))
    }

    fn selects_alike(self, old: &Selection, new: &Selection) -> bool {
        (old.subject, &old.between, old.by_arrival) == (new.subject, &new.between, new.by_arrival)
            && self.are_same(&old.conditions, &new.conditions)
    }

    /// Whether `new` holds for all rows for which `old` does.
    fn asserts(self, old: &Assertion, new: &Assertion) -> bool {
        use Assertion::*;
        match (old, new) {
            (Is(old), Is(new))
            | (All(old), All(new))
            | (Any(old), Any(new))
            | (First(old), First(new))
            | (Last(old), Last(new))
            | (Following(old), Following(new)) => self.include(old, new),
            (None(old), None(new)) => self.are_same(old, new),
            (Count(old), Count(new))
            | (Groups(old), Groups(new))
            | (Stride(old), Stride(new))
            | (Sum(old), Sum(new)) => self.is_same(old, new),
            (Increasing(old), Increasing(new)) | (Distinct(old), Distinct(new)) | (Same(old), Same(new)) => old == new,
            (Sequence { items: old, cycles }, Sequence { items: new, cycles: still }) => {
                (old.len(), cycles) == (new.len(), still)
                    && (old.iter().zip(new))
                        .all(|(old, new)| old.times == new.times && self.include(&old.conditions, &new.conditions))
            }
            (Share { of: old, percent }, Share { of: new, percent: still }) => {
                self.are_same(old, new) && self.is_same(percent, still)
            }
            (Order { other: old, before }, Order { other: new, before: still }) => {
                before == still && self.selects_alike(old, new)
            }
            (Agrees(old), Agrees(new)) => self.selects_alike(old, new),
            _ => false,
        }
    }

    fn are_same(self, old: &[Condition], new: &[Condition]) -> bool {
        old.len() == new.len() && self.include(old, new)
    }

    fn include(self, old: &[Condition], new: &[Condition]) -> bool {
        new.iter().all(|new| old.iter().any(|old| self.is_same(old, new)))
    }

    /// The terms are compared too, because a word changes its meaning when the thing that it names is removed.
    fn is_same(self, old: &Condition, new: &Condition) -> bool {
        let (old_terms, new_terms) = (old.matcher.terms(), new.matcher.terms());
        let means_same = |pair: (&&Term, &&Term)| match pair {
            (Term::Counter(old, path), Term::Counter(new, still)) => {
                self.before.events[*old].name == self.after.events[*new].name && path == still
            }
            (old, new) => old == new,
        };
        (&old.path, &old.written, old_terms.len()) == (&new.path, &new.written, new_terms.len())
            && old_terms.iter().zip(&new_terms).all(means_same)
    }
}

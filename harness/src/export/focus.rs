//! Chooses what a program checks: the expectations that fail, or else those that the known bug replaces, or else all.

use super::Refusal;
use perfspec_core::judge::{ExpectationKey, Failure, FailureKey};
use perfspec_core::spec::Spec;
use perfspec_core::spec::expect::{Assertion, Claim, Condition, Expectation};
use perfspec_records::abi::fields;

pub struct Focus {
    pub wanted: Vec<Wanted>,
    /// Whether a step's call is known to go wrong, so that the steps show the bug with no expectation at all.
    pub steps_suffice: bool,
    /// Whether the workload hung or crashed.
    pub hangs: bool,
}

pub struct Wanted {
    /// The expectation's index in the spec.
    pub index: usize,
    /// The claims that show the bug. The others may be left out if C cannot say them simply. With none, nothing may be.
    pub claims: Vec<Claim>,
    pub fails: bool,
}

impl Focus {
    /// `failures` are those of the case's runs, on all the kernels that it ran on.
    pub fn new(spec: &Spec, failures: &[&Failure]) -> Result<Focus, Refusal> {
        let keys = failures
            .iter()
            .filter_map(|failure| if let FailureKey::Expectation(key) = &failure.key { Some(key) } else { None });
        let keys = keys.filter(|key| key.assertion.as_deref() != Some(ExpectationKey::INCOMPARABLE));
        let keys = Vec::from_iter(
            keys.flat_map(|key| key.places_among(&spec.expect).into_iter().map(move |index| (index, key))),
        );
        let hangs = failures.iter().any(|failure| failure.key == FailureKey::Workload);
        let stops = hangs || failures.iter().any(|failure| matches!(failure.key, FailureKey::Step { .. }));
        if let Some(first) = failures.first().filter(|_| keys.is_empty() && !stops) {
            return Err(Refusal::of(format!("the failure `{}`, which is no comparison of two values", first.key))
                .help(first.message.clone()));
        }
        let bug = spec.known_bug.as_ref();
        let mut wanted = Vec::new();
        for (index, expectation) in spec.expect.iter().enumerate() {
            let own = || keys.iter().filter(|(own, _)| *own == index).map(|(_, key)| key);
            let is_failing = |claim: &Claim| {
                own().any(|key| {
                    key.assertion.is_none()
                        || (key.assertion.as_deref(), key.field.as_deref()) == (Some(claim.key().0), claim.key().1)
                })
            };
            let is_replaced = |claim: &Claim| {
                keys.is_empty() && !stops && bug.is_some_and(|bug| bug.replaces_claim(&spec.expect, index, claim))
            };
            let claims = expectation
                .claims()
                .chain([Claim::COUNT])
                .filter(|claim| is_failing(claim) || (expectation.makes(claim) && is_replaced(claim)));
            let (claims, fails) = (Vec::from_iter(claims), own().next().is_some());
            // An empty selection fails before any of its rows are looked at.
            let claims = if own().any(|key| key.assertion.is_none()) { vec![Claim::COUNT] } else { claims };
            wanted.extend((!claims.is_empty()).then_some(Wanted { index, claims, fails }));
        }
        let steps_suffice = stops || (wanted.is_empty() && bug.is_some_and(|bug| bug.errno.is_some()));
        if wanted.is_empty() {
            wanted.extend((0..spec.expect.len()).map(|index| Wanted { index, claims: Vec::new(), fails: false }));
        }
        Ok(Focus { wanted, steps_suffice, hangs })
    }
}

impl Wanted {
    /// Returns the expectation with only the claims that show the bug, and the counts and types that those rely on.
    pub fn narrowed(&self, spec: &Spec) -> Expectation {
        let mut expectation = spec.expect[self.index].clone();
        expectation.assertions.retain_mut(|asserted| {
            let whole = asserted.clone();
            let is_wanted = |own: &Condition| {
                self.claims.contains(&Claim::of(&whole, Some(&own.path))) || own.path.is(fields::TYPE)
            };
            let is_named = self.claims.iter().any(|claim| claim.key().0 == asserted.key);
            match &mut asserted.assertion {
                Assertion::Count(_) => return true,
                Assertion::Is(all)
                | Assertion::All(all)
                | Assertion::First(all)
                | Assertion::Last(all)
                | Assertion::Following(all) => all.retain(is_wanted),
                Assertion::Sequence { items, .. } => {
                    items.iter_mut().for_each(|item| item.conditions.retain(is_wanted))
                }
                other => {
                    return other
                        .paths()
                        .into_iter()
                        .map(Some)
                        .chain([None])
                        .any(|path| self.claims.contains(&Claim::of(&whole, path)));
                }
            }
            is_named
        });
        expectation
    }
}

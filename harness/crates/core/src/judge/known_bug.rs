//! Which failures a known bug excuses: those of the assertions that its own replace, and no others.

use super::findings::Finding;
use crate::spec::expect::{Claim, Expectation};
use crate::spec::{KnownBug, Spec};

/// Whether the bug accounts for this finding of the spec's expectations. Its own expectations must have held.
pub(super) fn excuses(bug: &KnownBug, spec: &Spec, finding: &Finding<'_>) -> bool {
    let Some(index) = finding.expectation else { return false };
    let right = &spec.expect[index];
    if right.name.as_ref().is_some_and(|name| bug.replaces.contains(name)) {
        return true;
    }
    let claim = match finding.asserted {
        Some(asserted) => Claim::of(asserted, finding.field.as_ref()),
        None if right.assertions.is_empty() => Claim::COUNT,
        None => return false,
    };
    let is_twin = |other: &&Expectation| other.takes_same_rows(right) && other.makes(&claim);
    // Where several expectations claim the same of the same rows, the bug's first replaces the spec's first, and so on.
    let earlier = spec.expect[..index].iter().filter(is_twin).count();
    bug.expect.iter().filter(is_twin).count() > earlier
}

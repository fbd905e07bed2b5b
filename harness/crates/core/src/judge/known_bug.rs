//! Decides which failures a known bug excuses: only those of the assertions that the bug's own assertions replace.

use super::findings::Finding;
use crate::spec::expect::{Claim, Expectation};
use crate::spec::{KnownBug, Spec};

/// Whether the bug excuses this finding. Call it only if the bug's own expectations held.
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
    // Several expectations may make the same claim about the same rows. The bug's first such expectation then replaces
    // the spec's first, its second the spec's second, and so on.
    let earlier = spec.expect[..index].iter().filter(is_twin).count();
    bug.expect.iter().filter(is_twin).count() > earlier
}

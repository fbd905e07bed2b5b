//! Decides which failures a known bug excuses: only those of the assertions that the bug's own assertions replace.

use super::findings::Finding;
use crate::spec::expect::Claim;
use crate::spec::{KnownBug, Spec};

/// Whether the bug excuses this finding. Call it only if the bug's own expectations held.
pub(super) fn excuses(bug: &KnownBug, spec: &Spec, finding: &Finding<'_>) -> bool {
    let Some(index) = finding.expectation else { return false };
    let claim = match finding.asserted {
        Some(asserted) => Claim::of(asserted, finding.field.as_ref()),
        None if spec.expect[index].assertions.is_empty() => Claim::COUNT,
        None => return bug.replaces_whole(&spec.expect[index]),
    };
    bug.replaces_claim(&spec.expect, index, &claim)
}

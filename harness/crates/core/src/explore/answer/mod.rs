//! Decides whether a kernel that passes a spec must also pass a smaller version of it.
//!
//! With one kernel, a smaller spec that still fails proves nothing, because a spec that has lost a step usually fails
//! on every kernel. This check stands in for the kernel without the bug. It runs nothing, and it refuses every change
//! that it does not understand.
//!
//! `claims` compares the expectations, and `interest` works out what the remaining ones depend on. `declarations` then
//! compares the events and the top-level keys, and `moments` compares the steps.

mod claims;
mod declarations;
mod interest;
mod moments;
#[cfg(test)]
mod tests;
mod traits;

use crate::judge::FailureKey;
use crate::spec::Spec;
use interest::Interest;

/// Why a smaller spec might fail on a kernel that passes the larger one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    /// The steps cause other samples or counts than before.
    OtherHits,
    /// A step has changed, and its effect on what the spec checks is not known.
    Step,
    /// An expectation does not follow from the earlier ones, or one that may allow a loss is gone.
    Expectation,
    /// An event that the result depends on has changed or is gone.
    Event,
    /// A top-level key that the result depends on has changed.
    Setting,
}

/// Checks that `after`, which is `before` with something removed or lowered, has the same right answer. `failures` are
/// those of `before` on the kernel with the bug. Both specs must have been loaded from text without aliases.
pub fn is_kept(before: &Spec, after: &Spec, failures: &[FailureKey]) -> Result<(), Doubt> {
    claims::compare(before, after)?;
    let interest = Interest::new(before, after, failures);
    declarations::compare(before, after, &interest)?;
    moments::compare(before, after, &interest)
}

/// Whether a failure would be one with any workload, so that its numbers may change while the spec shrinks.
pub fn is_wrong_for_any_workload(failure: &FailureKey) -> bool {
    match failure {
        FailureKey::Law { .. } | FailureKey::KernelWarning(_) | FailureKey::KernelLost => true,
        FailureKey::Invariant(name) => matches!(name.as_str(), "unknown_bytes" | "decodes" | "time_span"),
        _ => false,
    }
}

//! The markers in a callchain, and the ways in which a sample's own chain can lack its user frames.

use super::attr::{self, Attr};
use super::bits::{branch, sample};
use std::fmt;

/// A word with this value or a higher one is a context marker, not an address.
pub const FIRST_MARKER: u64 = 4095u64.wrapping_neg();
pub const HV: u64 = 32u64.wrapping_neg();
pub const KERNEL: u64 = 128u64.wrapping_neg();
pub const USER: u64 = 512u64.wrapping_neg();
/// A cookie follows this marker, in place of the user frames.
pub const USER_DEFERRED: u64 = 640u64.wrapping_neg();

/// The limit on the frames of a chain, unless the event or a sysctl sets another.
pub const DEFAULT_MAX_STACK: u64 = 127;

/// The reason why a callchain lacks user frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UserFrames {
    /// The frames must be unwound from a copy of the stack, as with `perf record --call-graph dwarf`.
    InStackCopy,
    /// The frames are in the branch stack, as with `perf record --call-graph lbr`.
    InBranchStack,
    /// The frames are in a CALLCHAIN_DEFERRED record, if the chain has the `USER_DEFERRED` marker.
    Deferred,
    /// hiperf has moved whole chains to a table.
    InTable,
    /// The event excludes user frames, as with `perf record --kernel-callchains`.
    Excluded,
    /// The chain has as many frames as its event allows, so the outer ones may be cut off.
    BeyondLimit,
}

impl UserFrames {
    /// Returns `None` for an event whose callchains hold all the frames that it asks for.
    pub fn of(event: &Attr) -> Option<UserFrames> {
        let samples = |field: u64| event.get(attr::SAMPLE_TYPE) & field != 0;
        if !samples(sample::CALLCHAIN) {
            None
        } else if samples(sample::STACK_USER) && event.has(attr::EXCLUDE_CALLCHAIN_USER) {
            Some(UserFrames::InStackCopy)
        } else if samples(sample::BRANCH_STACK) && event.get(attr::BRANCH_SAMPLE_TYPE) & branch::CALL_STACK != 0 {
            Some(UserFrames::InBranchStack)
        } else {
            event.has(attr::DEFER_CALLCHAIN).then_some(UserFrames::Deferred)
        }
    }
}

impl fmt::Display for UserFrames {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            UserFrames::InStackCopy => "the user frames are in DWARF stacks, which are not unwound",
            UserFrames::InBranchStack => "the user frames are in LBR call stacks, which only `branches` shows",
            UserFrames::Deferred => "the user frames are deferred, and only CALLCHAIN_DEFERRED records show them",
            UserFrames::InTable => "the frames are in hiperf's table of callchains, which is not read",
            UserFrames::Excluded => "the user frames were not recorded, since the event has `exclude_callchain_user`",
            UserFrames::BeyondLimit => "a callchain has reached its limit, so its outer frames were not recorded",
        })
    }
}

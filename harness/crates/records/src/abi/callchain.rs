//! The markers in a callchain, and the ways in which a sample's own chain can lack its user frames.

use super::attr::{self, Attr};
use super::bits::{branch, sample};
use perfspec_arch::PageSizes;
use std::cell::Cell;
use std::fmt;

/// A word with this value or a higher one is a context marker, not an address.
pub const FIRST_MARKER: u64 = 4095u64.wrapping_neg();
pub const HV: u64 = 32u64.wrapping_neg();
pub const KERNEL: u64 = 128u64.wrapping_neg();
pub const USER: u64 = 512u64.wrapping_neg();
/// A cookie follows this marker, in place of the user frames.
pub const USER_DEFERRED: u64 = 640u64.wrapping_neg();

/// The limit on the frames of a chain, unless the event or a sysctl sets another.
pub const DEFAULT_MAX_STACK: u16 = 127;

pub fn most_frames(event: &Attr) -> u16 {
    Some(event.get(attr::SAMPLE_MAX_STACK) as u16).filter(|&limit| limit > 0).unwrap_or(DEFAULT_MAX_STACK)
}

/// Whether the kernel stopped at the limit, so that a chain may lack its outer frames. In code without frame pointers,
/// the kernel can also run past the stack's end, and repeat a word that is no address until the limit.
pub fn reaches_limit(frames: impl Iterator<Item = u64>, limit: usize) -> bool {
    let (count, last) = frames.fold((0, 0), |(count, _), frame| (count + 1, frame));
    count == limit && last >= PageSizes::SMALLEST.page()
}

/// Whether an event's user frames must be unwound from its copy of the stack.
pub fn needs_unwinding(event: &Attr) -> bool {
    let samples = |field: u64| event.get(attr::SAMPLE_TYPE) & field != 0;
    samples(sample::STACK_USER) && (!samples(sample::CALLCHAIN) || event.has(attr::EXCLUDE_CALLCHAIN_USER))
}

/// The reason why a call stack ends before its outermost frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    Limit,
    StackCopy,
    Registers,
    NoMapping,
    NoTable,
    Damaged,
    Unsupported,
    NoRecord,
    Uprobe,
}

impl Cut {
    pub const ALL: [Cut; 9] = {
        use Cut::*;
        [Limit, StackCopy, Registers, NoMapping, NoTable, Damaged, Unsupported, NoRecord, Uprobe]
    };

    pub fn name(self) -> &'static str {
        self.words().0
    }

    pub fn named(name: &str) -> Option<Cut> {
        Cut::ALL.into_iter().find(|cut| cut.name() == name)
    }

    pub fn why(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Cut::Limit => ("limit", "the callchain has reached its limit, so its outer frames were not recorded"),
            Cut::StackCopy => {
                ("stack_copy", "the outer frames lie beyond the sample's copy of the stack, so record a larger one")
            }
            Cut::Registers => ("registers", "the sample lacks a register that unwinding needs"),
            Cut::NoMapping => ("no_mapping", "no record gives the mapping of the last frame's code"),
            Cut::NoTable => ("no_table", "the last frame's code has no unwind table, or its file cannot be read"),
            Cut::Damaged => ("damaged", "the unwind table or the stack is damaged"),
            Cut::Unsupported => ("unsupported", "only the stacks of 64-bit tasks on x86-64 and AArch64 are unwound"),
            Cut::Uprobe => {
                ("uprobe", "a uprobe has moved the last frame's instruction, or replaced its return address")
            }
            Cut::NoRecord => ("no_record", "the CALLCHAIN_DEFERRED record with the user frames is missing"),
        }
    }
}

/// The number of call stacks that were cut short for each reason.
#[derive(Clone, Debug, Default)]
pub struct Cuts([Cell<usize>; Cut::ALL.len()]);

impl Cuts {
    pub fn count(&self, cut: Cut) {
        self.0[cut as usize].update(|count| count + 1);
    }

    pub fn iter(&self) -> impl Iterator<Item = (Cut, usize)> {
        Cut::ALL.into_iter().zip(self.0.iter().map(Cell::get)).filter(|&(_, count)| count > 0)
    }
}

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
    /// The event samples no call stack, so only the frames at its `ip` are known.
    NotSampled,
    Cut(Cut),
}

impl UserFrames {
    /// Returns `None` for an event whose callchains hold all the frames that it asks for.
    pub fn of(event: &Attr) -> Option<UserFrames> {
        let samples = |field: u64| event.get(attr::SAMPLE_TYPE) & field != 0;
        if !samples(sample::CALLCHAIN) {
            None
        } else if needs_unwinding(event) {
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
            UserFrames::InStackCopy => {
                "the user frames are in DWARF stacks, which `callchain_symbols` and `user_callchain` show"
            }
            UserFrames::InBranchStack => "the user frames are in LBR call stacks, which only `branches` shows",
            UserFrames::Deferred => {
                "the user frames are deferred, and `callchain_symbols` and `user_callchain` show them"
            }
            UserFrames::InTable => "the frames are in hiperf's table of callchains, which is not read",
            UserFrames::Excluded => "the user frames were not recorded, since the event has `exclude_callchain_user`",
            UserFrames::NotSampled => "the event samples no call stack, so the callers are not known",
            UserFrames::Cut(cut) => cut.why(),
        })
    }
}

//! Why a case has no recording to judge.

use perfspec_core::needs::Missing;
use perfspec_core::spec::syntax::{Location, Problem};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NotRun {
    /// This machine lacks a capability that the case needs.
    Skip(Missing),
    /// The spec has a mistake that shows only when it is planned for a machine.
    Invalid(Problem),
    /// The harness could not run the case, so the case ends as an error.
    Fault(String),
}

impl NotRun {
    /// Reports a mistake in an event string. The caller that knows the string's location adds it with [`NotRun::at`].
    pub fn invalid(message: String) -> NotRun {
        NotRun::Invalid(Problem::at(Location::default(), message))
    }

    pub fn at(self, at: Location) -> NotRun {
        match self {
            NotRun::Invalid(problem) => NotRun::Invalid(Problem { at, ..problem }),
            other => other,
        }
    }
}

impl From<Missing> for NotRun {
    fn from(missing: Missing) -> NotRun {
        NotRun::Skip(missing)
    }
}

impl From<std::io::Error> for NotRun {
    fn from(error: std::io::Error) -> NotRun {
        let is_limited = error.raw_os_error() == Some(libc::EAGAIN);
        let remedy = if is_limited { "; raise `ulimit -u` or the cgroup's pids.max, or lower --jobs" } else { "" };
        NotRun::Fault(format!("cannot run the workload: {error}{remedy}"))
    }
}

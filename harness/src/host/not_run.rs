//! Why a case has no recording to judge.

use perfspec_core::needs::Missing;
use perfspec_core::spec::syntax::{Location, Problem};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NotRun {
    /// This machine lacks something that another may have.
    Skip(Missing),
    /// The spec has a mistake that only a machine could reveal.
    Invalid(Problem),
    /// The harness itself is in trouble, which says nothing about the kernel.
    Fault(String),
}

impl NotRun {
    /// Reports a mistake in an event string. Whoever knows where the string is written adds that with `at`.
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
        NotRun::Fault(format!("cannot run the workload: {error}"))
    }
}

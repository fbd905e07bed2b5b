//! The reason for a skip.

use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Missing {
    /// The name that `requires` and runner profiles use, such as `thp` or `pmu:cpu`.
    pub capability: String,
    pub why: String,
    pub remedy: String,
}

impl Missing {
    pub fn new(capability: impl Into<String>, why: impl Into<String>, remedy: impl Into<String>) -> Missing {
        Missing { capability: capability.into(), why: why.into(), remedy: remedy.into() }
    }
}

impl fmt::Display for Missing {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "needs {}: {}; {}", self.capability, self.why, self.remedy)
    }
}

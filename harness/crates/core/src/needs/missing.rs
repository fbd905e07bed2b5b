//! The reason for a skip.

use super::Capability;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Missing {
    pub capability: Capability,
    pub why: String,
    pub remedy: String,
}

impl Missing {
    pub fn new(capability: Capability, why: impl Into<String>, remedy: impl Into<String>) -> Missing {
        Missing { capability, why: why.into(), remedy: remedy.into() }
    }
}

impl fmt::Display for Missing {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "needs {}: {}; {}", self.capability, self.why, self.remedy)
    }
}

//! The facts about a machine that are stored with its results.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Facts {
    /// As `uname -r` prints it.
    pub kernel: String,
    pub arch: String,
    pub cpu: String,
    pub cpus: u32,
    pub pmus: Vec<String>,
    /// Sysctls and sysfs switches that bear on perf events.
    pub settings: BTreeMap<String, String>,
}

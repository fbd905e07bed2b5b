//! The environment variables that replace the flags of `run`. They also work under `cargo test`.

use anyhow::{Result, bail};
use std::env;

pub const ALLOW_HOST_CHANGES: &str = "PERFSPEC_ALLOW_HOST_CHANGES";
pub const ALLOW_HOTPLUG: &str = "PERFSPEC_ALLOW_HOTPLUG";
pub const HAZARDOUS: &str = "PERFSPEC_HAZARDOUS";
pub const EXPECT_KERNEL: &str = "PERFSPEC_EXPECT_KERNEL";
pub const RUNNER: &str = "PERFSPEC_RUNNER";
pub const PERF: &str = "PERFSPEC_PERF";
pub const OUT: &str = "PERFSPEC_OUT";
pub const RESUME: &str = "PERFSPEC_RESUME";

/// Returns a variable's value. An empty value counts as unset, because CI pipelines often set unused variables that
/// way.
pub fn text(name: &str) -> Option<String> {
    env::var_os(name).map(|value| value.to_string_lossy().into_owned()).filter(|value| !value.is_empty())
}

pub fn switch(name: &str) -> Result<bool> {
    match text(name).unwrap_or_default().trim().to_lowercase().as_str() {
        "1" | "true" | "yes" | "on" => Ok(true),
        "" | "0" | "false" | "no" | "off" => Ok(false),
        other => bail!("{name} is `{other}`; set it to 1 or 0"),
    }
}

//! A run's results for people and for pipelines.

#[cfg(feature = "cli")]
pub mod json;
#[cfg(feature = "cli")]
pub mod junit;
#[cfg(feature = "cli")]
pub mod ktap;
pub mod pretty;

pub use pretty::case_report;

use super::Run;

pub fn tell_if_log_unchecked(run: &Run) {
    if let Some(why) = &run.header.kernel_log_unchecked {
        crate::util::terminal::tell(format_args!("warning: {why}"));
    }
}

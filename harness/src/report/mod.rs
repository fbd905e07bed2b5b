//! A run's results for people and for pipelines.

mod json;
mod junit;
mod ktap;
mod live;
mod pretty;

pub use live::Live;
pub use pretty::case_report;

use crate::results::Run;
use anyhow::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Pretty,
    Json,
    Junit,
    Ktap,
}

impl Format {
    /// What is printed once every run has ended. `Pretty` has shown its cases by then, through [`Live`].
    pub fn render(self, runs: &[Run]) -> Result<String> {
        match self {
            Format::Pretty => Ok(pretty::summary(runs)),
            Format::Json => json::render(runs),
            Format::Junit => junit::render(runs),
            Format::Ktap => Ok(ktap::render(runs)),
        }
    }
}

pub fn tell_if_log_unchecked(run: &Run) {
    if let Some(why) = &run.header.kernel_log_unchecked {
        crate::terminal::tell(format_args!("warning: {why}"));
    }
}

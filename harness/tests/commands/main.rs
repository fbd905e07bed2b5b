//! The command line, used as a person or a pipeline would.

#[path = "../support/mod.rs"]
pub mod support;

mod project;

mod accept;
mod browser;
mod causes;
mod diff;
mod docs;
mod drafts;
mod explore;
mod export;
mod history;
mod install;
mod known_bugs;
mod known_failures;
mod meaning;
mod measure;
mod no_silence;
mod nothing_lost;
mod pipelines;
mod probes;
mod programs;
mod reports;
mod resume;
mod run;
mod scaffold;
mod secrets;
mod shipped;
mod snapshots;
mod targets;
mod tool;
mod usage;
mod users_files;
mod vendor;
mod vm;
mod waivers;

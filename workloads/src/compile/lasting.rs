//! Keeps texts at one address through an exec, by passing them in the environment.
//!
//! The attr of a uprobe or a kprobe points at a path or a name. Whenever a task that has such an event starts another,
//! the kernel reads the text again from that address, and fails the `clone` if it cannot. The only memory of a new
//! program that its starter decides is the top of its stack, which the kernel fills like this:
//!
//! ```text
//! | arguments | environment ... | text 1 | text 0 | padding | the path given to execve | a null word |
//! ```
//!
//! The padding makes up for the different lengths of the paths.

use crate::config::WorkloadConfig;
use std::path::Path;

pub(super) const OWN_FILE: &str = "/proc/self/exe";
const PADDING: &str = "PERFSPEC_PADDING";
const LONGEST_PATH: usize = libc::PATH_MAX as usize - 1;

/// Returns the variables with which the environment must end when `program` is executed.
pub(super) fn variables(config: &WorkloadConfig, program: &Path) -> Vec<(String, String)> {
    let texts = (0..config.lasting.texts.len()).rev().map(|index| variable(config, index));
    let padding = || (PADDING.to_owned(), "-".repeat(longest_program(config) - program.as_os_str().len()));
    texts.chain((!config.lasting.texts.is_empty()).then(padding)).collect()
}

pub(super) fn address(config: &WorkloadConfig, text: usize) -> u64 {
    let size = |(name, value): (String, String)| name.len() + value.len() + 2;
    let fixed = size_of::<u64>() + longest_program(config) + 1 + size((PADDING.to_owned(), String::new()));
    let above: usize = (0..text).map(|index| size(variable(config, index))).sum();
    let value = variable(config, text).1.len() + 1;
    // A program's own exec can move the value up by at most `fixed`, so the remaining slashes are for a move down.
    config.lasting.stack_top - (fixed + above + value - slashes(config).min(fixed)) as u64
}

fn variable(config: &WorkloadConfig, index: usize) -> (String, String) {
    (format!("PERFSPEC_PROBED_{index}"), "/".repeat(slashes(config)) + &config.lasting.texts[index])
}

/// Returns how many slashes go before the text. An absolute path means the same from any of them, so it survives when
/// a program's own exec shifts the environment. Several texts get none, since one's pointer could end up in another.
fn slashes(config: &WorkloadConfig) -> usize {
    match &config.lasting.texts[..] {
        [only] if only.starts_with('/') => LONGEST_PATH.saturating_sub(only.len()),
        _ => 0,
    }
}

fn longest_program(config: &WorkloadConfig) -> usize {
    let programs = config.commands.iter().map(|command| &command.path).chain(&config.images);
    programs.map(|path| path.as_os_str().len()).fold(OWN_FILE.len(), usize::max)
}

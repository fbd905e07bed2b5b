//! `perfspec completions`.

use super::{Cli, Status};
use clap::CommandFactory;
use std::io::Write;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  perfspec completions bash > ~/.local/share/bash-completion/completions/perfspec")]
pub struct Args {
    /// The shell to print the script for
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    // The generator panics on a write error, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "perfspec", &mut script);
    std::io::stdout().write_all(&script)?;
    Ok(Status::Success)
}

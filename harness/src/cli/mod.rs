//! The command line: a file per subcommand, each with its `Args` and a `run` that returns a [`Status`].

mod completions;

use crate::terminal;
use clap::{Parser, Subcommand};
use std::io;
use std::process::ExitCode;

/// Tells whether a Linux kernel's perf_event interface still does what it should.
#[derive(Parser)]
#[command(name = "perfspec", version, max_term_width = 120)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    fn run(self) -> anyhow::Result<Status> {
        match self {
            Command::Completions(args) => completions::run(args),
        }
    }
}

/// The exit status. A subcommand that returns an error ends with `Trouble`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success = 0,
    /// A case failed, or `diff` found a regression.
    Failure = 1,
    /// Bad usage or input, a harness error, or no case could run.
    Trouble = 2,
}

/// The `main` of the `perfspec` binary.
pub fn command_line() -> ExitCode {
    crate::roles::take_over_if_asked();
    let status = match Cli::parse().command.run() {
        Ok(status) => status,
        Err(error) if is_closed_pipe(&error) => Status::Success,
        Err(error) => {
            terminal::tell(format_args!("error: {error:#}"));
            Status::Trouble
        }
    };
    ExitCode::from(status as u8)
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| {
        let kind = cause.downcast_ref::<io::Error>().map(io::Error::kind);
        kind.or_else(|| cause.downcast_ref::<serde_json::Error>()?.io_error_kind()) == Some(io::ErrorKind::BrokenPipe)
    })
}

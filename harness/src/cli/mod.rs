//! The command line: a file per subcommand, each with its `Args` and a `run` that returns a [`Status`].

mod accept;
mod check;
mod completions;
mod coverage;
mod decode;
mod diff;
mod explain;
mod explore;
mod export;
mod filter;
mod format;
mod guest;
mod header;
mod history;
mod init;
mod list;
mod live;
mod new;
mod permissions;
mod pipeline;
mod probe;
mod record;
mod report;
mod review;
mod run;
mod schema;
mod shrink;
mod site;
mod specs;
mod vm;
mod waive;

use crate::suite::{self, BuiltinFiles};
use crate::util::terminal;
use clap::{Parser, Subcommand};
use site::Site;
use std::io::{self, Write};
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
    /// Run specs, and give each case a verdict
    Run(run::Args),
    /// Validate specs, and run nothing
    Check(check::Args),
    /// List the cases
    List(list::Args),
    /// Show the attrs that a spec opens, what it requires, and the nearest perf command
    Explain(explain::Args),
    /// Run specs, and show which items of the kernel's interface they assert
    Coverage(coverage::Args),
    /// Show which capabilities this machine has, and how to get the missing ones
    Probe(probe::Args),
    /// Record one case as a perf.data file
    Record(record::Args),
    /// Run a command on another kernel, under QEMU
    Vm(vm::Args),
    /// Generate random specs and run them, to compare kernels
    Explore(explore::Args),
    /// Reduce a spec to the parts that show a failure or a difference
    Shrink(shrink::Args),
    /// Write a failing case as a short C program, a kselftest or a bug report
    Export(export::Args),
    /// Print a result folder as a report, and run nothing
    Report(report::Args),
    /// Compare two sets of results
    Diff(diff::Args),
    /// Follow many runs in time: when each failure began, and how each measure moved
    History(history::Args),
    /// Go through the causes of a diff, and decide about each one
    Review(review::Args),
    /// Turn reviewed results into snapshots, known failures or waivers
    Accept(accept::Args),
    /// Set up this folder so that `cargo test` runs its specs
    Init(init::Args),
    /// Start a spec from a template, or draft one from a program or a capture
    New(new::Args),
    /// Print the records of a perf.data file, in time order
    Decode(decode::Args),
    /// Print perfspec.h, the header that lets your program set marks and report values
    Header(header::Args),
    /// Print a JSON Schema of specs, for editors
    Schema(schema::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    fn run(self) -> anyhow::Result<Status> {
        match self {
            Command::Run(args) => Ok(run::run(&args, Ok(vec![Site::here()]))),
            Command::Check(args) => check::run(args),
            Command::List(args) => list::run(args),
            Command::Explain(args) => explain::run(args),
            Command::Coverage(args) => coverage::run(args, &Site::here()),
            Command::Schema(args) => schema::run(args),
            Command::Header(args) => header::run(args),
            Command::Probe(args) => probe::run(args),
            Command::Record(args) => record::run(args, &Site::here()),
            Command::Vm(args) => vm::run(args),
            Command::Explore(args) => explore::run(&args, &[Site::here()]),
            Command::Shrink(args) => shrink::run(&args, &[Site::here()]),
            Command::Export(args) => export::run(&args, &[Site::here()]),
            Command::Report(args) => report::run(args),
            Command::Diff(args) => diff::run(args),
            Command::History(args) => history::run(args),
            Command::Review(args) => review::run(args),
            Command::Accept(args) => accept::run(args),
            Command::Init(args) => init::run(args),
            Command::New(args) => new::run(args),
            Command::Decode(args) => decode::run(args),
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
    /// The status that makes `git bisect run` skip a commit.
    Untestable = 125,
}

/// The `main` of the `perfspec` binary. The binary embeds the built-in suite and passes it in.
pub fn command_line(suite: BuiltinFiles) -> ExitCode {
    suite::set_builtin(suite);
    crate::run::roles::take_over_if_asked();
    let status = match Cli::parse().command.run() {
        Ok(status) => status,
        Err(error) if is_closed_pipe(&error) => Status::Success,
        Err(error) => {
            complain(&error);
            Status::Trouble
        }
    };
    ExitCode::from(status as u8)
}

fn complain(error: &anyhow::Error) {
    terminal::tell(format_args!("error: {error:#}"));
}

/// Prints a report whose exit status is already decided. A closed pipe is ignored here, because as an error it would
/// turn that status into success.
fn print_verdict(text: &str) -> io::Result<()> {
    let mut out = anstream::stdout();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| {
        let kind = cause.downcast_ref::<io::Error>().map(io::Error::kind);
        kind.or_else(|| cause.downcast_ref::<serde_json::Error>()?.io_error_kind()) == Some(io::ErrorKind::BrokenPipe)
    })
}

//! `perfspec decode` prints the records of a perf.data file.

use super::Status;
use crate::util::terminal;
use anyhow::{Context, bail};
use indicatif::{ProgressBar, ProgressStyle};
use perfspec_records::perfdata::Input;
use perfspec_records::print::{self, Style};
use perfspec_records::stream::{self, Totals};
use perfspec_records::symbols::{Reach, Symbolizer};
use std::fs::File;
use std::io::{self, IsTerminal};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// A smaller file is read so quickly that a progress bar would not be seen.
const LONG_FILE: u64 = 64 << 20;
const TRACE_ERRORS_SHOWN: usize = 10;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  perfspec decode perf.data --format summary\n  \
    perf record -o - -e page-faults true | perfspec decode - --format jsonl")]
pub struct Args {
    /// A perf.data file, or `-` for standard input
    file: PathBuf,
    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Add symbols to text and jsonl output, and unwind DWARF stacks. Symbols come from the capture if it keeps any,
    /// or else from this machine's files
    #[arg(long)]
    symbols: bool,
    /// Add source lines and inlined frames, besides what --symbols adds
    #[arg(long)]
    source: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// A line for each record
    Text,
    /// A JSON object for each record
    Jsonl,
    /// Counts of records, losses and samples
    Summary,
    /// A line for each packet of an Intel PT trace
    Packets,
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let from_stdin = args.file == Path::new("-");
    if from_stdin && io::stdin().is_terminal() {
        bail!("standard input is a terminal: pipe a recording into it, or name a file");
    }
    let name = if from_stdin { "standard input".into() } else { args.file.display().to_string() };
    let input = if from_stdin { Input::new(unbuffered(io::stdin())?) } else { Input::open(&args.file) };
    let input = input.with_context(|| name.clone())?;

    let out = unbuffered(io::stdout())?;
    // Records printed to the terminal already show progress, and a bar would get mixed up with them.
    let has_room = args.format == Format::Summary || !out.is_terminal();
    let bar = match input.data.file_size {
        Some(size @ LONG_FILE..) if has_room => progress_bar(size),
        _ => ProgressBar::hidden(),
    };
    let style = match args.format {
        Format::Text => Style::Text,
        Format::Jsonl => Style::Jsonl,
        Format::Summary => Style::Summary,
        Format::Packets => Style::Packets,
    };
    let progress = |offset: Option<u64>| match offset {
        Some(offset) => bar.set_position(offset),
        None => bar.finish_and_clear(),
    };
    let mut totals = Totals::default();
    let symbolizer = (args.symbols || args.source).then(|| Rc::new(Symbolizer::new(Reach::Disk, args.source)));
    let reading = print::print_file(input, style, symbolizer.clone(), out, &progress, &mut totals);
    totals.warnings.extend(symbolizer.iter().flat_map(|symbolizer| symbolizer.problems()));
    if let Err(stream::Error::Output(error)) = reading {
        return Err(error).context("cannot write the output");
    }
    warn(&totals, &name);
    reading.context(name)?;
    Ok(Status::Success)
}

fn unbuffered(stream: impl AsFd) -> io::Result<File> {
    Ok(stream.as_fd().try_clone_to_owned()?.into())
}

/// Makes a bar, which is drawn only if standard error is a terminal.
fn progress_bar(size: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes}").expect("the template is valid");
    ProgressBar::new(size).with_style(style)
}

fn warn(totals: &Totals, name: &str) {
    for warning in totals.warnings.iter().chain(totals.trace_errors.iter().take(TRACE_ERRORS_SHOWN)) {
        terminal::tell(format_args!("warning: {name}: {warning}"));
    }
    if let more @ 1.. = totals.trace_error_count.saturating_sub(TRACE_ERRORS_SHOWN as u64) {
        terminal::tell(format_args!("warning: {name}: {more} more errors in the trace"));
    }
}

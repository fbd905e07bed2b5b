//! `perfspec new`.

use super::Status;
use super::permissions::Changes;
use crate::draft::{self, Draft, Invocation};
use crate::suite;
use crate::util::files::{self, Inputs, Kind, Output};
use crate::util::terminal::{self, shell_line};
use anyhow::{Result, bail, ensure};
use perfspec_core::spec::syntax::scalar;
use perfspec_records::text::one_line;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const TEMPLATE: &str = include_str!("templates/spec.yaml");

#[derive(clap::Args)]
#[command(after_help = "Examples:
  perfspec new ring/wakeup     writes specs/ring/wakeup.yaml
  perfspec new faults --from-perf 'perf record -e page-faults:u -c 1 -d ./program'
  perfspec new counts --from-program -- ./my-profiler ./program
  perfspec new recorded --from-capture perf.data")]
#[command(group = clap::ArgGroup::new("source").args(["from_program", "from_perf", "from_capture"]))]
pub struct Args {
    /// The spec's name below `specs`, with `/` or `::` between folders
    name: String,
    /// Run the command after `--`, and draft a spec that opens and controls the same events. A program that it profiles
    /// is run five more times
    #[arg(long, requires = "command")]
    from_program: bool,
    /// Do the same for a line such as `perf record ...` or `perf stat ...`, without pipes or other shell syntax
    #[arg(long, value_name = "LINE")]
    from_perf: Option<String>,
    /// Draft a spec that checks this perf.data file
    #[arg(long, value_name = "FILE")]
    from_capture: Option<PathBuf>,
    /// How long the command may run, such as 90s or 5min [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = time_limit)]
    timeout: Option<Duration>,
    /// The program that the word `perf` stands for [default: perf on PATH] [env: PERFSPEC_PERF]
    #[arg(long, value_name = "PROGRAM")]
    perf: Option<PathBuf>,
    /// The program for --from-program, and its arguments
    #[arg(last = true, requires = "from_program")]
    command: Vec<String>,
}

fn time_limit(text: &str) -> Result<Duration, &'static str> {
    scalar::parse_duration(text).filter(|time| !time.is_zero()).ok_or("give a time with its unit, such as 90s or 5min")
}

pub fn run(args: Args) -> Result<Status> {
    let path = path_of(&args.name)?;
    let output = Output::claim(&path, Kind::New, &Inputs::none())?;
    refuse_duplicate_name(&path)?;
    crate::util::interrupt::watch()?;
    let draft = if args.from_program || args.from_perf.is_some() {
        let machine = Changes::of_perf(args.perf).machine()?;
        let invocation = match &args.from_perf {
            Some(line) => Invocation::of_perf_line(line, &machine)?,
            None => Invocation::of_words(args.command, &machine)?,
        };
        draft::from_program(&invocation, args.timeout, machine, &path)?
    } else if let Some(capture) = &args.from_capture {
        draft::from_capture(capture, &path)?
    } else {
        Draft { text: TEMPLATE.to_owned(), notes: Vec::new() }
    };
    output.write(&draft.text)?;
    draft.notes.iter().for_each(|note| terminal::tell(format_args!("note: {}", one_line(note))));
    let path = path.display().to_string();
    let next = shell_line(["perfspec", "run", &path, "--show", "--no-snapshots"]);
    writeln!(std::io::stdout(), "wrote {}\nEdit it, then: {}", one_line(&path), one_line(&next))?;
    Ok(Status::Success)
}

/// Refuses a path that differs from another spec's only in its extension. The two specs would have one name, and
/// neither would run.
fn refuse_duplicate_name(path: &Path) -> Result<()> {
    let beside = files::paths_in(path.parent().unwrap_or(path)).unwrap_or_default();
    match beside.iter().find(|other| suite::is_spec(other) && other.file_stem() == path.file_stem()) {
        Some(other) => bail!("{} has that name already; choose another", other.display()),
        None => Ok(()),
    }
}

fn path_of(name: &str) -> Result<PathBuf> {
    let relative = name.replace("::", "/");
    let relative = relative.strip_prefix("specs/").unwrap_or(&relative);
    ensure!(
        relative.split('/').all(|part| !part.is_empty() && !part.starts_with('.') && !part.contains(char::is_control)),
        "`{name}` is not a name below `specs`; give one such as ring/wakeup"
    );
    let ending = if relative.ends_with(".yaml") || relative.ends_with(".yml") { "" } else { ".yaml" };
    Ok(Path::new("specs").join(format!("{relative}{ending}")))
}

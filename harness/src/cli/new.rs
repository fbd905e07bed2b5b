//! `perfspec new`.

use super::Status;
use crate::draft::{self, Draft};
use crate::suite;
use crate::util::files::{self, Inputs, Kind, Output};
use crate::util::terminal::{self, shell_line};
use anyhow::{Result, bail, ensure};
use perfspec_records::text::one_line;
use std::io::Write;
use std::path::{Path, PathBuf};

pub const TEMPLATE: &str = include_str!("templates/spec.yaml");

#[derive(clap::Args)]
#[command(after_help = "Examples:
  perfspec new ring/wakeup     writes specs/ring/wakeup.yaml
  perfspec new faults --from-perf 'perf record -e page-faults:u -c 1 -d ./program'
  perfspec new recorded --from-capture perf.data")]
pub struct Args {
    /// The spec's name below `specs`, with `/` or `::` between folders
    name: String,
    /// Draft the spec from a `perf record` command, without pipes or other shell syntax. The program is run five times,
    /// and perf is not needed
    #[arg(long, value_name = "COMMAND")]
    from_perf: Option<String>,
    /// Draft a spec that checks this perf.data file
    #[arg(long, value_name = "FILE", conflicts_with = "from_perf")]
    from_capture: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Status> {
    let path = path_of(&args.name)?;
    let output = Output::claim(&path, Kind::New, &Inputs::none())?;
    refuse_duplicate_name(&path)?;
    crate::util::interrupt::watch()?;
    let draft = match (&args.from_perf, &args.from_capture) {
        (Some(line), _) => draft::from_perf(line, &path)?,
        (_, Some(capture)) => draft::from_capture(capture, &path)?,
        _ => Draft { text: TEMPLATE.to_owned(), notes: Vec::new() },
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

//! `perfspec new`.

use super::Status;
use crate::util::terminal::shell_line;
use anyhow::{Result, ensure};
use perfspec_records::text::one_line;
use std::io::Write;
use std::path::{Path, PathBuf};

pub const TEMPLATE: &str = include_str!("templates/spec.yaml");

#[derive(clap::Args)]
#[command(after_help = "Example:\n  perfspec new ring/wakeup     writes specs/ring/wakeup.yaml")]
pub struct Args {
    /// The spec's name below `specs`, with `/` or `::` between folders
    name: String,
}

pub fn run(args: Args) -> Result<Status> {
    let path = path_of(&args.name)?;
    ensure!(path.symlink_metadata().is_err(), "{} exists already", path.display());
    crate::util::files::write(&path, TEMPLATE.as_bytes())?;
    let path = path.display().to_string();
    let next = shell_line(["perfspec", "run", &path, "--show", "--no-snapshots"]);
    writeln!(std::io::stdout(), "wrote {}\nEdit it, then: {}", one_line(&path), one_line(&next))?;
    Ok(Status::Success)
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

//! `perfspec schema`.

use super::Status;
use std::io::Write;

#[derive(clap::Args)]
#[command(after_help = "Example:
  perfspec schema > specs/schema.json

For completion in an editor with the YAML language server, then start a spec with:
  # yaml-language-server: $schema=schema.json")]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<Status> {
    writeln!(std::io::stdout(), "{:#}", perfspec_core::spec::schema::schema())?;
    Ok(Status::Success)
}

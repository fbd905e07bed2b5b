//! Finds the perf.data that a command wrote.

use super::commands::{Commands, Halt};
use perfspec_core::spec::tool::{DATA_FILE, RECORDER, ToolCommand};
use perfspec_records::capture::ForeignData;
use perfspec_records::text::{counted, matches_pattern};
use std::path::PathBuf;
use std::{fs, io};

/// The data are at `perf.data` in the folder of the command that wrote them.
pub struct Data {
    pub path: PathBuf,
    /// Whether the command wrote them to standard output, so that the next command gets them through a pipe.
    pub is_piped: bool,
}

impl Data {
    /// Takes what the command wrote to standard output, or else the file whose name fits the pattern.
    pub fn of(
        commands: &mut Commands<'_>,
        command: &ToolCommand,
        pattern: &str,
        nth: Option<usize>,
    ) -> Result<Data, Halt> {
        let folder = commands.folder_of(command);
        let path = folder.join(DATA_FILE);
        if let Some(bytes) = commands.piped.take() {
            fs::write(&path, bytes)?;
            return Ok(Data { path, is_piped: true });
        }
        let mut found = crate::util::files::paths_in(&folder)?;
        found.retain(|path| matches_pattern(pattern, &path.file_name().unwrap_or_default().to_string_lossy()));
        found.sort();
        let hint = if command.name == RECORDER { "; for a file with another name, set `output`" } else { "" };
        let chosen = match (&found[..], nth) {
            ([], _) => {
                Err(format!("wrote no {pattern} in its current folder, and no perf.data to standard output{hint}"))
            }
            ([only], None) => Ok(only),
            (all, None) => {
                Err(format!("wrote {} that match {pattern}; choose one with `nth`", counted(all.len(), "file")))
            }
            (all, Some(nth)) => all
                .get(nth - 1)
                .ok_or_else(|| format!("wrote only {} of the form {pattern}", counted(all.len(), "file"))),
        };
        fs::rename(chosen.map_err(|what| Halt::of(command, &what, None))?, &path)?;
        Ok(Data { path, is_piped: false })
    }

    /// Stands for the data of a command that wrote none, so that the readers still run in its folder.
    pub fn unwritten(commands: &Commands<'_>, command: &ToolCommand) -> Data {
        Data { path: commands.folder_of(command).join(DATA_FILE), is_piped: false }
    }

    pub fn keep(&self) -> io::Result<ForeignData> {
        ForeignData::read(&self.path)
    }
}

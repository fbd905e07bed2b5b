//! Watches the kernel log for warnings from perf's code, and finds the log of a crash.

mod last_words;
mod owner;
mod scanner;
#[cfg(test)]
mod tests;

pub use last_words::{LastWords, panic_in};
pub use scanner::function_in;

use scanner::Scanner;
use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom};
use std::os::unix::fs::OpenOptionsExt;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the kernel log was not checked for warnings: {0}")]
pub struct Unchecked(String);

pub struct Watch {
    log: Result<File, Unchecked>,
    scanner: Scanner,
}

impl Watch {
    pub fn start(since_boot: bool) -> Watch {
        Watch { log: open(since_boot).map_err(unreadable), scanner: Scanner::default() }
    }

    /// Returns the headline of each warning from perf's code since the last call.
    pub fn new_warnings(&mut self) -> Result<Vec<String>, Unchecked> {
        let log = self.log.as_mut().map_err(|unchecked| unchecked.clone())?;
        let (mut warnings, mut record) = (Vec::new(), [0; 8192]);
        loop {
            match log.read(&mut record) {
                Ok(0) => return Ok(warnings),
                Ok(len) => warnings.extend(self.scanner.scan(&String::from_utf8_lossy(&record[..len]))),
                Err(error) if error.kind() == ErrorKind::WouldBlock => return Ok(warnings),
                // `EPIPE` means that unread records were overwritten. The next read returns the oldest one left.
                Err(error) if matches!(error.kind(), ErrorKind::BrokenPipe | ErrorKind::Interrupted) => {}
                Err(error) => return Err(unreadable(error)),
            }
        }
    }

    /// Returns the headlines of the warnings from outside perf that `new_warnings` has seen since the last call.
    pub fn other_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.scanner.others)
    }
}

/// Whether the log can be read, and a line since boot ends with this text.
pub fn has_line(text: &str) -> bool {
    lines_since_boot().any(|line| line.ends_with(text))
}

/// Returns the lines that the log has now, or none if it cannot be read.
fn lines_since_boot() -> impl Iterator<Item = String> {
    open(true).into_iter().flat_map(|log| BufReader::new(log).lines().map_while(Result::ok))
}

fn open(since_boot: bool) -> std::io::Result<File> {
    let mut log = File::options().read(true).custom_flags(libc::O_NONBLOCK).open("/dev/kmsg")?;
    log.seek(if since_boot { SeekFrom::Start(0) } else { SeekFrom::End(0) })?;
    Ok(log)
}

fn unreadable(error: std::io::Error) -> Unchecked {
    Unchecked(format!("cannot read /dev/kmsg: {error}"))
}

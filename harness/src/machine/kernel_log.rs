//! Warnings that perf's code leaves in the kernel log.

use std::fs::File;
use std::io::{ErrorKind, Read, Seek, SeekFrom};
use std::os::unix::fs::OpenOptionsExt;

/// How a report of a WARN, a BUG or an oops begins.
const HEADLINES: &[&str] = &[
    "WARNING: ",
    "BUG: ",
    "kernel BUG at ",
    "Oops: ",
    "general protection fault",
    "Unable to handle kernel ",
    "UBSAN: ",
    "unchecked MSR access error",
];
const SOURCES: &[&str] = &["kernel/events/", "arch/x86/events/", "drivers/perf/", "perf_event", "trace_event_perf"];
const FUNCTIONS: &[&str] = &[
    "perf_",
    "sys_perf_event_open",
    "do_sys_perf_event_open",
    "x86_pmu_",
    "intel_pmu_",
    "amd_pmu_",
    "armpmu_",
    "pt_event_",
    "pt_buffer_",
    "hw_breakpoint_",
];
/// Deeper in a call trace, perf is only what happened to be running.
const FRAMES_THAT_BLAME: u32 = 6;
/// A report whose trace has not begun by then has none.
const LINES_TO_WAIT: u32 = 60;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the kernel log was not checked for warnings: {0}")]
pub struct Unchecked(String);

pub struct Watch {
    log: Result<File, Unchecked>,
    scanner: Scanner,
}

impl Watch {
    pub fn start(since_boot: bool) -> Watch {
        let open = || {
            let mut log = File::options().read(true).custom_flags(libc::O_NONBLOCK).open("/dev/kmsg")?;
            log.seek(if since_boot { SeekFrom::Start(0) } else { SeekFrom::End(0) })?;
            Ok(log)
        };
        Watch { log: open().map_err(unreadable), scanner: Scanner::default() }
    }

    /// The headline of each warning since the last call.
    pub fn new_warnings(&mut self) -> Result<Vec<String>, Unchecked> {
        let log = self.log.as_mut().map_err(|unchecked| unchecked.clone())?;
        let (mut warnings, mut record) = (Vec::new(), [0; 8192]);
        loop {
            match log.read(&mut record) {
                Ok(0) => return Ok(warnings),
                Ok(len) => warnings.extend(self.scanner.scan(&String::from_utf8_lossy(&record[..len]))),
                Err(error) if error.kind() == ErrorKind::WouldBlock => return Ok(warnings),
                // A broken pipe means that records were overwritten; the next read has the oldest left.
                Err(error) if matches!(error.kind(), ErrorKind::BrokenPipe | ErrorKind::Interrupted) => {}
                Err(error) => return Err(unreadable(error)),
            }
        }
    }
}

fn unreadable(error: std::io::Error) -> Unchecked {
    Unchecked(format!("cannot read /dev/kmsg: {error}"))
}

#[derive(Default)]
struct Scanner {
    /// A report that has not yet shown whose it is.
    headline: Option<String>,
    lines: u32,
    frames: u32,
}

impl Scanner {
    /// Takes one record, `PRIORITY,SEQUENCE,TIME,FLAGS;TEXT`, and returns a headline once it is known to be perf's.
    fn scan(&mut self, record: &str) -> Option<String> {
        let (prefix, text) = record.lines().next()?.split_once(';')?;
        // Priorities from 8 up are what programs wrote.
        prefix.split(',').next()?.parse::<u32>().ok().filter(|&priority| priority < 8)?;
        // An oops has a second headline, which says less than its first.
        let follows_on = text.starts_with("Oops: ") && self.headline.is_some() && self.frames == 0;
        if HEADLINES.iter().any(|start| text.starts_with(start)) && !follows_on {
            // The lockup detector is driven by a perf event, and a lockup says nothing about where it is found.
            let headline = Some(text.to_owned()).filter(|_| !text.to_lowercase().contains("lockup"));
            *self = Scanner { headline, ..Scanner::default() };
            return self.headline.take_if(|_| SOURCES.iter().any(|source| text.contains(source)));
        }
        self.lines = self.lines.saturating_add(1);
        if text.starts_with("---[ end trace") || self.lines > LINES_TO_WAIT || self.frames >= FRAMES_THAT_BLAME {
            self.headline = None;
        }
        let function = frame(text)?.trim_start_matches('_');
        self.frames = self.frames.saturating_add(1);
        self.headline.take_if(|_| FUNCTIONS.iter().any(|start| function.starts_with(start)))
    }
}

/// The function of a line such as `RIP: 0010:name+0x1/0x2` or ` name+0x1/0x2`. A `?` marks a stale one.
fn frame(text: &str) -> Option<&str> {
    let (before, _) = text.split_once("+0x")?;
    before.rsplit([' ', ':']).next().filter(|_| !before.contains('?'))
}

//! Finds warnings, oopses and sanitizer reports in the kernel log, and decides which of them come from perf.

use super::owner::{is_perf_function, names_perf_source};

/// The prefixes of the first line of a WARN, a BUG or an oops.
const HEADLINES: &[&str] = &[
    "WARNING: ",
    "BUG: ",
    "watchdog: BUG: ",
    "kernel BUG at ",
    "Oops: ",
    "general protection fault",
    "Unable to handle kernel ",
    "unchecked MSR access error",
];
/// The prefixes of the first line of a sanitizer's report. Such a report has stack traces for an access, an allocation
/// and a free, and perf may appear in any of them.
const SANITIZERS: &[&str] = &["BUG: KASAN: ", "BUG: KFENCE: ", "BUG: KMSAN: ", "BUG: KCSAN: ", "UBSAN: "];
/// The name prefixes of the functions that print a report. Their frames are at the top of its stack trace.
const REPORTERS: &[&str] = &["dump_stack", "show_stack", "warn", "report_bug", "might_", "schedule_bug", "lockdep_"];
/// The number of frames that are checked at the top of a trace, unless it is a sanitizer's. A perf function deeper in
/// the trace only happened to be running.
const FRAMES_THAT_BLAME: u32 = 6;
/// A report is assumed to have ended after this many lines.
const LINES_TO_WAIT: u32 = 60;
/// The line limit for a sanitizer's report, in case its closing line was lost.
const MOST_SANITIZER_LINES: u32 = 1000;

#[derive(Default)]
pub struct Scanner {
    /// The report that is being read. It is cleared when it ends or is found to come from perf.
    report: Option<Report>,
    /// The headlines of the reports that have not been traced to perf.
    pub others: Vec<String>,
}

#[derive(Default)]
struct Report {
    headline: String,
    is_from_sanitizer: bool,
    lines: u32,
    frames: u32,
    /// Set while the frames being read are unrelated to the bug: they belong to interrupted code, or to an earlier user
    /// of a slab's page.
    in_unrelated_frames: bool,
    is_about_object: bool,
}

impl Scanner {
    /// Scans one record, which has the form `PRIORITY,SEQUENCE,TIME,FLAGS;TEXT`. Returns a report's headline as soon as
    /// the report is known to come from perf.
    pub fn scan(&mut self, record: &str) -> Option<String> {
        let (prefix, text) = record.lines().next()?.split_once(';')?;
        // Records with a priority of 8 or more were written from user space.
        prefix.split(',').next()?.parse::<u32>().ok().filter(|&priority| priority < 8)?;
        // An oops has a second headline, which says less than its first.
        let follows_on = text.starts_with("Oops: ") && self.report.as_ref().is_some_and(|report| report.frames == 0);
        let is_from_perf = if !follows_on && let Some(report) = Report::begun_by(text) {
            self.others.push(text.to_owned());
            // Lockup traces are ignored. The detector is driven by a perf event, so they show perf whatever the cause.
            self.report = Some(report).filter(|_| !text.to_lowercase().contains("lockup"));
            names_perf_source(text)
        } else {
            self.report.take_if(|report| report.ends_at(text));
            self.report.as_mut()?.blames_perf(text)
        };
        let headline = self.report.take_if(|_| is_from_perf)?.headline;
        self.others.pop_if(|last| *last == headline);
        Some(headline)
    }
}

impl Report {
    fn begun_by(text: &str) -> Option<Report> {
        let starts_with = |starts: &[&str]| starts.iter().any(|start| text.starts_with(start));
        // The slab allocator's own checks say `BUG CACHE (TAINT): WHAT`.
        let is_from_sanitizer = starts_with(SANITIZERS) || (text.starts_with("BUG ") && text.contains("): "));
        (is_from_sanitizer || starts_with(HEADLINES)).then(|| Report {
            headline: text.to_owned(),
            is_from_sanitizer,
            ..Report::default()
        })
    }

    fn ends_at(&self, text: &str) -> bool {
        text.starts_with("---[ end trace")
            || if self.is_from_sanitizer {
                text.starts_with("=====") || text.starts_with("FIX ") || self.lines >= MOST_SANITIZER_LINES
            } else {
                self.lines >= LINES_TO_WAIT || self.frames >= FRAMES_THAT_BLAME
            }
    }

    /// Reads the report's next line, and returns whether that line implicates perf.
    fn blames_perf(&mut self, text: &str) -> bool {
        self.lines += 1;
        let Some(function) = frame(text) else {
            if self.is_from_sanitizer {
                self.follow_sections(text.trim());
            }
            return false;
        };
        let is_reporter = REPORTERS.iter().any(|start| function.trim_start_matches('_').starts_with(start));
        self.frames += u32::from(!is_reporter);
        !self.in_unrelated_frames && is_perf_function(function)
    }

    fn follow_sections(&mut self, text: &str) {
        self.is_about_object |= text.contains("belongs to the object");
        if matches!(text, "</IRQ>" | "</NMI>") {
            self.in_unrelated_frames = true;
        } else if text.starts_with("page last ") {
            self.in_unrelated_frames = self.is_about_object;
        } else if text.ends_with(':') {
            self.in_unrelated_frames = false;
        }
    }
}

/// Whether a line of the log is the first of a warning, an oops or a sanitizer's report.
pub(super) fn is_headline(text: &str) -> bool {
    Report::begun_by(text).is_some()
}

/// Returns the function that a warning's headline names.
pub fn function_in(headline: &str) -> Option<&str> {
    frame(headline)?.rsplit('(').next()
}

/// Returns the function in a line such as `RIP: 0010:name+0x1/0x2` or ` name+0x1/0x2`. Unreliable frames, which the
/// kernel marks with `?`, are ignored.
fn frame(text: &str) -> Option<&str> {
    let (before, _) = text.split_once("+0x")?;
    before.rsplit([' ', ':']).next().filter(|_| !before.contains('?'))
}

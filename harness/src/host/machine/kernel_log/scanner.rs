//! Finds the reports among the records of the kernel log, and works out which of them come from perf.

use super::owner::{is_perf_function, names_perf_source};

/// How a report of a WARN, a BUG or an oops begins.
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
/// How a sanitizer's report begins. It has the stacks of an access, an allocation and a free, and any may show perf.
const SANITIZERS: &[&str] = &["BUG: KASAN: ", "BUG: KFENCE: ", "BUG: KMSAN: ", "BUG: KCSAN: ", "UBSAN: "];
/// The functions that print a report start so, and head its trace.
const REPORTERS: &[&str] = &["dump_stack", "show_stack", "warn", "report_bug", "might_", "schedule_bug", "lockdep_"];
/// How many frames at the top of any other trace count. Deeper down, perf is only what happened to be running.
const FRAMES_THAT_BLAME: u32 = 6;
/// A report whose trace has not begun by then has none.
const LINES_TO_WAIT: u32 = 60;
/// A sanitizer's report ends with a line of its own, unless that record is lost.
const MOST_SANITIZER_LINES: u32 = 1000;

#[derive(Default)]
pub struct Scanner {
    /// The report that is being read, until it has ended or shown that it is perf's.
    report: Option<Report>,
    /// The headlines of the reports that have not shown that.
    pub others: Vec<String>,
}

#[derive(Default)]
struct Report {
    headline: String,
    is_sanitizers: bool,
    lines: u32,
    frames: u32,
    /// The frames that follow have no part in it: they were interrupted, or are of an earlier user of a slab's page.
    at_bystanders: bool,
    is_about_object: bool,
}

impl Scanner {
    /// Takes one record, `PRIORITY,SEQUENCE,TIME,FLAGS;TEXT`, and returns a headline once it is known to be perf's.
    pub fn scan(&mut self, record: &str) -> Option<String> {
        let (prefix, text) = record.lines().next()?.split_once(';')?;
        // Priorities from 8 up are what programs wrote.
        prefix.split(',').next()?.parse::<u32>().ok().filter(|&priority| priority < 8)?;
        // An oops has a second headline, which says less than its first.
        let follows_on = text.starts_with("Oops: ") && self.report.as_ref().is_some_and(|report| report.frames == 0);
        let is_perfs = if !follows_on && let Some(report) = Report::begun_by(text) {
            self.others.push(text.to_owned());
            // The lockup detector is driven by a perf event, and a lockup says nothing about where it is found.
            self.report = Some(report).filter(|_| !text.to_lowercase().contains("lockup"));
            names_perf_source(text)
        } else {
            self.report.take_if(|report| report.ends_at(text));
            self.report.as_mut()?.blames_perf(text)
        };
        let headline = self.report.take_if(|_| is_perfs)?.headline;
        self.others.pop_if(|last| *last == headline);
        Some(headline)
    }
}

impl Report {
    fn begun_by(text: &str) -> Option<Report> {
        let starts_with = |starts: &[&str]| starts.iter().any(|start| text.starts_with(start));
        // The slab allocator's own checks say `BUG CACHE (TAINT): WHAT`.
        let is_sanitizers = starts_with(SANITIZERS) || (text.starts_with("BUG ") && text.contains("): "));
        (is_sanitizers || starts_with(HEADLINES)).then(|| Report {
            headline: text.to_owned(),
            is_sanitizers,
            ..Report::default()
        })
    }

    fn ends_at(&self, text: &str) -> bool {
        text.starts_with("---[ end trace")
            || if self.is_sanitizers {
                text.starts_with("=====") || text.starts_with("FIX ") || self.lines >= MOST_SANITIZER_LINES
            } else {
                self.lines >= LINES_TO_WAIT || self.frames >= FRAMES_THAT_BLAME
            }
    }

    /// Takes the report's next line.
    fn blames_perf(&mut self, text: &str) -> bool {
        self.lines += 1;
        let Some(function) = frame(text) else {
            if self.is_sanitizers {
                self.follow_sections(text.trim());
            }
            return false;
        };
        let is_reporter = REPORTERS.iter().any(|start| function.trim_start_matches('_').starts_with(start));
        self.frames += u32::from(!is_reporter);
        !self.at_bystanders && is_perf_function(function)
    }

    fn follow_sections(&mut self, text: &str) {
        self.is_about_object |= text.contains("belongs to the object");
        if matches!(text, "</IRQ>" | "</NMI>") {
            self.at_bystanders = true;
        } else if text.starts_with("page last ") {
            self.at_bystanders = self.is_about_object;
        } else if text.ends_with(':') {
            self.at_bystanders = false;
        }
    }
}

/// Returns the function that a warning's headline names.
pub fn function_in(headline: &str) -> Option<&str> {
    frame(headline)?.rsplit('(').next()
}

/// Returns the function of a line such as `RIP: 0010:name+0x1/0x2` or ` name+0x1/0x2`. A `?` marks a stale one.
fn frame(text: &str) -> Option<&str> {
    let (before, _) = text.split_once("+0x")?;
    before.rsplit([' ', ':']).next().filter(|_| !before.contains('?'))
}

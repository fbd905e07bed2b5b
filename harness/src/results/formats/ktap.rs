//! Flat KTAP, version 1, which the kernel's own test tools read. It is made line by line, so that a console has every
//! result up to a crash.

use super::pretty;
use crate::results::{CaseResult, KERNEL_LOG, Run};
use perfspec_core::judge::Verdict;
use perfspec_records::text::{indented, one_line};

/// Each method returns the next lines to print.
#[derive(Default)]
pub struct Stream {
    has_begun: bool,
    has_plan: bool,
    tests: usize,
}

impl Stream {
    /// Begins the stream, unless it has begun. If the number of tests is not known yet, the plan comes at the end.
    pub fn begin(&mut self, tests: Option<usize>) -> String {
        if std::mem::replace(&mut self.has_begun, true) {
            return String::new();
        }
        self.has_plan = tests.is_some();
        format!("KTAP version 1\n{}", tests.map(plan).unwrap_or_default())
    }

    pub fn result(&mut self, label: &str, case: &CaseResult) -> String {
        let reason = one_line(case.reason.as_deref().unwrap_or_default());
        // Diagnostics come before the line that they explain.
        let evidence = case.is_bad().then(|| indented(&format!("{reason}\n{}", pretty::evidence(case)), "# "));
        evidence.unwrap_or_default() + &self.line(label, &case.name, case.verdict, &reason)
    }

    /// Returns the planned tests for which the run has no result. The plan is printed before anyone knows whether the
    /// kernel will warn, so the kernel's log is always one of them.
    pub fn rest_of(&mut self, run: &Run) -> String {
        let skip = |name| self.line(&run.label, name, Verdict::Skip, "the run stopped before this case");
        let text: String = run.unrun().into_iter().map(skip).collect();
        if has_findings(run) {
            return text;
        }
        let is_whole = run.unfinished.is_none() && !run.header.plan.is_empty();
        text + &match run.header.kernel_log_unchecked.as_deref().or((!is_whole).then_some("the run did not end")) {
            Some(why) => self.line(&run.label, KERNEL_LOG, Verdict::Skip, &one_line(why)),
            None => self.line(&run.label, KERNEL_LOG, Verdict::Pass, ""),
        }
    }

    pub fn end(&mut self) -> String {
        self.begin(None) + &if self.has_plan { String::new() } else { plan(self.tests) }
    }

    /// Returns the line for an error that ends the whole run.
    pub fn bail_out(&self, error: &str) -> String {
        if self.has_begun { format!("Bail out! {}\n", one_line(error)) } else { String::new() }
    }

    fn line(&mut self, label: &str, case: &str, verdict: Verdict, reason: &str) -> String {
        let (result, directive) = match verdict {
            Verdict::Pass => ("ok", String::new()),
            Verdict::Skip => ("ok", format!(" # SKIP {reason}")),
            Verdict::Xfail => ("ok", format!(" # XFAIL {reason}")),
            Verdict::Fail => ("not ok", String::new()),
            Verdict::Error => ("not ok", format!(" # ERROR {reason}")),
        };
        self.tests += 1;
        format!("{result} {} {}{directive}\n", self.tests, name(label, case))
    }
}

pub fn starting(label: &str, case: &str) -> String {
    format!("# starting {}\n", name(label, case))
}

pub fn warning(text: &str) -> String {
    format!("# the kernel warned: {}\n", one_line(text))
}

fn plan(tests: usize) -> String {
    format!("1..{tests}\n")
}

fn name(label: &str, case: &str) -> String {
    let name = if label.is_empty() { case.to_owned() } else { format!("{label}::{case}") };
    // KTAP has no escape for `#`, and one in a name could be read as a directive.
    one_line(&name).replace('#', "%23")
}

fn has_findings(run: &Run) -> bool {
    run.cases.iter().any(|case| case.name == KERNEL_LOG)
}

pub fn render(runs: &[Run]) -> String {
    let mut stream = Stream::default();
    let tests = runs.iter().map(|run| run.cases.len() + run.unrun().len() + usize::from(!has_findings(run)));
    let mut text = stream.begin(Some(tests.sum()));
    for run in runs {
        text.extend(run.cases.iter().map(|case| stream.result(&run.label, case)));
        text += &stream.rest_of(run);
    }
    text
}

//! Flat KTAP, version 1, which the kernel's own test tools read.

use super::pretty;
use crate::results::{CaseResult, Run};
use perfspec_core::judge::Verdict;
use perfspec_records::text::{indented, one_line};

pub fn render(runs: &[Run]) -> String {
    let cases: Vec<(&Run, &CaseResult)> =
        runs.iter().flat_map(|run| run.cases.iter().map(move |case| (run, case))).collect();
    let mut text = format!("KTAP version 1\n1..{}\n", cases.len());
    for (index, (run, case)) in cases.into_iter().enumerate() {
        let reason = one_line(case.reason.as_deref().unwrap_or_default());
        // Diagnostics come before the line that they explain.
        if case.is_bad() {
            text += &indented(&format!("{reason}\n{}", pretty::evidence(case)), "# ");
        }
        let (result, directive) = match case.verdict {
            Verdict::Pass => ("ok", String::new()),
            Verdict::Skip => ("ok", format!(" # SKIP {reason}")),
            Verdict::Xfail => ("ok", format!(" # XFAIL {reason}")),
            Verdict::Fail => ("not ok", String::new()),
            Verdict::Error => ("not ok", format!(" # ERROR {reason}")),
        };
        let name = if run.label.is_empty() { case.name.clone() } else { format!("{}::{}", run.label, case.name) };
        // KTAP has no escape for `#`, and one in a name could be read as a directive.
        text += &format!("{result} {} {}{directive}\n", index + 1, one_line(&name).replace('#', "%23"));
    }
    text
}

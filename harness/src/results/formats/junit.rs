//! JUnit XML: a test suite per run.

use super::pretty;
use crate::results::{CaseResult, Run};
use perfspec_core::judge::Verdict;
use perfspec_records::text::{one_line, printable};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};
use std::time::Duration;

pub fn render(runs: &[Run]) -> anyhow::Result<String> {
    let mut report = Report::new("perfspec");
    report.add_test_suites(runs.iter().map(suite));
    Ok(report.to_string()?)
}

fn suite(run: &Run) -> TestSuite {
    let name = if run.label.is_empty() { "perfspec".into() } else { format!("perfspec.{}", one_line(&run.label)) };
    let mut suite = TestSuite::new(&name);
    let machine = &run.header.machine;
    suite.add_properties([("kernel", &*one_line(&machine.kernel)), ("cpu", &*one_line(&machine.cpu))]);
    suite.add_test_cases(run.cases.iter().map(|result| case(result, &name)));
    suite
}

fn case(result: &CaseResult, class: &str) -> TestCase {
    let mut status = match result.verdict {
        Verdict::Pass => TestCaseStatus::success(),
        // JUnit has no expected failure. pytest reports one as a skip too.
        Verdict::Skip | Verdict::Xfail => TestCaseStatus::skipped(),
        Verdict::Fail => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Verdict::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    status.set_type(crate::results::word(result.verdict));
    status.set_message(one_line(result.reason.as_deref().unwrap_or_default()).as_ref());
    status.set_description(pretty::evidence(result));
    let mut case = TestCase::new(one_line(&result.name).as_ref(), status);
    case.set_classname(class).set_time(Duration::from_secs_f64(result.seconds));
    if result.verdict == Verdict::Pass && !result.notes.is_empty() {
        case.set_system_out(printable(&result.notes.join("\n")).as_ref());
    }
    case
}

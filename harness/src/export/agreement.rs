//! Decides whether a program's run shows the same as a run of its case.

use super::checks::Origin;
use super::{Program, Refusal, Reproducer};
use crate::host::program::Ended;
use crate::results::CaseResult;
use perfspec_core::judge::{ExpectationKey, Failure, FailureKey, Verdict};
use perfspec_records::abi::fields;
use perfspec_records::text::{indented, tail};

/// The most bytes of a program's output that a message quotes.
const MOST_QUOTED: usize = 1000;

/// Lists the failures that the kernel caused. A snapshot that nobody has recorded yet is not one.
pub fn failures(result: &CaseResult) -> Vec<&Failure> {
    Vec::from_iter(result.failures.iter().filter(|failure| failure.key != FailureKey::SnapshotMissing))
}

/// Refuses a result that no program could agree with.
pub fn check_result(result: &CaseResult, kernel: &str) -> Result<(), Refusal> {
    let failures = failures(result);
    let refusal = match failures.first() {
        _ if result.verdict == Verdict::Error => Refusal::of(format!("a case that has an error on Linux {kernel}"))
            .help(result.reason.clone().unwrap_or_default()),
        _ if result.runs.keys().filter(|&&verdict| verdict != Verdict::Skip).count() > 1 => {
            Refusal::of(format!("a case that does not give the same verdict in each run on Linux {kernel}"))
        }
        Some(first) if !failures.iter().any(|failure| failure.key.is_of_spec()) => {
            let refusal = Refusal::of(format!(
                "the failure `{}`, because a program checks only steps and expectations",
                first.key
            ));
            refusal
                .help(format!("on Linux {kernel}: {}\nadd an expectation that states the right result", first.message))
        }
        _ => return Ok(()),
    };
    Err(refusal)
}

/// Checks one run of the program against the case's result on the same kernel.
pub fn check(
    (reproducer, program): (&Reproducer<'_>, &Program),
    result: &CaseResult,
    ended: &Ended,
    kernel: &str,
) -> Result<(), Refusal> {
    let fails = !failures(result).is_empty();
    let stops = result.failures.iter().any(|failure| failure.key == FailureKey::Workload);
    let how = match ended.status {
        Some(0) if fails => "passes",
        Some(1) if !fails => "fails",
        Some(0) => return Ok(()),
        Some(1) if fails_alike((reproducer, program), &result.failures, &ended.output) => return Ok(()),
        Some(1) => "fails in another way",
        Some(4) => {
            let need = ended.output.rsplit_once("SKIP: this needs ").map_or("more", |(_, need)| need.trim_end());
            return Err(Refusal::of(format!("a case whose program cannot tell on Linux {kernel}: it needs {need}")));
        }
        None if stops => {
            return Err(Refusal::of("a case whose main task crashes, since a program could not report that"));
        }
        _ => "does not run to its end",
    };
    let verdict = if fails { "fails" } else { "passes" };
    let refusal = Refusal::of(format!(
        "a case whose program disagrees with it: on Linux {kernel} the case {verdict}, but the program {how}"
    ));
    let reason = failures(result).first().map(|failure| format!("the case: {}\n", failure.message)).unwrap_or_default();
    let output = indented(tail(ended.output.trim_end(), MOST_QUOTED), "  ");
    Err(refusal.help(format!("{reason}the program's output:\n{output}")))
}

/// Whether the program's failures are the case's. A call that went wrong must do so in both. Each failing check must
/// stand for an assertion that failed, since any other would fail on a healthy kernel too. An exact count must be the
/// same in both.
fn fails_alike((reproducer, program): (&Reproducer<'_>, &Program), failures: &[Failure], output: &str) -> bool {
    // A check starts its line with the word. A call's message comes after the program's name.
    let checks = Vec::from_iter(output.lines().filter_map(|line| line.strip_prefix("FAIL: ")));
    let call_fails = output.lines().any(|line| line.contains(": FAIL: ") && !line.starts_with("FAIL: "));
    // A run also stops early for a child that ends wrongly and for a damaged ring, which a program's checks show.
    if failures.iter().any(|failure| failure.key == FailureKey::Workload) {
        return call_fails || !checks.is_empty();
    } else if failures.iter().any(|failure| matches!(failure.key, FailureKey::Step { .. })) {
        return call_fails;
    } else if call_fails || checks.is_empty() {
        return false;
    } else if failures.iter().any(|failure| matches!(failure.key, FailureKey::Invariant(_))) {
        // A run and a program may get different distances into records that are damaged.
        return true;
    }
    let spec = &reproducer.case.spec;
    let has_failed = |origin: &Origin| {
        failures.iter().any(|failure| {
            let FailureKey::Expectation(key) = &failure.key else { return false };
            let assertion = key.assertion.as_deref().filter(|&own| own != ExpectationKey::INCOMPARABLE);
            key.places_among(&spec.expect).contains(&origin.expectation)
                && assertion.zip(origin.assertion).is_none_or(|(failed, checked)| failed == checked)
        })
    };
    let is_of_case =
        |line: &&str| program.checks.iter().any(|(says, origin)| line.starts_with(says) && has_failed(origin));
    let is_exact = spec.events.iter().all(|event| !event.attr.is_statistical() && !event.is_on_every_task())
        && reproducer.left_out.is_empty();
    let got = Vec::from_iter(checks.iter().filter_map(|line| line.rsplit_once(", got ")?.1.parse::<i128>().ok()));
    let mut counts = failures.iter().filter(|_| is_exact).filter_map(exact_count);
    checks.iter().all(is_of_case) && counts.all(|count| got.contains(&count))
}

/// Returns the wrong number that a run saw, if it is the number of rows or a count that must be exact.
fn exact_count(failure: &Failure) -> Option<i128> {
    let FailureKey::Expectation(key) = &failure.key else { return None };
    let is_count = match (key.assertion.as_deref(), key.field.as_deref()) {
        (Some("count"), None) => failure.group.is_none(),
        (Some("is"), Some(field)) => field == fields::VALUE.name || field == fields::LOST.name,
        _ => false,
    };
    failure.seen.as_ref().filter(|_| is_count && failure.wanted.as_ref().is_some_and(|wanted| wanted.is_exact))?.number
}

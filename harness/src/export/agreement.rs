//! Decides whether a program's run shows the same as a run of its case.

use super::{Refusal, Reproducer};
use crate::host::program::Ended;
use crate::results::CaseResult;
use perfspec_core::judge::{Failure, FailureKey, Verdict};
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
pub fn check(reproducer: &Reproducer<'_>, result: &CaseResult, ended: &Ended, kernel: &str) -> Result<(), Refusal> {
    let fails = !failures(result).is_empty();
    let how = match ended.status {
        Some(0) if fails => "passes".to_owned(),
        Some(1) if !fails => "fails".to_owned(),
        Some(0) => return Ok(()),
        Some(1) if fails_alike(reproducer, &result.failures, &ended.output) => return Ok(()),
        Some(1) => "fails in another way".to_owned(),
        Some(4) => "skips".to_owned(),
        _ => "crashes or hangs".to_owned(),
    };
    let verdict = if fails { "fails" } else { "passes" };
    let refusal = Refusal::of(format!(
        "a case whose program disagrees with it: on Linux {kernel} the case {verdict}, but the program {how}"
    ));
    let reason = failures(result).first().map(|failure| format!("the case: {}\n", failure.message)).unwrap_or_default();
    let output = indented(tail(ended.output.trim_end(), MOST_QUOTED), "  ");
    Err(refusal.help(format!("{reason}the program's output:\n{output}")))
}

/// Whether the program's failures are the case's. A call that went wrong must do so in both, and an exact count must be
/// the same in both.
fn fails_alike(reproducer: &Reproducer<'_>, failures: &[Failure], output: &str) -> bool {
    // A check starts its line with the word. A call's message comes after the program's name.
    let (checks, calls): (Vec<&str>, Vec<&str>) =
        output.lines().filter(|line| line.contains("FAIL: ")).partition(|line| line.starts_with("FAIL: "));
    let got = Vec::from_iter(checks.iter().filter_map(|line| line.rsplit_once(", got ")?.1.parse::<i128>().ok()));
    // A run also stops early for a child that ends wrongly and for a damaged ring, which a program's checks show.
    if failures.iter().any(|failure| failure.key == FailureKey::Workload) {
        return !calls.is_empty() || !checks.is_empty();
    } else if failures.iter().any(|failure| matches!(failure.key, FailureKey::Step { .. })) {
        return !calls.is_empty();
    }
    let spec = &reproducer.case.spec;
    let is_exact = spec.events.iter().all(|event| !event.attr.is_statistical() && !event.is_on_every_task())
        && reproducer.left_out.is_empty()
        // A run and a program may get different distances into a ring that is damaged.
        && failures.iter().all(|failure| !matches!(failure.key, FailureKey::Invariant(_)));
    let mut counts = failures.iter().filter(|_| is_exact).filter_map(exact_count);
    calls.is_empty() && !checks.is_empty() && counts.all(|count| got.contains(&count))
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

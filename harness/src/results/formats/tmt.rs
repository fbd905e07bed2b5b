//! The `results.json` of a tmt test that has `result: custom`.

use super::pretty;
use crate::results::{CaseResult, Run};
use perfspec_core::judge::Verdict;
use perfspec_records::text::one_line;
use serde_json::{Value, json};

pub fn render(runs: &[Run]) -> String {
    let results = runs.iter().flat_map(|run| run.cases.iter().map(|case| result(&run.label, case)));
    format!("{:#}\n", results.collect::<Value>())
}

fn result(label: &str, case: &CaseResult) -> Value {
    let outcome = match case.verdict {
        Verdict::Pass => "pass",
        // tmt would turn an expected failure into a pass, which hides the known bug.
        Verdict::Skip | Verdict::Xfail => "skip",
        Verdict::Fail => "fail",
        Verdict::Error => "error",
    };
    let folder = if label.is_empty() { String::new() } else { format!("/{label}") };
    let mut notes = Vec::from_iter(case.reason.iter().map(|reason| one_line(reason).into_owned()));
    notes.extend(case.is_bad().then(|| pretty::evidence(case)).filter(|evidence| !evidence.is_empty()));
    let seconds = case.seconds.round() as u64;
    json!({
        "name": one_line(&format!("{folder}/{}", case.name.replace("::", "/"))),
        "result": outcome,
        "note": notes,
        "duration": format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
    })
}

//! A submission to KCIDB, KernelCI's database, in version 5.3 of its schema.

use super::pretty;
use crate::results::{CaseResult, Run};
use crate::util::digest;
use chrono::DateTime;
use perfspec_core::judge::Verdict;
use perfspec_records::text::{one_line, printable};
use serde_json::{Value, json};
use std::collections::BTreeMap;

const LONGEST_EXCERPT: usize = 16384;

/// The submitter's name, and the id of the tests' build if that build is already in the database.
pub struct Submitter<'a> {
    pub origin: &'a str,
    pub build: Option<&'a str>,
}

/// Whether KCIDB accepts this as the name of a submitter.
pub fn is_origin(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_')
}

pub fn render(runs: &[Run], submitter: &Submitter<'_>) -> String {
    let origin = submitter.origin;
    let (mut checkouts, mut builds, mut tests) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
    for run in runs {
        let (machine, identity) = (&run.header.machine, &run.header.machine.identity);
        // Every runner that boots one build gives it the same id.
        let id =
            format!("{origin}:{}", digest(json!([machine.kernel, identity.version, identity.build_id]).to_string()));
        tests.extend(run.cases.iter().map(|case| test(run, case, origin, submitter.build.unwrap_or(&id))));
        if submitter.build.is_none() {
            let comment = format!("{} {}", machine.kernel, identity.version.as_deref().unwrap_or_default());
            let comment = one_line(comment.trim_end());
            checkouts.insert(id.clone(), json!({ "id": id, "origin": origin, "comment": comment, "valid": true }));
            let build = json!({
                "id": id, "checkout_id": id, "origin": origin, "comment": comment, "status": "PASS",
                "architecture": machine.arch.replace("aarch64", "arm64"),
                "misc": { "build_id": identity.build_id, "config_sha256": identity.config_sha256 },
            });
            builds.insert(id, build);
        }
    }
    let [checkouts, builds] = [checkouts, builds].map(|by_id| by_id.into_values().collect::<Value>());
    let version = json!({ "major": 5, "minor": 3 });
    format!("{:#}\n", json!({ "version": version, "checkouts": checkouts, "builds": builds, "tests": tests }))
}

fn test(run: &Run, case: &CaseResult, origin: &str, build: &str) -> Value {
    let (header, machine) = (&run.header, &run.header.machine);
    let status = match case.verdict {
        Verdict::Pass => "PASS",
        // KCIDB has no expected failure.
        Verdict::Skip | Verdict::Xfail => "SKIP",
        Verdict::Fail => "FAIL",
        Verdict::Error => "ERROR",
    };
    let this_run = json!([machine.identity.host, header.started, run.label, case.name, case.seconds]);
    let mut test = json!({
        "id": format!("{origin}:{}", digest(this_run.to_string())),
        "build_id": build, "origin": origin, "path": path(&case.name), "status": status, "duration": case.seconds,
        "comment": one_line(&case.name),
        "environment": {
            "comment": one_line(&machine.cpu),
            "misc": { "platform": header.runner.as_ref().unwrap_or(&machine.cpu), "host": machine.identity.host },
        },
        "misc": { "verdict": case.verdict, "perfspec": header.perfspec, "suite_hash": header.suite_hash },
    });
    if let Some(time) = header.started.and_then(|seconds| DateTime::from_timestamp(seconds.cast_signed(), 0)) {
        test["start_time"] = json!(time.to_rfc3339());
    }
    if let Some(reason) = &case.reason {
        let log = format!("{}\n{}", printable(reason), pretty::evidence(case));
        test["log_excerpt"] = json!(log[..log.floor_char_boundary(LONGEST_EXCERPT)]);
    }
    test
}

/// Converts a case's name to a KCIDB path, which allows few characters: `ring::wrap[pages=4]` becomes
/// `perfspec.ring.wrap.pages-4`. A part with any other character ends in a hash, so that different names stay
/// different.
fn path(name: &str) -> String {
    let (spec, labels) = name.strip_suffix(']').and_then(|name| name.split_once('[')).unwrap_or((name, ""));
    let part = |text: &str| {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let spelled = text.replace(|c| !is_plain(c), "-");
        if !text.is_empty() && text.replacen('=', "", 1).chars().all(is_plain) {
            spelled
        } else {
            format!("{spelled}-{}", &digest(text)[..6])
        }
    };
    let parts = spec.split("::").chain(labels.split_terminator(',')).map(part);
    ["perfspec".to_owned()].into_iter().chain(parts).collect::<Vec<_>>().join(".")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_plain_and_stay_apart() {
        assert_eq!(path("ring::wrap[pages=4,by=x]"), "perfspec.ring.wrap.pages-4.by-x");
        let paths = ["a[n=1+2]", "a[n=1-2]", "a[n=1.2]", "a::::é", "(kernel log)"].map(path);
        assert_eq!(std::collections::BTreeSet::from(paths.clone()).len(), paths.len());
        let is_allowed =
            |part: &str| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
        assert!(paths.iter().all(|path| path.split('.').all(is_allowed)), "{paths:?}");
    }
}

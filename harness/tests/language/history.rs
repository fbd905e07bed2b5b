//! The tables in docs/contributing/history name specs that exist and load, and docs/figures.md has their counts.

use crate::support;
use std::collections::BTreeMap;

fn table(name: &str) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(support::project().join("docs/contributing/history").join(name)).unwrap();
    text.lines().skip(1).map(|line| line.split('\t').map(str::to_owned).collect()).collect()
}

fn assert_page_has(row: &str) {
    let page = std::fs::read_to_string(support::project().join("docs/figures.md")).unwrap();
    assert!(page.contains(row), "docs/figures.md lacks `{row}`");
}

#[test]
fn each_fix_has_a_spec_with_links_or_a_reason() {
    let (fixes, mut reasons) = (table("fixes.tsv"), BTreeMap::<String, usize>::new());
    for fix in &fixes {
        let [subject, _, _, spec, why_not] = &fix[..] else { panic!("{fix:?}") };
        assert!(spec.is_empty() != why_not.is_empty(), "{subject}");
        let links = |text: String| text.contains("\nlinks:");
        assert!(spec.is_empty() || std::fs::read_to_string(support::project().join(spec)).is_ok_and(links), "{spec}");
        *reasons.entry(why_not.clone()).or_default() += 1;
    }
    assert_page_has(&format!("Of {} fixes, {} have a spec", fixes.len(), reasons.remove("").unwrap()));
    reasons.iter().for_each(|(reason, count)| assert_page_has(&format!("| `{reason}` | {count} |")));
}

#[test]
fn each_expressible_test_of_a_peer_has_a_spec_that_loads() {
    let tests = table("peers.tsv");
    let specs: Vec<&str> = tests.iter().map(|test| test[2].as_str()).filter(|spec| !spec.is_empty()).collect();
    assert_page_has(&format!("{} of {} can be expressed", specs.len(), tests.len()));
    support::run(support::perfspec(["check"]).args(specs).current_dir(support::project())).exits(0);
}

#[test]
fn a_spec_from_the_fix_for_a_crash_is_hazardous() {
    const SIGNS: &str =
        "use-after-free|crash|corruption|deadlock|system hang|infinite|buffer overflow|off by one|NULL check|WARN()";
    let fixes = table("fixes.tsv");
    let of_crashes =
        fixes.iter().filter(|fix| !fix[3].is_empty() && SIGNS.split('|').any(|sign| fix[0].contains(sign)));
    assert!(of_crashes.clone().count() > 10);
    for fix in of_crashes {
        let text = std::fs::read_to_string(support::project().join(&fix[3])).unwrap();
        assert!(text.contains("\nhazardous_before:") || text.contains("\ntags: [hazardous]"), "{}: {}", fix[3], fix[0]);
    }
}

//! Tests of `perfspec probe` on whatever machine runs them.

use crate::support::{perfspec, run};

#[test]
fn every_missing_capability_has_a_reason_and_a_remedy() {
    let report = run(&mut perfspec(["probe", "--format", "json"])).exits(0).json();
    assert_eq!(report["facts"]["arch"], std::env::consts::ARCH);
    let pretty = run(&mut perfspec(["probe"])).exits(0).says("--allow-host-changes").stdout;
    for capability in report["capabilities"].as_array().unwrap() {
        let explained = capability["why"].is_string() && capability["remedy"].is_string();
        assert_eq!(explained, capability["state"] != "available", "{capability}");
        assert!(pretty.contains(capability["name"].as_str().unwrap()));
    }
}

#[test]
fn a_misspelt_event_is_bad_input() {
    run(&mut perfspec(["probe", "-e", "cylces"])).exits(2).says("did you mean `cycles`?");
}

//! A comparison that cannot be made is refused at load, or else fails. It never counts as "not equal".

use super::recording::Recording;
use crate::judge::Verdict;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use std::cell::Cell;

#[rustfmt::skip]
#[test]
fn what_the_tables_rule_out_is_refused() {
    for (expectation, words) in [
        ("samples: faults, none: { callchain: touch }", "is a list"),
        ("samples: faults, all: { callchain: '!= USER' }", "is a list"),
        ("samples: faults, none: { addr: { contains: heap } }", "can match only a list"),
        ("samples: faults, none: { addr.0: heap }", "addr"),
        ("samples: faults, none: { comm: 1..3 }", "compares numbers"),
        ("samples: faults, none: { raw: xyz }", "hex digits"),
        ("samples: faults, none: { addr: USER }", "unknown region"),
        ("samples: faults, none: { period: faults }", "faults.value"),
        ("samples: faults, none: { period: 4..2 }", "ends before it starts"),
        ("samples: faults, none: { addr: heap+12K..0 }", "ends before it starts"),
        ("samples: faults, between: [end, middle], count: 0", "end"),
        ("samples: faults, all: { addr: { not: [] } }", "empty"),
        ("samples: faults, count: { all_of: [] }", "empty"),
        ("samples: faults, all: { callchain: { starts_with: [] } }", "empty"),
        ("samples: faults, none: { period: 50% }", "no value to take the percentage of"),
        ("samples: faults, none: { period: 0xffffffffffffffff * 2 }", "64 bits"),
    ] {
        let report = Recording::of(&[]).refusal(expectation).unwrap_or_else(|| panic!("`{expectation}` loads"));
        assert!(report.contains(words), "`{expectation}` gave\n{report}");
    }
}

#[test]
fn a_name_that_hides_a_word_is_refused() {
    for (name, condition) in [("present", "addr: present"), ("touch", "ip: touch"), ("stack", "addr: stack")] {
        let recording = Recording::of(&[]).with_spec_edit("name: data", &format!("name: {name}"));
        let report = recording.refusal(&format!("samples: faults, none: {{ {condition} }}"));
        assert!(report.is_some_and(|report| report.contains("two meanings")), "{name}");
    }
}

#[test]
fn a_name_with_no_value_fails_under_any_negation() {
    let empty = "samples: second, count: 0, name: nothing";
    for negated in [
        "samples: faults, all: { addr: '!= nothing.first.addr' }",
        "samples: faults, all: { addr: { not: nothing.last.addr } }",
        "samples: faults, none: { addr: nothing.first.addr }",
        "samples: { addr: nothing.first.addr }, count: 0",
    ] {
        Recording::of(&["addr: 1"]).fails(&format!("{empty}\n{negated}"), "has no value in this run");
    }
}

#[test]
fn a_field_that_no_row_has_is_not_distinct() {
    Recording::of(&["", ""]).fails("samples: faults, distinct: period", "period");
}

#[test]
fn arithmetic_is_exact() {
    let four = Recording::of(&["period: 4"]).counter(&[[4, 0]]);
    four.fails("samples: faults, is: { period: '>= 120% * faults.value' }", "period was 4");
    four.holds("samples: faults, is: { period: '< 101% * faults.value' }");
    let huge = Recording::of(&["period: 0xffffffffffffffff", "period: 2"]);
    huge.fails("samples: faults, sum: { period: '< 100' }", "adds up to 18446744073709551617");
    huge.fails("samples: faults, none: { period: period * period * period }", "overflows");
}

#[test]
fn values_that_are_no_numbers_compare_with_their_like() {
    let condition = "samples: faults, is: { raw: unknown }";
    Recording::of(&["raw: bytes 01, unknown: bytes 01"]).holds(condition);
    Recording::of(&["raw: bytes 01, unknown: bytes 02"]).fails(condition, "raw was 01");
}

fn matchers() -> impl Strategy<Value = String> {
    #[rustfmt::skip]
    let leaves = prop::sample::select(&[
        "0", "1", "2", "0x10000", "heap", "heap+0", "touch", "USER", "main", "faults", "middle", "period", "time",
        "faults.value", "'!= 1'", "'> 1'", "'<= period'", "1..2", "'>= 50% * period'", "1|2", "'01*'", "'*'", "present",
        "absent", "{ multiple_of: 2 }", "{ multiple_of: period }", "[]",
    ][..]);
    leaves.prop_map(str::to_owned).prop_recursive(3, 8, 2, |inner| {
        let one = prop::sample::select(&["not", "contains", "each"][..]);
        let many = prop::sample::select(&["any_of", "all_of", "starts_with", "ends_with"][..]);
        let list = prop::collection::vec(inner.clone(), 1..3).prop_map(|items| format!("[{}]", items.join(", ")));
        prop_oneof![
            (one, inner).prop_map(|(key, inner)| format!("{{ {key}: {inner} }}")),
            (many, list.clone()).prop_map(|(key, list)| format!("{{ {key}: {list} }}")),
            list,
        ]
    })
}

fn rows() -> impl Strategy<Value = Vec<String>> {
    let chain = prop::collection::vec(0..3u64, 0..3);
    let address = prop::sample::select(&[0, 1, 0x10000, 0x40480][..]);
    let row = (0..3u64, 499..502u64, address, chain, 0..3u8).prop_map(|(period, time, address, chain, byte)| {
        format!(
            "period: {period}, time: {time}, addr: {address}, tid: 100, id: 7, callchain: {chain:?}, raw: bytes 0{byte}"
        )
    });
    prop::collection::vec(row, 1..4)
}

#[test]
fn all_and_any_not_never_agree() {
    let fields =
        prop::sample::select(&["period", "time", "addr", "tid", "id", "callchain", "callchain.length", "raw"][..]);
    let config = Config { cases: 3000, rng_seed: RngSeed::Fixed(13), failure_persistence: None, ..Config::default() };
    let loaded = Cell::new(0);
    let result = TestRunner::new(config).run(&(fields, matchers(), rows()), |(field, matcher, rows)| {
        let rows: Vec<&str> = rows.iter().map(String::as_str).collect();
        let recording = Recording::of(&rows).mark("middle", 500).counter(&[[2, 0]]);
        let all = format!("samples: faults, all: {{ {field}: {matcher} }}");
        if recording.refusal(&all).is_none() {
            loaded.set(loaded.get() + 1);
            let any_not = format!("samples: faults, any: {{ {field}: {{ not: {matcher} }} }}");
            let [one, other] = [&all, &any_not].map(|expectation| recording.expecting(expectation));
            // A row that cannot be compared fails `all`. It fails `any` too, unless another row settles that.
            let is_undecided = |failures: &[crate::judge::Failure]| {
                failures.iter().any(|failure| failure.key.to_string().contains("incomparable"))
            };
            if is_undecided(&other.failures) {
                prop_assert_eq!(one.verdict, Verdict::Fail);
            } else {
                prop_assert_ne!(one.verdict, other.verdict);
            }
        }
        Ok(())
    });
    result.unwrap();
    assert!(loaded.get() > 500, "only {} matchers loaded", loaded.get());
}

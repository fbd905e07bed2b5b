//! Compares perfspec's attrs with those that `perf record -vv` builds for the same event strings, on the PMU model of
//! Alder Lake-N.

use crate::support;
use crate::support::guest::{Guest, Model};
use std::collections::BTreeMap;

/// Each list is one run of perf. Events are batched because perf starts slowly under emulation, but perf accepts only
/// one Intel PT event in a run.
const RUNS: [&[&str]; 3] = [EVENTS, &["intel_pt//u"], &["intel_pt/branch=0,cyc,mtc_period=6,psb_period=0/"]];
const EVENTS: &[&str] = &[
    "cycles",
    "instructions:u",
    "branch-misses:kpp",
    "cycles:P",
    "ref-cycles:ukIDe",
    "cache-misses:G",
    "branches:H",
    "r01c2:p",
    "cpu/event=0xc0,umask=1,inv,edge,cmask=16/k",
    "cpu/event=0xb7,umask=1,offcore_rsp=0x3f803c0001/",
    "cpu/config=0x1234,config1=5,period=1009/",
    "cpu/branch-misses,freq=99/",
    "cpu/mem-loads/upp",
    // perf ORs a term into its alias's value, so `ldlat=30` would become 31, whereas perfspec replaces the value. With
    // 31 the two agree.
    "cpu/mem-loads,ldlat=31/P",
    "mem-stores:ppp",
    "minor-faults:u",
    "cs/period=7/",
    "mem:0x1000",
    "mem:0x1002/2:w:u",
    "mem:0x1000:x",
    "sched:sched_switch",
];

/// The fields that an event string can set. `perf record` sets the others itself, including `exclude_guest` unless `G`
/// or `H` is given.
const FIELDS: &[&str] = &[
    "type",
    "config",
    "config1",
    "config2",
    "bp_type",
    "exclude_user",
    "exclude_kernel",
    "exclude_hv",
    "exclude_idle",
    "exclude_host",
    "pinned",
    "exclusive",
    "precise_ip",
];

type Fields = BTreeMap<String, u64>;

fn number(text: &str) -> Option<u64> {
    text.strip_prefix("0x").map_or(text.parse().ok(), |hex| u64::from_str_radix(hex, 16).ok())
}

/// Maps both members of a union to one name.
fn plain(name: &str) -> String {
    let unions = [("bp_addr", "config1"), ("bp_len", "config2"), ("sample_freq", "sample_period")];
    unions.iter().find(|(member, _)| name.contains(member)).map_or(name, |(_, plain)| plain).to_owned()
}

/// Parses each attr that perf printed, from lines such as `  { bp_len, config2 }   0x4`.
fn perfs_attrs(log: &str) -> Vec<Fields> {
    let field = |line: &str| {
        let (name, value) = line.trim().split_once("  ")?;
        Some((plain(name), number(value.split_whitespace().next()?)?))
    };
    let attr = |text: &str| text.lines().take_while(|line| !line.starts_with("---")).filter_map(field).collect();
    log.split("perf_event_attr:").skip(1).map(attr).collect()
}

fn our_attr(event: &serde_json::Value) -> Fields {
    let attr = event["attr"].as_object().unwrap();
    attr.iter().map(|(name, value)| (plain(name), number(value.as_str().unwrap()).unwrap())).collect()
}

#[test]
fn event_strings_come_to_the_attrs_that_perf_builds() {
    let Some(guest) = Guest::on(Model::AlderLakeN) else { return };
    let Some(perf) = support::program("perf") else { return };
    guest.install("perf", &perf);
    let mut script = "mount -t tracefs nodev /sys/kernel/tracing\n".to_owned();
    for (run, events) in RUNS.iter().enumerate() {
        let events = events.join(" -e ");
        script += &format!("section ours {run}; perfspec probe --format json -e {events}\n");
        script += &format!("perf record -vv --no-bpf-event -B -N --synth no -o data -e {events} true > log 2>&1\n");
        script += &format!("section perf {run}; cat log\n");
    }
    let console = guest.run(&script);

    for (run, events) in RUNS.iter().enumerate() {
        let (report, log) = (console.json(&format!("ours {run}")), console.section(&format!("perf {run}")));
        let attrs = perfs_attrs(log);
        assert!(attrs.len() >= events.len(), "{log}");
        for (index, (event, theirs)) in events.iter().zip(attrs).enumerate() {
            let ours = our_attr(&report["events"][index]);
            assert!(!ours.is_empty(), "{report}");
            for name in FIELDS.iter().copied().chain(ours.keys().map(String::as_str)) {
                assert_eq!(ours.get(name).unwrap_or(&0), theirs.get(name).unwrap_or(&0), "{name} of {event}");
            }
        }
    }
}

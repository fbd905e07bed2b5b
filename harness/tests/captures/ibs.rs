//! These tests compare the fields of IBS's raw data with `perf script -D`, on captures from the PMU model.
//!
//! Each capture came from `perfspec vm --pmu-model MODEL -- record` with `ibs.yaml`.

use super::*;
use std::collections::BTreeSet;

/// The words of `perf` for the members whose names differ by more than case and underscores.
const OTHER_NAMES: &[(&str, &str)] = &[
    ("rip", "IbsOpRip"),
    ("return", "OpReturn"),
    ("brn_taken", "OpBrnTaken"),
    ("brn_misp", "OpBrnMisp"),
    ("br_target", "IbsBrTarget"),
    ("mem_width", "OpMemWidth"),
    ("dc_lin_addr", "IbsDCLinAd"),
    ("dc_phys_addr", "IbsDCPhysAd"),
    ("dc_miss_open_mem_reqs", "OpDcMissOpenMemReqs"),
    ("lin_addr", "IbsFetchLinAd"),
    ("phys_addr", "IbsFetchPhysAd"),
    ("itlb_refill_lat", "IbsItlbRefillLat"),
    ("oc_miss", "FetchOcMiss"),
    ("l3_miss", "FetchL3Miss"),
];

/// The start of `perf`'s description of each data source.
const SOURCES: &[(&str, &str)] = &[
    ("ccx_cache", "Local L3"),
    ("near_cache", "Another CCX cache in the same"),
    ("node_cache", "Local node cache"),
    ("far_cache", "Another CCX cache in a different"),
    ("far_cache", "Remote node cache"),
    ("dram", "DRAM"),
    ("extension", "Extension Memory"),
];

fn key(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}

/// Returns a sample's members as `name=value`, under `perf`'s names. `perf` does not print the capabilities.
fn ours(sample: &Value) -> BTreeSet<String> {
    let members = sample["ibs_op"].as_object().or(sample["ibs_fetch"].as_object()).unwrap();
    let pair = |(name, value): (&String, &Value)| {
        let name = OTHER_NAMES.iter().find(|(own, _)| own == name).map_or(name.as_str(), |(_, other)| other);
        let value = match value {
            Value::Bool(set) => u8::from(*set).to_string(),
            _ if name == "data_src" => text(value).to_owned(),
            _ => number(value).to_string(),
        };
        format!("{}={value}", key(name))
    };
    members.iter().filter(|(name, _)| *name != "caps").map(pair).collect()
}

/// Reads a line such as `IbsOpRip: 00007f00` or `ibs_op_ctl: 0000002d00060400 MaxCnt 16384 En 1`.
fn theirs(line: &str) -> Vec<String> {
    let (label, rest) = line.split_once(": ").unwrap();
    let (register, rest) = rest.split_once(' ').unwrap_or((rest, ""));
    if label.starts_with("Ibs") {
        return vec![format!("{}={}", key(label), u64::from_str_radix(register, 16).unwrap())];
    }
    let (rest, source) = rest.split_once(" DataSrc ").map_or((rest, None), |(rest, source)| (rest, Some(source)));
    let source = source.map(|source| SOURCES.iter().find(|(_, start)| source[2..].starts_with(start)).unwrap().0);
    let words = Vec::from_iter(rest.split(' ').filter(|word| *word != "bytes"));
    let pair = |pair: &[&str]| {
        let value = match pair[1].trim_end_matches('B') {
            "4K" => "4096",
            "2M" => "2097152",
            other => other.split('=').next().unwrap(),
        };
        format!("{}={value}", key(pair[0]))
    };
    words.chunks(2).map(pair).chain(source.map(|word| format!("datasrc={word}"))).collect()
}

#[test]
fn every_member_is_what_perf_prints() {
    let Some([_, newest]) = recorded::both_perfs() else { return };
    let joined = |pairs: BTreeSet<String>| Vec::from_iter(pairs).join(" ");
    for model in ["zen2", "zen4", "zen5"] {
        let file = fixture(&format!("ibs-{model}"));
        let mut dumped: Vec<BTreeSet<String>> = Vec::new();
        for line in perf_lines(&newest, "script -D", &file) {
            if line.starts_with("ibs_op_ctl:") || line.starts_with("ibs_fetch_ctl:") {
                dumped.push(BTreeSet::new());
            }
            if ["ibs_op_", "ibs_fetch_", "ic_ibs_", "Ibs"].iter().any(|start| line.starts_with(start)) {
                dumped.last_mut().unwrap().extend(theirs(&line));
            }
        }
        let decoded = Vec::from_iter(samples(&file).iter().map(ours));
        for shown in ["datasrc=dram", "datasrc=far_cache", "opreturn=0", "stop=1", "ripinvalid=1", "icmiss=1"] {
            assert!(decoded.iter().any(|pairs| pairs.contains(shown)), "no sample of {model} has {shown}");
        }
        assert_same(decoded.into_iter().map(joined).collect(), dumped.into_iter().map(joined).collect(), &file);
    }
}

#[test]
fn a_period_that_the_kernel_rounded_down_is_decoded_as_the_hardware_had_it() {
    let samples = samples(&fixture("ibs-zen4"));
    let of_ops = Vec::from_iter(samples.iter().filter(|sample| sample["event"] == "ops"));
    assert!(of_ops.iter().any(|sample| sample["ibs_op"]["max_cnt"] == 1_000_000));
    assert!(of_ops.iter().all(|sample| sample["period"] == 1_000_000));
}

#[test]
fn a_field_of_the_other_unit_cannot_pass_by_being_absent() {
    let folder = tempfile::tempdir().unwrap();
    let judged = |event: &str| {
        let capture = fixture("ibs-zen4");
        let expect = format!("[{{ samples: {event}, none: {{ ibs_op.val: false }} }}]");
        let spec = format!("about: Ops are valid.\nsnapshot: none\ncapture: {}\nexpect: {expect}\n", capture.display());
        std::fs::write(folder.path().join("valid.yaml"), spec).unwrap();
        run(perfspec(["run", "valid.yaml"]).current_dir(folder.path()))
    };
    judged("ops").exits(0);
    judged("fetches").exits(1).says("do not come from `ibs_op`");
}

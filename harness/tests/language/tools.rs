//! Tests `schema`, `explain` and `coverage`.

use crate::{files_under, on_spec, support};
use serde_json::Value;

fn schema() -> Value {
    support::run(&mut support::perfspec(["schema"])).exits(0).json()
}

fn validator() -> impl Fn(&str) -> Result<(), String> {
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("spec.json", schema()).unwrap();
    let index = compiler.compile("spec.json", &mut schemas).unwrap();
    move |text| {
        let yaml: serde_yaml::Value = serde_yaml::from_str(text).unwrap();
        schemas.validate(&serde_json::to_value(yaml).unwrap(), index).map_err(|error| format!("{error:#}"))
    }
}

#[test]
fn the_schema_takes_every_shipped_spec() {
    let (validate, specs) = (validator(), files_under(&support::project().join("specs")));
    assert!(!specs.is_empty());
    for path in specs.iter().filter(|path| path.extension().is_some_and(|ending| ending == "yaml")) {
        validate(&std::fs::read_to_string(path).unwrap()).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    }
}

#[test]
fn the_schema_refuses_misspelt_keys_at_every_level() {
    let validate = validator();
    let mistakes = [
        "sinse: '6.1'",
        "events: { e: { peroid: 1 } }",
        "events: { e: { ring: { page: 1 } } }",
        "workload: [tuoch: heap]",
        "workload: [fork: { steps: [map: { sise: 4K }] }]",
        "expect: [cuont: 4]",
    ];
    for mistake in mistakes {
        assert!(validate(&format!("about: x\n{mistake}\n")).is_err(), "{mistake}");
    }
}

#[test]
fn the_manual_names_every_key() {
    fn collect(schema: &Value, keys: &mut Vec<String>) {
        let properties = schema["properties"].as_object().into_iter().flatten();
        let own = properties
            .filter(|(_, about)| about["description"].as_str().is_some_and(|text| !text.contains("perf_event_attr")));
        keys.extend(own.map(|(key, _)| key.clone()));
        schema
            .as_object()
            .into_iter()
            .flat_map(|map| map.values())
            .chain(schema.as_array().into_iter().flatten())
            .for_each(|inner| collect(inner, keys));
    }
    let manual: String = ["specs", "steps", "expectations", "snapshots", "results", "tool"]
        .map(|page| std::fs::read_to_string(support::project().join(format!("docs/reference/{page}.md"))).unwrap())
        .concat();
    let mut keys = Vec::new();
    collect(&schema(), &mut keys);
    assert!(keys.len() > 100);
    keys.retain(|key| !manual.contains(&format!("`{key}`")) && !manual.contains(&format!("{key}:")));
    assert_eq!(keys, [""; 0]);
}

const WATCH: &str = "\
about: x
events:
  hits: { event: mem:heap+8/2:w:u, period: 3, sample: [ip, addr], bits: [62], bytes: { 200: 7 }, ring: { pages: 2, overwrite: true } }
workload: [map: { name: heap, size: 4K }]
";

#[test]
fn explain_shows_the_attr_the_needs_and_a_perf_command() {
    let shown = on_spec(&["explain"], WATCH).exits(0).stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    let parts = [
        "requires perf_events, base_pages_4k",
        "2 data pages, read-only",
        "sample_period 3 sample_type 0x9 (ip|addr)",
        "write_backward 1",
        "bp_addr 0x200000000008 bp_len 2 byte 47 0x40 besides byte 200 0x07 besides",
        "perf record -e mem:0x200000000008/2:w:u --count=3 --mmap-pages=2 -d --overwrite --no-inherit -- COMMAND",
    ];
    parts.into_iter().for_each(|part| assert!(shown.contains(part), "no {part:?} in {shown}"));
}

#[test]
fn coverage_counts_what_a_passing_case_asserts_and_nothing_else() {
    let Some(()) = support::perf_events() else { return };
    let item = |expect: &str, name: &str| {
        let events = "events: { faults: { event: minor-faults:u, period: 1, sample: [ip, addr] } }";
        let spec = format!(
            "about: x\n{events}\nworkload: [map: {{ name: heap, size: 4K }}, touch: heap]\nexpect: [{expect}]\n"
        );
        let report = on_spec(&["coverage", "--format", "json"], spec).exits(0).json();
        report["items"].as_array().unwrap().iter().find(|item| item["name"] == name).unwrap().clone()
    };
    let right = "{ samples: faults, all: { addr: heap } }";
    assert_eq!(item(right, "sample.addr")["cases"][0], "spec");
    assert_eq!(item(right, "sample.ip")["reason"], "no spec asserts it");
    assert_eq!(item("{ samples: { addr: heap+1 }, count: 0 }", "sample.addr")["reason"], "no spec asserts it");
    assert!(
        item("{ samples: faults, all: { addr: 1 } }", "sample.addr")["reason"]
            .as_str()
            .unwrap()
            .contains("did not pass")
    );
}

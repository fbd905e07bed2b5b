//! Everything that an event string says is applied, and a key that contradicts it is refused.

use crate::spec::{self, Spec};
use perfspec_records::abi::attr;
use perfspec_records::abi::bits::{branch, sample};
use std::path::Path;

fn load(event: &str, steps: &str) -> Result<Spec, String> {
    let text = format!(
        "about: One event.\nevents: {{ own: {{ {event} }} }}\nworkload: [map: {{ name: heap, size: 4K }}, {steps}]\n"
    );
    let specs = spec::load(
        Path::new("one.yaml"),
        text.as_bytes(),
        &|_| Err(std::io::ErrorKind::NotFound.into()),
        perfspec_arch::Target::default(),
    );
    specs.map(|mut specs| specs.remove(0)).map_err(|error| error.to_string())
}

#[test]
fn masks_get_the_bits_of_both_the_string_and_the_keys() {
    let event = "event: 'cycles/branch_type=any,aux-sample-size=8/uS', sample: [ip], branch_sample_type: [user]";
    let known = &load(event, "").unwrap().events[0].attr.known;
    assert_eq!(known.get(attr::SAMPLE_TYPE), sample::IP | sample::READ | sample::BRANCH_STACK | sample::AUX);
    assert_eq!(known.get(attr::BRANCH_SAMPLE_TYPE), branch::ANY | branch::USER);
}

#[test]
fn a_contradiction_is_refused_by_name() {
    for (event, words) in [
        ("event: 'faults:u', exclude_kernel: false", "`exclude_kernel` contradicts the modifier `u`"),
        ("event: 'faults:H', exclude_host: true", "the modifier `H`"),
        ("event: 'faults:D', pinned: false", "the modifier `D`"),
        ("event: 'cycles:pp', precise_ip: 1", "the modifier `pp`"),
        ("event: 'cycles:P', precise_ip: 0", "the modifier `P`"),
        ("event: faults/period=5/, period: 6", "the term `period`"),
        ("event: faults/period=5/, freq: 5", "the term `period`"),
        ("event: faults/period=5/, freq: true", "the term `period`"),
        ("event: faults/freq=5/, period: 5", "the term `freq`"),
        ("event: faults/no-inherit/, inherit: true", "the term `no-inherit`"),
        ("event: 'faults/inherit,no-inherit/'", "share one attr field"),
        ("event: cycles/config=1/", "the term `config` contradicts the name"),
        ("event: faults, config: 9", "the event `faults`"),
        ("event: 'cpu/event=1/', config: 9", "the event `cpu/event=1/`"),
        ("event: 'mem:heap/2:w', bp_len: 8", "the breakpoint's length"),
        ("event: 'mem:heap', bp_addr: 8", "the event `mem:heap`"),
        ("event: faults, wakeup_events: 2, ring: { watermark: 64 }", "the same part of the attr"),
        ("event: faults, target: { cpus: [0], raw_cpu: 1 }", "either `cpus` or `raw_cpu`"),
    ] {
        let report = load(event, "").err().unwrap_or_default();
        assert!(report.contains(words), "{event}: {report}");
    }
}

#[test]
fn a_key_may_repeat_the_string_or_replace_a_default() {
    for event in ["event: 'faults/period=5/u', period: 5, exclude_kernel: true", "event: 'mem:heap', bp_len: 8"] {
        assert_eq!(load(event, "").err(), None);
    }
}

#[test]
fn a_modify_step_may_change_what_the_declared_string_says() {
    let modified = load("event: 'mem:heap/2:w'", "modify: { event: own, to: { bp_len: 8 } }").unwrap().modified;
    assert_eq!(modified[0].known.get(attr::BP_LEN), 8);
}

#[test]
fn a_period_is_changed_by_any_step_that_makes_the_ioctl() {
    let change = "period: { event: own, value: 4 }";
    let in_handler = format!("on_signal: {{ signal: SIGTRAP, steps: [{change}] }}");
    let as_call = "syscall: { call: ioctl, args: [event: own, 0x40082404, heap] }";
    for (steps, changes) in [(change, true), (&in_handler, true), (as_call, true), ("touch: heap", false)] {
        assert_eq!(load("event: faults, period: 1", steps).unwrap().changes_period(0), changes, "{steps}");
    }
}

#[test]
fn a_probes_site_takes_no_modifiers() {
    let with_site = |site: &str| {
        load("event: 'perfspec:calls'", &format!("touch: heap]\nprobes: {{ calls: {{ at: ['{site}'] }} }}\ntags: ["))
    };
    assert_eq!(with_site("uprobe:alpha").err(), None);
    for site in ["uprobe:alpha:u", "kprobe:vfs_read:k"] {
        assert!(with_site(site).unwrap_err().contains("a probe's site takes no modifiers"), "{site}");
    }
}

use super::traits::TRACKED;
use super::{Doubt, is_kept};
use crate::explore::load;
use crate::explore::shrink::{LeftStep, left_steps, shrink_keeping_answer};
use crate::judge::FailureKey;
use crate::spec::events::SIDEBAND;
use crate::yaml;
use perfspec_arch::Target;
use std::convert::Infallible;

const FAULTS: &str = "f: { event: minor-faults:u, period: 1, sample: [ip, tid, addr] }";
const HEAP: &str = "map: { name: heap, size: 16K }";
const OTHER: &str = "map: { name: other, size: 8K }";
const COUNT: &str = "{ counter: f, is: { value: 4 } }";

fn spec(events: &str, steps: &str, expect: &str) -> String {
    format!("about: x\nevents: {{ {events} }}\nworkload: [{steps}]\nexpect: [{expect}]\n")
}

/// Checks the spec without the parts between `<<` and `>>` against the spec with them.
#[track_caller]
fn cut_with(failures: &[&str], text: &str) -> Result<(), Doubt> {
    let before = text.replace("<<", "").replace(">>", "");
    let after = String::from_iter(text.split("<<").map(|part| part.rsplit(">>").next().unwrap()));
    assert_ne!(before, after);
    let [before, after] =
        [before, after].map(|text| load(&text, Target::default()).unwrap_or_else(|error| panic!("{error}")).remove(0));
    is_kept(&before, &after, &Vec::from_iter(failures.iter().map(|key| FailureKey::from(key.to_string()))))
}

#[track_caller]
fn cut(events: &str, steps: &str, expect: &str) -> Result<(), Doubt> {
    cut_with(&[], &spec(events, steps, expect))
}

#[test]
fn each_sideband_bit_has_its_record_types() {
    assert_eq!(TRACKED.map(|(bit, _)| bit), SIDEBAND);
}

#[test]
fn an_access_can_go_only_if_it_does_not_fault() {
    let steps = |steps: &str| cut(FAULTS, &format!("{HEAP}, {steps}"), COUNT);
    assert_eq!(steps("<<touch: heap>>"), Err(Doubt::OtherHits));
    assert_eq!(steps("touch: heap, <<store: heap, load: heap+4K>>"), Ok(()));
    assert_eq!(steps("load: heap, <<store: heap>>"), Err(Doubt::OtherHits));
    assert_eq!(steps("touch: heap, advise: { region: heap, advice: dontneed }, <<store: heap>>"), Err(Doubt::Step));
    assert_eq!(steps("touch: heap, <<advise: { region: heap, advice: dontneed },>> store: heap"), Err(Doubt::Step));
    assert_eq!(steps("touch: heap, <<fork: child,>> store: heap"), Err(Doubt::Step));
    assert_eq!(steps(&format!("touch: heap, <<{OTHER}, rename: x, sleep: 1ms, call: alpha, thread: idle>>")), Ok(()));
}

#[test]
fn a_region_that_faults_again_cannot_go() {
    let again = "disable: f, touch: other, enable: f, advise: { region: other, advice: dontneed }, touch: other";
    assert_eq!(cut(FAULTS, &format!("{HEAP}, touch: heap, <<{OTHER}, {again}>>"), COUNT), Err(Doubt::Step));
}

#[test]
fn hits_of_a_disabled_event_can_go_unless_they_prevent_later_ones() {
    let steps = |steps: &str| cut(FAULTS, &format!("{HEAP}, {OTHER}, {steps}"), COUNT);
    assert_eq!(steps("disable: f, <<touch: other,>> enable: f, touch: heap"), Ok(()));
    assert_eq!(steps("<<disable: f,>> enable: f, touch: heap"), Ok(()));
    assert_eq!(steps("disable: f, <<store: heap,>> enable: f, touch: heap"), Err(Doubt::OtherHits));
    assert_eq!(steps("disable: f, <<enable: f,>> touch: heap"), Err(Doubt::OtherHits));
}

#[test]
fn hits_outside_a_selection_can_go_only_if_each_hit_is_sampled() {
    let (steps, expect) =
        (format!("{HEAP}, {OTHER}, <<store: other,>> touch: heap"), "{ samples: { addr: heap }, count: 4 }");
    assert_eq!(cut(FAULTS, &steps, expect), Ok(()));
    assert!(cut(&FAULTS.replace("period: 1", "period: 3"), &steps, expect).is_err());
    assert!(cut(&FAULTS.replace("period: 1", "period: 1, ring: 1"), &steps, expect).is_err());
}

#[test]
fn one_sample_is_enough_for_a_claim_about_each() {
    let each = "{ samples: f, all: { task: main } }";
    assert_eq!(cut(FAULTS, &format!("{HEAP}, store: heap, <<store: heap+4K>>"), each), Ok(()));
    assert!(cut(FAULTS, &format!("{HEAP}, <<store: heap>>"), each).is_err());
    assert!(cut(FAULTS, &format!("{HEAP}, store: heap, <<store: heap+4K>>"), &each.replace("all", "any")).is_err());
}

#[test]
fn a_breakpoint_depends_only_on_what_hits_it() {
    let steps = |event: &str, steps: &str| cut(&format!("f: '{event}'"), &format!("{HEAP}, {steps}"), COUNT);
    assert_eq!(steps("mem:heap/8:w:u", "store: heap, <<load: heap, store: heap+8, call: alpha>>"), Ok(()));
    assert_eq!(steps("mem:heap/8:rw:u", "store: heap, <<load: heap+4>>"), Err(Doubt::OtherHits));
    assert_eq!(steps("mem:alpha:x:u", "call: alpha, <<call: beta, touch: heap>>"), Ok(()));
    assert_eq!(steps("mem:alpha:x:u", "call: { function: alpha<<, times: 4>> }"), Err(Doubt::OtherHits));
    assert!(steps("mem:alpha:x:u", "modify: { event: f, to: { event: 'mem:beta:x:u' } }, <<call: beta>>").is_err());
}

#[test]
fn the_depth_of_a_call_matters_only_if_a_sample_shows_it() {
    let depth = |event: &str| {
        let event = format!("f: {{ event: '{event}', period: 1, sample: [ip] }}");
        cut(&event, "call: { function: alpha<<, depth: 1>> }", "{ samples: f, is: { ip: [alpha, frame1] } }")
    };
    assert_eq!((depth("uprobe:alpha"), depth("uretprobe:alpha")), (Ok(()), Err(Doubt::Step)));
}

#[test]
fn an_event_that_left_its_group_counts_without_its_leader() {
    let events = "g: { event: dummy:u, start: disabled }, f: { event: minor-faults:u, group: g, flags: [fd_no_group] }";
    assert_eq!(cut(events, &format!("{HEAP}, <<touch: heap>>"), COUNT), Err(Doubt::Step));
}

#[test]
fn a_breakpoint_is_still_closed_before_the_next_one_opens() {
    let events = "g: 'mem:beta:x:u', f: 'mem:alpha:x:u'";
    assert_eq!(cut(events, "<<close: g,>> open: f, call: alpha", COUNT), Err(Doubt::Step));
}

#[test]
fn any_step_may_cause_a_signal_that_names_no_event() {
    let event = "f: { event: 'mem:alpha:x:u', period: 1, signal: SIGRT }";
    let cut_for =
        |selection| cut(event, "call: alpha, <<call: beta>>", &format!("{{ signals: {selection}, count: 1 }}"));
    assert_eq!((cut_for("f"), cut_for("SIGTRAP")), (Ok(()), Err(Doubt::Step)));
}

#[test]
fn every_step_matters_to_time_hardware_and_the_kernel() {
    for event in ["task-clock:u", "instructions:u", "minor-faults", "context-switches", "syscalls:sys_enter_prctl"] {
        assert_eq!(cut(&format!("f: '{event}'"), "yield, <<rename: x>>", COUNT), Err(Doubt::Step), "{event}");
    }
    let timed = "f: { event: dummy:u, read: [time_enabled] }";
    assert_eq!(cut(timed, "<<spin: { for: 1ms }>>", "{ counter: f, is: { time_enabled: '> 1us' } }"), Err(Doubt::Step));
}

#[test]
fn a_step_stays_if_its_sideband_record_is_selected() {
    let event = "f: { event: dummy:u, track: [comm, mmap] }";
    assert!(cut(event, "rename: a, <<rename: b>>", "{ records: COMM, count: 2 }").is_err());
    assert_eq!(cut(event, &format!("rename: a, <<{HEAP}>>"), "{ records: f, count: 1 }"), Ok(()));
    let text = "rename: a, <<map: { name: text, size: 4K, prot: rx }>>";
    assert!(cut(event, text, "{ records: f, count: 2 }").is_err());
    assert_eq!(cut(event, text, "{ records: COMM, count: 1 }"), Ok(()));
}

#[test]
fn steps_after_the_last_checked_read_can_go() {
    let steps = format!("{HEAP}, store: heap, read: {{ event: f, name: early }}, <<touch: heap>>");
    assert_eq!(cut(FAULTS, &steps, "{ reads: early, is: { value: 1 } }"), Ok(()));
    assert!(cut(FAULTS, &steps, "{ reads: early, is: { value: f.value - 3 } }").is_err());
}

#[test]
fn an_expectation_may_only_get_weaker() {
    let expect = |expect: &str| cut(FAULTS, &format!("{HEAP}, touch: heap"), expect);
    assert_eq!(expect("{ samples: f, <<count: 4,>> all: { <<task: main,>> ip: touch } }"), Ok(()));
    for stronger in [
        "{ samples: { <<addr: heap+0,>> event: f }, count: 1 }",
        "{ samples: f, none: { <<addr: heap+1,>> ip: touch } }",
        "{ samples: { addr: heap+1 }, <<count: 0>> }",
        "{ samples: f, all: { ip: [touch<<, store>>] } }",
        "{ samples: f, sequence: [<<ip: touch,>> { ip: touch, times: 3 }] }",
        "{ samples: f, <<each: addr,>> count: 1 }",
    ] {
        assert_eq!(expect(stronger), Err(Doubt::Expectation), "{stronger}");
    }
}

#[test]
fn an_expectation_that_allows_a_loss_stays_with_its_ring() {
    let expect = format!("{COUNT}, <<{{ records: LOST, count: 0..1 }}>>");
    assert_eq!(cut(FAULTS, "", &expect), Ok(()));
    assert_eq!(cut(&FAULTS.replace("period: 1", "period: 1, ring: 1"), "", &expect), Err(Doubt::Expectation));
}

#[test]
fn only_fields_that_nothing_depends_on_can_go() {
    let keys = |keys: &str, expect| cut(&format!("f: {{ event: minor-faults:u, {keys} }}"), "", expect);
    let by_address = "{ samples: f, sequence: [addr: 1, addr: 2] }";
    assert_eq!(keys("period: 1, sample: [<<ip, time, period,>> addr]<<, track: [comm]>>", by_address), Ok(()));
    for needed in [
        "period: 2, sample: [<<period,>> addr]",
        "period: 1, sample: [<<time,>> addr], inherit: true",
        "period: 1, sample: [<<ip,>> addr], ring: 1",
        "period: 1, sample: [addr]<<, start: disabled>>",
    ] {
        assert_eq!(keys(needed, by_address), Err(Doubt::Event), "{needed}");
    }
    assert_eq!(keys("period: 1, sample: [<<ip,>> addr]", "{ samples: f, all: { length: 24 } }"), Err(Doubt::Event));
}

#[test]
fn an_event_stays_if_a_checked_one_depends_on_it() {
    assert_eq!(cut("<<idle: cpu-clock,>> f: minor-faults:u", "<<disable: idle>>", COUNT), Ok(()));
    let grouped = "<<leader: task-clock:u,>> f: { event: minor-faults:u<<, group: leader>> }";
    assert_eq!(cut(grouped, "", COUNT), Err(Doubt::Event));
    let read_together = "f: { event: minor-faults:u, read: [group] }, <<g: { event: dummy:u, group: f }>>";
    assert_eq!(cut(read_together, "", "{ counter: f, is: { nr: 2 } }"), Err(Doubt::Event));
    assert_eq!(cut("<<rival: cycles:D,>> f: cycles", "", COUNT), Err(Doubt::Event));
    assert_eq!(
        cut(&format!("{FAULTS}, <<{}>>", FAULTS.replace("f:", "g:")), "", "{ samples: {}, count: 8 }"),
        Err(Doubt::Event)
    );
}

#[test]
fn a_call_that_ends_wrongly_keeps_its_arguments_and_its_rivals() {
    let open = |events: &str| cut_with(&["step.open[f].errno"], &spec(events, "", ""));
    assert_eq!(open("<<idle: dummy:u,>> f: { event: dummy:u, size: 8, fails: E2BIG }"), Ok(()));
    assert_eq!(open("f: { event: dummy:u, <<size: 8,>> fails: E2BIG }"), Err(Doubt::Event));
    assert_eq!(open("<<rival: 'mem:beta:x',>> f: { event: 'mem:alpha:x', fails: ENOSPC }"), Err(Doubt::Event));
    let period = spec(FAULTS, "period: { event: f, value: 0<<, fails: EINVAL>> }", "");
    assert_eq!(cut_with(&["step.period[f].errno"], &period), Err(Doubt::Step));
    assert_eq!(cut_with(&["kernel.lost"], &period), Err(Doubt::Step));
}

#[test]
fn a_broken_law_leaves_the_steps_free_and_a_loss_or_a_crash_does_not() {
    let text = spec(FAULTS, &format!("{HEAP}, <<touch: heap>>"), "");
    assert_eq!(cut_with(&["law.samples[f]"], &(text.clone() + "laws: true\n")), Ok(()));
    assert!(cut_with(&["invariant.loss"], &text).is_err());
    assert!(cut_with(&["workload"], &text).is_err());
}

#[test]
fn top_level_keys_that_change_behaviour_stay() {
    let key =
        |key: &str| cut_with(&[], &format!("{}<<{key}>>\n", spec("f: { event: dummy:u, inherit: true }", "", COUNT)));
    assert_eq!(key("links: [x]"), Ok(()));
    for needed in ["sysctl: { perf_event_max_stack: 4 }", "keep_contexts: true", "since: '6.0'", "timeout: 90s"] {
        assert_eq!(key(needed), Err(Doubt::Setting), "{needed}");
    }
}

#[test]
fn a_spec_that_fails_whatever_is_cut_keeps_its_cause_and_says_why() {
    let steps = format!("rename: x, {HEAP}, {OTHER}, store: heap, load: heap, sleep: 1ms");
    let text = spec(&format!("idle: dummy:u, {FAULTS}"), &steps, "{ counter: f, is: { value: 1 } }");
    let fails = |text: &str| Ok::<_, Infallible>(text.contains("value: 1"));
    let shrunk = shrink_keeping_answer(&yaml::parse(&text, 0).unwrap(), Target::default(), &[], fails).unwrap();
    let smallest = spec(
        "f: { event: minor-faults:u }",
        "map: { name: heap, size: 4K }, store: heap",
        "{ counter: f, is: { value: 1 } }",
    );
    let shrunk = yaml::parse(&shrunk, 0).unwrap();
    assert_eq!(yaml::print_briefly(&shrunk), yaml::print_briefly(&yaml::parse(&smallest, 0).unwrap()));
    let left = ["map: { name: heap, size: 4K }", "store: heap"];
    let left = left.map(|step| LeftStep { step: step.to_owned(), doubt: Doubt::OtherHits });
    assert_eq!(left_steps(&shrunk, Target::default(), &[], fails).unwrap(), left);
}

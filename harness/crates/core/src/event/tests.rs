use crate::event::syntax::{EventKind, NamedAddress};
use crate::event::{large_pebs, parse};
use perfspec_arch::Target;
use perfspec_records::abi::Attr;
use perfspec_records::abi::attr::{self, Field};
use perfspec_records::abi::bits::sample;
use proptest::prelude::*;

#[test]
fn a_string_sets_what_it_says_and_nothing_else() {
    for (text, expected) in [
        ("cycles", "type=0"),
        ("minor-faults:u", "type=1 config=5 exclude_kernel=1 exclude_hv=1"),
        ("cs:kh", "type=1 config=3 exclude_user=1"),
        ("branches:GIDe", "type=0 config=4 pinned=1 exclusive=1 exclude_idle=1 exclude_host=1"),
        ("branch-misses:ppH", "type=0 config=5 precise_ip=2 exclude_guest=1"),
        ("task-clock:S", "type=1 config=1 sample_type=10"),
        ("L1-dcache-load-misses", "type=3 config=10000"),
        ("branch-loads", "type=3 config=5"),
        ("d-tlb-miss-speculative-read", "type=3 config=10203"),
        ("r01c2:p", "type=4 config=1c2 precise_ip=1"),
        ("cycles/period=0x10,aux-output/ppp", "type=0 sample_period=10 precise_ip=3 aux_output=1"),
        ("cpu-clock/freq=99/:k", "type=1 sample_freq=63 exclude_user=1 exclude_hv=1 freq=1"),
        ("cycles/branch_type=any_call/", "type=0 sample_type=800 branch_sample_type=10"),
        ("mem:0x1000", "type=5 bp_type=3 bp_addr=1000 bp_len=4"),
        ("mem:0x1000+4K/2:w:k", "type=5 exclude_user=1 exclude_hv=1 bp_type=2 bp_addr=2000 bp_len=2"),
        ("mem:heap/8:u", "type=5 exclude_kernel=1 exclude_hv=1 bp_type=3 bp_len=8"),
        ("sched:sched_switch:I", "type=2 exclude_idle=1"),
        ("xhci-hcd:xhci_dbg_init/period=2/", "type=2 sample_period=2"),
    ] {
        assert_eq!(Attr::summary(&parse(text, Target::default()).unwrap().base_attr()), expected, "{text}");
    }
}

#[test]
fn a_probe_names_its_place() {
    let place =
        |text| parse(text, Target::default()).unwrap().place().map(|NamedAddress { name, offset, .. }| (name, offset));
    assert_eq!(place("mem:heap+0x10/2:w"), Some(("heap".into(), 16)));
    assert_eq!(place("mem:heap+2M"), Some(("heap".into(), 2 << 20)));
    assert_eq!(place("uprobe:leaf+8:u"), Some(("leaf".into(), 8)));
    assert_eq!(place("uretprobe:leaf"), Some(("leaf".into(), 0)));
    assert_eq!(place("mem:4096"), None);
    assert_eq!(parse("kprobe:vfs_read+4", Target::default()).unwrap().kernel_symbol(), Some("vfs_read"));
}

#[test]
fn hardware_and_timers_are_statistical() {
    for text in ["cycles", "r3c", "LLC-loads", "cpu-clock", "task-clock", "mem-loads", "msr/tsc/", "software/config=1/"]
    {
        assert!(parse(text, Target::default()).unwrap().is_statistical(), "{text}");
    }
    for text in
        ["faults", "dummy", "mem:heap", "uprobe:leaf", "sched:sched_switch", "software/config=5/", "software/cs/"]
    {
        assert!(!parse(text, Target::default()).unwrap().is_statistical(), "{text}");
    }
}

#[test]
fn a_mistake_is_named() {
    for (text, expected) in [
        ("minor-fautls", "did you mean `minor-faults`?"),
        ("minor-fautls:u", "did you mean `minor-faults`?"),
        ("minor-fautls/period=1/", "did you mean `minor-faults`?"),
        ("mem-laods:pp", "did you mean `mem-loads`?"),
        ("L1-dcache-load-mises", "did you mean `L1-dcache-load-misses`?"),
        ("no-such-thing", "PMU/NAME/"),
        ("", "unknown event"),
        ("cycles,instructions", "its own entry"),
        ("cycles:z", "unknown modifier `z`"),
        ("cycles:pppp", "highest precise level"),
        ("cycles:uu", "twice"),
        ("cycles:W", "perf tool"),
        ("cycles/peroid=1/", "did you mean `period`?"),
        ("cpu/event=1", "no closing"),
        ("cpu/event=x/", "not a number"),
        ("cpu/period=1,freq=2/", "share one attr field"),
        ("cpu/max-stack=65536/", "maximum is 65535"),
        ("cpu/../", "not a term"),
        ("cpu/overwrite/", "ring: { overwrite: true }"),
        ("sched:sched_*", "wildcard"),
        ("mem:", "no address or function"),
        ("mem:heap:wu", "after another colon"),
        ("mem:heap+1X", "not an offset"),
        ("mem:0xffffffffffffffff+1", "does not fit in 64 bits"),
        ("uretprobe:leaf+1", "no offset"),
    ] {
        let error = parse(text, Target::default()).expect_err(text);
        let said = format!("{error}; {}", error.suggestion.as_deref().unwrap_or(""));
        assert!(said.contains(expected), "{text}: {said}");
    }
}

#[test]
fn the_large_pebs_note_names_what_rules_it_out() {
    let note = |fields: u64, extra: &[(Field, u64)]| {
        let mut event = parse("cycles/period=1009/upp", Target::default()).unwrap().base_attr();
        event.set(attr::SAMPLE_TYPE, sample::IP | sample::TIME | fields);
        extra.iter().for_each(|&(field, value)| event.set(field, value));
        large_pebs(&event).unwrap_or_default()
    };
    assert!(note(sample::CODE_PAGE_SIZE | sample::WEIGHT, &[]).starts_with("qualifies"));
    assert!(note(0, &[(attr::WATERMARK, 1), (attr::WAKEUP_WATERMARK, 64)]).starts_with("qualifies"));
    assert!(note(sample::DATA_PAGE_SIZE, &[]).ends_with("ruled out by `data_page_size`"));
    assert!(note(sample::CALLCHAIN, &[(attr::FREQ, 1)]).ends_with("`callchain` and `freq`"));
    assert!(note(0, &[(attr::USE_CLOCKID, 1)]).ends_with("`time` with a `clockid`"));
    assert!(note(sample::REGS_INTR, &[(attr::SAMPLE_REGS_INTR, 1 << 10)]).contains("`regs_intr` beyond"));
    assert_eq!(note(0, &[(attr::PRECISE_IP, 0)]), "");
}

/// Makes proptest try the same cases in every run, and write no files.
fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(0x7065_7266),
        failure_persistence: None,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_string_panics(text in "(mem|uprobe|usdt|a.so|cpu|cycles|L1-dcache|r|é|[:/,=+-]|0x|K|[0-9a-z]| ){0,12}") {
        if let Ok(syntax) = parse(&text, Target::default()) {
            prop_assert_eq!(parse(&syntax.to_string(), Target::default()), Ok(syntax));
        }
    }
}

#[test]
fn a_file_is_told_apart_from_a_length_an_access_and_modifiers() {
    for (text, file, name, has_modifiers) in [
        ("uprobe:part:u", None, "part", true),
        ("uprobe:grid::fill:u", None, "grid::fill", true),
        ("uprobe:libstdc++.so.6:grid::fill+4:u", Some("libstdc++.so.6"), "grid::fill", true),
        ("uretprobe:libc:malloc", Some("libc"), "malloc", false),
        ("uprobe:./7z:up", Some("./7z"), "up", false),
        ("mem:stock/4:rw:u", None, "stock", true),
        ("mem:lib/shop:x/4:w", Some("lib/shop"), "x", false),
        ("mem:/usr/lib/libc.so.6:malloc:x:u", Some("/usr/lib/libc.so.6"), "malloc", true),
        ("usdt:shop:up", None, "up", false),
        ("usdt:shop:sale:u", None, "sale", true),
        ("usdt:server:shop:sale", Some("server"), "sale", false),
        ("usdt:./server:shop:up", Some("./server"), "up", false),
        ("usdt:server:shop:sale:u", Some("server"), "sale", true),
    ] {
        let syntax = parse(text, Target::default()).unwrap();
        let own =
            if let EventKind::Usdt(probe) = &syntax.kind { probe.name.clone() } else { syntax.place().unwrap().name };
        assert_eq!((syntax.file(), own.as_str(), syntax.has_modifiers), (file, name, has_modifiers), "{text}");
    }
}

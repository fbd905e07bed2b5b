//! An event that is drafted, loaded and planned has the attr that was observed.

use super::events;
use super::naming::Naming;
use super::opens::{Mapping, Opened};
use super::value::Value;
use crate::host::machine::Machine;
use crate::host::machine::models::{ALDER_LAKE, Model, SKYLAKE};
use crate::host::plan;
use perfspec_core::journal::Open;
use perfspec_records::abi::attr::{self, Attr, FIELDS, Field};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use std::collections::HashMap;
use std::path::Path;

fn attr_of(size: usize, fields: &[(Field, u64)]) -> Attr {
    let mut attr = Attr::from_bytes(&vec![0; size]);
    fields.iter().for_each(|&(field, value)| attr.set(field, value));
    attr.set(attr::SIZE, size as u64);
    Attr::from_bytes(&attr.bytes()[..size])
}

/// Returns the keys of the drafted event.
fn drafted(attr: &Attr, [ring, aux]: [Option<Mapping>; 2], probed: Option<&str>, machine: &Machine) -> String {
    let call = Open { attr: attr.clone(), caller: 1, pid: 0, cpu: -1, leader: None, flags: 0, is_used: true };
    let opens = [Opened { ring, aux, probed: probed.map(Path::new), ..Opened::new(0, &call, None, false) }];
    let events = events::merge(&opens, &Naming { machine, tracepoints: &HashMap::new(), keeps_addresses: true });
    Value::map(events[0].written(&events, false, false, machine).keys).to_string()
}

fn planned(keys: &str, machine: &Machine) -> Option<Attr> {
    let text = format!("about: A draft.\nevents:\n  one: {keys}\nworkload: [yield]\n");
    let specs = perfspec_core::spec::load(
        Path::new("a.yaml"),
        text.as_bytes(),
        &|path| std::fs::read(path),
        perfspec_arch::Target::default(),
    );
    let specs = specs.unwrap_or_else(|error| panic!("{error}"));
    match plan::plan(&specs[0], machine, None) {
        Ok(mut plan) => Some(plan.events.remove(0).described.attr),
        Err(crate::host::NotRun::Skip(_)) => None,
        Err(_) => panic!("{keys} cannot be planned"),
    }
}

fn attrs() -> impl Strategy<Value = Attr> {
    let number = || prop_oneof![0..12u64, (0..64u32).prop_map(|bit| 1u64 << bit), any::<u64>()];
    let fields = prop::collection::vec((select(&FIELDS[2..]), number()), 0..24);
    let stray_bits = prop::collection::vec(64..1536usize, 0..4);
    let mode = select(&[[0, 0, 0], [0, 1, 1], [1, 0, 1]][..]);
    let parts = (select(&[64, 112, 128, 136, 144, 192][..]), 0..13u64, number(), mode, fields, stray_bits);
    parts.prop_map(|(size, kind, config, mode, fields, stray_bits)| {
        let modes = [attr::EXCLUDE_USER, attr::EXCLUDE_KERNEL, attr::EXCLUDE_HV].into_iter().zip(mode);
        let stray = stray_bits.into_iter().map(|position| (Field { name: "stray", position, width: 1 }, 1));
        let all = [(attr::TYPE, kind), (attr::CONFIG, config)].into_iter().chain(modes).chain(fields).chain(stray);
        attr_of(size, &Vec::from_iter(all))
    })
}

#[test]
fn a_drafted_event_is_planned_with_the_observed_attr() {
    const CASES: u32 = 1500;
    let mapping = || prop::option::of(any::<bool>().prop_map(|is_read_only| Mapping { pages: 4, is_read_only }));
    for layer in [SKYLAKE, ALDER_LAKE] {
        let (machine, compared) = (Model::of(&[layer]), std::cell::Cell::new(0));
        let config =
            Config { cases: CASES, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
        let outcome = TestRunner::new(config).run(&(attrs(), [mapping(), mapping()]), |(attr, mappings)| {
            let keys = drafted(&attr, mappings, None, &machine);
            if let Some(planned) = planned(&keys, &machine) {
                prop_assert_eq!(planned, attr, "{}", keys);
                compared.set(compared.get() + 1);
            }
            Ok(())
        });
        outcome.unwrap_or_else(|error| panic!("{error}"));
        assert!(compared.get() > CASES * 3 / 4, "the model could plan only {} events", compared.get());
    }
}

#[test]
fn an_event_gets_the_string_that_a_person_would_write() {
    let (plain, hybrid) = (Model::of(&[SKYLAKE]), Model::of(&[ALDER_LAKE]));
    let number = |machine: &Machine, pmu| machine.pmu(pmu).unwrap().number;
    let user = [(attr::EXCLUDE_KERNEL, 1), (attr::EXCLUDE_HV, 1), (attr::PRECISE_IP, 2)];
    for (machine, kind, config, more, probed, string) in [
        (&plain, 0, 1, &user[..], None, "instructions:upp"),
        (&plain, 3, 0x10000, &[], None, "L1-dcache-load-misses"),
        (&plain, 4, 0x1c2, &[], None, "r1c2"),
        (&plain, number(&plain, "msr"), 0, &[], None, "msr/tsc/"),
        (&plain, number(&plain, "kprobe"), 1, &[(attr::CONFIG1, 0x7000)], Some("vfs_read"), "kretprobe:vfs_read"),
        (&hybrid, 3, number(&hybrid, "cpu_atom") << 32, &[], None, "cpu_atom/L1-dcache-loads/"),
    ] {
        let attr = attr_of(128, &[&[(attr::TYPE, kind), (attr::CONFIG, config)], more].concat());
        let keys = drafted(&attr, [None; 2], probed, machine);
        assert_eq!(keys, format!("{{ event: {}, start: open }}", super::quoted(string)));
    }
}

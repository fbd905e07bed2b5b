use crate::{Arch, Facts, Target};
use std::collections::BTreeSet;

fn all() -> impl Iterator<Item = &'static Facts> {
    Arch::RECORDED.into_iter().filter_map(Arch::facts)
}

#[test]
fn the_interpreters_system_calls_have_the_numbers_of_the_table() {
    for facts in all() {
        let path = format!("{}/src/{}/numbers.rs", env!("CARGO_MANIFEST_DIR"), facts.name);
        let text = std::fs::read_to_string(path).unwrap();
        let calls = Vec::from_iter(text.lines().filter_map(|line| line.strip_prefix("pub const SYS_")));
        assert!(calls.len() > 20);
        for (name, number) in calls.into_iter().map(|call| call.split_once(": i64 = ").unwrap()) {
            assert_eq!(facts.syscall_number(name), number.trim_end_matches(';').parse().ok(), "{} {name}", facts.name);
        }
    }
}

#[test]
fn the_native_table_agrees_with_libc() {
    let Some(facts) = Arch::native().facts() else { return };
    for (name, number) in [("newfstatat", libc::SYS_newfstatat), ("ppoll", libc::SYS_ppoll), ("bpf", libc::SYS_bpf)] {
        assert_eq!(facts.syscall_name(number), Some(name));
    }
}

#[test]
fn every_role_is_a_different_register() {
    for facts in all() {
        assert!(facts.roles.iter().all(|role| facts.registers.contains(role)), "{}", facts.name);
        assert_eq!(BTreeSet::from(facts.roles).len(), facts.roles.len(), "{}", facts.name);
    }
}

#[test]
fn every_architecture_has_the_same_labels() {
    let labels = |facts: &Facts| {
        let functions = facts.labels.iter().flat_map(|(functions, _)| *functions);
        BTreeSet::from_iter(
            functions.flat_map(|name| facts.labels_of(name).iter().map(move |(label, _)| (name, label))),
        )
    };
    assert!(all().all(|facts| labels(facts) == labels(Target::default().facts())));
}

#[test]
fn a_target_is_parsed_as_it_is_printed() {
    assert!(Target::all().all(|target| target.to_string().parse() == Ok(target)));
    assert_eq!("arm64-64k".parse::<Target>().map(Target::huge), Ok(512 << 20));
    assert_eq!("aarch64".parse::<Target>().map(Target::page), Ok(4096));
    assert!("x86_64-16K".parse::<Target>().unwrap_err().contains("aarch64-16K"));
}

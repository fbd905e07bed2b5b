use super::topics::{Move, TOPICS};
use super::{Explorer, load, options, shrink};
use crate::spec::steps::{Explore, kinds};
use crate::yaml;
use perfspec_arch::Target;
use std::convert::Infallible;
use std::sync::LazyLock;

fn explorer(seed: u64) -> Explorer {
    Explorer { seed, ..Explorer::default() }
}

static CASES: LazyLock<Vec<String>> =
    LazyLock::new(|| (1..=600).map(|number| explorer(1).case(number).unwrap()).collect());

#[test]
fn a_case_depends_only_on_its_seed_and_its_number() {
    assert_eq!(explorer(1).case(7).unwrap(), CASES[6]);
    let body = |text: &str| text.split_once('\n').unwrap().1.to_owned();
    let others: Vec<_> = (1..=20).map(|number| body(&explorer(2).case(number).unwrap())).collect();
    assert!(CASES.iter().all(|case| !others.contains(&body(case))));
}

#[test]
fn each_step_whose_row_allows_it_is_explored() {
    let sites =
        Vec::from_iter(CASES.iter().flat_map(|case| load(case, Target::default()).unwrap().remove(0).names.sites));
    for kind in kinds().filter(|kind| kind.explore != Explore::Never) {
        assert!(sites.iter().any(|site| site.step == kind), "{kind:?}");
    }
}

#[test]
fn no_case_reaches_beyond_the_workload() {
    for case in CASES.iter() {
        let spec = load(case, Target::default()).unwrap().remove(0);
        let used = |name: &str| spec.names.sites.iter().any(|site| site.step.name == name);
        assert!(!["command", "kill", "ptrace", "drop_privilege", "bpf"].into_iter().any(used), "{case}");
        assert_eq!(case.matches("syscall:").count(), case.matches("syscall: { call: umask").count(), "{case}");
        assert!(spec.sysctls.is_empty(), "{case}");
    }
}

#[test]
fn a_case_that_may_break_up_a_group_is_hazardous_and_stays_so_when_it_is_shrunk() {
    let splits = |case: &&String| {
        load(case, Target::default()).unwrap()[0].events.iter().any(|event| event.leader.is_some())
            && (case.contains("remove_on_exec") || case.contains("close:"))
    };
    let is_hazardous = |case: &str| load(case, Target::default()).unwrap()[0].hazard.is_some();
    assert!(CASES.iter().filter(splits).all(|case| is_hazardous(case)));
    assert!(CASES.iter().filter(|case| is_hazardous(case)).count() < CASES.len() / 5);
    let document = yaml::parse(CASES.iter().find(splits).unwrap(), 0).unwrap();
    assert!(is_hazardous(&shrink::shrink(&document, Target::default(), |_| Ok::<_, Infallible>(true)).unwrap()));
}

#[test]
fn topics_use_only_keys_that_exist_and_steps_that_are_safe_alone() {
    for topic in TOPICS.iter() {
        for favoured in &topic.moves {
            let Move::Step(kind) = favoured else { continue };
            assert!(options::single_steps().any(|single| single == *kind), "{kind:?}");
        }
        for key in topic.keys.iter().map(|(key, _)| key.split('.').next().unwrap()) {
            assert!(crate::spec::events::keys().iter().any(|known| known.name == key), "{key}");
        }
    }
}

#[test]
fn a_focus_is_in_every_case_and_an_impossible_one_gives_none() {
    let focused = |word: &str| Explorer { seed: 1, focus: vec![word.into()], like: Vec::new() };
    assert!((1..=10).all(|number| focused("Refresh").case(number).unwrap().contains("refresh")));
    assert_eq!(focused("no such word").case(1), None);
}

#[test]
fn shrinking_keeps_what_shows_and_the_turns_of_its_tasks() {
    let is_in_child = |text: &str| text.split("name: child").skip(1).any(|rest| rest.contains("touch"));
    let shows = |text: &str| text.contains("inherit: true") && text.contains("settle") && is_in_child(text);
    for case in CASES.iter().filter(|case| shows(case)).take(3) {
        let shrunk =
            shrink::shrink(&yaml::parse(case, 0).unwrap(), Target::default(), |text| Ok::<_, Infallible>(shows(text)))
                .unwrap();
        assert!(shows(&shrunk) && shrunk.lines().count() <= 20 && load(&shrunk, Target::default()).is_ok(), "{shrunk}");
        assert_eq!(shrunk.matches("post:").count(), shrunk.matches("await:").count(), "{shrunk}");
        assert!(shrunk.contains("keep_contexts") && shrunk.contains("migrate: 0"), "{shrunk}");
    }
}

#[test]
fn shrinking_runs_a_program_only_as_it_was_given() {
    let program = r#"{ run: [./clean, "--dry-run", 8, "0x10"], env: { KEEP: 2, post: x }, ends: [0, 3] }"#;
    let text = format!(
        "about: x
events: {{ a: dummy:u }}
workload:
  - sleep: 1ms
  - fork: {{ name: guard, steps: [yield, command: [./back-up, all]] }}
  - wait: guard
  - drop_privilege
  - command: {program}
"
    );
    let mut tried = Vec::new();
    let shows = |text: &str| {
        tried.push(text.to_owned());
        Ok::<_, Infallible>(text.contains("./clean"))
    };
    let shrunk = shrink::shrink(&yaml::parse(&text, 0).unwrap(), Target::default(), shows).unwrap();
    assert!(!shrunk.contains("sleep") && !shrunk.contains("yield"), "{shrunk}");
    let commands = |text: &str| {
        let commands = load(text, Target::default()).unwrap().remove(0).names.commands;
        Vec::from_iter(commands.into_iter().map(|command| (command.arguments, command.environment)))
    };
    for candidate in tried {
        assert!(commands(&text).starts_with(&commands(&candidate)), "{candidate}");
        let is_prepared = ["wait", "drop_privilege"].iter().all(|step| candidate.contains(step));
        assert!(is_prepared || !candidate.contains("./clean"), "{candidate}");
    }
}

/// Returns the smallest spec that still contains `kept`, and every spec that was tried.
fn shrunk_to(kept: &str, text: &str) -> (String, Vec<String>) {
    let mut tried = Vec::new();
    let shows = |text: &str| {
        tried.push(text.to_owned());
        Ok::<_, Infallible>(text.contains(kept))
    };
    (shrink::shrink(&yaml::parse(text, 0).unwrap(), Target::default(), shows).unwrap(), tried)
}

#[test]
fn shrinking_makes_a_raw_call_only_as_it_was_given() {
    let text = "about: x
events: { a: dummy:u, b: dummy:u }
workload:
  - sleep: 1ms
  - { syscall: { call: chdir, args: [text: scratch] }, fails: EACCES }
  - drop_privilege
  - map: { name: heap, size: 16K }
  - repeat: { times: 6, steps: [syscall: { call: lseek, args: [9, 512, 1] }] }
  - syscall: { call: truncate, args: [text: mine.db, 4096] }
  - rename: later
";
    let (shrunk, tried) = shrunk_to("truncate", text);
    assert!(!shrunk.contains("sleep"), "{shrunk}");
    let prepared = ["scratch", "EACCES", "drop_privilege", "16K", "times: 6", "9, 512, 1", "a: ", "b: "];
    for candidate in tried {
        assert_eq!(candidate.contains("truncate"), candidate.contains("4096"), "{candidate}");
        let calls = candidate.contains("truncate") || candidate.contains("lseek");
        assert!(!calls || prepared.iter().all(|part| candidate.contains(part)), "{candidate}");
    }
    let (shrunk, _) =
        shrunk_to("truncate", &text.replace("repeat: { times: 6, steps: [", "[").replace("] }] }", "] }]"));
    assert!(shrunk.contains("512") && !shrunk.contains("later"), "{shrunk}");
    let (shrunk, _) = shrunk_to("later", &text.replace("repeat: { times: 6, steps: [", "[").replace("] }] }", "] }]"));
    assert!(!shrunk.contains("syscall") && !shrunk.contains("heap"), "{shrunk}");
}

#[test]
fn shrinking_aims_nothing_at_another_cpu_process_or_setting() {
    let text = "about: x
sysctl: { perf_event_max_stack: 64 }
events: { a: { event: dummy:u, target: { raw_pid: 4242, raw_cpu: 6 } } }
workload:
  - fork: { name: child, steps: [sleep: 1s] }
  - kill: { task: child, signal: SIGUSR1 }
  - hotplug: { offline: 8 }
  - ioctl: { event: a, request: 9217, arg: 12 }
";
    let pairs = [("max_stack", ": 64"), ("raw_", "4242, raw_cpu: 6"), ("kill", "SIGUSR1"), ("offline", "offline: 8")];
    for (part, rest) in pairs.into_iter().chain([("ioctl", "9217, arg: 12")]) {
        let (shrunk, tried) = shrunk_to(part, text);
        assert!(shrunk.contains(rest) && shrunk.lines().count() < text.lines().count(), "{shrunk}");
        assert!(tried.iter().all(|candidate| candidate.contains(part) == candidate.contains(rest)), "{tried:#?}");
    }
}

#[test]
fn the_raw_call_of_explored_cases_holds_nothing_else_back() {
    for case in CASES.iter().filter(|case| case.contains("umask")).take(3) {
        let (shrunk, _) = shrunk_to("umask", case);
        assert!(shrunk.lines().count() <= 16 && shrunk.matches("umask").count() == 1, "{shrunk}");
    }
}

//! Tests specs as data: printing and reloading them, typed problems, and the table of steps against its parsers.

use crate::{files_under, support};
use perfspec_arch::Target;
use perfspec_core::needs::Capability;
use perfspec_core::spec::syntax::{Kind, Node, ProblemKind};
use perfspec_core::spec::{self, LoadError, Spec, steps};
use perfspec_core::yaml;
use std::collections::BTreeMap;
use std::path::Path;

fn load_alone(text: &str) -> Result<Vec<Spec>, LoadError> {
    spec::load(
        Path::new("alone.yaml"),
        text.as_bytes(),
        &|_| Err(std::io::ErrorKind::NotFound.into()),
        Target::default(),
    )
}

fn shipped() -> Vec<Spec> {
    let load = |path: &Path| {
        spec::load(path, &std::fs::read(path).unwrap(), &|path| std::fs::read(path), Target::default()).unwrap()
    };
    let files = files_under(&support::project().join("specs"));
    let specs: Vec<Spec> = files
        .iter()
        .filter(|path| path.extension().is_some_and(|ending| ending == "yaml"))
        .flat_map(|path| load(path))
        .collect();
    assert!(specs.len() > 800);
    specs
}

#[test]
fn loading_what_the_printer_wrote_gives_back_each_shipped_case() {
    let meaning = |spec: &Spec| {
        let attrs: Vec<_> = spec.events.iter().map(|event| (&event.name, &event.attr.known)).collect();
        format!(
            "{attrs:?} {:?} {:?} {:?} {}",
            spec.script,
            spec.implied,
            spec.snapshot.kind,
            spec.expectations().count()
        )
    };
    for spec in shipped() {
        let printed = spec.to_yaml();
        let [again] = &load_alone(&printed).unwrap_or_else(|error| panic!("{error}"))[..] else { panic!("{printed}") };
        assert_eq!(again.document, spec.document, "{printed}");
        assert_eq!(meaning(again), meaning(&spec), "{printed}");
    }
}

/// Gives an invalid value to one option of the first step of this kind. Returns whether there was such a step.
fn corrupt(node: &mut Node, kind: &steps::StepKind, option: &str, in_steps: bool) -> bool {
    match &mut node.kind {
        Kind::List(items) => items.iter_mut().any(|item| corrupt(item, kind, option, in_steps)),
        Kind::Map(entries) => entries.iter_mut().any(|(key, value)| match key.as_str() {
            Some(name) if in_steps && name == kind.name => {
                let mut options = match &value.kind {
                    Kind::Map(options) => options.clone(),
                    _ => vec![(key.with_text(kind.keys[0].name), value.clone())],
                };
                options.retain(|(key, _)| key.as_str() != Some(option));
                options.push((key.with_text(option), yaml::parse("[{ nonsense: [] }]", 9).unwrap()));
                value.kind = Kind::Map(options);
                true
            }
            Some("setup" | "workload" | "steps") => corrupt(value, kind, option, true),
            _ => in_steps && corrupt(value, kind, option, false),
        }),
        _ => false,
    }
}

/// A key that is declared but never read would be silently ignored.
#[test]
fn every_step_reads_each_of_its_options() {
    let (specs, mut unread) = (shipped(), BTreeMap::<&str, Vec<&str>>::new());
    for kind in steps::kinds() {
        let users: Vec<&Spec> = specs
            .iter()
            .filter(|spec| spec.names.sites[spec.events.len()..].iter().any(|site| site.step == kind))
            .collect();
        for key in kind.keys {
            let is_noticed = |spec: &&Spec| {
                let mut document = spec.document.clone();
                corrupt(&mut document, kind, key.name, false) && spec::lower(&document, Target::default()).is_err()
            };
            if !users.is_empty() && !users.iter().take(3).any(is_noticed) {
                unread.entry(kind.name).or_default().push(key.name);
            }
        }
    }
    assert_eq!(unread, BTreeMap::new());
}

#[test]
fn a_problem_has_a_kind_and_the_span_of_its_cause() {
    for (rest, kind, marked) in [
        ("events: { a: dummy }\nsinse: 1", ProblemKind::Unknown, "sinse"),
        ("events: { a: { period: 1 } }", ProblemKind::MissingKey, "{ period: 1 }"),
        ("events: { a: dummy }\ntimeout: 'é, soon' # why", ProblemKind::WrongValue, "'é, soon'"),
        ("events: { a: dummy }\nexpect: [{ samples: a, all: { addr: 1 } }]", ProblemKind::Conflict, "addr"),
        (
            "events: { a: dummy }\nworkload: [repeat: { times: 9999, steps: [repeat: { times: 9999, steps: [] }] }]",
            ProblemKind::Limit,
            "times",
        ),
        ("events: [a", ProblemKind::Syntax, ""),
    ] {
        let text = format!("about: x\n{rest}\n");
        let problem = &load_alone(&text).unwrap_err().problems[0];
        assert_eq!(
            (problem.kind, &text[problem.at.range.start as usize..problem.at.range.end as usize]),
            (kind, marked)
        );
    }
}

#[test]
fn registers_load_on_any_host_and_imply_their_architecture() {
    let implied = |registers: &str, expect: &str| {
        let event = format!("{{ event: dummy, sample: [regs_user], sample_regs_user: {registers} }}");
        let loaded = load_alone(&format!("about: x\nevents: {{ a: {event} }}\nexpect: [{expect}]"));
        loaded.map(|specs| Vec::from_iter(specs[0].implied.clone())).map_err(|error| error.problems[0].message.clone())
    };
    assert_eq!(implied("[ax, sp]", ""), Ok(vec![Capability::X86_64]));
    assert_eq!(
        implied("[sp, PERF_REG_ARM64_X0]", "{ samples: a, all: { regs_user.sp: 1 } }"),
        Ok(vec![Capability::Aarch64])
    );
    assert_eq!(implied("[sp]", "{ samples: a, all: { regs_user.sp: 1 } }"), Ok(vec![]));
    assert_eq!(implied("1", "{ samples: a, all: { regs_user.x0: 1 } }"), Ok(vec![Capability::Aarch64]));
    assert_eq!(
        implied("[ax, x0]", ""),
        Err("`x0` exists only on AArch64, and the rest of this spec is for x86-64".to_owned())
    );
}

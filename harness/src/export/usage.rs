//! Works out which parts of the runtime a case needs, and whether it needs one that is not there.

use super::names::Names;
use super::{Refusal, is_mangled, tables};
use perfspec_core::spec::Spec;
use perfspec_core::spec::events::Cpus;
use perfspec_core::spec::expect::{Assertion, Path, Subject, Term};
use perfspec_core::spec::syntax::Location;
use perfspec_records::abi::attr;
use perfspec_records::abi::bits::sample;
use perfspec_workloads::script::Action;
use std::collections::BTreeSet;

/// The runtime does not decode these fields.
const UNDECODED: [(&str, &str); 3] = [("mem", "; assert `data_src`"), ("ids", ""), ("synthesized", "")];

/// Lists each field that an expectation names, with the rows that it is of and its place.
pub fn fields(spec: &Spec) -> Vec<(Subject, &Path, Location)> {
    let mut all = Vec::new();
    for expectation in &spec.expect {
        let (own, at) = (expectation.selection.subject, expectation.selection.at);
        all.extend(expectation.paths().chain(&expectation.each).map(|path| (own, path, at)));
        let mut conditions: Vec<_> = expectation.conditions().collect();
        for asserted in &expectation.assertions {
            match &asserted.assertion {
                Assertion::Share { percent, .. } => conditions.push(percent),
                Assertion::Order { other, .. } => {
                    all.extend(other.conditions.iter().map(|condition| (other.subject, &condition.path, condition.at)));
                    conditions.extend(&other.conditions);
                }
                _ => {}
            }
        }
        for term in conditions.iter().flat_map(|condition| condition.matcher.terms()) {
            let named = |name| {
                spec.expect
                    .iter()
                    .find(|earlier| earlier.name.as_ref() == Some(name))
                    .map(|earlier| earlier.selection.subject)
            };
            let subject = match term {
                Term::Result(subject, ..) => *subject,
                Term::Counter(..) => Subject::Counter,
                Term::Selected(name, _) => named(name).unwrap_or(own),
                _ => own,
            };
            all.extend(term.path().map(|path| (subject, path, at)));
        }
    }
    all
}

fn subjects(spec: &Spec) -> Vec<Subject> {
    let others = spec.expect.iter().flat_map(|expectation| &expectation.assertions).filter_map(|asserted| {
        match &asserted.assertion {
            Assertion::Order { other, .. } => Some(other.subject),
            _ => None,
        }
    });
    spec.expect.iter().map(|expectation| expectation.selection.subject).chain(others).collect()
}

pub fn refuse_what_is_missing(spec: &Spec) -> Result<(), Refusal> {
    let any_event = |test: fn(&perfspec_core::spec::events::EventSpec) -> bool| spec.events.iter().any(test);
    let whole = [
        (spec.capture.is_some(), "a spec that checks a stored capture"),
        (spec.tool.is_some(), "a spec with a `recorder`; the report of its failure lists the commands to run"),
        (spec.names.files.iter().any(|file| !file.segments.is_empty()), "a scratch file with `symbols`"),
        (spec.laws, "`laws`; write the broken law as an expectation"),
        (
            any_event(|event| event.aux.is_some()) || subjects(spec).contains(&Subject::TraceErrors),
            "an AUX area or its trace",
        ),
        (any_event(|event| event.cpus == Cpus::Absent), "`raw_cpu: absent`; give the number"),
        (spec.implied.contains(&perfspec_core::needs::Capability::Aarch64), "a case for AArch64"),
    ];
    if let Some((_, what)) = whole.into_iter().find(|&(is_used, _)| is_used) {
        return Err(Refusal::of(what));
    }
    for (_, path, at) in fields(spec) {
        if let Some((name, remedy)) = UNDECODED.into_iter().find(|&(name, _)| path.first_name() == Some(name)) {
            return Err(Refusal::at(at, format!("the field `{name}`{remedy}")));
        }
    }
    match spec.symbols.iter().flatten().find(|(_, name)| is_mangled(name)) {
        Some((at, name)) => Err(Refusal::at(*at, format!("the C++ or Rust name `{name}`"))),
        None => Ok(()),
    }
}

/// Gives the names that the runtime's `#ifdef WITH_` lines ask for.
pub fn features(names: &Names) -> BTreeSet<String> {
    let (spec, plan) = (names.spec, names.plan);
    let (fields, subjects) = (fields(spec), subjects(spec));
    let mut all = BTreeSet::new();
    for attr in plan.events.iter().map(|event| &event.described.attr) {
        all.extend(
            sample::SET.names(attr.get(attr::SAMPLE_TYPE)).iter().map(|bit| format!("SAMPLE_{}", bit.to_uppercase())),
        );
        all.extend(attr::FIELDS.iter().filter(|&&field| attr.has(field)).map(|field| format!("ATTR_{}", field.name)));
    }
    all.extend(fields.iter().filter_map(|(_, path, _)| Some(format!("FIELD_{}", path.first_name()?))));
    all.extend(subjects.iter().map(|subject| format!("SUBJECT_{}", subject.key())));
    let is_asserted = |subject| subjects.contains(&subject) || fields.iter().any(|field| field.0 == subject);
    let results = spec.names.sites.iter().filter(|site| is_asserted(site.step.result().subject));
    all.extend(results.map(|site| format!("RESULT_{}", tables::result_kind(site))));

    let mut settles = false;
    spec.script.walk(&mut |step, _| settles |= matches!(step.action, Action::Settle { .. }));
    let is_resolved =
        fields.iter().any(|(_, path, _)| ["comm", "dso", "addr_file"].contains(&path.declared().as_str()));
    let switches = [
        ("TASKS", spec.script.tasks > 1),
        ("SHARED_RINGS", plan.events.iter().any(|event| !event.redirected.is_empty())),
        ("SIGNAL_ROWS", is_asserted(Subject::Signals) || is_asserted(Subject::Pending)),
        ("SETTLING", settles),
        ("MAPPINGS", is_resolved || spec.symbols.is_some()),
        ("SYMBOLS", spec.symbols.is_some()),
        ("REPORTS", spec.names.commands.iter().any(|command| !command.reports.is_empty())),
        ("DROPPED_PRIVILEGE", spec.script.effects().drops_privilege),
    ];
    all.extend(switches.into_iter().filter(|&(_, is_on)| is_on).map(|(name, _)| name.to_owned()));
    all
}

//! Works out from a spec which items it asserts. A value that only its snapshot shows does not count.

use crate::event::syntax::EventKind;
use crate::spec::Spec;
use crate::spec::events::{EventSpec, Output, TYPES};
use crate::spec::expect::{Assertion, Expectation, Path, Subject, Term};
use crate::spec::results;
use crate::spec::syntax::scalar::errno_name;
use perfspec_records::abi::attr::{self, Attr, Field};
use perfspec_records::abi::bits::{aux_flag, branch, open_flag, read, sample};
use perfspec_records::abi::fields::{self, FieldInfo, When};
use perfspec_records::abi::{event_names, misc, record_type};
use perfspec_workloads::config;
use perfspec_workloads::ioctl;
use perfspec_workloads::script::{Action, Argument};
use std::collections::BTreeSet;

/// Lists the items that a spec asserts.
///
/// `selected` is how many rows each expectation selected. If it is `None`, each expectation is assumed to select some.
pub fn asserted(spec: &Spec, selected: Option<&[usize]>) -> Vec<String> {
    // Such a spec tests its recorder, and not the kernel's interface.
    if spec.tool.is_some() {
        return Vec::new();
    }
    let mut items = Items::default();
    for (index, expectation) in spec.expect.iter().enumerate() {
        let events = events_of(spec, expectation);
        events.iter().filter(|event| event.fails.is_none()).for_each(|event| items.event(event));
        if selected.is_none_or(|selected| selected[index] > 0) {
            items.rows(expectation, &events);
        }
    }
    if !spec.expect.is_empty() {
        spec.script.walk(&mut |step, _| {
            if step.fails.is_none() {
                items.step(&step.action);
            }
        });
    }
    let refusals = spec.events.iter().map(|event| event.fails).chain(spec.names.sites.iter().map(|site| site.fails));
    items.add("errno", refusals.flatten().filter_map(|errnos| Some(errno_name(errnos.numbers().next()?))));
    items.0.into_iter().collect()
}

/// Lists the events that the expectation selects from, and those whose counters it compares with.
fn events_of<'a>(spec: &'a Spec, expectation: &Expectation) -> Vec<&'a EventSpec> {
    let words = |field| expectation.selection.words(field);
    let of_steps = |names: Vec<&str>| {
        let sites =
            spec.names.sites.iter().filter(|site| site.name.as_deref().is_some_and(|name| names.contains(&name)));
        sites.filter_map(|site| Some(spec.events[site.event?].name.as_str())).collect()
    };
    let named: Option<Vec<&str>> = words(fields::EVENT).or_else(|| words(results::NAME).map(of_steps));
    let terms: Vec<&Term> = expectation.conditions().flat_map(|condition| condition.matcher.terms()).collect();
    let is_compared = |index| terms.iter().any(|term| matches!(term, Term::Counter(event, _) if *event == index));
    let is_selected = |event: &EventSpec| named.as_ref().is_none_or(|named| named.contains(&event.name.as_str()));
    spec.events
        .iter()
        .enumerate()
        .filter(|&(index, event)| is_selected(event) || is_compared(index))
        .map(|(_, event)| event)
        .collect()
}

#[derive(Default)]
struct Items(BTreeSet<String>);

impl Items {
    fn add(&mut self, area: &str, names: impl IntoIterator<Item = impl AsRef<str>>) {
        self.0.extend(names.into_iter().map(|name| format!("{area}.{}", name.as_ref())));
    }

    fn event(&mut self, event: &EventSpec) {
        let (known, syntax) = (&event.attr.known, event.attr.syntax.as_ref().map(|(syntax, _)| syntax));
        let kind = match syntax {
            Some(syntax) if syntax.is_uprobe() => "uprobe",
            Some(syntax) if syntax.kernel_symbol().is_some() => "kprobe",
            Some(syntax) if syntax.is_tracepoint() => "tracepoint",
            // Only sysfs knows the type of such an event.
            Some(syntax) if matches!(syntax.kind, EventKind::Sysfs { .. }) => "",
            _ => TYPES.get(known.get(attr::TYPE) as usize).copied().unwrap_or_default(),
        };
        self.add("type", [kind]);
        self.add(
            "software",
            event_names::software().nth(known.get(attr::CONFIG) as usize).filter(|_| kind == "software"),
        );
        self.add("attr", attr::FIELDS.iter().filter(|field| sets(known, **field, kind)).map(|field| field.name));
        self.add(
            "attr",
            event.attr.settings.iter().map(|(field, _)| field.name).filter(|name| ["size", "clockid"].contains(name)),
        );
        self.add("branch", branch::SET.names(known.get(attr::BRANCH_SAMPLE_TYPE)));
        self.add("open_flag", open_flag::SET.names(event.flags));
        self.add("open_flag", matches!(event.subject, config::Followed::Cgroup(_)).then_some("pid_cgroup"));
        self.add("ioctl", event.filter.as_ref().map(|_| "SET_FILTER"));
        self.add("ioctl", matches!(event.output, Output::With(_)).then_some("SET_OUTPUT"));
    }

    fn step(&mut self, action: &Action) {
        match action {
            Action::Ioctl { request, argument, .. } => {
                self.add("ioctl", ioctl::ALL.iter().filter(|(_, known)| known == request).map(|(name, _)| name));
                let takes_flags = [ioctl::ENABLE, ioctl::DISABLE, ioctl::RESET].contains(request);
                self.add(
                    "ioctl",
                    (takes_flags && matches!(argument, Argument::Number(ioctl::FLAG_GROUP))).then_some("FLAG_GROUP"),
                );
            }
            Action::Prctl { enable } => self.add("prctl", [if *enable { "enable" } else { "disable" }]),
            _ => {}
        }
    }

    fn rows(&mut self, expectation: &Expectation, events: &[&EventSpec]) {
        let subject = expectation.selection.subject;
        // A `none` assertion says little about what the kernel writes, so it does not count.
        let positive = expectation
            .assertions
            .iter()
            .map(|asserted| &asserted.assertion)
            .filter(|assertion| !matches!(assertion, Assertion::None(_)));
        let conditions: Vec<_> =
            expectation.selection.conditions.iter().chain(positive.clone().flat_map(Assertion::conditions)).collect();
        let compared = positive.filter_map(|assertion| match assertion {
            Assertion::Increasing(path) | Assertion::Distinct(path) | Assertion::Same(path) => Some(path),
            _ => None,
        });
        let paths: Vec<&Path> = conditions.iter().map(|condition| &condition.path).chain(compared).collect();
        let words = |field: &str| -> Vec<&str> {
            let own = conditions.iter().filter(|condition| condition.path.declared() == field);
            own.filter_map(|condition| condition.matcher.words()).flatten().collect()
        };
        let set = |flags: Vec<&'static str>| {
            flags.into_iter().filter(|flag| words(flag).contains(&"true")).collect::<Vec<_>>()
        };
        let sampled = events.iter().fold(0, |all, event| all | event.attr.known.get(attr::SAMPLE_TYPE));
        match subject {
            Subject::Samples | Subject::Records => {
                let kinds = if subject == Subject::Samples { vec!["SAMPLE"] } else { words(fields::TYPE.name) };
                self.add("record", &kinds);
                self.add("misc", words(fields::CPUMODE.name));
                self.add(
                    "misc",
                    set(record_type::ALL
                        .iter()
                        .flat_map(|&(_, kind)| misc::flags(kind))
                        .map(|&(name, _)| name)
                        .collect()),
                );
                self.add("aux_flag", set(aux_flag::SET.bits.iter().map(|&(name, _)| name).collect()));
                for path in &paths {
                    self.record_field(path, &kinds, sampled);
                }
            }
            Subject::Counter | Subject::Reads => {
                paths.iter().for_each(|path| self.read_format(&path.fields_along(fields::READ_FORMAT)))
            }
            Subject::Opens | Subject::Mmaps | Subject::Ioctls | Subject::Printed | Subject::Messages => {}
            Subject::Page => self.add("page", paths.iter().map(|path| path.declared())),
            Subject::Attr => {
                self.add("attr", paths.iter().map(|path| path.declared()).filter(|name| name == attr::SIZE.name))
            }
            Subject::Polls => self.add(
                "wakeup",
                set(vec![results::POLL_IN.name, results::POLL_HUP.name])
                    .into_iter()
                    .map(|flag| format!("POLL{}", flag.to_uppercase())),
            ),
            Subject::Signals | Subject::Pending => self.add("wakeup", words(results::SIGNAL_CODE.name)),
            Subject::Calls | Subject::TraceErrors => {}
        }
    }

    fn record_field(&mut self, path: &Path, kinds: &[&str], sampled: u64) {
        let kinds: Vec<u32> = kinds.iter().filter_map(|kind| record_type::number(kind)).collect();
        let along = path.fields_along(&[fields::SAMPLE_ID, fields::READ]);
        let names = |bits: u64| sample::SET.names(bits & sampled);
        // Any sample field that a switch record has is in its `sample_id` trailer.
        let is_switch = |kind: &u32| [record_type::SWITCH, record_type::SWITCH_CPU_WIDE].contains(kind);
        let first = if path.is(fields::TASK) { Some(fields::TID.name) } else { path.first_name() };
        let bits_among = |table: &[FieldInfo]| {
            table.iter().filter(|field| Some(field.name) == first).fold(0, |all, field| all | field.sample_bit)
        };
        if let [parent, member] = along[..]
            && parent == fields::SAMPLE_ID
        {
            self.add("trailer", names(member.sample_bit));
        } else if !kinds.is_empty() && kinds.iter().all(is_switch) {
            self.add("trailer", names(bits_among(fields::TRAILER)));
        } else if kinds == [record_type::SAMPLE] {
            self.add("sample", names(bits_among(&Subject::Samples.fields(&kinds))));
        }
        self.read_format(&along);
    }

    fn read_format(&mut self, along: &[FieldInfo]) {
        for field in along {
            if let When::Read { with, .. } = field.when {
                self.add("read", read::SET.names(with));
            }
        }
    }
}

/// Whether the event sets this field, and not just another member of its union.
fn sets(known: &Attr, field: Field, kind: &str) -> bool {
    match field {
        attr::TYPE | attr::CONFIG => true,
        attr::SAMPLE_PERIOD | attr::SAMPLE_FREQ => {
            known.has(field) && known.has(attr::FREQ) == (field == attr::SAMPLE_FREQ)
        }
        attr::WAKEUP_EVENTS | attr::WAKEUP_WATERMARK => {
            known.has(field) && known.has(attr::WATERMARK) == (field == attr::WAKEUP_WATERMARK)
        }
        attr::BP_ADDR | attr::BP_LEN => kind == "breakpoint",
        attr::CONFIG1 | attr::CONFIG2 => kind.ends_with("probe") || (kind != "breakpoint" && known.has(field)),
        _ => known.has(field),
    }
}

//! Finds conflicts between parts of a spec that are each valid on their own.

use super::Spec;
use super::events::{Cpus, EventSpec, Output};
use super::expect::{Expectation, Matcher, SnapshotKind, Subject, Term};
use super::syntax::{Problem, ProblemKind, Table};
use super::tool::{self, Placeholder, Prompt};
use perfspec_records::abi::bits::sample;
use perfspec_records::abi::{attr, fields};
use perfspec_workloads::script::Action;

pub(super) fn check(spec: &Spec, top: &Table<'_>) {
    if spec.capture.is_some() {
        for key in ["events", "setup", "workload"].into_iter().filter(|key| top.value(key).is_some()) {
            top.refuse(
                key,
                format!("a spec with `capture` judges that file and runs nothing, so it cannot have `{key}`"),
            );
        }
    } else if top.value(tool::RECORDER).is_none()
        && spec.events.is_empty()
        && spec.script.workload.is_empty()
        && top.problems.count() == 0
    {
        top.refuse_as(
            ProblemKind::MissingKey,
            "events",
            "the spec needs `events`, a `recorder`, or a `capture` to judge",
        );
    }
    check_tool(spec, top);
    let expects_refusal = spec.events.iter().any(|event| event.fails.is_some())
        || spec.names.sites.iter().any(|site| site.fails.is_some());
    if matches!(spec.snapshot.kind, SnapshotKind::Shape | SnapshotKind::None)
        && !spec.laws
        && spec.expect.is_empty()
        && spec.measures.is_empty()
        && !expects_refusal
        && spec.script.ends.is_none()
        && spec.names.commands.is_empty()
        && spec.tool.is_none()
        && top.problems.count() == 0
    {
        top.refuse("snapshot", "this spec could not fail, because it has neither a transcript nor `expect`");
    }
    spec.script.walk(&mut |step, _| {
        if let Some(message) = misuse(&step.action, &spec.events) {
            top.problems
                .add(Problem::at(spec.names.sites[step.id as usize].at, message).of_kind(ProblemKind::Conflict));
        }
    });
    for (syntax, at) in spec.events.iter().filter_map(|event| event.attr.syntax.as_ref()) {
        let known = || spec.probes.iter().map(|probe| probe.name.as_str());
        if let Some(name) = super::probes::named_by(syntax).filter(|name| known().all(|known| known != *name)) {
            top.problems.add(Problem::at(*at, format!("unknown probe `{name}`")).suggest(
                name,
                known(),
                "`probes` defines",
            ));
        }
    }
    for condition in spec
        .selections()
        .filter(|selection| selection.subject == Subject::Signals)
        .flat_map(|selection| &selection.conditions)
    {
        let is_named = |event: &&EventSpec| {
            condition.path.is(fields::EVENT) && condition.matcher.texts().contains(&event.name.as_str())
        };
        if let Some(event) = spec.events.iter().filter(is_named).find(|event| traps_like_another(event, &spec.events)) {
            let problem = Problem::at(
                condition.at,
                format!("the SIGTRAPs of event \"{}\" cannot be told apart from those of another event", event.name),
            );
            top.problems.add(problem.of_kind(ProblemKind::Conflict).help("give each event its own `sig_data`"));
        }
    }
    if let Some(remedy) = missing_for_symbols(spec).filter(|_| top.problems.count() == 0) {
        let at = spec.symbols.iter().flatten().next().map_or(spec.names.commands[0].at, |(at, _)| *at);
        let problem = Problem::at(at, "looking up a program's symbols needs the records of its mappings");
        top.problems.add(problem.of_kind(ProblemKind::Conflict).help(remedy));
    }
    let has_clock = spec.tool.is_some() || spec.events.iter().any(|event| event.attr.known.has(attr::USE_CLOCKID));
    let conditions = spec.expectations().flat_map(Expectation::conditions);
    for condition in conditions.filter(|condition| !has_clock && names_mark(&condition.matcher)) {
        let problem = Problem::at(condition.at, "a time can be compared with a mark only if the event has a `clockid`")
            .of_kind(ProblemKind::Conflict);
        top.problems.add(
            problem.help("set `clockid: monotonic` in the event, or select with `between`, which needs no timestamps"),
        );
    }
}

fn check_tool(spec: &Spec, top: &Table<'_>) {
    let conflict = |at, message: &str| top.problems.add(Problem::at(at, message).of_kind(ProblemKind::Conflict));
    let has_recorder = top.value(tool::RECORDER).is_some();
    for (step, prompt) in &spec.names.prompts {
        let at = spec.names.sites[*step as usize].at;
        let lacks_fifo = spec.tool.as_ref().is_some_and(|tool| !tool.recorder.has(&Placeholder::Control));
        match prompt {
            _ if !has_recorder => conflict(at, "a mark's `signal` and `control` need a `recorder`"),
            Prompt::Control(_) if lacks_fifo => {
                conflict(at, "`control` needs the recorder to use `<control>`, as in `--control fifo:<control>`")
            }
            _ => {}
        }
    }
    for key in ["capture", "events", "probes", "laws", "keep_contexts"]
        .into_iter()
        .filter(|key| has_recorder && top.value(key).is_some())
    {
        top.refuse(
            key,
            format!("the `recorder` opens its own events and writes its own file, so the spec cannot have `{key}`"),
        );
    }
    let Some(tool) = &spec.tool else { return };
    let recorder = &tool.recorder;
    let needs_running_task =
        recorder.placeholders().any(|own| matches!(own, Placeholder::Task(_) | Placeholder::Cgroup(_)));
    if needs_running_task && tool.starts_workload() {
        conflict(
            recorder.program.at,
            "a recorder that starts `<workload>` cannot name its tasks or cgroups, which do not exist yet",
        );
    } else if needs_running_task && spec.script.workload.is_empty() {
        conflict(recorder.program.at, "a recorder that attaches to a task needs steps in `workload`");
    }
}

/// Says what the events still need, so that every sample of a command comes after the record of the mapping it lies in.
fn missing_for_symbols(spec: &Spec) -> Option<&'static str> {
    let samples = |event: &EventSpec, bits: u64| event.attr.known.get(attr::SAMPLE_TYPE) & bits == bits;
    let tracks = |event: &&EventSpec| event.attr.known.has(attr::MMAP);
    let has_addresses = |event: &&EventSpec| {
        let bits = sample::IP | sample::ADDR | sample::CALLCHAIN | sample::BRANCH_STACK;
        event.attr.known.has(attr::SAMPLE_PERIOD) && event.attr.known.get(attr::SAMPLE_TYPE) & bits != 0
    };
    let sampling = || spec.events.iter().filter(has_addresses);
    let has_one_ring = sampling().all(|event| tracks(&event) && event.cpus == Cpus::Any);
    let is_in_time_order = sampling().all(|event| samples(event, sample::TID | sample::TIME))
        && spec
            .events
            .iter()
            .filter(tracks)
            .any(|event| event.attr.known.has(attr::SAMPLE_ID_ALL) && samples(event, sample::TIME));
    if spec.symbols.is_none()
        || spec.tool.is_some()
        || spec.names.commands.is_empty()
        || has_one_ring
        || is_in_time_order
    {
        None
    } else if sampling().all(|event| event.cpus == Cpus::Any) {
        Some("add `track: [mmap]` to each event that samples")
    } else {
        Some(
            "with a ring for each CPU, an event needs `track: [mmap, task]` and `sample_id_all: true`, and each `sample` needs `tid` and `time`",
        )
    }
}

fn traps_like_another(event: &EventSpec, all: &[EventSpec]) -> bool {
    let trap = |event: &EventSpec| {
        let known = &event.attr.known;
        (known.has(attr::SIGTRAP) && event.fails.is_none()).then(|| (known.get(attr::TYPE), known.get(attr::SIG_DATA)))
    };
    trap(event).is_some() && all.iter().filter(|other| trap(other) == trap(event)).count() > 1
}

fn names_mark(matcher: &Matcher) -> bool {
    matcher.terms().iter().any(|term| matches!(term, Term::Mark(_)))
}

fn misuse(action: &Action, events: &[EventSpec]) -> Option<String> {
    let ring = |event: usize| match events.get(event)?.output {
        Output::With(owner) => Some(events[owner].output),
        own => Some(own),
    };
    match *action {
        Action::Drain { event } if ring(event)? == Output::None => {
            Some(format!("event \"{}\" has no ring to drain", events[event].name))
        }
        Action::Poll { event, .. } | Action::Watch { event, .. } if matches!(ring(event)?, Output::Ring(ring) if !ring.manual) => {
            Some(format!(
                "the harness would consume the wakeups of \"{}\" before this step; give its ring `drain: manual`",
                events[event].name
            ))
        }
        _ => None,
    }
}

//! Checks the document of one case, and turns its names into indexes and addresses.

use super::events;
use super::expect::{self, Scope, SnapshotSpec};
use super::fit::Fit;
use super::names::{Names, StepSite};
use super::probes::ProbeSites;
use super::steps::{self, Steps};
use super::syntax::{
    Kind, Node, Parsed, Problem, ProblemKind, Problems, Source, Table, entries, items, matrix, scalar,
};
use super::{Spec, keys, known_bug, measure, probes, relations, tool};
use crate::needs::{Capability, HAZARDOUS_TAG, Hazard};
use perfspec_arch::{Arch, PageSizes, Target};
use perfspec_records::abi::attr;
use perfspec_workloads::script::{Action, Argument};
use perfspec_workloads::{Script, ioctl};
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

const EVENT_LIMIT: usize = 2048;
/// The default timeout is generous, because an emulated machine on a busy host can be a hundred times slower.
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
/// The event that `keep_contexts` adds.
const ANCHOR: &str = "anchor";

/// Lowers a case for the target. A case that needs another architecture or page size is lowered for a target that has
/// them, so that it is checked in the same way on every machine. It then skips here.
pub(super) fn lower_case(
    matrix::Combination { labels, mut document }: matrix::Combination,
    asked: Target,
    source: &Arc<Source>,
    problems: &Problems,
) -> Spec {
    let written = document.entry("requires").map(|(_, list)| items(list)).unwrap_or_default();
    let requires = Vec::from_iter(written.iter().filter_map(|name| parsed::<Capability>(name).ok()));
    let (mut arch, mut page) = (requires.iter().find_map(Capability::arch), requires.iter().find_map(Capability::page));
    loop {
        let (target, own_problems) = (nearest(asked, arch, page), Problems::default());
        let fit = Fit::new(target, arch);
        document.set_pages(target.pages());
        let spec = lower_for(document, labels.clone(), &fit, source, &own_problems);
        arch = fit.only();
        page = page.or(spec.names.is_in_bytes().then(|| PageSizes::SMALLEST.page()));
        if nearest(asked, arch, page) == target {
            add_problems(own_problems.into_sorted(), &spec, arch, problems);
            return spec;
        }
        document = spec.document;
    }
}

/// Returns the target most like `asked` that has this architecture and this page size.
fn nearest(asked: Target, arch: Option<Arch>, page: Option<u64>) -> Target {
    let likeness = |target: &Target| {
        let (own_arch, own_page) = (target.arch(), target.page());
        (Some(own_arch) == arch, Some(own_page) == page, own_arch == asked.arch(), own_page == asked.page())
    };
    Target::all().min_by_key(|target| std::cmp::Reverse(likeness(target))).unwrap_or(asked)
}

/// A spec that is right for pages of 4K can be wrong for larger ones, so such a problem says which size it is about.
fn add_problems(found: Vec<Problem>, spec: &Spec, arch: Option<Arch>, problems: &Problems) {
    let (target, with_smallest) = (spec.target, Problems::default());
    let has_larger_pages = target.pages() != PageSizes::SMALLEST;
    if has_larger_pages && !found.is_empty() {
        let smallest = nearest(target, Some(target.arch()), Some(PageSizes::SMALLEST.page()));
        let mut document = spec.document.clone();
        document.set_pages(smallest.pages());
        lower_for(document, Vec::new(), &Fit::new(smallest, arch), &spec.source, &with_smallest);
    }
    let with_smallest = with_smallest.into_sorted();
    for mut problem in found {
        if has_larger_pages && with_smallest.iter().all(|other| other.message != problem.message) {
            problem.message += &format!(" (with pages of {}K)", target.page() >> 10);
        }
        problems.add(problem);
    }
}

fn lower_for(document: Node, labels: Vec<String>, fit: &Fit, source: &Arc<Source>, problems: &Problems) -> Spec {
    let top = Table::new(&document, keys::SPEC, "the spec", problems);
    let nothing = document.with(Kind::Null);
    let section = |name| top.value(name).unwrap_or(&nothing);

    let mut names = Names::default();
    let event_list = with_anchor(section("events"), &top);
    let written_events = problems.keep(entries(&event_list)).unwrap_or_default();
    if written_events.len() > EVENT_LIMIT {
        top.refuse_as(ProblemKind::Limit, "events", format!("the spec exceeds the limit of {EVENT_LIMIT} events"));
    }
    for (index, (name, key, value)) in written_events.into_iter().enumerate() {
        problems.keep(scalar::name(key));
        names.events.push(name);
        names.copies += events::most_copies(value);
        names.sites.push(StepSite {
            at: key.at,
            step: &steps::OPEN,
            name: None,
            event: Some(index),
            fails: None,
            by_descriptor: false,
        });
    }
    let Steps { script, modifications, mut needs } = steps::parse(&top, &mut names, fit);
    script.walk(&mut |step, _| names.runs_functions |= matches!(step.action, Action::Run(_) | Action::Syscall { .. }));
    let probes = probes::parse(section("probes"), &names, fit, problems);
    for probe in &probes {
        let kind = if matches!(probe.sites, ProbeSites::User(_)) { Capability::Uprobes } else { Capability::Kprobes };
        needs.extend([kind, Capability::Tracefs, Capability::HostChanges]);
    }
    let (events, modified) = events::parse(&event_list, &modifications, &names, fit, problems);

    let stored = top.value("capture").is_some();
    let tool = tool::parse(&top, &names, fit);
    needs.extend(
        tool.iter()
            .flat_map(|tool| tool.uses_perf().then_some(Capability::Perf).into_iter().chain([Capability::Ptrace])),
    );
    let (selections, traced) = Default::default();
    let scope = Scope {
        names: &names,
        events: &events,
        stored,
        has_recorder: top.value(tool::RECORDER).is_some(),
        tool: tool.as_ref(),
        changed_periods: changed_periods(&script, events.len()),
        has_previous: false.into(),
        selections,
        traced,
        symbols: Default::default(),
        functions: Default::default(),
        fit,
    };
    let expect = expect::parse(section("expect"), &scope, problems);
    let measures = measure::parse(section("measure"), &scope, problems);
    let snapshot = SnapshotSpec::parse(section("snapshot"), &scope, problems);
    scope.selections.take();
    let known_bug = top.value("known_bug").map(|node| known_bug::parse(node, &expect, &scope, problems));
    let (traced, changed_periods) = (scope.traced.take(), scope.changed_periods.clone());
    let (mut symbols, functions) = (scope.symbols.take(), scope.functions.take());
    symbols.iter_mut().for_each(|named| named.retain(|(_, name)| !names.has_symbol(name)));
    let since = top.inner("since", keys::SINCE_KEYS);
    let sysctls = top.get("sysctl", sysctls).unwrap_or_default();
    let requires: Vec<Capability> = top.list("requires", parsed);
    needs.extend(fit.only().and_then(Capability::of_arch));
    let names_page = requires.iter().any(|required| required.page().is_some());
    needs.extend((names.is_in_bytes() && !names_page).then_some(Capability::BasePages4k));
    let fits = |target: Target| requires.iter().all(|required| required.fits(target));
    if !Target::all().any(fits) {
        top.refuse("requires", "no machine has all of these; to allow several architectures or page sizes, name none");
    }
    // A spec that names its architecture knows what a signal does to a breakpoint there.
    let is_signalling = |event: &events::EventSpec| {
        event.attr.known.has(attr::BP_TYPE) && event.sends_signals() && event.fails.is_none()
    };
    if events.iter().any(is_signalling) && requires.iter().all(|required| required.arch().is_none()) {
        needs.push(Capability::BreakpointSignals);
    }
    let implied = implied(needs, &sysctls);

    let mut spec = Spec {
        source: source.clone(),
        document: nothing.clone(),
        labels,
        target: fit.target,
        named_by_role: fit.named_by_role(),
        about: top.need("about", scalar::text).unwrap_or_default().trim().to_owned(),
        links: top.list("links", scalar::text),
        tags: tags(&top),
        also_uses: top.list("also_uses", scalar::text),
        requires,
        implied,
        since: since.get("linux", parsed),
        perf_since: since.get("perf", parsed),
        hazard: top.value("hazardous_before").map(|_| Hazard(top.list("hazardous_before", parsed))),
        timeout: top.get("timeout", scalar::duration).unwrap_or(DEFAULT_TIMEOUT),
        alone: top.flag("alone") || !measures.is_empty(),
        unpreempted: top.flag("unpreempted"),
        keep_contexts: top.value("keep_contexts").map(|_| top.flag("keep_contexts")),
        sysctls,
        capture: top.get("capture", scalar::text).map(|file| source.beside(&file)),
        tool,
        names,
        probes,
        events,
        modified,
        script,
        expect,
        laws: top.flag("laws"),
        measures,
        traced,
        symbols,
        functions,
        snapshot,
        known_bug,
        changed_periods,
    };
    relations::check(&spec, &top);
    // `top` borrows the document until here.
    spec.document = document;
    spec
}

/// Adds an event that no child inherits, if the spec has `keep_contexts`.
///
/// As long as a child's events are an exact copy of its parent's, the kernel optimises a context switch between the two
/// tasks by swapping their sets of events. One event that is not inherited prevents the swap.
fn with_anchor(events: &Node, top: &Table<'_>) -> Node {
    let mut all = events.clone();
    if let (true, Some(key), Kind::Map(entries)) = (top.flag("keep_contexts"), top.key("keep_contexts"), &mut all.kind)
    {
        match events.entry(ANCHOR) {
            Some(_) => top.refuse(
                "keep_contexts",
                format!("`keep_contexts` adds an event named `{ANCHOR}`, so rename the spec's own event of that name"),
            ),
            None => entries.push((key.with_text(ANCHOR), key.with_text("dummy:u"))),
        }
    }
    all
}

fn tags(top: &Table<'_>) -> Vec<String> {
    let mut tags = top.list("tags", scalar::text);
    if top.value("hazardous_before").is_some() && !tags.iter().any(|tag| tag == HAZARDOUS_TAG) {
        tags.push(HAZARDOUS_TAG.to_owned());
    }
    tags
}

/// Lists the events whose period a step changes. `count` is the number of events.
fn changed_periods(script: &Script, count: usize) -> Vec<usize> {
    let mut events = Vec::new();
    script.walk(&mut |step, _| {
        match (&step.action, step.fails) {
            (Action::Ioctl { event, request: ioctl::PERIOD, .. }, None) => events.push(*event),
            (Action::Syscall { arguments, .. }, None) => match arguments[..] {
                [Argument::Event(event), Argument::Number(ioctl::PERIOD), ..] => events.push(event),
                // The file descriptor is a number or the result of a call, so it may belong to any event.
                [_, Argument::Number(ioctl::PERIOD), ..] => events.extend(0..count),
                _ => {}
            },
            _ => {}
        }
    });
    events
}

fn implied(of_steps: Vec<Capability>, sysctls: &[(String, u64)]) -> BTreeSet<Capability> {
    let mut all = BTreeSet::from_iter(of_steps);
    // A spec that sets perf_event_paranoid itself does not depend on the machine's setting.
    if sysctls.iter().any(|(name, _)| name == "perf_event_paranoid") {
        all.remove(&Capability::UnprivilegedEvents);
    }
    all
}

fn parsed<T: std::str::FromStr<Err = String>>(node: &Node) -> Parsed<T> {
    scalar::text(node)?.parse().map_err(|message: String| Problem::wrong_value(node, message))
}

/// Accepts only the names of perf's own sysctls, so that a name can never be a path.
pub(super) fn sysctl_name(node: &Node, name: &str) -> Parsed<String> {
    let name = name.strip_prefix("kernel.").unwrap_or(name);
    if name.starts_with("perf_") && name.chars().all(|symbol| symbol.is_ascii_lowercase() || symbol == '_') {
        return Ok(name.to_owned());
    }
    Err(Problem::wrong_value(
        node,
        format!("`{name}` is not one of perf's sysctls, such as perf_event_max_sample_rate"),
    ))
}

fn sysctls(node: &Node) -> Parsed<Vec<(String, u64)>> {
    entries(node)?
        .into_iter()
        .map(|(name, key, value)| Ok((sysctl_name(key, &name)?, scalar::unsigned(value)?)))
        .collect()
}

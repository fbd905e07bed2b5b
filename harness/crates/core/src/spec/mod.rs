//! Loads and validates a spec. Nothing here looks at the machine, so `check` gives one answer everywhere.

pub mod events;
pub mod expect;
mod keys;
pub mod names;
mod relations;
pub mod schema;
pub mod steps;
pub mod syntax;

use crate::needs::{self, KernelRange, KernelVersion, MachineFilter};
use events::{AttrSpec, EventSpec};
use expect::{Expectation, Scope, Selection, SnapshotSpec, TracedField};
use names::{Names, StepSite};
use perfspec_workloads::Script;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use syntax::{Kind, Node, Parsed, Problem, Problems, Source, Table, entries, matrix, scalar};

pub const EVENT_LIMIT: usize = 2048;
/// Generous, because an emulated machine on a busy host can be a hundred times slower.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

/// One combination of a spec's matrix.
#[derive(Clone, Debug)]
pub struct Spec {
    pub source: Arc<Source>,
    /// `name=label` for each matrix value.
    pub labels: Vec<String>,
    pub about: String,
    pub links: Vec<String>,
    pub tags: Vec<String>,
    pub requires: Vec<String>,
    pub since: Option<KernelVersion>,
    pub timeout: Duration,
    pub alone: bool,
    pub unpreempted: bool,
    pub sysctls: Vec<(String, u64)>,
    pub capture: Option<PathBuf>,
    pub names: Names,
    pub events: Vec<EventSpec>,
    /// The attrs of `modify` steps.
    pub modified: Vec<AttrSpec>,
    pub script: Script,
    pub expect: Vec<Expectation>,
    pub traced: Vec<TracedField>,
    pub snapshot: SnapshotSpec,
    pub known_bug: Option<KnownBug>,
}

#[derive(Clone, Debug)]
pub struct KnownBug {
    pub link: String,
    pub on: MachineFilter,
    /// The wrong result.
    pub expect: Vec<Expectation>,
    /// Or the errno that a step wrongly ends with; 0 if it wrongly succeeds.
    pub errno: Option<i32>,
}

impl Spec {
    /// Those of `known_bug` included.
    pub fn expectations(&self) -> impl Iterator<Item = &Expectation> {
        self.expect.iter().chain(self.known_bug.iter().flat_map(|bug| &bug.expect))
    }

    pub fn selections(&self) -> impl Iterator<Item = &Selection> {
        self.expectations().map(|expectation| &expectation.selection).chain(&self.snapshot.selection)
    }
}

/// A spec for each case of the file, or all of its errors, rendered.
pub fn load(path: &Path, bytes: &[u8]) -> Result<Vec<Spec>, String> {
    let source = Arc::new(Source::new(path, bytes)?);
    let problems = Problems::default();
    let combinations = matrix::expand(&source.parse()?, &problems);
    let specs: Vec<Spec> = combinations.into_iter().map(|combination| spec(combination, &source, &problems)).collect();
    match &problems.into_sorted()[..] {
        [] => Ok(specs),
        problems => Err(source.report(problems)),
    }
}

fn spec(
    matrix::Combination { labels, document }: matrix::Combination,
    source: &Arc<Source>,
    problems: &Problems,
) -> Spec {
    let top = Table::new(&document, keys::SPEC, "the spec", problems);
    let nothing = Node { id: document.id, kind: Kind::Null };
    let section = |name| top.value(name).unwrap_or(&nothing);

    let mut names = Names::default();
    let written_events = problems.keep(entries(section("events"))).unwrap_or_default();
    if written_events.len() > EVENT_LIMIT {
        top.refuse("events", format!("there are more than the limit of {EVENT_LIMIT} events"));
    }
    for (index, (name, key, _)) in written_events.into_iter().enumerate() {
        problems.keep(scalar::name(key));
        names.events.push(name);
        names.sites.push(StepSite { node: key.id, step: "open", name: None, event: Some(index), fails: None });
    }
    let (script, modifications) = steps::parse(&top, &mut names);
    let (events, modified) = events::parse(section("events"), &modifications, &names, problems);

    let stored = top.value("capture").is_some();
    let scope =
        Scope { names: &names, events: &events, stored, selections: Default::default(), traced: Default::default() };
    let expect = expect::parse(section("expect"), &scope, problems);
    let snapshot = SnapshotSpec::parse(section("snapshot"), &scope, problems);
    scope.selections.take();
    let known_bug = top.value("known_bug").and_then(|node| known_bug(node, &scope, problems));
    let traced = scope.traced.take();

    let spec = Spec {
        source: source.clone(),
        labels,
        about: top.need("about", scalar::text).unwrap_or_default().trim().to_owned(),
        links: top.list("links", scalar::text),
        tags: top.list("tags", scalar::text),
        requires: top.list("requires", |node| {
            let name = scalar::text(node)?;
            needs::check_name(&name).map(|()| name).map_err(|message| Problem::new(node, message))
        }),
        since: top
            .get("since", |node| scalar::text(node)?.parse().map_err(|message: String| Problem::new(node, message))),
        timeout: top.get("timeout", scalar::duration).unwrap_or(DEFAULT_TIMEOUT),
        alone: top.flag("alone"),
        unpreempted: top.flag("unpreempted"),
        sysctls: top.get("sysctl", sysctls).unwrap_or_default(),
        capture: top.get("capture", scalar::text).map(|file| source.path.parent().unwrap_or(Path::new("")).join(file)),
        names,
        events,
        modified,
        script,
        expect,
        traced,
        snapshot,
        known_bug,
    };
    relations::check(&spec, &top);
    spec
}

/// Only perf's own settings, so that a name is never a path.
fn sysctl_name(node: &Node, name: &str) -> Parsed<String> {
    let name = name.strip_prefix("kernel.").unwrap_or(name);
    if name.starts_with("perf_") && name.chars().all(|symbol| symbol.is_ascii_lowercase() || symbol == '_') {
        return Ok(name.to_owned());
    }
    Err(Problem::new(node, format!("`{name}` is not one of perf's sysctls, such as perf_event_max_sample_rate")))
}

fn sysctls(node: &Node) -> Parsed<Vec<(String, u64)>> {
    entries(node)?
        .into_iter()
        .map(|(name, key, value)| Ok((sysctl_name(key, &name)?, scalar::unsigned(value)?)))
        .collect()
}

fn known_bug(node: &Node, scope: &Scope<'_>, problems: &Problems) -> Option<KnownBug> {
    let table = Table::new(node, keys::KNOWN_BUG, "`known_bug`", problems);
    let link = table.need("link", scalar::text);
    table.need("on", Ok);
    let on = table.inner("on", keys::ON);
    let kernel = on.get("kernel", |node| {
        KernelRange::try_from(scalar::text(node)?).map_err(|message| Problem::new(node, message))
    });
    let on = MachineFilter { kernel, arch: on.get("arch", scalar::text), runner: on.get("runner", scalar::text) };
    let errno = table.get("errno", |node| if scalar::integer(node) == Ok(0) { Ok(0) } else { scalar::errno(node) });
    let expect = table.value("expect").map(|list| expect::parse(list, scope, problems)).unwrap_or_default();
    if ["expect", "errno"].iter().all(|name| table.value(name).is_none_or(|node| syntax::items(node).is_empty())) {
        table.refuse("", "`known_bug` needs the wrong result, as `expect` or `errno`, so that it excuses no other");
    }
    Some(KnownBug { link: link?, on, expect, errno })
}

//! Loads and validates a spec. Nothing here looks at the machine, which the caller describes as a [`Target`].

mod bug;
pub mod events;
pub mod expect;
mod features;
mod fit;
mod identity;
mod keys;
mod known_bug;
mod load;
mod lower;
pub mod measure;
pub mod names;
pub mod probes;
mod relations;
pub mod results;
pub mod schema;
mod shared;
pub mod steps;
pub mod syntax;
pub mod tool;

pub use bug::{BUG_FOLDER, Bug, Commit, Consequence};
pub use features::{CHECKS, features};
pub use identity::Identity;
pub use known_bug::KnownBug;
pub use load::{LoadError, load, lower};
pub use lower::DEFAULT_TIMEOUT;
pub use shared::{DEFAULTS_FILE, ReadFile};

use crate::needs::{Capability, Hazard, KernelVersion};
use events::{AttrSpec, EventSpec};
use expect::{Expectation, Selection, SnapshotSpec, TracedField};
use names::{Names, StepSite};
use perfspec_arch::Target;
use perfspec_workloads::{OneOf, Script};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use syntax::{Node, Source};

/// One case of a spec, which is one combination of its matrix values.
#[derive(Clone, Debug)]
pub struct Spec {
    pub source: Arc<Source>,
    /// The spec's document, with the matrix values, the shared values and the folder's defaults filled in.
    pub document: Node,
    /// One `name=label` for each variable of the matrix.
    pub labels: Vec<String>,
    /// The target that the case was loaded for. If the spec cannot run on the one that was asked for, this is one on
    /// which it can.
    pub target: Target,
    /// The registers that the spec names by role.
    pub named_by_role: BTreeSet<&'static str>,
    pub about: String,
    pub links: Vec<String>,
    pub tags: Vec<String>,
    /// The features that the program behind a drafted spec used, and that the spec leaves out.
    pub also_uses: Vec<String>,
    /// The capabilities that `requires` lists.
    pub requires: Vec<Capability>,
    /// The capabilities that the steps, the probes and the words of one architecture need.
    pub implied: BTreeSet<Capability>,
    pub since: Option<KernelVersion>,
    /// The version of `perf` that added what the spec uses.
    pub perf_since: Option<KernelVersion>,
    /// If this is set, the tag `hazardous` applies only on kernels that may lack the fix.
    pub hazard: Option<Hazard>,
    pub timeout: Duration,
    pub alone: bool,
    pub unpreempted: bool,
    /// The value of the key, if the spec has it.
    pub keep_contexts: Option<bool>,
    pub sysctls: Vec<(String, u64)>,
    pub capture: Option<PathBuf>,
    /// The commands that record and read the case, if perfspec does not record it itself.
    pub tool: Option<tool::ToolSpec>,
    pub names: Names,
    pub probes: Vec<probes::Probe>,
    pub events: Vec<EventSpec>,
    /// The attrs of `modify` steps.
    pub modified: Vec<AttrSpec>,
    pub script: Script,
    pub expect: Vec<Expectation>,
    pub laws: bool,
    pub measures: Vec<measure::Measure>,
    pub traced: Vec<TracedField>,
    /// The symbols that the spec names, each with its location. `None` means that the spec needs no symbols at all.
    pub symbols: Option<Vec<(syntax::Location, String)>>,
    /// The functions that it names in `source_frames`. `None` means that it needs no source lines or inlined frames.
    pub functions: Option<Vec<(syntax::Location, String)>>,
    pub snapshot: SnapshotSpec,
    pub known_bug: Option<KnownBug>,
    /// The events whose period a step changes.
    changed_periods: Vec<usize>,
}

impl Spec {
    /// Prints the case as a spec that needs no other file, except for its `capture`.
    pub fn to_yaml(&self) -> String {
        crate::yaml::print(&self.document)
    }

    /// Lists the expectations, including those of `known_bug`.
    pub fn expectations(&self) -> impl Iterator<Item = &Expectation> {
        self.expect.iter().chain(self.known_bug.iter().flat_map(|bug| &bug.expect))
    }

    /// Returns the errnos that a step must fail with. The `fails` of an `open` step applies to each of its events.
    pub fn wanted_errno(&self, site: &StepSite) -> Option<OneOf> {
        let Some(event) = site.event.filter(|_| site.step.opens_events()) else { return site.fails };
        let mut errnos = self.events[event].fails;
        self.script.walk(&mut |step, _| {
            if step.action.opens(event) {
                errnos = errnos.or(step.fails);
            }
        });
        errnos
    }

    /// Whether a task of the workload might survive if the harness is killed, so that a janitor has to watch it.
    pub fn may_outlive_harness(&self) -> bool {
        self.names.sites.iter().any(|site| site.step.may_outlive_harness)
    }

    /// Whether a uprobe puts a breakpoint instruction in the workload's code.
    pub fn has_uprobe(&self) -> bool {
        let is_uprobe = |event: &EventSpec| event.attr.syntax.as_ref().is_some_and(|(syntax, _)| syntax.is_uprobe());
        self.events.iter().any(is_uprobe)
            || self.probes.iter().any(|probe| matches!(probe.sites, probes::ProbeSites::User(_)))
    }

    /// Lists the files that breakpoints, uprobes and USDT probes name.
    pub fn probed_files(&self) -> impl Iterator<Item = &str> {
        let of_probes = self.probes.iter().flat_map(|probe| probe.sites.in_user_space());
        let all = self.events.iter().map(|event| &event.attr).chain(&self.modified).chain(of_probes);
        all.filter_map(|attr| attr.syntax.as_ref()?.0.file())
    }

    /// Counts the events that send signals, including their copies.
    pub fn signalling_events(&self) -> u64 {
        self.events.iter().filter(|event| event.sends_signals()).map(|event| event.copies).sum()
    }

    /// Returns the event that owns the ring which this event writes to. An event that the spec does not declare owns its
    /// own.
    pub fn ring_owner(&self, event: usize) -> usize {
        match self.events.get(event).map(|event| event.output) {
            Some(events::Output::With(owner)) => owner,
            _ => event,
        }
    }

    /// Whether the case runs only when it is asked for.
    pub fn runs_only_on_request(&self) -> bool {
        !self.measures.is_empty() && self.tags.iter().any(|tag| tag == measure::TAG)
    }

    /// Whether the records come from a file whose events the spec does not declare.
    pub fn has_foreign_events(&self) -> bool {
        self.capture.is_some() || self.tool.is_some()
    }

    /// Names the call of a `syscall` step by its number. An unknown call has an empty name.
    pub fn call_name(&self, number: i64) -> &'static str {
        self.target.facts().syscall_name(number).unwrap_or_default()
    }

    pub fn uses_perf(&self) -> bool {
        self.tool.as_ref().is_some_and(tool::ToolSpec::uses_perf)
    }

    /// Whether the spec looks at the recorder's calls.
    pub fn selects_tool_calls(&self) -> bool {
        self.selections().any(|selection| selection.subject.is_tool_call())
    }

    pub fn changes_period(&self, event: usize) -> bool {
        self.changed_periods.contains(&event)
    }

    pub fn selections(&self) -> impl Iterator<Item = &Selection> {
        self.expectations().map(|expectation| &expectation.selection).chain(&self.snapshot.selection)
    }
}

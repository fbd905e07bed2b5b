//! Decides whether a step that the model does not follow may change what an assertion sees.

use crate::event::syntax::EventKind;
use crate::explore::answer::traits::{Trigger, events_of, kind, may_write};
use crate::spec::Spec;
use crate::spec::names::RegionSpec;
use perfspec_records::abi::{attr, record_type as record};
use perfspec_workloads::config::Followed;
use perfspec_workloads::script::{Action, FunctionRun, Span, Step, TaskKind};

use super::{Walk, Watched, is_slow, region_at, writes};

impl<'a> Walk<'a> {
    /// Whether a watched event may now write a record of this type that matters.
    fn records(&self, kind: u32) -> bool {
        self.writers(kind).next().is_some()
    }

    fn writers(&self, kind: u32) -> impl Iterator<Item = &Watched<'a>> {
        // An event gets sideband records even while its leader is disabled.
        let is_on = |event| self.state.as_ref().is_none_or(|state| state.switched_on.contains(&event));
        self.watched.iter().filter(move |own| {
            own.watch.records.has(&kind) && may_write(&self.spec.events[own.index], kind) && is_on(own.index)
        })
    }

    /// Whether a mapping with this protection may cause a record that matters.
    pub(super) fn is_recorded(&self, prot: i32) -> bool {
        let mut writers = self.writers(record::MMAP).chain(self.writers(record::MMAP2));
        writers.any(|own| prot & libc::PROT_EXEC != 0 || self.spec.events[own.index].attr.known.has(attr::MMAP_DATA))
    }

    /// Whether the state of the pages at this address may matter.
    fn pages_matter(&self, address: u64) -> bool {
        let has_mappings = |own: &Watched<'_>| {
            let event = &self.spec.events[own.index];
            [record::MMAP, record::MMAP2].into_iter().any(|kind| own.watch.records.has(&kind) && may_write(event, kind))
        };
        // The record of a later `protect` describes the mapping as the earlier steps left it.
        let is_changed_later = |region: &RegionSpec| {
            let changes =
                |step: &Step| matches!(step.action, Action::Protect { span, .. } if span.overlaps(region.span));
            self.watched.iter().any(has_mappings) && self.spec.script.steps().into_iter().any(changes)
        };
        self.interest.memory
            || self.scope.is_tangled
            || region_at(self.spec, address)
                .is_none_or(|region| self.scope.used.contains(region.name.as_str()) || is_changed_later(region))
    }

    /// Whether a step may change what an assertion sees. The match has no default arm, so that each new action has to
    /// be decided.
    pub(super) fn matters(&self, step: &Step) -> bool {
        use Action::*;
        let interest = self.interest;
        let site = &self.spec.names.sites[step.id as usize];
        let is_named = site.name.as_ref().is_some_and(|name| interest.names.contains(name));
        let on_watched = events_of(self.spec, step).into_iter().any(|event| self.watches(event));
        let waits = interest.waits || self.scope.is_concurrent;
        let has_raw_calls = self.watched.iter().any(|own| own.triggers.contains(&Trigger::RawCall));
        let inner_matter = || self.unfollowed().any_matters(step.action.inner_steps());
        if interest.every_step || is_named {
            return true;
        }
        match &step.action {
            Map(map) => {
                let prot = if map.code { map.prot | libc::PROT_EXEC } else { map.prot };
                on_watched || self.is_recorded(prot) || self.pages_matter(map.span.start)
            }
            Protect { span, prot } => self.is_recorded(*prot) || self.pages_matter(span.start),
            Advise { span, .. } | Unmap(span) => self.pages_matter(span.start),
            Remap { .. } => true,
            Run(run) => self.may_hit(run) || waits && is_slow(run),
            Syscall { .. } => {
                has_raw_calls || waits || step.fails.is_some() || self.written(step).is_none_or(|own| own.is_raw())
            }
            Spawn { task, kind, .. } => self.task_matters(*task, *kind) || inner_matter(),
            Wait { task, .. } | Settle { task } => {
                let spawns = |own: &&Step| matches!(own.action, Spawn { task: started, .. } if started == *task);
                waits || self.spec.script.steps().into_iter().find(spawns).is_none_or(|spawn| self.matters(spawn))
            }
            Repeat { until, .. } => until.is_some() || inner_matter(),
            Timed(_) => inner_matter(),
            Rename(_) => interest.resolves || self.records(record::COMM),
            Migrate { .. } => interest.cpus || waits || takes_cpu_offline(self.spec),
            Sleep(_) | Yield | Mark => waits,
            ReadClocks | ReadPage(_) => false,
            Read { event, .. } => {
                let is_selected = self.watched.iter().any(|own| own.index == *event && own.watch.reads);
                is_selected || on_watched && interest.asserts(self.spec, step)
            }
            // These steps wait for the harness, which is a context switch.
            Open(_) | Close { .. } => on_watched || interest.waits || self.moves_breakpoint(step),
            Drain { .. } => on_watched || interest.waits,
            Duplicate { .. } | Watch { .. } | Ioctl { .. } | TryRing { .. } => on_watched,
            Poll { .. } | Pass { .. } => on_watched || self.scope.is_concurrent,
            LoadBpf { .. } | UnloadBpf { .. } => on_watched || interest.asserts(self.spec, step),
            Exec { .. } | Command { .. } | Post { .. } | Await { .. } | Prctl { .. } => true,
            Unshare { .. } | MakeCgroup(_) | EnterCgroup(_) | DropPrivilege | Hotplug { .. } => true,
            Mask { .. } | Handle { .. } | Disposition { .. } | Kill { .. } | SetDebugRegisters { .. } => true,
        }
    }

    /// Whether a step takes or frees a debug register for an event that the smaller spec still has.
    fn moves_breakpoint(&self, step: &Step) -> bool {
        let mut events = events_of(self.spec, step).into_iter().map(|event| &self.spec.events[event]);
        events.any(|event| {
            matches!(kind(event), Some(EventKind::Breakpoint(_))) && self.scope.after.names.events.contains(&event.name)
        })
    }

    /// Returns a walk that knows nothing about the state, as is right for steps that run later or more than once.
    fn unfollowed(&self) -> Walk<'a> {
        let watched = self.watched.iter().map(|own| Watched { triggers: own.triggers.clone(), ..*own }).collect();
        Walk { nodes: self.nodes.clone(), watched, state: None, moments: Vec::new(), ..*self }
    }

    fn any_matters(&self, steps: &[Step]) -> bool {
        steps.iter().any(|step| self.matters(step))
    }

    /// Whether a task matters even if none of its steps does.
    fn task_matters(&self, task: usize, kind: TaskKind) -> bool {
        let sees_task = |own: &Watched<'_>| {
            let event = &self.spec.events[own.index];
            let is_told = [record::FORK, record::NAMESPACES]
                .iter()
                .any(|kind| own.watch.records.has(kind) && may_write(event, *kind));
            // After a fork, each store to a private page faults again.
            let copies_pages = kind != TaskKind::Thread && own.triggers.contains(&Trigger::Fault);
            is_told
                || copies_pages
                || event.attr.known.has(attr::INHERIT)
                || event.is_cpu_wide()
                || event.subject == Followed::Task(task)
        };
        self.interest.waits || self.interest.memory || self.watched.iter().any(sees_task)
    }

    fn may_hit(&self, run: &FunctionRun) -> bool {
        let region = region_at(self.spec, run.address);
        let has_memory = region.is_some() || run.copy.is_some();
        // A store to a mapped ring can move its tail.
        let is_ring = region.is_some_and(|region| region.event.is_some());
        is_ring
            || has_memory && (self.interest.memory || self.scope.is_tangled)
            || self.watched.iter().any(|own| {
                let is_selected = run.copy.is_some() || region.is_none_or(|region| own.watch.hits.has(&region.name));
                own.triggers.iter().any(|trigger| match *trigger {
                    Trigger::Nothing | Trigger::RawCall => false,
                    Trigger::Fault => has_memory && is_selected,
                    Trigger::Access { span, loads } => {
                        region.is_some() && span.overlaps(reach_of(run)) && (loads || writes(run.function))
                    }
                    Trigger::Call(function) => function == run.function,
                    Trigger::Unknown => true,
                })
            })
    }
}

/// Returns addresses that include all that a function accesses.
fn reach_of(run: &FunctionRun) -> Span {
    Span { start: run.address, len: run.count.saturating_mul(run.stride).saturating_add(run.width.max(1)) }
}

fn takes_cpu_offline(spec: &Spec) -> bool {
    spec.script.steps().into_iter().any(|step| matches!(step.action, Action::Hotplug { .. }))
}

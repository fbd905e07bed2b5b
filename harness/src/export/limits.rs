//! Refuses the cases that no short, plain program can stand for, whatever is checked.

use super::Refusal;
use crate::host::plan::Plan;
use perf_event_open_sys::bindings as perf;
use perfspec_core::needs::Capability;
use perfspec_core::spec::Spec;
use perfspec_core::spec::events::{Cpus, Output};
use perfspec_core::spec::names::Storage;
use perfspec_records::abi::{attr, event_names};
use perfspec_workloads::script::Action;

/// A maintainer will not read a longer program.
const MOST_LINES: usize = 250;

pub fn check_spec(spec: &Spec) -> Result<(), Refusal> {
    let files = &spec.names.files;
    if let Some(command) = spec.names.commands.first() {
        let refusal = Refusal::at(command.at, "the step `command`");
        return Err(refusal.help("write what the program does as steps, or send the program itself with the spec"));
    }
    let all = [
        (spec.capture.is_some(), "a spec that checks a stored `capture`"),
        (spec.tool.is_some(), "a spec with a `recorder`, whose own commands are its reproducer"),
        (!spec.probes.is_empty(), "`probes`, which would change the host"),
        (spec.requires.contains(&Capability::HostChanges), "a spec whose steps change the host"),
        (!spec.script.refusable.is_empty(), "`refusals: show`"),
        (spec.script.ends.is_some(), "`ends` of the main task"),
        (files.iter().any(|file| file.storage != Storage::Cached), "a file's `storage`"),
        (files.iter().any(|file| !file.segments.is_empty()) || !spec.names.jit_symbols.is_empty(), "`symbols`"),
        (spec.names.regions.iter().any(|region| region.code), "a region with `code: true`"),
    ];
    all.into_iter().find(|&(applies, _)| applies).map_or(Ok(()), |(_, what)| Err(Refusal::of(what)))
}

pub fn check_plan(spec: &Spec, plan: &Plan) -> Result<(), Refusal> {
    if plan.events.len() > spec.events.len() {
        return Err(Refusal::of("an event for which the CPU demands another as its group leader"));
    }
    if plan.needs.contains(&Capability::HostChanges) && plan.claims.sysctls.is_empty() && spec.names.cgroups.is_empty()
    {
        return Err(Refusal::of("a spec whose steps change the host"));
    }
    let has_mark = spec.script.steps().iter().any(|step| matches!(step.action, Action::Mark));
    for (event, site) in spec.events.iter().zip(&spec.names.sites) {
        let is_backward = event.attr.known.has(attr::WRITE_BACKWARD);
        let counts_switches = event.attr.known.get(attr::TYPE) == event_names::TYPE_SOFTWARE
            && event.attr.known.get(attr::CONFIG) == u64::from(perf::PERF_COUNT_SW_CONTEXT_SWITCHES);
        let all = [
            (
                counts_switches && has_mark,
                "a count of context switches around a `mark`, which causes one only in a run",
            ),
            (event.copies > 1, "`copies`"),
            (event.aux.is_some(), "an AUX area"),
            (event.cpus == Cpus::Absent, "`raw_cpu: absent`"),
            (event.cpus == Cpus::Each && event.is_on_every_task(), "an event on every task of all CPUs"),
            (
                matches!(event.output, Output::Ring(ring) if ring.read_only != is_backward),
                "a ring that is only one of `read_only` and `write_backward`",
            ),
        ];
        if let Some((_, what)) = all.into_iter().find(|&(applies, _)| applies) {
            return Err(Refusal::at(site.at, what));
        }
    }
    Ok(())
}

pub fn check_length(text: &str) -> Result<(), Refusal> {
    // A file ends with one more line, which is its seal.
    match text.lines().count() + 1 {
        ..=MOST_LINES => Ok(()),
        lines => {
            let refusal = Refusal::of(format!("a program of {lines} lines; the limit is {MOST_LINES}"));
            Err(refusal.help("make the spec smaller, by hand or with `perfspec shrink`"))
        }
    }
}

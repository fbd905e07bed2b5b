//! A draft's events and steps, from what a command was seen to do, and their text.

use super::events::{self, Written};
use super::invocation::Invocation;
use super::naming::Naming;
use super::opens::{self, Opened};
use super::profiled::{self, Profiled};
use super::watch::Observed;
use super::workload::{self, Step};
use super::{about, controls, quoted};
use crate::host::machine::Machine;
use crate::util::terminal::shell_line;
use anyhow::Result;
use perfspec_core::spec::events::TYPES;
use perfspec_core::spec::syntax::scalar::errno_name;
use perfspec_core::spec::tool::PERF;
use perfspec_records::abi::attr;
use perfspec_records::text::{counted, one_line};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::time::Duration;

pub struct Outline {
    /// The command line that the spec is about.
    subject: String,
    /// What the draft as a whole does not carry over.
    pub remarks: BTreeSet<String>,
    /// The features that the command used, and that the events and steps do not.
    also_uses: BTreeSet<String>,
    events: Vec<Written>,
    setup: Vec<Step>,
    steps: Vec<Step>,
    pub timeout: Option<Duration>,
    pub may_lose: bool,
}

impl Outline {
    pub fn of(invocation: &Invocation, observed: &Observed, machine: &Machine) -> Result<Outline> {
        let (history, mut opens) = (&observed.history, opens::meant(observed));
        let exec = profiled::find(history, &opens);
        let naming = Naming { machine, tracepoints: &history.tracepoints, keeps_addresses: exec.is_some() };
        let refused: Vec<_> = opens.extract_if(.., |open| open.errno.is_some() && !open.is_lasting_refusal()).collect();
        let refusals = refusals(&refused, &naming);
        if opens.is_empty() {
            let why = refusals.map(|list| format!(", because the kernel refused {list}")).unwrap_or_default();
            return Err(observed.error(&format!("`{}` used no perf event{why}", one_line(&invocation.words[0]))));
        }
        let mut remarks =
            BTreeSet::from_iter(refusals.map(|list| format!("The draft leaves out what the kernel refused: {list}.")));
        let given_up = Vec::from_iter(opens::given_up(observed, &opens)).join(", ");
        remarks.extend((!given_up.is_empty()).then(|| {
            format!("The draft leaves out flags that the program gave up when the kernel refused an event: {given_up}.")
        }));
        if let Some(exec) = exec {
            let others: Vec<_> = opens.extract_if(.., |open| !profiled::measures(history, open, exec)).collect();
            remarks.extend((!others.is_empty()).then(|| {
                let events = counted(events::merge(&others, &naming).len(), "event");
                format!("The draft leaves out {events} that measured other runs or other programs.")
            }));
        } else if opens.iter().any(|open| open.task().is_some_and(|task| task != open.caller())) {
            remarks.insert("The program measured other tasks than its own, and `main` stands in for them.".to_owned());
        }

        let events = events::merge(&opens, &naming);
        let controls = controls::of(observed, &events, &naming);
        remarks.extend(controls.remarks.iter().cloned());
        let kinds = refused.iter().filter_map(|open| TYPES.get(open.call.attr.get(attr::TYPE) as usize));
        let subcommand = invocation.words.get(1);
        let mut also_uses = controls.left_out.clone();
        also_uses.extend(kinds.filter(|kind| **kind != "software").map(|kind| format!("event {kind}")));
        also_uses.extend(subcommand.filter(|_| invocation.is_perf()).map(|name| format!("{PERF} {name}")));
        let (words, workload) = match exec {
            Some(exec) => {
                let program = Profiled::of(exec, invocation, observed)?;
                let status = history.end(exec.process).map_or(0, |(status, _)| status);
                observed.require_success(&one_line(&program.words[0]), status)?;
                remarks.extend(program.remark());
                let workload = workload::around_command(&controls.steps, &events, exec.moment, program.step());
                (program.words, workload)
            }
            None => (invocation.words.clone(), workload::around_work(&controls, &events, machine)),
        };
        let written = (0..)
            .zip(&events)
            .map(|(index, event)| event.written(&events, workload.started.contains(&index), exec.is_some(), machine));
        Ok(Outline {
            subject: shell_line(words.iter().map(String::as_str)),
            remarks,
            also_uses,
            events: written.collect(),
            setup: workload.setup,
            steps: workload.steps,
            timeout: None,
            may_lose: false,
        })
    }
}

/// Lists the refused events by errno, as in "cpu-cycles, instructions (ENOENT)".
fn refusals(refused: &[Opened], naming: &Naming) -> Option<String> {
    let mut names: BTreeMap<i32, BTreeSet<String>> = BTreeMap::new();
    // Of several tries at one event, the last says why the program gave up.
    for open in refused.iter().rev() {
        let attr = &open.call.attr;
        let numbers = || format!("config {:#x} of type {}", attr.get(attr::CONFIG), attr.get(attr::TYPE));
        let name = naming.event_string(attr, open.probed).map_or_else(numbers, |string| string.stem);
        if names.values().all(|listed| !listed.contains(&name)) {
            names.entry(open.errno?).or_default().insert(name);
        }
    }
    let lists =
        names.into_iter().map(|(errno, names)| format!("{} ({})", Vec::from_iter(names).join(", "), errno_name(errno)));
    Some(Vec::from_iter(lists).join(" and ")).filter(|list| !list.is_empty())
}

impl fmt::Display for Outline {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}", about(&format!("`{}`", self.subject)))?;
        self.timeout.iter().try_for_each(|timeout| writeln!(out, "timeout: {}ms\n", timeout.as_millis()))?;
        self.remarks.iter().try_for_each(|remark| writeln!(out, "# {}", one_line(remark)))?;
        if !self.also_uses.is_empty() {
            writeln!(
                out,
                "also_uses: [{}]\n",
                Vec::from_iter(self.also_uses.iter().map(|name| quoted(name))).join(", ")
            )?;
        }
        writeln!(out, "events:")?;
        for event in &self.events {
            event.remarks.iter().try_for_each(|remark| writeln!(out, "  # {}", one_line(remark)))?;
            writeln!(out, "  {}:", event.name)?;
            event.keys.iter().try_for_each(|(key, value)| writeln!(out, "    {key}: {value}"))?;
            if self.may_lose && event.has_ring {
                writeln!(out, "    # The ring overflowed while the spec was drafted.\n    may_lose: true")?;
            }
        }
        for (key, steps) in [("setup", &self.setup), ("workload", &self.steps)] {
            if !steps.is_empty() {
                writeln!(out, "\n{key}:")?;
                write_steps(out, steps, "  ")?;
            }
        }
        Ok(())
    }
}

fn write_steps(out: &mut fmt::Formatter<'_>, steps: &[Step], margin: &str) -> fmt::Result {
    steps.iter().try_for_each(|step| match step {
        Step::Plain(name, value) => writeln!(out, "{margin}- {name}: {value}"),
        Step::Remark(remark) => writeln!(out, "{margin}# {remark}"),
        Step::Repeat { times, steps } => {
            writeln!(out, "{margin}- repeat:\n{margin}    times: {times}\n{margin}    steps:")?;
            write_steps(out, steps, &format!("{margin}      "))
        }
    })
}

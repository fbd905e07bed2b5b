//! Prepares the probes that a command's threads and processes inherit.

use super::Plan;
use super::targets::OWN_FILE;
use crate::host::program::at_first_instruction;
use crate::host::{NotRun, proc};
use perfspec_core::needs::{Capability, Missing};
use perfspec_core::spec::names::intern;
use perfspec_core::spec::{Spec, probes};
use perfspec_records::abi::attr;
use perfspec_workloads::config::Pointer;
use perfspec_workloads::{has_file_capabilities, interpreter_path};
use std::process::Command;
use std::{fmt, io};

#[derive(Default)]
pub struct Inheritance {
    /// The inherited events that are uprobes, whether of the PMU or from `probes`.
    pub uprobes: Vec<usize>,
    /// Whether the harness stops the kernel from swapping the events of two tasks.
    pub keeps_contexts: bool,
    /// The name of an inherited event whose path or symbol the kernel reads again for each new task.
    pub reread_by: Option<String>,
    pub obstacle: Option<Obstacle>,
}

/// Why the kernel may be unable to make a new task's copy of a probe event.
#[derive(Clone, Copy)]
pub enum Obstacle {
    FurtherExec,
    OtherLayout,
    Unprivileged,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rereads = "because the kernel reads the probe's target from the same address for each new task";
        match self {
            Obstacle::FurtherExec => write!(out, "after the command's own exec of another program, {rereads}"),
            Obstacle::OtherLayout => write!(out, "in a 32-bit program, {rereads}"),
            Obstacle::Unprivileged => out.write_str(
                "in a program that has given up its privilege, because the kernel checks that for each new task",
            ),
        }
    }
}

impl Plan {
    pub(super) fn prepare_inheritance(&mut self, spec: &Spec) -> Result<(), NotRun> {
        if spec.names.commands.is_empty() {
            return Ok(());
        }
        for (index, event) in spec.events.iter().enumerate() {
            // A child gets a whole group, or none of it.
            let is_inherited = spec.events[event.leader.unwrap_or(index)].attr.known.has(attr::INHERIT);
            let follows = is_inherited && !event.is_cpu_wide() && event.fails.is_none();
            let Some((syntax, _)) = event.attr.syntax.as_ref().filter(|_| follows) else { continue };
            let probe = spec.probes.iter().find(|probe| probes::named_by(syntax) == Some(&probe.name));
            if syntax.is_uprobe() || probe.is_some_and(|probe| !probe.sites.in_user_space().is_empty()) {
                self.inheritance.uprobes.push(index);
            }
            if syntax.is_uprobe() || syntax.kernel_symbol().is_some() {
                self.make_texts_last(index)?;
                self.inheritance.reread_by.get_or_insert_with(|| event.name.clone());
            }
        }
        self.inheritance.keeps_contexts = !self.inheritance.uprobes.is_empty() && spec.keep_contexts != Some(false);
        self.config.announces_commands = self.inheritance.keeps_contexts || self.inheritance.reread_by.is_some();
        if self.inheritance.reread_by.is_some() {
            self.config.lasting.stack_top = stack_top().map_err(|error| {
                let why = format!("cannot find out where a program's stack will be, for an inherited probe: {error}");
                Missing::new(Capability::Privilege, why, "allow `personality` and `ptrace`, or use `probes`")
            })?;
            let is_unprivileged = spec.script.effects().drops_privilege || has_file_capabilities();
            let has_other_layout = self.programs(spec).has_32_bit_program();
            self.inheritance.obstacle =
                is_unprivileged.then_some(Obstacle::Unprivileged).or(has_other_layout.then_some(Obstacle::OtherLayout));
        }
        Ok(())
    }

    /// Points an event's attrs at texts that a command's program will have at the same address.
    fn make_texts_last(&mut self, event: usize) -> io::Result<()> {
        let event = &self.config.events[event];
        for &attr in [event.attr].iter().chain(&event.further_sites) {
            for (_, pointer) in &mut self.config.attrs[attr].pointers {
                let Pointer::Text(text) = pointer else { continue };
                let text = match text.as_str() {
                    // In a program, that path would lead to the program.
                    OWN_FILE => interpreter_path()?.to_string_lossy().replace("self", &std::process::id().to_string()),
                    _ => text.clone(),
                };
                *pointer = Pointer::Lasting(intern(&mut self.config.lasting.texts, text));
            }
        }
        Ok(())
    }
}

/// Returns where the stack of a new program ends, which depends on the kernel's configuration.
fn stack_top() -> io::Result<u64> {
    at_first_instruction(Command::new(interpreter_path()?), |pid| {
        let stack = proc::mappings(pid.as_raw().cast_unsigned()).into_iter().find(|mapping| mapping.path == "[stack]");
        stack.map(|stack| stack.start + stack.len).ok_or_else(|| io::Error::other("/proc does not show the address"))
    })
}

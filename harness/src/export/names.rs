//! What the C program calls the spec's events, tasks and regions, and the workload's variables.

use super::c::{self, Identifiers};
use crate::host::plan::Plan;
use perfspec_core::spec::Spec;
use perfspec_workloads::code::{self, FUNCTION_SIZE};
use perfspec_workloads::{Buffer, Holds, Place, Program, SharedWord, log};

pub struct Names<'a> {
    pub spec: &'a Spec,
    pub plan: &'a Plan,
    pub program: &'a Program,
    pub events: Vec<String>,
    pub tasks: Vec<String>,
    pub regions: Vec<String>,
    /// There is one for each of the program's buffers.
    pub variables: Vec<String>,
}

impl<'a> Names<'a> {
    pub fn event(&self, name: &str) -> &str {
        let mut all = self.spec.names.events.iter().zip(&self.events);
        all.find(|(own, _)| *own == name).map_or("", |(_, constant)| constant)
    }

    pub fn new(spec: &'a Spec, plan: &'a Plan, program: &'a Program) -> Names<'a> {
        let mut all = Identifiers::default();
        let events = plan.events.iter().map(|event| all.make("EVENT", &event.described.name)).collect();
        let tasks = spec.names.tasks.iter().map(|task| all.make("TASK", task)).collect();
        let regions = spec.names.regions.iter().map(|region| all.make("REGION", &region.name)).collect();
        let mut names = Names { spec, plan, program, events, tasks, regions, variables: Vec::new() };
        names.variables = (0..)
            .zip(program.buffers())
            .map(|(index, buffer)| {
                let (prefix, name) = names.purpose(index, buffer);
                all.make(prefix, &name)
            })
            .collect();
        names
    }

    fn purpose(&self, index: usize, buffer: &Buffer) -> (&'static str, String) {
        let (names, events) = (&self.spec.names, &self.plan.config.events);
        let event = |event: usize| self.plan.events[event].described.name.clone();
        let step = match (buffer.step, names.sites.get(buffer.step as usize)) {
            (_, Some(site)) => site.step.name,
            (log::WINDOW_START | log::WINDOW_END, _) => "clocks",
            (log::USAGE, _) => "usage",
            _ => "own",
        };
        match buffer.holds {
            Holds::Words => ("words", format!("{step}_{index}")),
            Holds::Text => ("text", format!("{step}_{index}")),
            Holds::Environment(_) => ("environment", index.to_string()),
            Holds::Attr(attr) => {
                let is_first = |earlier: &Buffer| !matches!(earlier.holds, Holds::Attr(own) if own == attr);
                let owner = events.iter().position(|event| event.attr == attr).map_or("modified".to_owned(), event);
                (
                    "attr",
                    if self.program.buffers()[..index].iter().rev().all(is_first) {
                        owner
                    } else {
                        format!("{owner}_{index}")
                    },
                )
            }
            Holds::Shared(SharedWord::Descriptor { event: own, part, table }) => {
                let part = if events[own].cpus.len() > 1 { format!("_{part}") } else { String::new() };
                let table = if table > 0 { format!("_in_{}", names.tasks[table]) } else { String::new() };
                ("fd", format!("{}{part}{table}", event(own)))
            }
            Holds::Shared(SharedWord::Channel(own)) => ("sockets", event(own)),
            Holds::Shared(SharedWord::ChannelEnd(own)) => ("receiver", event(own)),
            Holds::Shared(SharedWord::Epoll(own)) => ("epoll", event(own)),
            Holds::Shared(SharedWord::Result(id)) => {
                ("returned", names.sites[id as usize].name.clone().unwrap_or(id.to_string()))
            }
            Holds::Shared(SharedWord::Gate(gate)) => ("gate", names.gates[gate].clone()),
            Holds::Shared(SharedWord::Bpf(program)) => ("program", names.programs[program].clone()),
        }
    }

    /// Gives the word at this address of the area, as something to read or assign.
    pub fn word(&self, address: u64) -> String {
        match self.program.place(address) {
            Some(Place::SignalCount) => "shared->signals".to_owned(),
            Some(Place::Handler(signal)) => format!("shared->handlers[{}]", super::constants::signal(signal)),
            Some(Place::Tid(task)) => format!("shared->tasks[{}].tid", self.tasks[task]),
            Some(Place::Buffer { index, offset }) => {
                let (buffer, name) = (&self.program.buffers()[index], &self.variables[index]);
                let field = perfspec_records::abi::attr::FIELDS
                    .iter()
                    .find(|field| field.position as u64 == 8 * offset && field.width == 64);
                match (&buffer.holds, field) {
                    (Holds::Attr(_), Some(field)) => format!("vars->{name}.{}", field.name),
                    (Holds::Words | Holds::Shared(_), _) if buffer.len <= 8 => format!("vars->{name}"),
                    (Holds::Words, _) => format!("vars->{name}[{}]", offset / 8),
                    _ => format!("*(volatile u64 *)({})", self.value(address)),
                }
            }
            None => format!("*(volatile u64 *){address:#x}"),
        }
    }

    pub fn half(&self, address: u64) -> String {
        format!("HALF({}, {})", self.word(address & !7), address % 8 / 4)
    }

    /// Writes a word by the variable or the region that it points into, if it does.
    pub fn value(&self, value: u64) -> String {
        let plus = |offset: u64| if offset == 0 { String::new() } else { format!(" + {}", c::number(offset.into())) };
        let mut regions = self.spec.names.regions.iter().zip(&self.regions);
        let region = regions.find(|(region, _)| value.wrapping_sub(region.span.start) < region.span.len);
        match (self.program.place(value), region) {
            (Some(Place::Buffer { index, offset }), _) => format!("AT({}){}", self.variables[index], plus(offset)),
            (_, Some((region, name))) => format!("{name}{}", plus(value - region.span.start)),
            _ if (-4096..0).contains(&(value as i64)) => (value as i64).to_string(),
            _ => c::number(value.into()),
        }
    }

    pub fn step(&self, id: u32) -> String {
        match id {
            log::WINDOW_START => "STEP_START".to_owned(),
            log::WINDOW_END => "STEP_END".to_owned(),
            log::USAGE => "STEP_USAGE".to_owned(),
            log::NO_STEP => "STEP_OWN".to_owned(),
            _ => id.to_string(),
        }
    }

    /// Gives the step that sets a mark.
    pub fn mark(&self, name: &str) -> String {
        let site = self.spec.names.sites.iter().position(|site| site.mark() == Some(name));
        match (name, site) {
            ("start", _) => "STEP_START".to_owned(),
            (_, Some(id)) if name != "end" => format!("{id} {}", c::comment(name)),
            _ => "STEP_END".to_owned(),
        }
    }

    pub fn task(&self, name: &str) -> &str {
        self.spec.names.tasks.iter().position(|task| task == name).map_or("NONE", |index| &self.tasks[index])
    }
}

/// Writes an offset into the built-in functions.
pub fn code_offset(offset: u64) -> String {
    let name = code::NAMES[(offset / FUNCTION_SIZE) as usize];
    match offset % FUNCTION_SIZE {
        0 => format!("FN_{name}"),
        inside => format!("FN_{name} + {inside}"),
    }
}

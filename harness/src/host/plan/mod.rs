//! Plans a spec for this machine: chooses the attrs, CPUs and ring buffer sizes, or says why the spec cannot run.

mod core_types;
mod forced;
mod inheritance;
mod needs;
mod portable;
mod probe_sites;
mod rings;
mod targets;

pub use inheritance::{Inheritance, Obstacle};
pub use needs::{UNASSIGNED_USERS, capabilities, harmless};
pub use portable::portable;

use super::lookup::{self, LookedUp};
use super::machine::{Claims, DynamicProbe, Machine, ProbeSite};
use crate::host::machine::pmu::amd::ibs;
use crate::host::{NotRun, built_in, program};
use perfspec_core::event;
use perfspec_core::needs::{Capability, Missing, privileges};
use perfspec_core::spec::events::{Amount, AttrSpec, Aux, Cpus, EventSpec, Output};
use perfspec_core::spec::syntax::Problem;
use perfspec_core::spec::{Spec, probes};
use perfspec_records::abi::attr::{self, Attr};
use perfspec_records::capture;
use perfspec_records::decode::tracepoint;
use perfspec_workloads::config;
use perfspec_workloads::script::Action;
use perfspec_workloads::{NO_RSEQ, WorkloadConfig, ioctl};
use std::path::PathBuf;

/// The minimum size of the attrs that are passed to the kernel. Every kernel accepts a longer attr whose tail is zero,
/// and `modify` needs two attrs of the same size.
pub const USUAL_ATTR_SIZE: usize = 128;

pub struct Plan {
    /// The spec's events, followed by any that the hardware requires.
    pub events: Vec<Planned>,
    /// The workload's configuration. The recorder adds the scratch files and the cgroup folder later.
    pub config: WorkloadConfig,
    /// The capabilities that the case needs.
    pub needs: Vec<Capability>,
    pub claims: Claims,
    /// The sysctls that the attrs were computed from.
    pub sysctls: Vec<(String, u64)>,
    pub notes: Vec<String>,
    /// The sites of each of the spec's `probes`.
    pub probe_sites: Vec<Vec<ProbeSite>>,
    pub inheritance: Inheritance,
    /// The program of each of the recorder's and readers' commands, in the order in which they run.
    pub tool_programs: Vec<PathBuf>,
    /// Whether the plan is for an exported program, which looks up what differs between machines.
    is_portable: bool,
}

pub struct Planned {
    pub described: capture::Event,
    pub cpu_wide: bool,
    pub output: Output,
    /// The number of data pages in the event's own ring buffer, if it has one.
    pub pages: u64,
    /// The size of the largest record that the ring buffer is likely to get.
    pub largest_record: u64,
    pub aux: Option<Aux>,
    /// The other events that write to this event's ring buffer.
    pub redirected: Vec<usize>,
}

/// Plans a spec for the machine. `core_pmu` selects the core type on a hybrid CPU.
pub fn plan(spec: &Spec, machine: &Machine, core_pmu: Option<&str>) -> Result<Plan, NotRun> {
    let mut plan = Plan::new(spec, machine.cpus().to_vec());
    for capability in needs::capabilities(spec) {
        machine.require(capability.clone())?;
        plan.claims.cover(&capability);
        plan.needs.push(capability);
    }
    machine.require(Capability::OwnProc)?;
    plan.config.ordinary_user = needs::own_user(spec);
    for command in &spec.names.commands {
        plan.config.commands.push(built_in::prepare(spec, command)?);
    }
    for command in spec.tool.iter().flat_map(|tool| tool.commands()) {
        let path = match command.is_perf() {
            true => machine.perf().map_err(|why| NotRun::Fault(why.clone()))?.path.clone(),
            false => program::prepare(spec, &command.program)?.path,
        };
        plan.tool_programs.push(std::path::absolute(path)?);
    }
    if !spec.names.commands.is_empty() {
        let inherited = std::env::vars_os().filter(|(name, _)| name != NO_RSEQ.0);
        plan.config.environment = inherited.chain([(NO_RSEQ.0.into(), NO_RSEQ.1.into())]).collect();
    }
    plan.add_probes(spec)?;
    plan.add_events(spec, machine, core_pmu)?;
    plan.prepare_inheritance(spec)?;
    if spec.tool.is_some() {
        // Another recorder's rings may take all the memory that an ordinary user may lock.
        plan.claims.ring_bytes = machine.ring_allowance().unwrap_or(0);
    }
    plan.claims.descriptors = needs::descriptors(spec, &plan.config)?;
    plan.config.can_advise_populate = Machine::can_advise_populate();
    if !plan.config.can_advise_populate {
        needs::room_to_lock(spec, machine)?;
    }
    Ok(plan)
}

impl Plan {
    fn new(spec: &Spec, cpus: Vec<u32>) -> Plan {
        let (events, needs, sysctls, notes, probe_sites, inheritance) = Default::default();
        let (config, claims) =
            (WorkloadConfig { cpus, target: spec.target, ..WorkloadConfig::default() }, needs::claims(spec));
        Plan {
            events,
            config,
            needs,
            claims,
            sysctls,
            notes,
            probe_sites,
            inheritance,
            tool_programs: Vec::new(),
            is_portable: false,
        }
    }

    fn add_events(&mut self, spec: &Spec, machine: &Machine, core_pmu: Option<&str>) -> Result<(), NotRun> {
        let all_attrs = spec.events.iter().map(|event| &event.attr).chain(&spec.modified);
        let (mut resolved, further_sites): (Vec<_>, Vec<_>) =
            all_attrs.map(|attr| self.resolve(attr, spec, machine, core_pmu)).collect::<Result<_, _>>()?;
        resolved.truncate(spec.events.len());
        if let Some(cpus) = core_types::cpus(&resolved) {
            self.config.cpus = cpus;
        }
        needs::enough_cpus(spec, self.config.cpus.len())?;
        self.claims.offline_cpus = needs::offline_cpus(spec, &self.config.cpus);
        if !self.is_portable {
            check_traced_fields(spec, &resolved)?;
        }

        let forced: Vec<_> = resolved.iter().map(|resolved| resolved.forced_leader.clone()).collect();
        for (index, (event, resolved)) in spec.events.iter().zip(resolved).enumerate() {
            self.add(index, event, resolved, machine)?;
        }
        for (index, sites) in further_sites.into_iter().enumerate().filter(|(_, sites)| !sites.is_empty()) {
            self.add_further_sites(index, sites, spec)?;
        }
        for (index, leader) in forced.into_iter().enumerate() {
            if let Some(leader) = leader {
                self.force_leader(index, leader);
            }
        }
        self.route_outputs(spec);
        rings::size(self, spec, machine);
        Ok(())
    }

    /// Fills in the tracepoint id of the events that use a probe, once the probe is defined.
    pub fn aim_at(&mut self, name: &str, probe: &DynamicProbe, spec: &Spec) {
        for (index, event) in spec.events.iter().enumerate() {
            if event.attr.syntax.as_ref().and_then(|(syntax, _)| probes::named_by(syntax)) == Some(name) {
                let (described, at) = (&mut self.events[index].described, attr::CONFIG.position / 8);
                described.attr.set(attr::CONFIG, probe.id);
                described.tracepoint = Some(probe.tracepoint.clone());
                self.config.attrs[index].bytes[at..at + 8].copy_from_slice(&probe.id.to_ne_bytes());
            }
        }
    }

    /// Adds the attr to the config, and returns it as the kernel will understand it. A USDT probe may have further
    /// sites, whose attrs are returned too.
    fn resolve(
        &mut self,
        attr_spec: &AttrSpec,
        spec: &Spec,
        machine: &Machine,
        core_pmu: Option<&str>,
    ) -> Result<(LookedUp, Vec<config::AttrBuffer>), NotRun> {
        let mut resolved = match &attr_spec.syntax {
            None => LookedUp { hardware: attr_spec.is_statistical(), ..LookedUp::default() },
            Some((syntax, at)) => {
                let look_up = if self.is_portable { portable::look_up } else { lookup::look_up };
                look_up(syntax, machine, core_pmu).map_err(|not_run| not_run.at(*at))?
            }
        };
        for (field, amount) in &attr_spec.settings {
            resolved.attr.set(*field, self.amount(amount, spec, machine)?);
        }
        let gives_size = attr_spec.settings.iter().any(|(field, _)| *field == attr::SIZE);
        let mut buffers = Vec::new();
        for (mut attr, pointers) in targets::aim(attr_spec, &resolved.attr, self.programs(spec), machine)? {
            let bytes = sized(&mut attr, gives_size);
            if buffers.is_empty() {
                resolved.attr = attr;
            }
            buffers.push(config::AttrBuffer { bytes, pointers });
        }
        self.config.attrs.push(buffers.remove(0));
        Ok((resolved, buffers))
    }

    fn programs<'a>(&'a self, spec: &'a Spec) -> program::Programs<'a> {
        program::Programs { spec, commands: &self.config.commands }
    }

    fn amount(&mut self, amount: &Amount, spec: &Spec, machine: &Machine) -> Result<u64, NotRun> {
        let (name, plus) = match amount {
            Amount::Number(number) => return Ok(*number),
            Amount::Sysctl { name, plus } => (name, *plus),
        };
        if let Some((_, value)) = spec.sysctls.iter().find(|(set, _)| set == name) {
            return Ok(value.wrapping_add_signed(plus));
        }
        let absent = || machine.without_sysctl(name);
        let value = if self.is_portable { 1 } else { machine.sysctl(name).ok_or_else(absent)? };
        self.sysctls.push((name.clone(), value));
        Ok(value.wrapping_add_signed(plus))
    }

    fn add(&mut self, index: usize, event: &EventSpec, resolved: LookedUp, machine: &Machine) -> Result<(), Missing> {
        let LookedUp { attr, pmu, tracepoint, hardware, needs, notes, cpus: own_cpus, home_cpus, .. } = resolved;
        for capability in needs.into_iter().chain(privileges(&attr, event.is_cpu_wide())) {
            if !self.is_portable {
                machine.require(capability.clone())?;
            }
            if !self.needs.contains(&capability) {
                self.needs.push(capability);
            }
        }
        self.claims.pmu |= hardware;
        self.claims.cpu_wide_breakpoints |= event.is_cpu_wide() && event.attr.known.has(attr::BP_TYPE);
        let large_pebs =
            event::large_pebs(&attr).filter(|_| event.fails.is_none() && machine.require(Capability::Pebs).is_ok());
        let of_ibs = if event.fails.is_none() { ibs::remarks(&attr, pmu.as_deref(), machine) } else { Vec::new() };
        self.notes.extend(
            notes.into_iter().chain(large_pebs).chain(of_ibs).map(|note| format!("event \"{}\": {note}", event.name)),
        );

        if event.enable && attr.has(attr::ENABLE_ON_EXEC) {
            let name = &event.name;
            self.notes.push(format!(
                "event \"{name}\": the event is already enabled before any exec; add `start: disabled` so that the exec enables it"
            ));
        }
        let usable = |index: &usize| self.config.cpus[*index] as i32;
        let cpus = match &event.cpus {
            Cpus::Any => vec![-1],
            Cpus::Raw(cpu) => vec![*cpu],
            Cpus::Absent => vec![machine.first_absent_cpu()],
            Cpus::Each => {
                let all = home_cpus.filter(|_| event.is_cpu_wide()).or(own_cpus);
                all.as_ref().unwrap_or(&self.config.cpus).iter().map(|&cpu| cpu as i32).collect()
            }
            Cpus::These(indexes) => indexes.iter().map(usable).collect(),
        };
        self.config.events.push(config::EventConfig {
            id: index as u32,
            attr: index,
            further_sites: Vec::new(),
            has_rings: matches!(event.output, Output::Ring(_)),
            subject: event.subject.clone(),
            cpus: cpus.repeat(event.copies as usize),
            until: event.until,
            raw_group: event.raw_group,
            leader: event.leader,
            opens_first: None,
            flags: event.flags,
            output: if let Output::With(owner) = event.output { Some(owner) } else { None },
            filter: event.filter.clone(),
            signal: event.signal,
            enable: event.enable,
            overwrites: matches!(event.output, Output::Ring(ring) if ring.read_only),
            fails: event.fails,
        });
        let described = capture::Event {
            name: event.name.clone(),
            attr,
            leader: event.leader,
            pmu,
            tracepoint,
            ..Default::default()
        };
        let cpu_wide = event.is_cpu_wide();
        self.events.push(Planned {
            described,
            cpu_wide,
            output: event.output,
            pages: 0,
            largest_record: 0,
            aux: event.aux,
            redirected: Vec::new(),
        });
        Ok(())
    }

    /// Works out which events open before the workload, and which rings each may write to.
    fn route_outputs(&mut self, spec: &Spec) {
        let mut routes: Vec<_> =
            self.config.events.iter().enumerate().filter_map(|(index, event)| Some((index, event.output?))).collect();
        let mut opened_by_steps = Vec::new();
        spec.script.walk(&mut |step, _| match step.action {
            Action::Open(ref events) => opened_by_steps.extend(events),
            Action::Ioctl {
                event,
                request: ioctl::SET_OUTPUT,
                argument: perfspec_workloads::script::Argument::Event(to),
            } if step.fails.is_none() => {
                routes.push((event, self.config.events[to].output.unwrap_or(to)));
            }
            _ => {}
        });
        routes.into_iter().for_each(|(writer, owner)| self.events[owner].redirected.push(writer));
        self.config.open_first = (0..spec.events.len()).filter(|index| !opened_by_steps.contains(&index)).collect();
    }
}

/// Returns the buffer to pass to the kernel, and truncates `attr` to the part that the kernel reads.
fn sized(attr: &mut Attr, has_size: bool) -> Vec<u8> {
    let room = attr.bytes().len().max(USUAL_ATTR_SIZE);
    if !has_size {
        attr.set(attr::SIZE, room as u64);
    }
    let size = attr.get(attr::SIZE) as usize;
    let mut bytes = attr.bytes().to_vec();
    bytes.resize(room.max(size).next_multiple_of(8), 0);
    *attr = Attr::from_bytes(&bytes[..size.max(attr::FIRST_SIZE)]);
    bytes
}

fn check_traced_fields(spec: &Spec, resolved: &[LookedUp]) -> Result<(), NotRun> {
    let is_probe = |event: &usize| {
        spec.events[*event].attr.syntax.as_ref().is_some_and(|(syntax, _)| probes::named_by(syntax).is_some())
    };
    // A probe has no format until it is defined. If it then lacks a field, the expectation on that field fails.
    for field in spec.traced.iter().filter(|field| !field.events.iter().any(is_probe)) {
        let formats = field.events.iter().filter_map(|&event| resolved[event].tracepoint.as_ref());
        let known: Vec<String> = formats.flat_map(|tracepoint| tracepoint::field_names(&tracepoint.format)).collect();
        if !known.contains(&field.name) {
            let problem =
                Problem::at(field.at, format!("this tracepoint has no field `{}` on this kernel", field.name));
            return Err(NotRun::Invalid(problem.suggest(&field.name, known.iter().map(String::as_str), "it has")));
        }
    }
    Ok(())
}

//! Shows what a case will ask of the kernel, without running it.

use crate::cli::explain::perf_command;
use crate::host::NotRun;
use crate::host::machine::{ProbePlace, ProbeSite};
use crate::host::plan::{self, Plan};
use crate::suite::case::{Case, Context};
use crate::util::terminal::shell_line;
use perfspec_core::spec::Spec;
use perfspec_core::spec::events::{Cpus, EventSpec, Output};
use perfspec_core::spec::syntax::scalar::errno_names;
use perfspec_core::spec::tool::ToolCommand;
use perfspec_records::abi::attr::{self, Attr, Field};
use perfspec_records::abi::bits::{branch, open_flag, read, sample};
use perfspec_records::abi::{Arch, registers};
use perfspec_records::text::one_line;
use perfspec_workloads::config::{Followed, Pointer};
use perfspec_workloads::interpreter_path;

/// Describes one case. An error is a mistake in the spec that only this machine could reveal.
pub fn explain(case: &Case, context: &Context) -> Result<String, String> {
    let spec = &case.spec;
    let mut text = format!("{}\n  {}\n", case.name, spec.about);
    text.extend(spec.links.iter().map(|link| format!("  see {link}\n")));
    if let Some(file) = &spec.capture {
        return Ok(text + &format!("\nThe case checks {}, and opens no event.\n", file.display()));
    }
    let arch = context.machine.arch;
    let (plan, verdict) = match case.plan(context) {
        Ok(plan) => (Some(plan), "this machine has all of that".to_owned()),
        Err(NotRun::Skip(missing)) => (
            None,
            format!(
                "here the case would skip, because it {missing}\nThe attrs below lack the values that come from sysfs or tracefs."
            ),
        ),
        Err(NotRun::Invalid(problem)) => return Err(spec.source.report(&[problem])),
        Err(NotRun::Fault(message)) => return Err(message),
    };
    let capabilities = plan.as_ref().map_or_else(|| plan::capabilities(spec), |plan| plan.needs.clone());
    let mut needs: Vec<String> = capabilities.iter().map(ToString::to_string).collect();
    needs.extend(spec.since.iter().map(|since| format!("Linux {since} or a backport")));
    text += &format!("\nrequires {}; {verdict}\n", needs.join(", "));
    for (index, event) in spec.events.iter().enumerate() {
        text += &format!(
            "\nevent \"{}\"\n{}",
            event.name,
            aligned(&[open(spec, event, plan.as_ref(), index), fields(event, plan.as_ref(), index, arch)].concat())
        );
    }
    for forced in plan.iter().flat_map(|plan| &plan.events[spec.events.len()..]) {
        text += &format!(
            "\nevent \"{}\", which the hardware demands\n{}",
            forced.described.name,
            aligned(&attr_fields(&forced.described.attr, arch))
        );
    }
    for (probe, sites) in spec.probes.iter().zip(plan.iter().flat_map(|plan| &plan.probe_sites)) {
        text += &format!("\nprobe \"{}\"\n{}", probe.name, aligned(&Vec::from_iter((1..).zip(sites).map(probe_site))));
    }
    text += &steps(spec);
    text.extend(plan.iter().flat_map(|plan| &plan.notes).map(|note| format!("\nnote: {note}\n")));
    if let Some(tool) = &spec.tool {
        let line = |command: &ToolCommand| {
            let words =
                command.program.arguments.iter().map(String::as_str).chain(command.format.options().iter().copied());
            format!("  {}: {}\n", command.name, one_line(&shell_line(words)))
        };
        return Ok(text + "\ncommands\n" + &tool.commands().map(line).collect::<String>());
    }
    Ok(text + &format!("\nnearest perf command\n  {}\n", perf_command::nearest(spec)))
}

fn probe_site((number, ProbeSite { place, arguments }): (usize, &ProbeSite)) -> (String, String) {
    let place = match place {
        ProbePlace::Kernel(symbol) => symbol.clone(),
        ProbePlace::User { file, offset, semaphore } => {
            let file = if interpreter_path().is_ok_and(|own| own == *file) {
                "workload".into()
            } else {
                file.to_string_lossy()
            };
            let semaphore = semaphore.map(|offset| format!("({offset:#x})")).unwrap_or_default();
            format!("{file}:{offset:#x}{semaphore}")
        }
    };
    (format!("site {number}"), [&[place], &arguments[..]].concat().join(" "))
}

/// Says what each kind of step in the spec does.
fn steps(spec: &Spec) -> String {
    let mut lines = Vec::new();
    for site in &spec.names.sites[spec.events.len()..] {
        let line = (site.step.name.to_owned(), site.step.about.to_owned());
        if !lines.contains(&line) {
            lines.push(line);
        }
    }
    if lines.is_empty() {
        String::new()
    } else {
        format!("\nkinds of step (--spec prints the steps themselves)\n{}", aligned(&lines))
    }
}

fn aligned(lines: &[(String, String)]) -> String {
    let width = lines.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    lines.iter().map(|(name, value)| format!("  {name:width$}  {value}\n")).collect()
}

/// Lists the arguments of `perf_event_open` other than the attr, and the ring buffer.
fn open(spec: &Spec, event: &EventSpec, plan: Option<&Plan>, index: usize) -> Vec<(String, String)> {
    let name = |event: usize| format!("event \"{}\"", spec.events[event].name);
    let subject = match &event.subject {
        Followed::Opener => "the task that opens the event".to_owned(),
        Followed::Task(task) => format!("task \"{}\"", spec.names.tasks[*task]),
        Followed::Pid(-1) => "every task".to_owned(),
        Followed::Pid(pid) => format!("pid {pid}"),
        Followed::Cgroup(path) => format!("cgroup \"{path}\""),
    };
    let cpus = match (&event.cpus, plan) {
        (Cpus::Any, _) => "any CPU".to_owned(),
        (_, Some(plan)) => format!("CPUs {:?}, with a descriptor for each", {
            let config = &plan.config.events[index];
            &config.cpus[..config.parts_of_each_site()]
        }),
        (_, None) => "CPUs of its own".to_owned(),
    };
    let ring = match event.output {
        Output::None => "none".to_owned(),
        Output::With(owner) => format!("that of {}", name(owner)),
        Output::Ring(ring) => {
            let pages = plan
                .map(|plan| plan.events[index].pages)
                .or(ring.pages)
                .map_or("some".to_owned(), |pages| pages.to_string());
            let access = if ring.read_only { "read-only" } else { "writable" };
            format!(
                "{pages} data pages, {access}, drained {}",
                if ring.manual { "by steps and at the end" } else { "at each wakeup" }
            )
        }
    };
    let lines = [
        ("watches", Some(format!("{subject}, on {cpus}"))),
        ("group", event.leader.map(name)),
        ("flags", (event.flags != 0).then(|| open_flag::SET.names(event.flags).join("|"))),
        ("ring", event.fails.is_none().then_some(ring)),
        ("aux", event.aux.map(|aux| format!("{} pages{}", aux.pages, if aux.snapshot { ", read-only" } else { "" }))),
        ("must fail with", event.fails.map(errno_names)),
    ];
    lines.into_iter().filter_map(|(name, value)| Some((format!("({name})"), value?))).collect()
}

fn fields(event: &EventSpec, plan: Option<&Plan>, index: usize, arch: Arch) -> Vec<(String, String)> {
    let Some(config) = plan.map(|plan| &plan.config) else {
        return attr_fields(&event.attr.known, arch);
    };
    let to_text = |text: &String| ("config1".to_owned(), format!("a pointer to {text:?}"));
    let pointer = |(_, pointer): &(usize, Pointer)| match pointer {
        Pointer::Text(text) => to_text(text),
        Pointer::Lasting(text) => to_text(&config.lasting.texts[*text]),
        Pointer::Code(offset) => ("bp_addr".to_owned(), format!("the built-in functions + {offset:#x}")),
    };
    let listed = |attr: usize| {
        let passed = &config.attrs[attr];
        let fields = attr_fields(&Attr::from_bytes(&passed.bytes), arch);
        Vec::from_iter(fields.into_iter().chain(passed.pointers.iter().map(pointer)))
    };
    let first = listed(index);
    let further = (2..).zip(&config.events[index].further_sites).map(|(number, &attr)| {
        let own = listed(attr).into_iter().filter(|field| !first.contains(field));
        (format!("(site {number})"), Vec::from_iter(own.map(|(name, value)| format!("{name} is {value}"))).join(", "))
    });
    first.iter().cloned().chain(further).collect()
}

/// Lists the attr's fields that are not zero, and then any other bytes that are set. A union is shown as the member
/// that this attr uses.
fn attr_fields(given: &Attr, arch: Arch) -> Vec<(String, String)> {
    let is_breakpoint = given.has(attr::BP_TYPE);
    let unused = [
        if given.has(attr::FREQ) { attr::SAMPLE_PERIOD } else { attr::SAMPLE_FREQ },
        if given.has(attr::WATERMARK) { attr::WAKEUP_EVENTS } else { attr::WAKEUP_WATERMARK },
        if is_breakpoint { attr::CONFIG1 } else { attr::BP_ADDR },
        if is_breakpoint { attr::CONFIG2 } else { attr::BP_LEN },
    ];
    let shown = attr::FIELDS
        .iter()
        .filter(|field| !unused.contains(field) && (given.has(**field) || [attr::TYPE, attr::CONFIG].contains(field)));
    let mut rest = given.clone();
    attr::FIELDS.iter().for_each(|&field| rest.set(field, 0));
    let unnamed = rest
        .bytes()
        .iter()
        .enumerate()
        .filter(|(_, byte)| **byte != 0)
        .map(|(offset, byte)| (format!("byte {offset}"), format!("{byte:#04x} besides")));
    shown.map(|&field| (field.name.to_owned(), value(field, given.get(field), arch))).chain(unnamed).collect()
}

fn value(field: Field, value: u64, arch: Arch) -> String {
    let names = match field {
        attr::SAMPLE_TYPE => sample::SET.names(value),
        attr::READ_FORMAT => read::SET.names(value),
        attr::BRANCH_SAMPLE_TYPE => branch::SET.names(value),
        attr::SAMPLE_REGS_USER | attr::SAMPLE_REGS_INTR => registers::names(arch, value).collect(),
        attr::CONFIG
        | attr::CONFIG1
        | attr::CONFIG2
        | attr::CONFIG3
        | attr::CONFIG4
        | attr::BP_ADDR
        | attr::SIG_DATA => return format!("{value:#x}"),
        _ => return value.to_string(),
    };
    format!("{value:#x} ({})", names.join("|"))
}

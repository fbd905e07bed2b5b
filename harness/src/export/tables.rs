//! Writes the case's data: the attrs and the other variables of its steps, and the tables of its events and steps.

use super::names::Names;
use super::{Refusal, c, constants, setup};
use perfspec_core::spec::events::Output;
use perfspec_core::spec::names::StepSite;
use perfspec_core::spec::results;
use perfspec_core::spec::steps::Yields;
use perfspec_records::abi::attr::{self, Attr};
use perfspec_workloads::config::Followed;
use perfspec_workloads::{Buffer, Holds};

/// A command's environment has room for this many words of pointers and text.
const ENVIRONMENT_WORDS: usize = 32 << 10;

pub fn variables(names: &Names) -> String {
    let (mut members, mut values) = (String::new(), String::new());
    for (buffer, name) in names.program.buffers().iter().zip(&names.variables) {
        let (member, value) = variable(names, buffer, name);
        members += &format!("{member};\n");
        values.extend(value.map(|value| format!(".{name} = {value},\n")));
    }
    let (members, values) = (c::indented(&members), c::indented(&values));
    format!("struct variables {{\n{members}}};\n\nstatic const struct variables first_values = {{\n{values}}};\n\n")
}

/// Gives a member's declaration, and its first value unless that is zero. Each takes whole words, so that
/// neighbours lie together as they do in the area.
fn variable(names: &Names, buffer: &Buffer, name: &str) -> (String, Option<String>) {
    let bytes = names.program.first_contents(buffer);
    let size = bytes.len().next_multiple_of(8);
    match buffer.holds {
        Holds::Text if setup::later_path(bytes).is_some() => (format!("char {name}[PATH_MAX]"), None),
        Holds::Text => {
            let text = &bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
            (format!("char {name}[{size}]"), Some(c::string(text)))
        }
        Holds::Environment(_) => (format!("u64 {name}[{ENVIRONMENT_WORDS}]"), None),
        Holds::Attr(_) => {
            let more = size.checked_sub(constants::attr_size()).filter(|&more| more > 0);
            let more = more.map(|more| format!(";\nu8 rest_of_{name}[{more}]")).unwrap_or_default();
            (format!("struct perf_event_attr {name}{more}"), Some(attr_value(names, &Attr::from_bytes(bytes))))
        }
        Holds::Words | Holds::Shared(_) => {
            let word =
                |part: &[u8]| u64::from_le_bytes(std::array::from_fn(|index| part.get(index).copied().unwrap_or(0)));
            let mut words: Vec<u64> = bytes.chunks(8).map(word).collect();
            while words.pop_if(|word| *word == 0).is_some() {}
            let shown = words
                .iter()
                .map(|&word| if word == i32::MAX as u64 { "NOTHING".to_owned() } else { names.value(word) });
            let shown = Some(c::wrapped(shown, "\t")).filter(|_| !words.is_empty());
            match size / 8 {
                1 => (format!("u64 {name}"), shown),
                count => (format!("u64 {name}[{count}]"), shown.map(|words| format!("{{ {words} }}"))),
            }
        }
    }
}

fn attr_value(names: &Names, attr: &Attr) -> String {
    let fields = attr::FIELDS.iter().copied().filter(|&field| attr.member_in_use(field) == field);
    let members = fields.filter_map(|field| {
        let plain = || attr.has(field).then(|| names.value(attr.get(field)));
        Some(format!(".{} = {},\n", field.name, constants::in_attr(attr, field).or_else(plain)?))
    });
    format!("{{\n{}}}", c::indented(&members.collect::<String>()))
}

pub fn events(names: &Names) -> String {
    let mut rows = String::new();
    for (index, (planned, config)) in names.plan.events.iter().zip(&names.plan.config.events).enumerate() {
        let list = |items: Vec<String>| format!("LIST_OF({})", items.join(", "));
        let is_its = |buffer: &Buffer| matches!(buffer.holds, Holds::Attr(attr) if attr == config.attr);
        let attr =
            names.program.buffers().iter().position(is_its).map(|buffer| format!("AT({})", names.variables[buffer]));
        let copies = names.spec.events.get(index).map_or(1, |event| event.copies as usize);
        let cpus = &config.cpus[..config.cpus.len() / copies];
        let mut members = vec![
            format!(".name = {}", c::string(&planned.described.name)),
            // No step opens it, so any attr will do.
            format!(
                ".attr = {}",
                attr.unwrap_or_else(|| "(u64)&(const struct perf_event_attr){ .size = 0 }".to_owned())
            ),
            format!(".cpus = {}", list(cpus.iter().map(i32::to_string).collect())),
            format!(".cpu_count = {}", cpus.len()),
            format!(".leader = {}", names.events[planned.described.leader.unwrap_or(index)]),
            format!(".task = {}", if let Followed::Task(task) = config.subject { &names.tasks[task] } else { "NONE" }),
        ];
        if let Output::Ring(ring) = planned.output {
            let writers = [index].into_iter().chain(planned.redirected.iter().copied());
            members.push(format!(".writers = {}", list(writers.map(|writer| names.events[writer].clone()).collect())));
            members.push(format!(".pages = {}", planned.pages));
            members.extend(
                [("read_only", ring.read_only), ("manual", ring.manual)]
                    .iter()
                    .filter(|flag| flag.1)
                    .map(|flag| format!(".{} = true", flag.0)),
            );
        }
        rows += &format!("\t[{}] = {{\n\t\t{}\n\t}},\n", names.events[index], c::wrapped(members, "\t\t"));
    }
    let rows = if rows.is_empty() { "\t{ NULL }\n".to_owned() } else { rows };
    let tasks = c::wrapped(names.spec.names.tasks.iter().map(c::string), "\t");
    format!(
        "static struct event events[EVENT_COUNT + 1] = {{\n{rows}}};\n\nstatic const char *const task_names[TASK_COUNT] = {{ {tasks} }};\n\n"
    )
}

/// Gives the runtime's name for the kind of a step's result.
pub fn result_kind(site: &StepSite) -> &'static str {
    match site.step.yields {
        Yields::Moment => "mark",
        _ if site.step.has_result(&results::SYSCALL) => results::CALL.name,
        _ => site.step.result().name,
    }
}

pub fn steps(names: &Names, runtime: &str) -> Result<String, Refusal> {
    let mut rows = String::new();
    for (id, site) in names.spec.names.sites.iter().enumerate() {
        let result = format!("RESULT_{}", result_kind(site).to_uppercase());
        if !runtime.contains(&result) {
            return Err(Refusal::at(site.at, format!("the result of `{}`", site.step.name)));
        }
        let line = names.spec.source.position(site.at).map_or(0, |position| position.line);
        let name = site.name.as_ref().map_or("NULL".to_owned(), c::string);
        let event = site.event.map_or("NONE", |event| &names.events[event]);
        rows += &format!(
            "\t[{id}] = {{ {line}, \"{}\", {name}, {event}, {result}, {} }},\n",
            site.step.name, site.by_descriptor
        );
    }
    let own =
        [("START", "start", "MARK"), ("END", "end", "MARK"), ("USAGE", "usage", "USAGE"), ("OWN", "setup", "CALL")];
    rows.extend(own.map(|(id, name, result)| {
        format!("\t[STEP_{id}] = {{ 0, \"{name}\", \"{name}\", NONE, RESULT_{result}, false }},\n")
    }));
    Ok(format!("static const struct step steps[STEP_COUNT] = {{\n{rows}}};\n\n"))
}

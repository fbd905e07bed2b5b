//! The `perf record` command that comes closest to a spec's events. perf adds fields and tracking of its own.

use crate::util::terminal::shell_line;
use perfspec_core::event::syntax::EventKind;
use perfspec_core::spec::Spec;
use perfspec_core::spec::events::{CLOCKS, EventSpec, Output};
use perfspec_records::abi::attr::{self, Field};
use perfspec_records::abi::bits::branch;
use perfspec_records::abi::fields::SAMPLE_BITS;
use perfspec_records::abi::registers;

const ATTR_OPTIONS: [(Field, &str); 5] = [
    (attr::WRITE_BACKWARD, "--overwrite"),
    (attr::CONTEXT_SWITCH, "--switch-events"),
    (attr::NAMESPACES, "--namespaces"),
    (attr::BUILD_ID, "--buildid-mmap"),
    (attr::INHERIT_STAT, "-s"),
];

pub(super) fn nearest(spec: &Spec) -> String {
    let events: Vec<&EventSpec> = spec.events.iter().filter(|event| event.fails.is_none()).collect();
    let value = |field| events.iter().map(|event| event.attr.known.get(field)).find(|&value| value != 0);
    let mask = |field| events.iter().fold(0, |all, event| all | event.attr.known.get(field));
    let mut words = vec!["perf".to_owned(), "record".to_owned()];
    for (index, leader) in
        spec.events.iter().enumerate().filter(|(_, event)| event.leader.is_none() && event.fails.is_none())
    {
        let group: Vec<String> = [leader]
            .into_iter()
            .chain(events.iter().copied().filter(|event| event.leader == Some(index)))
            .map(event_string)
            .collect();
        words.extend([
            "-e".to_owned(),
            if let [alone] = &group[..] { alone.clone() } else { format!("{{{}}}", group.join(",")) },
        ]);
        words.extend(leader.filter.iter().flat_map(|filter| ["--filter".to_owned(), filter.clone()]));
    }
    let ring = events.iter().find_map(|event| if let Output::Ring(ring) = event.output { ring.pages } else { None });
    let aux = events.iter().find_map(|event| event.aux);
    let pages = [ring, aux.map(|aux| aux.pages)]
        .map(|pages| pages.map(|pages| pages.to_string()).unwrap_or_default())
        .join(",");
    let clock = CLOCKS.iter().find(|&&(_, id)| value(attr::USE_CLOCKID).is_some() && id as u64 == mask(attr::CLOCKID));
    let arch = spec.target.arch();
    let registers = |mask| registers::names(arch, mask).collect::<Vec<_>>().join(",");
    let with_values = [
        (
            if value(attr::FREQ).is_some() { "--freq" } else { "--count" },
            value(attr::SAMPLE_PERIOD).map(|period| period.to_string()),
        ),
        ("--mmap-pages", Some(pages.trim_end_matches(',').to_owned()).filter(|pages| !pages.is_empty())),
        ("--clockid", clock.map(|(name, _)| (*name).to_owned())),
        ("--call-graph", value(attr::SAMPLE_STACK_USER).map(|size| format!("dwarf,{size}"))),
        ("--user-regs", value(attr::SAMPLE_REGS_USER).map(registers)),
        ("--intr-regs", value(attr::SAMPLE_REGS_INTR).map(registers)),
        ("--branch-filter", value(attr::BRANCH_SAMPLE_TYPE).map(branch_filter)),
    ];
    words.extend(with_values.into_iter().filter_map(|(option, value)| Some(format!("{option}={}", value?))));
    let sampled = SAMPLE_BITS.iter().filter_map(|row| Some((mask(attr::SAMPLE_TYPE) & row.bit != 0, row.perf_option?)));
    let cpu_wide = events.iter().any(|event| event.is_cpu_wide());
    let others = [
        (cpu_wide, "-a"),
        (!cpu_wide && value(attr::INHERIT).is_none(), "--no-inherit"),
        (aux.is_some_and(|aux| aux.snapshot), "-S"),
    ];
    let switches = sampled.chain(ATTR_OPTIONS.map(|(field, option)| (value(field).is_some(), option))).chain(others);
    words.extend(switches.filter(|&(is_set, _)| is_set).map(|(_, option)| option.to_owned()));
    words.push("--".to_owned());
    match &spec.names.commands[..] {
        [only] => words.extend(only.arguments.iter().cloned()),
        _ => words.push("COMMAND".to_owned()),
    }
    shell_line(words.iter().map(String::as_str))
}

fn event_string(event: &EventSpec) -> String {
    let known = &event.attr.known;
    let Some((syntax, _)) = &event.attr.syntax else {
        return format!("TYPE_{}/config={:#x}/", known.get(attr::TYPE), known.get(attr::CONFIG));
    };
    if let EventKind::Usdt(probe) = &syntax.kind {
        return format!("sdt_{}:{}", probe.provider, probe.name);
    }
    let text = syntax.to_string();
    let (name, modifiers) = text.split_once(':').unwrap_or((&text, ""));
    match syntax.place() {
        Some(_) if syntax.is_breakpoint() && known.has(attr::BP_ADDR) => {
            format!(
                "mem:{:#x}{}",
                known.get(attr::BP_ADDR),
                modifiers.find(['/', ':']).map_or("", |at| &modifiers[at..])
            )
        }
        _ if known.has(attr::AUX_OUTPUT) && !text.contains('/') => format!("{name}/aux-output/{modifiers}"),
        _ if known.has(attr::AUX_OUTPUT) && !text.contains("aux-output") => text.replacen('/', "/aux-output,", 1),
        _ => text,
    }
}

/// perf's short words for the bits of `branch_sample_type`, and the kernel's.
const BRANCH_WORDS: [(&str, &str); 8] = [
    ("u", "user"),
    ("k", "kernel"),
    ("any_ret", "any_return"),
    ("ind_jmp", "ind_jump"),
    ("stack", "call_stack"),
    ("save_type", "type_save"),
    ("priv", "priv_save"),
    ("counter", "counters"),
];

fn branch_filter(mask: u64) -> String {
    let spelling = |name: String| {
        BRANCH_WORDS.iter().find(|(_, long)| *long == name).map_or(name, |(short, _)| (*short).to_owned())
    };
    branch::SET.names(mask).into_iter().map(spelling).collect::<Vec<_>>().join(",")
}

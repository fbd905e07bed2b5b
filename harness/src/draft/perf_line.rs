//! Turns a `perf record` command into a spec's events and workload.

use super::quoted;
use super::shell::{self, Word};
use crate::host::machine::number_list;
use crate::util::terminal::shell_line;
use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::{CommandFactory, FromArgMatches};
use perfspec_core::event;
use perfspec_records::abi::attr;
use perfspec_records::abi::bits::sample;
use perfspec_records::abi::fields::SAMPLE_BITS;

/// perf's own default.
const FREQUENCY: &str = "4000";

/// These options choose what perf prints or how it stores the file, which means nothing to a spec.
const IGNORED: [(Option<char>, &str, bool); 11] = [
    (Some('o'), "output", true),
    (Some('q'), "quiet", false),
    (Some('v'), "verbose", false),
    (Some('N'), "no-buildid-cache", false),
    (Some('B'), "no-buildid", false),
    (None, "buildid-all", false),
    (None, "no-bpf-event", false),
    (None, "timestamp-filename", false),
    (None, "no-buffering", false),
    (None, "proc-map-timeout", true),
    (None, "synth", true),
];

/// These options have a long name beside the short one in [`SAMPLE_BITS`].
const LONG_NAMES: [(&str, &str); 5] =
    [("-T", "timestamp"), ("-d", "data"), ("-P", "period"), ("-R", "raw-samples"), ("-W", "weight")];

#[derive(clap::Parser)]
#[command(name = "perf record", no_binary_name = true, disable_help_flag = true, args_override_self = true)]
struct Options {
    #[arg(short, long)]
    event: Vec<String>,
    #[arg(long)]
    filter: Vec<String>,
    #[arg(short, long)]
    count: Option<String>,
    #[arg(short = 'F', long)]
    freq: Option<String>,
    #[arg(long)]
    call_graph: Option<String>,
    #[arg(short, long)]
    all_cpus: bool,
    #[arg(short = 'C', long)]
    cpu: Option<String>,
    #[arg(short, long)]
    mmap_pages: Option<String>,
    #[arg(short = 'k', long)]
    clockid: Option<String>,
    #[arg(short, long)]
    branch_any: bool,
    #[arg(short = 'j', long)]
    branch_filter: Option<String>,
    #[arg(short = 'I', long, num_args = 0..=1, require_equals = true, default_missing_value = "ip,sp,bp")]
    intr_regs: Option<String>,
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "ip,sp,bp")]
    user_regs: Option<String>,
    #[arg(short = 'i', long)]
    no_inherit: bool,
    #[arg(short, long)]
    stat: bool,
    #[arg(long)]
    overwrite: bool,
    #[arg(long)]
    switch_events: bool,
    #[arg(long)]
    namespaces: bool,
    #[arg(long)]
    buildid_mmap: bool,
    #[arg(long)]
    all_user: bool,
    #[arg(long)]
    all_kernel: bool,
    #[arg(short = 'z', long, num_args = 0..=1, require_equals = true, default_missing_value = "1")]
    compression_level: Option<String>,
    #[arg(trailing_var_arg = true)]
    command: Vec<String>,
}

type Keys = Vec<(&'static str, String)>;

pub struct PerfLine {
    events: Vec<(String, Keys)>,
    environment: Vec<(String, String)>,
    command: Vec<String>,
}

pub fn parse(line: &str) -> Result<PerfLine> {
    let words = shell::split(line)?;
    let start = words.windows(2).position(|pair| pair[1].text == "record" && is_perf(&pair[0].text));
    let start = start.context("give a whole command, such as 'perf record -e page-faults -c 1 -d ./program'")?;
    let environment = variables(&words[..start])?;
    let matches =
        all_options().try_get_matches_from(words[start + 2..].iter().map(|word| &word.text)).map_err(|error| {
            match error
                .get(clap::error::ContextKind::InvalidArg)
                .filter(|_| error.kind() == clap::error::ErrorKind::UnknownArgument)
            {
                Some(option) => {
                    anyhow!("a draft does not support perf's option `{option}`; leave it out, and edit the spec")
                }
                None => {
                    anyhow!("{}", error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: "))
                }
            }
        })?;
    let options = Options::from_arg_matches(&matches)?;
    ensure!(!options.command.is_empty(), "the command names no program to run; add one, such as `sleep 1`");
    let command = &words[words.len() - options.command.len()..];
    command.iter().try_for_each(Word::refuse_expansion)?;
    let program = &command[0].text;
    ensure!(
        command[0].assignment().is_none(),
        "`{program}` sets a variable and is not a program; put it before `perf`"
    );
    ensure!(!program.ends_with(".c"), "`{program}` is a source file; build it, and name the program");
    ensure!(
        program.contains('/') || environment.iter().all(|(name, _)| name != "PATH"),
        "a spec looks for `{program}` on perfspec's own PATH, and not on the one given; name the program by its path"
    );
    let is_given = |option: &str| matches.get_flag(option);
    let asked =
        SAMPLE_BITS.iter().filter(|row| row.bit != sample::WEIGHT_STRUCT && row.perf_option.is_some_and(is_given));
    let fields = asked.fold(sample::IP | sample::TID | sample::TIME, |fields, row| fields | row.bit);

    let mut perf = PerfLine { events: Vec::new(), environment, command: options.command.clone() };
    let places = |id| Vec::from_iter(matches.indices_of(id).into_iter().flatten());
    let (event_places, filter_places) = (places("event"), places("filter"));
    let default = ["cycles".to_owned()];
    for (index, list) in (if options.event.is_empty() { &default[..] } else { &options.event }).iter().enumerate() {
        // A filter belongs to the `-e` before it.
        let is_its =
            |&(_, &place): &(&String, &usize)| event_places.partition_point(|&event| event < place) == index + 1;
        let filter = options.filter.iter().zip(&filter_places).find(is_its).map(|(filter, _)| filter.as_str());
        for group in split(list) {
            perf.add_group(group, filter, fields, &options)?;
        }
    }
    Ok(perf)
}

/// Reads the environment variables before `perf`. Any command there but `sudo`, `env` or `time` is refused, because it
/// could change where and how the program runs.
fn variables(words: &[Word]) -> Result<Vec<(String, String)>> {
    let mut variables: Vec<(String, String)> = Vec::new();
    for word in words.iter().filter(|word| !["sudo", "env", "time"].contains(&word.text.as_str())) {
        let (name, value) = word.assignment().with_context(|| {
            format!(
                "a draft does not support `{}` before `perf`; leave it out, or make it part of the program",
                word.text
            )
        })?;
        word.refuse_expansion()?;
        variables.retain(|(earlier, _)| earlier != name);
        variables.push((name.to_owned(), value.to_owned()));
    }
    Ok(variables)
}

fn is_perf(program: &str) -> bool {
    program.rsplit('/').next().is_some_and(|name| name.starts_with("perf"))
}

fn all_options() -> clap::Command {
    let flag = |id: &'static str| clap::Arg::new(id).action(clap::ArgAction::SetTrue);
    let ignored = IGNORED.map(|(short, long, has_value)| {
        let action = if has_value { clap::ArgAction::Set } else { clap::ArgAction::Count };
        clap::Arg::new(long).short(short).long(long).allow_hyphen_values(has_value).action(action)
    });
    let fields = SAMPLE_BITS.iter().filter(|row| row.bit != sample::WEIGHT_STRUCT).filter_map(|row| row.perf_option);
    let fields = fields.map(|option| match option.strip_prefix("--") {
        Some(long) => flag(option).long(long),
        None => {
            let long = LONG_NAMES.iter().find(|(short, _)| *short == option).map(|(_, long)| *long);
            long.into_iter().fold(flag(option).short(option.chars().nth(1)), clap::Arg::long)
        }
    });
    Options::command().args(ignored).args(fields)
}

/// Splits a list of events at each comma that is outside a group and outside a PMU's terms.
fn split(list: &str) -> Vec<&str> {
    let (mut parts, mut start, mut in_group, mut in_terms) = (Vec::new(), 0, false, false);
    for (at, symbol) in list.char_indices() {
        match symbol {
            '{' | '}' => in_group = symbol == '{',
            // The slash before a breakpoint's length does not open a list of terms.
            '/' if !in_group && !list[start..].trim_start().starts_with("mem:") => in_terms = !in_terms,
            ',' if !in_group && !in_terms => parts.push(list[std::mem::replace(&mut start, at + 1)..at].trim()),
            _ => {}
        }
    }
    parts.push(list[start..].trim());
    parts
}

fn list<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    format!("[{}]", words.into_iter().map(quoted).collect::<Vec<_>>().join(", "))
}

impl PerfLine {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.events.iter().map(|(name, _)| name.as_str())
    }

    pub fn command_line(&self) -> String {
        shell_line(self.command.iter().map(String::as_str))
    }

    fn add_group(&mut self, group: &str, filter: Option<&str>, fields: u64, options: &Options) -> Result<()> {
        let (members, modifiers) = group.strip_prefix('{').and_then(|rest| rest.split_once('}')).unwrap_or((group, ""));
        let modifiers = modifiers.trim_start_matches(':');
        let leader = self.events.len();
        for member in if members == group { vec![group] } else { split(members) } {
            let is_sibling = self.events.len() > leader;
            // With `S` only the leader samples, and reads the others.
            let only_counts = is_sibling && modifiers.contains('S');
            let own: String = modifiers.chars().filter(|letter| !is_sibling || !"SDe".contains(*letter)).collect();
            let text = with_modifiers(member, &own);
            let syntax = event::parse(&text).map_err(|error| anyhow!("the event `{text}`: {}", error.message))?;
            let mut keys = vec![("event", quoted(&text))];
            keys.extend(is_sibling.then(|| ("group", self.events[leader].0.clone())));
            keys.extend(filter.map(|filter| ("filter", quoted(filter))));
            if !only_counts {
                let takes_each = syntax.is_tracepoint() || syntax.is_breakpoint();
                let rate = match (&options.count, &options.freq) {
                    (Some(count), _) => ("period", count.clone()),
                    (_, Some(most)) if most == "max" => ("freq", "sysctl.perf_event_max_sample_rate".to_owned()),
                    (None, None) if takes_each => ("period", "1".to_owned()),
                    (_, freq) => ("freq", freq.clone().unwrap_or(FREQUENCY.to_owned())),
                };
                let mut fields = fields | if rate.0 == "freq" { sample::PERIOD } else { 0 };
                fields |= if syntax.is_tracepoint() { sample::RAW | sample::CPU } else { 0 };
                fields |= if fields & sample::ADDR != 0 { sample::DATA_SRC } else { 0 };
                keys.extend((!syntax.attr.has(attr::SAMPLE_PERIOD)).then_some(rate));
                keys.extend(sampling(fields, options)?);
            }
            keys.extend(modifiers.contains('S').then(|| ("read", list(["id", "group"]))).filter(|_| !is_sibling));
            keys.extend(self.events.is_empty().then(|| ("track", tracking(fields, options))));
            keys.extend(attachment(options, is_sibling)?);
            self.events.push((self.new_name(member), keys));
        }
        Ok(())
    }

    fn new_name(&self, event: &str) -> String {
        let words = event.split(|symbol: char| !symbol.is_ascii_alphanumeric() && !"-_".contains(symbol));
        let is_a_name = |word: &&str| word.starts_with(|first: char| first.is_ascii_alphabetic());
        let stem = words.take(2).filter(is_a_name).max_by_key(|word| word.len()).unwrap_or("event").replace('-', "_");
        let mut names = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}_{number}")));
        names.find(|name| self.names().all(|taken| taken != name)).unwrap_or(stem)
    }

    pub fn to_yaml(&self) -> String {
        let mut text = "events:\n".to_owned();
        for (name, keys) in &self.events {
            text += &format!("  {name}:\n");
            text.extend(keys.iter().map(|(key, value)| format!("    {key}: {value}\n")));
        }
        let run = list(self.command.iter().map(String::as_str));
        let variables: Vec<_> =
            self.environment.iter().map(|(name, value)| format!("{}: {}", quoted(name), quoted(value))).collect();
        let step =
            if variables.is_empty() { run } else { format!("{{ run: {run}, env: {{ {} }} }}", variables.join(", ")) };
        format!("{text}\nworkload:\n  - command: {step}\n")
    }
}

fn with_modifiers(event: &str, modifiers: &str) -> String {
    let own = event.rsplit_once([':', '/']).map(|(_, end)| end);
    let has_place = own.is_some_and(|own| own.chars().all(|letter| "ukhGHIDepPS".contains(letter)));
    if modifiers.is_empty() || has_place { format!("{event}{modifiers}") } else { format!("{event}:{modifiers}") }
}

fn sampling(mut fields: u64, options: &Options) -> Result<Keys> {
    let mut keys = Keys::new();
    let (mut user_regs, mut branches) = (options.user_regs.clone(), options.branch_filter.clone());
    let (unwinder, size) =
        options.call_graph.as_deref().map_or(("", ""), |mode| mode.split_once(',').unwrap_or((mode, "")));
    match unwinder {
        "" => {}
        "fp" => keys.extend((!size.is_empty()).then(|| ("sample_max_stack", size.to_owned()))),
        "dwarf" => {
            fields |= sample::STACK_USER;
            keys.push(("sample_stack_user", if size.is_empty() { "8192" } else { size }.to_owned()));
            user_regs.get_or_insert("ip,sp,bp".to_owned());
        }
        "lbr" => branches = Some("u,stack".to_owned()),
        other => bail!("--call-graph is fp, dwarf or lbr, not `{other}`"),
    }
    fields |= if unwinder.is_empty() { 0 } else { sample::CALLCHAIN };
    fields |= if options.all_cpus || options.cpu.is_some() { sample::CPU } else { 0 };
    let branches = branches.or(options.branch_any.then(|| "any".to_owned()));
    let lists = [
        ("branch_sample_type", sample::BRANCH_STACK, &branches),
        ("sample_regs_user", sample::REGS_USER, &user_regs),
        ("sample_regs_intr", sample::REGS_INTR, &options.intr_regs),
    ];
    for (key, bit, words) in lists {
        if let Some(words) = words {
            fields |= bit;
            keys.push((key, list(words.to_lowercase().split(',').map(kernel_spelling))));
        }
    }
    keys.insert(0, ("sample", list(sample::SET.names(fields).iter().map(String::as_str))));
    let pages =
        options.mmap_pages.as_deref().and_then(|pages| pages.split(',').next()).filter(|pages| !pages.is_empty());
    ensure!(pages.is_none_or(|pages| pages.parse::<u64>().is_ok()), "give --mmap-pages as a number of pages");
    keys.extend(pages.map(|pages| ("ring", pages.to_owned())));
    keys.extend(options.overwrite.then(|| ("overwrite", "true".to_owned())));
    keys.push(("sample_id_all", "true".to_owned()));
    Ok(keys)
}

/// perf's short words for the bits of `branch_sample_type`, and the kernel's.
pub const BRANCH_WORDS: [(&str, &str); 8] = [
    ("u", "user"),
    ("k", "kernel"),
    ("any_ret", "any_return"),
    ("ind_jmp", "ind_jump"),
    ("stack", "call_stack"),
    ("save_type", "type_save"),
    ("priv", "priv_save"),
    ("counter", "counters"),
];

fn kernel_spelling(word: &str) -> &str {
    BRANCH_WORDS.iter().find(|(short, _)| *short == word).map_or(word, |(_, long)| long)
}

fn tracking(fields: u64, options: &Options) -> String {
    let mut bits = vec!["mmap", "mmap2", "comm", "comm_exec", "task"];
    bits.extend((fields & sample::ADDR != 0).then_some("mmap_data"));
    bits.extend((fields & sample::CGROUP != 0).then_some("cgroup"));
    bits.extend(options.switch_events.then_some("context_switch"));
    bits.extend(options.namespaces.then_some("namespaces"));
    bits.extend(options.buildid_mmap.then_some("build_id"));
    list(bits)
}

fn clock_name(given: &str) -> String {
    quoted(match given.to_lowercase().trim_start_matches("clock_") {
        "mono" => "monotonic",
        "raw" => "monotonic_raw",
        "real" => "realtime",
        "boot" => "boottime",
        other => other,
    })
}

/// Returns the keys that say which tasks or CPUs an event watches, and when it starts.
fn attachment(options: &Options, is_sibling: bool) -> Result<Keys> {
    let (mut keys, yes) = (Keys::new(), || "true".to_owned());
    let cpus = match &options.cpu {
        Some(list) if number_list(list).is_empty() => bail!("-C takes a list such as 0,2-3"),
        Some(list) => Some(format!("{:?}", number_list(list))),
        None => options.all_cpus.then(|| "all".to_owned()),
    };
    match cpus {
        Some(cpus) => keys.extend((!is_sibling).then(|| ("target", format!("{{ cpus: {cpus} }}")))),
        None => {
            keys.extend((!options.no_inherit).then(|| ("inherit", yes())));
            keys.extend(
                (!is_sibling)
                    .then(|| [("start", "disabled".to_owned()), ("enable_on_exec", yes())])
                    .into_iter()
                    .flatten(),
            );
        }
    }
    keys.extend(options.stat.then(|| ("inherit_stat", yes())));
    keys.extend(options.all_user.then(|| ("exclude_kernel", yes())));
    keys.extend(options.all_kernel.then(|| ("exclude_user", yes())));
    keys.extend(options.clockid.as_ref().map(|clock| ("clockid", clock_name(clock))));
    Ok(keys)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comma_within_terms_or_a_group_does_not_end_an_event() {
        let events = split("cpu/event=1,umask=2/u,{a,cpu/b,c/}:u, mem:0x10/4:w,last");
        assert_eq!(events, ["cpu/event=1,umask=2/u", "{a,cpu/b,c/}:u", "mem:0x10/4:w", "last"]);
    }

    #[test]
    fn a_filter_goes_to_the_event_before_it_and_the_programs_options_stay_its_own() {
        let line = "sudo A=b perf record -e cs -e sched:sched_switch --filter 'prev_pid > 1' -o - -gc7 ls -e x";
        let text = parse(line).unwrap().to_yaml();
        let (first, second) = text.split_once("  sched_switch:").unwrap();
        assert!(!first.contains("filter") && second.contains("filter: \"prev_pid > 1\""), "{text}");
        assert!(first.contains("period: 7") && first.contains("callchain"), "{text}");
        assert!(text.ends_with("{ run: [ls, \"-e\", x], env: { A: b } }\n"), "{text}");
    }

    #[test]
    fn the_program_gets_the_words_that_a_shell_would_give_it() {
        let perf = parse("perf record -e {cs,faults}:S -o ~/x -- rm -- -f '>' -- 0x10").unwrap();
        assert_eq!(perf.command, ["rm", "--", "-f", ">", "--", "0x10"]);
        assert_eq!(parse("perf record rm -- -f").unwrap().command, ["rm", "--", "-f"]);
        let refused = ["ssh host perf record ls", "sudo -u nobody perf record ls", "env -i perf record ls"];
        for line in refused.into_iter().chain(["PATH=/a perf record ls", "perf record A=b ls", "perf record rm *"]) {
            assert!(parse(line).is_err(), "{line}");
        }
    }
}

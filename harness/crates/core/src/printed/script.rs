//! Parses the output of `perf script`: a line for each record, and below a sample a line for each frame of its callchain.

use super::fields::*;
use super::{Parse, Row, decimal, hex, nonempty, page_size, pattern, seconds, text};
use perfspec_records::abi::fields::FieldInfo;
use perfspec_records::value::{Fields, Value};
use regex::{Captures, Regex};
use std::collections::BTreeSet;
use std::sync::LazyLock;

/// The fields of `-F` that can be parsed. perf prints them in an order of its own.
const KNOWN: [&str; 25] = [
    "comm",
    "pid",
    "tid",
    "cpu",
    "misc",
    "time",
    "period",
    "event",
    "trace",
    "addr",
    "data_src",
    "weight",
    "ins_lat",
    "retire_lat",
    "cgroup",
    "ip",
    "sym",
    "symoff",
    "dso",
    "dsoff",
    "iregs",
    "uregs",
    "phys_addr",
    "data_page_size",
    "code_page_size",
];
/// Without `-F`, perf prints these, and of the second list those that the event has.
const USUAL: [&str; 7] = ["comm", "tid", "event", "ip", "sym", "symoff", "dso"];
const USUAL_IF_SAMPLED: [&str; 6] = ["cpu", "time", "period", "trace", "addr", "dsoff"];

const OF_SAMPLE: &[(FieldInfo, Parse)] = &[
    (COMM, text),
    (PID, decimal),
    (TID, decimal),
    (CPU, decimal),
    (MISC, text),
    (TIME, seconds),
    (PERIOD, decimal),
    (EVENT, text),
    (DETAILS, nonempty),
    (ADDR, hex),
    (ADDR_SYMBOL, text),
    (ADDR_SYMBOL_OFFSET, hex),
    (ADDR_FILE, text),
    (DATA_SRC, hex),
    (WEIGHT, decimal),
    (CGROUP, text),
    (IP, hex),
    (SYMBOL, text),
    (SYMBOL_OFFSET, hex),
    (DSO, text),
    (DSO_OFFSET, hex),
    (REGS_INTR, registers),
    (REGS_USER, registers),
    (PHYS_ADDR, hex),
    (DATA_PAGE_SIZE, page_size),
    (CODE_PAGE_SIZE, page_size),
];

/// The bodies of the records whose fields are parsed. They replace the fields at the start of the line.
static BODIES: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    [
        r"^COMM(?: exec)?: (?<comm>.*):(?<pid>-?[0-9]+)/(?<tid>-?[0-9]+)$",
        r"^(?:FORK|EXIT)\((?<pid>-?[0-9]+):(?<tid>-?[0-9]+)\):\((?<ppid>-?[0-9]+):(?<ptid>-?[0-9]+)\)$",
        r"^MMAP2? (?<pid>-?[0-9]+)/(?<tid>-?[0-9]+): \[(?<addr>[0-9a-fx]+)\((?<len>[0-9a-fx]+)\) @ (?<pgoff>[0-9a-fx]+)[^\]]*\]: [^ ]+ (?<filename>.*)$",
        r"^LOST(?:_SAMPLES)?:? .*?lost:? ?(?<lost>[0-9]+)$",
    ]
    .map(pattern)
});
const OF_BODY: &[(FieldInfo, Parse)] = &[
    (COMM, text),
    (PID, decimal),
    (TID, decimal),
    (PPID, decimal),
    (PTID, decimal),
    (ADDR, hex),
    (LEN, hex),
    (PGOFF, hex),
    (FILENAME, text),
    (LOST, decimal),
];

/// The fields that a command prints.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Columns {
    always: BTreeSet<&'static str>,
    if_sampled: BTreeSet<&'static str>,
}

impl Columns {
    /// Takes the values of `-F`. Returns `None` if one of the fields cannot be parsed.
    pub fn of(lists: &[&str]) -> Option<Columns> {
        let mut columns = Columns { always: USUAL.into(), if_sampled: USUAL_IF_SAMPLED.into() };
        for list in lists {
            // A prefix such as `sw:` limits the list to one type of event.
            let list = list.rsplit(':').next().unwrap_or(list);
            if !list.starts_with(['+', '-']) {
                columns = Columns { always: BTreeSet::new(), if_sampled: BTreeSet::new() };
            }
            for word in list.split(',').filter(|word| !word.is_empty()) {
                let name = KNOWN.into_iter().find(|known| *known == word.trim_start_matches(['+', '-']))?;
                columns.if_sampled.remove(name);
                _ = if word.starts_with('-') { columns.always.remove(name) } else { columns.always.insert(name) };
            }
        }
        Some(columns)
    }

    /// Returns the pattern for a field: as it is, as an optional part, or empty.
    fn part(&self, name: &str, pattern: &str) -> String {
        match (self.always.contains(name), self.if_sampled.contains(name)) {
            (true, _) => pattern.to_owned(),
            (_, true) => format!("(?:{pattern})?"),
            _ => String::new(),
        }
    }

    /// Returns the pattern for the start of every line. Each part takes the spaces that follow it.
    fn start(&self) -> String {
        let slash = if self.always.contains("tid") { "/" } else { " +" };
        let parts = [
            ("comm", "(?<comm>[^ ].*?) +"),
            ("pid", &format!("(?<pid>-?[0-9]+){slash}")),
            ("tid", "(?<tid>-?[0-9]+) +"),
            ("cpu", r"\[(?<cpu>-?[0-9]+)\] +"),
            ("misc", "(?<misc>[A-Za-z]*) +"),
            ("time", r"(?<time>[0-9]+\.[0-9]+): +"),
        ];
        parts.map(|(name, pattern)| self.part(name, pattern)).concat()
    }

    /// Returns the pattern for the symbol and the file that follow an address, with these names for its groups.
    fn location(&self, [symbol, file]: [FieldInfo; 2]) -> String {
        let (symbol, file) = (symbol.name, file.name);
        // An unknown symbol has no offset.
        let offset = self.part("symoff", &format!(r"(?:\+0x(?<{symbol}_offset>[0-9a-f]+))?"));
        let in_file = self.part("dsoff", &format!(r"(?:\+0x(?<{file}_offset>[0-9a-f]+))?"));
        let file = format!(r" \((?<{file}>(?:[/\[]|inlined|bpf_|[a-z_]+:[^:]).*?){in_file}\)");
        let has_file = if self.always.contains("dsoff") { "dsoff" } else { "dso" };
        self.part("sym", &format!(" (?<{symbol}>[^ ].*?){offset}")) + &self.part(has_file, &file)
    }

    /// Returns the pattern for a sample. With a callchain, the frames take the place of `ip`.
    fn sample(&self, has_ip: bool, has_trace: bool) -> Regex {
        let registers = |name: &str| format!("(?<{name}>(?:ABI:[0-9]+ +(?:[A-Za-z0-9_]+:0x[0-9a-f]+ +)*)?)");
        // perf looks up the data address only for page faults.
        let addr = format!("(?<addr>[0-9a-f]+)(?:{})? +", self.location([ADDR_SYMBOL, ADDR_FILE]));
        let ip = format!("(?<ip>[0-9a-f]+){} +", self.location([SYMBOL, DSO]));
        let parts = [
            ("period", "(?<period>[0-9]+) +"),
            ("event", "(?<event>[^ ]+?): +"),
            ("trace", if has_trace { "(?<details>.*?) +" } else { "" }),
            ("addr", &addr),
            ("data_src", r"(?<data_src>[0-9a-f]+) \|.*? +"),
            ("weight", "(?<weight>[0-9]+) +"),
            ("ins_lat", "[0-9]+ +"),
            ("retire_lat", "[0-9]+ +"),
            ("cgroup", "(?<cgroup>[^ ]+) +"),
            ("ip", if has_ip { &ip } else { "" }),
            ("iregs", &registers(REGS_INTR.name)),
            ("uregs", &registers(REGS_USER.name)),
            ("phys_addr", "(?<phys_addr>[0-9a-f]+) +"),
            ("data_page_size", "(?<data_page_size>N/A|[0-9]+[A-Z]) +"),
            ("code_page_size", "(?<code_page_size>N/A|[0-9]+[A-Z]) +"),
        ];
        pattern(&format!("^ *{}{}$", self.start(), parts.map(|(name, pattern)| self.part(name, pattern)).concat()))
    }
}

/// The patterns of one command. Each is compiled when it is first needed.
struct Parser<'a> {
    columns: &'a Columns,
    samples: [[std::cell::OnceCell<Regex>; 2]; 2],
    record: std::cell::OnceCell<Regex>,
    frame: std::cell::OnceCell<Regex>,
}

pub fn rows(output: &str, columns: &Columns) -> Vec<Fields> {
    let parser = Parser { columns, samples: Default::default(), record: Default::default(), frame: Default::default() };
    let (mut rows, mut lines) = (Vec::new(), output.lines().filter(|line| !line.starts_with('#')).peekable());
    while let Some(line) = lines.next() {
        let below: Vec<&str> = std::iter::from_fn(|| lines.next_if(|line| line.starts_with('\t'))).collect();
        let row = if line.contains("PERF_RECORD_") {
            parser.record(&[&[line], &below[..]].concat().join(" "))
        } else if !below.is_empty() {
            // The fields that come after `ip` are on the line after the frames.
            parser.with_frames(&format!("{line} {}", lines.next().unwrap_or_default()), &below)
        } else if line.trim().is_empty() {
            continue;
        } else {
            parser
                .sample(line, true)
                .or_else(|| lines.next_if(|next| next.is_empty()).and_then(|_| parser.with_frames(line, &[])))
        };
        rows.push(row.map_or_else(|| Row::unreadable(&[&[line], &below[..]].concat().join("\n")), |row| row.0));
    }
    rows
}

impl Parser<'_> {
    fn sample(&self, line: &str, has_ip: bool) -> Option<Row> {
        let spaced = format!("{line} ");
        // Any text can pass for a tracepoint's fields, so they are tried last.
        let found = [false, true].into_iter().find_map(|has_trace| {
            let pattern = &self.samples[usize::from(has_ip)][usize::from(has_trace)];
            pattern.get_or_init(|| self.columns.sample(has_ip, has_trace)).captures(&spaced)
        })?;
        Some(started(line, &found, "SAMPLE"))
    }

    fn with_frames(&self, line: &str, frames: &[&str]) -> Option<Row> {
        let frame = || pattern(&format!("^\t *(?<ip>[0-9a-f]+){} *$", self.columns.location([SYMBOL, DSO])));
        let frames =
            frames.iter().map(|line| self.frame.get_or_init(frame).captures(line)).collect::<Option<Vec<_>>>()?;
        let mut row = self.sample(line, false)?;
        for (list, field, parse) in
            [(CALLCHAIN, IP, hex as Parse), (CALLCHAIN_SYMBOLS, SYMBOL, text), (CALLCHAIN_DSOS, DSO, text)]
        {
            let items = frames.iter().map(|found| parse(found.name(field.name)?.as_str()));
            row.set(list, items.collect::<Option<_>>().map(Value::List));
        }
        frames.first().into_iter().for_each(|first| row.take(first, OF_SAMPLE));
        Some(row)
    }

    fn record(&self, line: &str) -> Option<Row> {
        let record = || {
            pattern(&format!(
                "^ *(?:{})?PERF_RECORD_(?<body>(?<type>[A-Z0-9_]+):?(?<details>.*?)) *$",
                self.columns.start()
            ))
        };
        let found = self.record.get_or_init(record).captures(line)?;
        let mut row = started(line, &found, &found["type"]);
        if let Some(body) = BODIES.iter().find_map(|body| body.captures(&found["body"])) {
            row.take(&body, OF_BODY);
        }
        Some(row)
    }
}

fn started(line: &str, found: &Captures<'_>, kind: &str) -> Row {
    let mut row = Row::new(line);
    row.set(TYPE, text(kind));
    row.take(found, OF_SAMPLE);
    let digits = found.name(TIME.name).and_then(|time| Some(time.as_str().split_once('.')?.1.len() as u32));
    row.set(TIME_STEP, digits.map(|digits| Value::Unsigned(10u64.pow(9u32.saturating_sub(digits)))));
    row
}

/// Parses `ABI:2 AX:0x1 BX:0x2`.
fn registers(list: &str) -> Option<Value> {
    let register = |word: &str| {
        let (name, value) = word.split_once(':')?;
        Some((name.to_lowercase().into(), hex(value)?))
    };
    list.split_whitespace().map(register).collect::<Option<Fields>>().filter(|all| !all.is_empty()).map(Value::Map)
}

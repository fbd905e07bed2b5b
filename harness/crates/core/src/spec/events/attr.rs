//! Builds the attr that an event's keys describe, as far as that is possible without looking at the machine.

use crate::event::Syntax;
use crate::event::syntax::{EventKind, Stated};
use crate::number::parse_number;
use crate::spec::fit::{self, Fit};
use crate::spec::lower::sysctl_name;
use crate::spec::names::Names;
use crate::spec::syntax::{Kind, Location, Node, Parsed, Problem, Table, entries, items, scalar};
use perf_event_open_sys::bindings as perf;
use perfspec_records::abi::attr::{self, Attr, Field};
use perfspec_records::abi::bits::{branch, read, sample};
use perfspec_records::abi::event_names;
use perfspec_workloads::code::{Function, NAMES};

/// The longest attr that a spec may give, in pages. The kernel accepts one page.
const ATTR_PAGES: u64 = 2;

/// The masks that combine the bits from the event string with the bits from their keys.
const ADDED_UP: [Field; 2] = [attr::SAMPLE_TYPE, attr::BRANCH_SAMPLE_TYPE];

/// The fields, besides `config`, that a PMU's terms can write to.
const CONFIGS: [Field; 4] = [attr::CONFIG1, attr::CONFIG2, attr::CONFIG3, attr::CONFIG4];

pub const CLOCKS: &[(&str, i32)] = &[
    ("realtime", libc::CLOCK_REALTIME),
    ("monotonic", libc::CLOCK_MONOTONIC),
    ("monotonic_raw", libc::CLOCK_MONOTONIC_RAW),
    ("boottime", libc::CLOCK_BOOTTIME),
    ("tai", libc::CLOCK_TAI),
];

pub const SIDEBAND: [Field; 13] = [
    attr::MMAP,
    attr::MMAP2,
    attr::MMAP_DATA,
    attr::BUILD_ID,
    attr::COMM,
    attr::COMM_EXEC,
    attr::TASK,
    attr::CONTEXT_SWITCH,
    attr::NAMESPACES,
    attr::CGROUP,
    attr::KSYMBOL,
    attr::BPF_EVENT,
    attr::TEXT_POKE,
];

#[derive(Clone, Debug, Default)]
pub struct AttrSpec {
    /// The event string and its location, or `None` if `type` and `config` are given as numbers.
    pub syntax: Option<(Syntax, Location)>,
    /// The values to set, in order, on top of the attr that the event string resolves to.
    pub settings: Vec<(Field, Amount)>,
    /// A breakpoint's or uprobe's offset into the built-in functions.
    pub code_offset: Option<u64>,
    /// Whether the target of a breakpoint or uprobe is first looked up in the commands' programs and their libraries.
    pub names_symbol: bool,
    /// The attr as far as it is known without a machine. A value from a sysctl is 1 here.
    pub known: Attr,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Amount {
    Number(u64),
    Sysctl { name: String, plus: i64 },
}

impl AttrSpec {
    /// `overriding` lists the keys of a `modify` step, which are allowed to contradict the event string.
    pub(super) fn parse(
        table: &Table<'_>,
        ring: &Table<'_>,
        aux: &Table<'_>,
        names: &Names,
        fit: &Fit,
        overriding: &[String],
    ) -> AttrSpec {
        let syntax = |node: &Node| Ok((fit.event(node)?, node.at));
        let syntax =
            if table.value("type").is_some() { table.get("event", syntax) } else { table.need("event", syntax) };
        let known = syntax.as_ref().map(|(syntax, _)| syntax.base_attr()).unwrap_or_default();
        let mut spec = AttrSpec { syntax, known, ..AttrSpec::default() };
        table.value("event").and_then(|node| table.problems.keep(spec.resolve_target(node, names, fit)));

        // The bits that other keys imply are set first, so that a field's own key can override them.
        if table.flag("overwrite") || ring.flag("overwrite") {
            spec.set(attr::WRITE_BACKWARD, 1);
        }
        let implied = [
            (table.value("clockid"), attr::USE_CLOCKID),
            (table.value("sample_freq"), attr::FREQ),
            (ring.value("watermark"), attr::WATERMARK),
        ];
        implied.into_iter().filter(|(given, _)| given.is_some()).for_each(|(_, field)| spec.set(field, 1));
        let moved = [
            (ring, "wakeup_events", attr::WAKEUP_EVENTS),
            (ring, "watermark", attr::WAKEUP_WATERMARK),
            (aux, "watermark", attr::AUX_WATERMARK),
        ];
        let mut taken: Vec<(Field, &str)> = Vec::new();
        let mut take = |field: Field, name: &'static str, key: &Node| {
            if let Some((_, other)) = taken.iter().find(|(known, _)| known.position == field.position) {
                table
                    .problems
                    .add(Problem::conflict(key, format!("`{name}` and `{other}` set the same part of the attr")));
            }
            taken.push((field, name));
        };
        for (table, name, field) in moved {
            if let Some((field, key)) = table.get(name, |node| spec.assign(field, node)).zip(table.key(name)) {
                take(field, name, key);
            }
        }
        for (name, key, value) in table.entries() {
            let Some(Some(field)) = table.problems.keep(spec.apply(name, value, names, fit)) else { continue };
            take(field, name, key);
            if !overriding.iter().any(|own| own == name) {
                table.problems.keep(spec.agree_with_string(field, name, key));
                table.problems.keep(spec.put_under_terms(field, name, key));
            }
        }
        spec
    }

    pub fn set(&mut self, field: Field, value: u64) {
        self.known.set(field, value);
        self.settings.push((field, Amount::Number(value)));
    }

    pub fn writes_records(&self) -> bool {
        let is_unknown = |(field, _): &(Field, Amount)| Field::named(field.name).is_none();
        [attr::SAMPLE_PERIOD, attr::INHERIT_STAT].into_iter().chain(SIDEBAND).any(|field| self.known.has(field))
            || self.settings.iter().any(is_unknown)
    }

    /// Whether hardware or a timer drives the event, so that its count cannot be predicted.
    pub fn is_statistical(&self) -> bool {
        match (&self.syntax, self.known.get(attr::TYPE)) {
            (Some((syntax, _)), _) => syntax.is_statistical(),
            (None, event_names::TYPE_SOFTWARE) => event_names::is_timer(self.known.get(attr::CONFIG)),
            (None, kind) => kind != event_names::TYPE_TRACEPOINT && kind != event_names::TYPE_BREAKPOINT,
        }
    }

    pub fn tracks_sideband(&self) -> bool {
        SIDEBAND.iter().any(|&field| self.known.has(field)) || self.known.has(attr::INHERIT_STAT)
    }

    pub fn counts_faults(&self) -> bool {
        let faults =
            [perf::PERF_COUNT_SW_PAGE_FAULTS, perf::PERF_COUNT_SW_PAGE_FAULTS_MIN, perf::PERF_COUNT_SW_PAGE_FAULTS_MAJ];
        self.known.get(attr::TYPE) == event_names::TYPE_SOFTWARE
            && faults.map(u64::from).contains(&self.known.get(attr::CONFIG))
    }

    /// Describes a site of one of the spec's `probes`. `node` is the site's string.
    pub(in crate::spec) fn of_site(syntax: Syntax, node: &Node, names: &Names, fit: &Fit) -> Parsed<AttrSpec> {
        let mut site = AttrSpec { syntax: Some((syntax, node.at)), ..AttrSpec::default() };
        site.resolve_target(node, names, fit).map(|()| site)
    }

    /// Points a breakpoint or a uprobe at the region or function that its string names. `node` is that string.
    fn resolve_target(&mut self, node: &Node, names: &Names, fit: &Fit) -> Parsed<()> {
        let Some((syntax, _)) = &self.syntax else { return Ok(()) };
        if syntax.file().is_some() || matches!(syntax.kind, EventKind::Usdt(_)) {
            if names.commands.is_empty() {
                let what =
                    syntax.file().map_or("a USDT probe".to_owned(), |file| format!("a symbol of the file `{file}`"));
                let problem =
                    Problem::conflict(node, format!("`{syntax}` names {what}, but this spec runs no program"));
                return Err(problem.help("add a `command` step that runs the program"));
            }
            self.names_symbol = true;
            return Ok(());
        }
        let Some(place) = syntax.place() else { return Ok(()) };
        let regions = || names.regions.iter().filter(|_| syntax.is_breakpoint());
        let outside = || Problem::new(node, format!("offset {} is outside `{}`", place.offset, place.name));
        // A program's symbol may look like a label, as in `spin.cold`.
        let may_be_symbol = !names.commands.is_empty() && Function::named(&place.name).is_none();
        let instruction =
            || fit.instruction(node, &place).or_else(|problem| if may_be_symbol { Ok(None) } else { Err(problem) });
        if let Some(region) = regions().find(|region| region.name == place.name) {
            let address =
                (place.offset < region.span.len).then(|| region.span.start + place.offset).ok_or_else(outside)?;
            self.set(attr::BP_ADDR, address);
        } else if let Some(offset) = instruction()? {
            self.code_offset = Some(offset);
            self.names_symbol = !names.commands.is_empty() && !names.runs_functions;
        } else if !names.commands.is_empty() {
            self.names_symbol = true;
        } else {
            let what = if syntax.is_breakpoint() { "region or function" } else { "function" };
            let known = regions().map(|region| region.name.as_str()).chain(NAMES);
            return Err(Problem::new(node, format!("unknown {what} `{}`", place.name)).suggest(
                &place.name,
                known,
                "known here",
            ));
        }
        Ok(())
    }

    /// Rejects the key that has just set `field`, if the event string gives the field another value.
    fn agree_with_string(&self, field: Field, name: &str, key: &Node) -> Parsed<()> {
        let Some((syntax, _)) = self.syntax.as_ref().filter(|_| !ADDED_UP.contains(&field)) else { return Ok(()) };
        let given = self.settings.last().map(|(_, amount)| amount);
        let differs = |stated: &&Stated| {
            let is_same = stated.field == field && stated.value.map(Amount::Number).as_ref() == given;
            stated.field.position == field.position && !is_same
        };
        match syntax.stated.iter().find(differs) {
            Some(stated) => {
                Err(Problem::conflict(key, format!("`{name}` contradicts {}", stated.by)).label("keep one of the two"))
            }
            None => Ok(()),
        }
    }

    /// Moves a `config` field that a key has just set into the event string, if that has PMU terms. The terms are then
    /// written over the key's value.
    fn put_under_terms(&mut self, field: Field, name: &str, key: &Node) -> Parsed<()> {
        let Some((syntax, _)) = &mut self.syntax else { return Ok(()) };
        let has_terms = matches!(&syntax.kind, EventKind::Sysfs { terms, .. } if !terms.is_empty());
        let config = CONFIGS.into_iter().find(|config| config.position == field.position);
        let Some(config) = config.filter(|_| has_terms) else { return Ok(()) };
        let Some((_, Amount::Number(value))) = self.settings.pop() else {
            return Err(Problem::conflict(
                key,
                format!("`{name}` must be a plain number, because `{syntax}` has terms that write to it"),
            ));
        };
        syntax.configs.push((config, value));
        Ok(())
    }

    /// Applies one key. Returns the attr field, if the key gives that field's whole value.
    fn apply(&mut self, name: &str, node: &Node, names: &Names, fit: &Fit) -> Parsed<Option<Field>> {
        let address = || scalar::bits(node).or_else(|_| names.place(node).map(|place| place.address));
        let (field, value) = match name {
            "sample" | "sample_type" => (attr::SAMPLE_TYPE, scalar::mask(node, "sample field", &sample::SET)?),
            "read" | "read_format" => (attr::READ_FORMAT, read_format(node)?),
            "branch_sample_type" => (attr::BRANCH_SAMPLE_TYPE, scalar::mask(node, "kind of branch", &branch::SET)?),
            "sample_regs_user" => return self.registers(attr::SAMPLE_REGS_USER, node, fit).map(Some),
            "sample_regs_intr" => return self.registers(attr::SAMPLE_REGS_INTR, node, fit).map(Some),
            "clockid" => (attr::CLOCKID, scalar::word_or_number(node, "clock", "clock_", CLOCKS)? as u32 as u64),
            "bp_addr" => (attr::BP_ADDR, address()?),
            "sig_data" if !node.as_str().is_some_and(|text| text.starts_with("sysctl.")) => {
                (attr::SIG_DATA, address()?)
            }
            "period" => return self.assign(attr::SAMPLE_PERIOD, node).map(Some),
            "freq" if !matches!(node.kind, Kind::Bool(_)) => {
                self.set(attr::FREQ, 1);
                return self.assign(attr::SAMPLE_FREQ, node).map(Some);
            }
            "size" => (attr::SIZE, scalar::within(0..=ATTR_PAGES * node.pages.page())(node)?),
            "track" => return self.track(node).map(|()| None),
            "bits" => return self.bits(node).map(|()| None),
            "bytes" => return self.bytes(node).map(|()| None),
            _ => return Field::named(name).map(|field| self.assign(field, node)).transpose(),
        };
        let of_string =
            self.syntax.as_ref().filter(|_| ADDED_UP.contains(&field)).map_or(0, |(syntax, _)| syntax.attr.get(field));
        self.set(field, value | of_string);
        Ok(Some(field))
    }

    fn assign(&mut self, field: Field, node: &Node) -> Parsed<Field> {
        let text = scalar::text(node).unwrap_or_default();
        if field.width == 1 {
            self.set(field, scalar::flag(node)?.into());
        } else if let Some(rest) = text.strip_prefix("sysctl.") {
            let (name, plus) = rest.split_at(rest.find(['+', '-']).unwrap_or(rest.len()));
            let plus = if plus.is_empty() { Some(0) } else { parse_number(&plus.replace(' ', "")) };
            let plus = plus.and_then(|plus| i64::try_from(plus).ok());
            let plus = plus.ok_or_else(|| scalar::expected(node, "sysctl.NAME, with an optional + N or - N"))?;
            self.known.set(field, 1);
            self.settings.push((field, Amount::Sysctl { name: sysctl_name(node, name.trim())?, plus }));
        } else {
            self.set(
                field,
                if field.width == 64 { scalar::bits(node)? } else { scalar::within(0..=field.max())(node)? },
            );
        }
        Ok(field)
    }

    /// Parses a register mask, given as a number, or as roles and names.
    fn registers(&mut self, field: Field, node: &Node, fit: &Fit) -> Parsed<Field> {
        if let Ok(mask) = scalar::unsigned(node) {
            if mask != 0 {
                fit.note_number();
            }
            self.set(field, mask);
            return Ok(field);
        }
        let mut mask = 0;
        for item in items(node) {
            let name = scalar::text(item)?;
            let unknown = || Problem::unknown(item, "register", &name, fit::register_words());
            mask |= fit.target.arch().register_bit(fit.register(item, &name)?.ok_or_else(unknown)?).unwrap_or(0);
        }
        self.set(field, mask);
        Ok(field)
    }

    fn track(&mut self, node: &Node) -> Parsed<()> {
        for item in items(node) {
            self.set(scalar::word(item, "sideband bit", "", &SIDEBAND.map(|field| (field.name, field)))?, 1);
        }
        Ok(())
    }

    fn bits(&mut self, node: &Node) -> Parsed<()> {
        for item in items(node) {
            let position = attr::DISABLED.position + scalar::within(0..=63)(item)? as usize;
            self.set(Field { name: "bits", position, width: 1 }, 1);
        }
        Ok(())
    }

    fn bytes(&mut self, node: &Node) -> Parsed<()> {
        for (_, key, bytes) in entries(node)? {
            let start =
                scalar::within(0..=(ATTR_PAGES * key.pages.page()).saturating_sub(items(bytes).len() as u64))(key)?
                    as usize;
            for (offset, byte) in (start..).zip(items(bytes)) {
                self.set(Field { name: "bytes", position: offset * 8, width: 8 }, scalar::within(0..=255)(byte)?);
            }
        }
        Ok(())
    }
}

/// Parses a `read_format`. `time_enabled` and `time_running` are accepted without their prefix `total_`.
fn read_format(node: &Node) -> Parsed<u64> {
    let one = |item| match scalar::text(item).ok().and_then(|name| read::SET.bit(&format!("total_{name}"))) {
        Some(bit) => Ok(bit),
        None => scalar::mask(&item.with(Kind::List(vec![item.clone()])), "read format", &read::SET),
    };
    scalar::unsigned(node).or_else(|_| items(node).iter().try_fold(0, |all, item| Ok(all | one(item)?)))
}

/// Whether a reader of one ring can tell the samples of these two events apart.
pub fn can_share_ring(one: &Attr, other: &Attr) -> bool {
    let samples_here = |attr: &Attr| attr.has(attr::SAMPLE_PERIOD) && !attr.has(attr::AUX_OUTPUT);
    let (fields, other_fields) = (one.get(attr::SAMPLE_TYPE), other.get(attr::SAMPLE_TYPE));
    let same_id_place = fields & sample::ID != 0 && fields == other_fields;
    !samples_here(one) || !samples_here(other) || fields & other_fields & sample::IDENTIFIER != 0 || same_id_place
}

//! The state of a program that is being written, and the small pieces that all its parts use.

use super::c::{self, Block, Condition, File, Identifiers, Section};
use super::checks::Origin;
use super::helpers::{self, Helper};
use super::outline::{Outline, Placed};
use super::variables::{Key, LAST_MEMORY, Memory, Variables};
use super::{Refusal, constants};
use crate::host::plan::Plan;
use perfspec_core::needs::Capability;
use perfspec_core::spec::Spec;
use perfspec_core::spec::events::{Cpus, EventSpec, Output};
use perfspec_core::spec::syntax::scalar::errno_name;
use perfspec_records::abi::{Attr, attr, event_names};
use perfspec_workloads::OneOf;
use perfspec_workloads::code::Function;
use perfspec_workloads::script::{Action, MAIN_TASK};
use std::collections::{BTreeMap, BTreeSet};

/// Fixed regions start here, which is free on every architecture, also with 32 bits.
const LOW_ARENA: u64 = 0x6000_0000;

/// The types of the events that need the CPU's own PMU.
const CORE_TYPES: [u64; 3] = [event_names::TYPE_HARDWARE, event_names::TYPE_CACHE, event_names::TYPE_RAW];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Standalone,
    Kselftest,
}

pub struct Writer<'a> {
    pub spec: &'a Spec,
    pub plan: &'a Plan,
    pub outline: &'a Outline<'a>,
    pub style: Style,
    pub file: File,
    pub variables: Variables,
    /// The address space of the code that is being written.
    pub memory: Memory,
    /// The built-in functions that the program must really have, because a check or an event names them.
    pub named_functions: BTreeSet<&'static str>,
    /// The events whose rings the checks read.
    pub read_rings: BTreeSet<usize>,
    /// Whether a check may run for more rows than it should print.
    pub checks_many_rows: bool,
    /// What the checks that are being written stand for.
    pub origin: Option<Origin>,
    /// The checks so far, each with the start of what it prints.
    pub checks: Vec<(String, Origin)>,
    /// What is true of the row that is being checked, and so needs no check.
    pub assumed: Condition,
    /// The registers whose values the checks look at.
    pub checked_registers: BTreeSet<&'static str>,
    /// Whether the program has assembly or numbers that are right only on the spec's architecture.
    pub is_for_one_arch: bool,
    /// The names of the structs, macros and functions that were made for this case, by their text.
    defined: BTreeMap<String, String>,
    tags: Identifiers,
    /// The tags of the structs that are members of `union record`.
    pub record_structs: Vec<String>,
    /// The names of the attrs and of the regions with fixed addresses.
    pub attrs: BTreeMap<usize, String>,
    regions: BTreeMap<usize, String>,
    /// The number of regions that the steps so far have mapped.
    pub mapped: usize,
}

impl<'a> Writer<'a> {
    pub fn new(spec: &'a Spec, plan: &'a Plan, outline: &'a Outline<'a>, style: Style, shared: BTreeSet<Key>) -> Self {
        let mut file = File::default();
        file.includes.extend(["linux/perf_event", "unistd"]);
        let mut variables = Variables::sharing(shared);
        helpers::LIKE_VARIABLES.iter().for_each(|helper| _ = variables.identifiers.unique(helper.name));
        Writer {
            spec,
            plan,
            outline,
            style,
            file,
            variables,
            memory: LAST_MEMORY,
            named_functions: BTreeSet::new(),
            read_rings: BTreeSet::new(),
            checks_many_rows: false,
            origin: None,
            checks: Vec::new(),
            assumed: Condition::TRUE,
            checked_registers: BTreeSet::new(),
            is_for_one_arch: false,
            defined: BTreeMap::new(),
            tags: Identifiers::default(),
            record_structs: Vec::new(),
            attrs: BTreeMap::new(),
            regions: BTreeMap::new(),
            mapped: 0,
        }
    }

    pub fn include(&mut self, headers: &[&'static str]) {
        self.file.includes.extend(headers);
    }

    /// Adds a helper to the program, and returns its name.
    pub fn helper(&mut self, helper: &Helper) -> &'static str {
        if [helpers::MUST.name, helpers::MUST_FAIL.name].contains(&helper.name) {
            self.add_give_up();
        }
        helper.uses.iter().for_each(|used| _ = self.helper(used));
        self.include(helper.includes);
        self.file.add(Section::Helpers, helper.name, with_tabs(helper.text));
        helper.name
    }

    /// Writes a call of a helper.
    pub fn call(&mut self, helper: &Helper, arguments: &[&str]) -> String {
        format!("{}({})", self.helper(helper), arguments.join(", "))
    }

    /// Adds the macro that ends the program after a failed call. It skips where `run` would.
    fn add_give_up(&mut self) {
        let mut excuses = Vec::new();
        if !self.spec.script.effects().drops_privilege {
            excuses.push(("!geteuid() || (errno != EACCES && errno != EPERM)".to_owned(), "root".to_owned()));
        }
        let is_optional = |need: &Capability| need.is_of_pmu() || *need == Capability::Breakpoints;
        let is_of_core = |event: usize| CORE_TYPES.contains(&self.attr(event).get(attr::TYPE));
        let has_core_event =
            (0..self.spec.events.len()).any(|event| is_of_core(event) && self.outline.opens(self.spec, event));
        if has_core_event || self.plan.claims.pmu || self.plan.needs.iter().any(is_optional) {
            excuses.push(("errno != ENOENT && errno != EOPNOTSUPP".to_owned(), "other hardware".to_owned()));
        }
        if !self.spec.names.cgroups.is_empty() {
            excuses.push(("errno != ENOENT".to_owned(), "cgroups with the perf_event controller".to_owned()));
        }
        if let Some(since) = &self.spec.since {
            let is_older = self.call(&helpers::IS_OLDER, &[&c::string(since.to_string())]);
            excuses.push((format!("!errno || !{is_older}"), format!("Linux {since}")));
        }
        let mut lines = Vec::from_iter(
            excuses.iter().map(|(condition, what)| self.call(&helpers::NEED, &[condition, &c::string(what)])),
        );
        lines.push("errx(1, \"FAIL: %s: expected %s, got %m\", call, wanted)".to_owned());
        self.include(&["err", "errno"]);
        let text = format!("#define {}(call, wanted) ({})", helpers::GIVE_UP, lines.join(", \\\n\t"));
        self.file.add(Section::Helpers, helpers::GIVE_UP, text);
    }

    pub fn must(&mut self, call: &str) -> String {
        self.call(&helpers::MUST, &[call])
    }

    /// Writes a call that must succeed, or fail with one of these errnos.
    pub fn checked_call(&mut self, call: &str, fails: Option<OneOf>) -> String {
        let Some(errnos) = fails else { return self.must(call) + ";" };
        let named = |errno: i32| Some(errno_name(errno)).filter(|name| !name.contains(' ') && name != "ENOTSUPP");
        let how =
            errnos.numbers().map(|errno| Condition::compare("errno", "==", named(errno).unwrap_or(errno.to_string())));
        self.call(&helpers::MUST_FAIL, &[call, &Condition::any(how).to_string()]) + ";"
    }

    /// Makes the program skip unless the condition holds. `what` completes the sentence "this needs".
    pub fn need(&mut self, condition: &str, what: &str, block: &mut Block) {
        match self.style {
            Style::Standalone => block.line(self.call(&helpers::NEED, &[condition, &c::string(what)]) + ";"),
            Style::Kselftest => {
                let lacks = condition.strip_prefix('!').filter(|rest| c::operand(rest) == **rest);
                let lacks = lacks.map_or_else(|| format!("!{}", c::operand(condition)), str::to_owned);
                let message = c::string(format!("this needs {}", what.replace('%', "%%")));
                block.nest(format!("if ({lacks})"), Block::of(format!("SKIP(return, {message});")));
            }
        }
    }

    /// Defines the constants in this expression that older headers lack, and returns the expression.
    pub fn with_constants(&mut self, expression: String) -> String {
        for (name, value) in constants::NEWER.into_iter().filter(|(name, _)| expression.contains(name)) {
            self.file.add(Section::Constants, name, format!("#define {name} {value} /* Older headers lack it. */"));
        }
        expression
    }

    /// Declares a struct unless there is one with these members, and returns its tag. If `tag` is taken, the new tag
    /// starts with `owner`.
    pub fn structure(&mut self, owner: &str, tag: &str, members: &[String]) -> String {
        let key = c::aggregate(&format!("struct {tag}"), members);
        if let Some(known) = self.defined.get(&key) {
            return known.clone();
        }
        let is_taken = self.file.has(Section::Types, tag);
        let tag = if is_taken { self.tags.make(owner, tag) } else { tag.to_owned() };
        self.file.add(Section::Types, &tag, c::aggregate(&format!("struct {tag}"), members));
        self.defined.insert(key, tag.clone());
        tag
    }

    /// Defines a macro or a function unless the program has the same one, and returns its name. `text` makes the
    /// definition for a name.
    pub fn define(&mut self, section: Section, wish: &str, text: impl Fn(&str) -> String) -> String {
        let name = self.defined.entry(text(wish)).or_insert_with(|| self.variables.identifiers.unique(wish)).clone();
        self.file.add(section, &name, text(&name));
        name
    }

    pub fn declare(&mut self, key: Key, name: (&str, &str), kind: &str) -> String {
        self.variables.declare(key, self.memory, name, kind)
    }

    /// Returns the variable that a program has at most once.
    pub fn single(&mut self, name: &'static str, kind: &str) -> String {
        self.declare(Key::Single(name), (name, ""), kind)
    }

    /// Returns a variable, if something has asked for it.
    pub fn wanted(&mut self, key: Key) -> Option<String> {
        self.variables.get(&key, self.memory)
    }

    pub fn attr(&self, event: usize) -> &'a Attr {
        &self.plan.events[event].described.attr
    }

    /// Lists the CPUs of an event's file descriptors.
    pub fn cpus(&self, event: usize) -> &'a [i32] {
        if self.spec.events[event].cpus == Cpus::Each {
            &self.outline.cpus
        } else {
            &self.plan.config.events[event].cpus
        }
    }

    /// Returns a variable that belongs to one of an event's file descriptors.
    pub fn of_part(&mut self, key: Key, (event, part): (usize, usize), suffix: &str, kind: &str) -> String {
        let (name, cpus) = (&self.spec.events[event].name, self.cpus(event));
        let suffix = if cpus.len() > 1 { format!("cpu{}_{suffix}", cpus[part]) } else { suffix.to_owned() };
        self.declare(key, (name, &suffix), kind)
    }

    pub fn fd(&mut self, event: usize, part: usize) -> String {
        self.of_part(Key::Fd(event, part), (event, part), "fd", "int")
    }

    /// Returns the event's file descriptor for this CPU, or else its first.
    pub fn fd_on(&mut self, event: usize, cpu: i32) -> String {
        self.fd(event, self.cpus(event).iter().position(|&own| own == cpu).unwrap_or(0))
    }

    pub fn ring(&mut self, event: usize, part: usize) -> String {
        self.of_part(Key::Ring(event, part), (event, part), "ring", "struct perf_event_mmap_page *")
    }

    /// Whether the event writes records. A leader gets the THROTTLE records of its whole group.
    pub fn writes_records(&self, event: usize) -> bool {
        let is_throttled =
            |own: &EventSpec| own.leader == Some(event) && own.attr.is_statistical() && own.attr.writes_records();
        self.spec.events[event].attr.writes_records() || self.spec.events.iter().any(is_throttled)
    }

    /// Returns the number of data pages. A size that the spec leaves open has room for what libc does after a fork.
    pub fn ring_pages(&self, event: usize) -> u64 {
        let is_open = matches!(self.spec.events[event].output, Output::Ring(ring) if ring.pages.is_none());
        let forks = self.spec.script.effects().forks && !self.outline.shares_memory;
        self.plan.events[event].pages.max(if is_open && forks { 16 } else { 0 })
    }

    /// Counts how often steps drain the event's ring.
    pub fn drains(&self, event: usize) -> u64 {
        let is_own = |placed: &&Placed| matches!(placed.step.action, Action::Drain { event: own } if self.spec.ring_owner(own) == event);
        self.outline.steps.iter().filter(is_own).map(|placed| placed.runs).sum()
    }

    pub fn tid(&mut self, task: usize) -> String {
        if task == MAIN_TASK && self.memory == LAST_MEMORY && self.outline.tasks.len() == 1 {
            return "getpid()".to_owned();
        }
        self.declare(Key::Tid(task), (&self.spec.names.tasks[task], "tid"), "pid_t")
    }

    pub fn scratch_file(&mut self, file: usize) -> String {
        self.declare(Key::File(file), (&self.spec.names.files[file].name, "file"), "int")
    }

    /// Returns a pointer to the start of a region.
    pub fn region(&mut self, index: usize) -> String {
        let region = &self.spec.names.regions[index];
        if !self.outline.has_fixed_addresses {
            return self.declare(Key::Region(index), (&region.name, "mem"), "char *");
        }
        let name = self.regions.entry(index).or_insert_with(|| self.variables.identifiers.make(&region.name, "mem"));
        let address = region.span.start - self.spec.target.facts().arena.start + LOW_ARENA;
        self.file.add(Section::Data, name, format!("static char *const {name} = (char *){address:#x};"));
        name.clone()
    }

    /// Returns a pointer for an address in one of the spec's regions. The region that was mapped there last is used.
    pub fn address(&mut self, address: u64) -> Result<String, Refusal> {
        let regions = &self.spec.names.regions;
        let is_there = |index: &usize| regions[*index].span.holds(address);
        let index = (0..self.mapped).rev().chain(self.mapped..regions.len()).find(is_there);
        let index = index.ok_or_else(|| Refusal::of(format!("the address {address:#x}, which is in no region")))?;
        Ok(c::sum(&self.region(index), address - regions[index].span.start))
    }

    /// Writes a 64-bit word of the spec, which may be an address in a region.
    pub fn word(&mut self, word: u64) -> Result<String, Refusal> {
        if self.spec.target.facts().arena.contains(&word) {
            return Ok(format!("(unsigned long){}", self.address(word)?));
        }
        Ok(if (word as i64) < 0 && (word as i64) > -4096 { format!("{}L", word as i64) } else { c::number(word) })
    }

    /// Returns the name of the built-in function that starts at this offset, and makes sure that the program has it.
    pub fn function(&mut self, offset: u64) -> Result<&'static str, Refusal> {
        let function = Function::at(offset);
        let name = function_name(function);
        if offset != function.offset() {
            return Err(Refusal::of(format!("a label or an offset in the machine code of `{name}`")));
        } else if [Function::SYSCALL, Function::CHASE, Function::ZIGZAG].contains(&function) {
            return Err(Refusal::of(format!("an address in the built-in function `{name}`")));
        }
        self.named_functions.insert(name);
        Ok(name)
    }
}

/// Names a built-in function in C, where `gamma` belongs to the maths library.
pub fn function_name(function: Function) -> &'static str {
    Some(function.name()).filter(|&name| name != "gamma").unwrap_or("gamma_")
}

/// Turns each four spaces at the start of a line into a tab.
pub fn with_tabs(text: &str) -> String {
    let line = |line: &str| {
        let tabs = (line.len() - line.trim_start().len()) / 4;
        format!("{}{}\n", "\t".repeat(tabs), &line[4 * tabs..])
    };
    text.lines().map(line).collect()
}

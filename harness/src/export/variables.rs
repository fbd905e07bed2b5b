//! A program's variables. The checks ask for what they need, and the steps then store only that.

use super::c::{self, File, Identifiers, Section};
use std::collections::{BTreeMap, BTreeSet};

/// What a variable holds. A pair of numbers is an event and one of its file descriptors.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Fd(usize, usize),
    Id(usize, usize),
    Ring(usize, usize),
    /// The records that were copied out of a ring.
    Drained(usize, usize),
    DrainedSize(usize, usize),
    /// The head of a backward ring when it was last drained.
    SeenHead(usize, usize),
    /// The ring's head at a mark.
    HeadAt(usize, usize, String),
    PageAt(usize, usize, String),
    /// An event's last read.
    Counter(usize, usize),
    /// The size of that read, which is 0 for a pinned event that could not be scheduled.
    CounterSize(usize),
    Epoll(usize),
    /// The file descriptor of a tracepoint event's format file.
    Format(usize),
    /// A tracepoint's id, if it must be looked up before the program gives up its privilege.
    Tracepoint(usize),
    /// One of the results of the step with this id.
    Result(u32, Outcome),
    /// How often a step in a loop has run.
    Runs(u32),
    /// A clock's reading at a mark.
    Time(String, i32),
    Tid(usize),
    /// The wait status of a child process.
    Status(usize),
    Gate(usize),
    Region(usize),
    File(usize),
    Bpf(usize),
    /// Something that a check counts or sums, by a number of its own.
    Total(usize),
    /// A variable that a program has at most once, by its name.
    Single(&'static str),
}

impl Key {
    pub fn is_time(&self) -> bool {
        matches!(self, Key::Time(..) | Key::Result(_, Outcome::WallTime | Outcome::CpuTime))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// What a read of this file descriptor gave.
    Read(usize),
    Returned,
    /// The words that an argument points to.
    Data,
    WallTime,
    CpuTime,
}

/// Identifies an address space. The checks run in [`LAST_MEMORY`].
pub type Memory = usize;
pub const LAST_MEMORY: Memory = 0;

/// The name of the pointer to the variables that several address spaces use.
pub const SHARED: &str = "shared";

struct Variable {
    name: String,
    kind: String,
    /// The part of the declarator that follows the name, such as `[8]`.
    dimensions: String,
    used_in: BTreeSet<Memory>,
}

#[derive(Default)]
pub struct Variables {
    all: BTreeMap<Key, Variable>,
    shared: BTreeSet<Key>,
    pub identifiers: Identifiers,
}

impl Variables {
    /// Starts a program in which these variables are in shared memory.
    pub fn sharing(shared: BTreeSet<Key>) -> Variables {
        Variables { shared, ..Variables::default() }
    }

    /// Returns the expression for a variable, and declares the variable if it is new. An empty suffix leaves the name
    /// as it is.
    pub fn declare(&mut self, key: Key, memory: Memory, (name, suffix): (&str, &str), kind: &str) -> String {
        self.all.entry(key.clone()).or_insert_with(|| {
            let (kind, dimensions) = kind.split_at(kind.find('[').unwrap_or(kind.len()));
            let name =
                if suffix.is_empty() { self.identifiers.unique(name) } else { self.identifiers.make(name, suffix) };
            Variable { name, kind: kind.to_owned(), dimensions: dimensions.to_owned(), used_in: BTreeSet::new() }
        });
        self.get(&key, memory).unwrap_or_default()
    }

    /// Returns the expression for a variable, if something has asked for it.
    pub fn get(&mut self, key: &Key, memory: Memory) -> Option<String> {
        let variable = self.all.get_mut(key)?;
        variable.used_in.insert(memory);
        Some(if self.shared.contains(key) { format!("{SHARED}->{}", variable.name) } else { variable.name.clone() })
    }

    pub fn keys(&self) -> Vec<Key> {
        self.all.keys().cloned().collect()
    }

    pub fn has(&self, key: &Key) -> bool {
        self.all.contains_key(key)
    }

    pub fn has_shared(&self) -> bool {
        !self.shared.is_empty()
    }

    /// Lists the variables that more than one address space uses.
    pub fn crossing(&self) -> BTreeSet<Key> {
        self.all.iter().filter(|(_, variable)| variable.used_in.len() > 1).map(|(key, _)| key.clone()).collect()
    }

    pub fn add_to(&self, file: &mut File) {
        let mut members: Vec<(&str, Vec<String>)> = Vec::new();
        for (key, Variable { name, kind, dimensions, .. }) in &self.all {
            let (kind, star) = kind.strip_suffix(" *").map_or((&**kind, ""), |kind| (kind, "*"));
            if self.shared.contains(key) {
                let declarator = format!("{star}{name}{dimensions}");
                match members.iter_mut().find(|(own, _)| *own == kind) {
                    Some((_, all)) => all.push(declarator),
                    None => members.push((kind, vec![declarator])),
                }
            } else {
                file.add(Section::Variables, name, format!("{kind}\t{star}{name}{dimensions}"));
            }
        }
        if self.has_shared() {
            let members = Vec::from_iter(members.iter().map(|(kind, all)| format!("{kind} {}", all.join(", "))));
            file.add(Section::Types, SHARED, c::aggregate(&format!("struct {SHARED}"), &members));
            file.add(Section::Variables, SHARED, format!("struct {SHARED}\t*{SHARED}"));
        }
    }
}

//! Turns a program's opens into a spec's events. The copies of an event for each CPU or thread become one.

use super::attr_keys;
use super::naming::{EventString, Naming, generic_name};
use super::opens::{Mapping, Opened, is_dummy};
use super::value::{Keys, Value};
use crate::host::machine::Machine;
use perfspec_core::spec::events::{SIDEBAND, can_share_ring};
use perfspec_core::spec::syntax::scalar::errno_name;
use perfspec_records::abi::attr::{self, Attr};
use perfspec_records::abi::bits::open_flag;
use perfspec_records::text::counted;
use perfspec_workloads::script::EVENT_SIGNALS;
use std::collections::BTreeSet;

pub struct Event<'a> {
    pub name: String,
    /// The opens of the event. The calls on the first stand for those on the others.
    pub copies: Vec<&'a Opened<'a>>,
    pub leader: Option<usize>,
    pub string: Option<EventString>,
    /// How often the program opened the event anew after closing it.
    reopened: usize,
}

/// An event as the draft has it.
pub struct Written {
    pub name: String,
    pub remarks: Vec<String>,
    pub keys: Keys,
    pub has_ring: bool,
}

pub fn merge<'a>(opens: &'a [Opened<'a>], naming: &Naming) -> Vec<Event<'a>> {
    let mut events: Vec<Event> = Vec::new();
    for open in opens {
        let leader = open.call.leader.and_then(|leader| position(&events, leader));
        let is_alike = |event: &&mut Event| {
            let first = event.first();
            (&first.call.attr, first.errno, first.filter) == (&open.call.attr, open.errno, open.filter)
                && (first.task().is_some(), first.call.cpu < 0) == (open.task().is_some(), open.call.cpu < 0)
                && (event.leader == leader || open.call.leader.is_some() && leader.is_none())
        };
        let is_in_its_place = |copy: &&&Opened| (copy.task(), copy.call.cpu) == (open.task(), open.call.cpu);
        let is_gone = |copy: &&Opened| copy.errno.is_some() || copy.closed.is_some_and(|closed| closed < open.index);
        let has_room = |event: &&mut Event| event.copies.iter().find(is_in_its_place).is_none_or(is_gone);
        match events.iter_mut().filter(is_alike).find(has_room) {
            Some(event) if event.copies.iter().any(|copy| is_in_its_place(&copy)) => event.reopened += 1,
            Some(event) => event.copies.push(open),
            None => {
                let string = naming.event_string(&open.call.attr, open.probed);
                let name = new_name(&open.call.attr, string.as_ref(), &events);
                events.push(Event { name, copies: vec![open], leader, string, reopened: 0 });
            }
        }
    }
    events
}

/// Finds the event that an open belongs to.
pub fn position(events: &[Event], open: usize) -> Option<usize> {
    events.iter().position(|event| event.copies.iter().any(|copy| copy.index == open))
}

fn new_name(attr: &Attr, string: Option<&EventString>, events: &[Event]) -> String {
    let stem = match string.map(|string| string.stem.clone()).or_else(|| generic_name(attr)) {
        _ if is_dummy(attr) && attr.has(attr::MMAP) => "tracking".to_owned(),
        Some(stem) if stem.starts_with(|first: char| first.is_ascii_alphabetic()) => {
            stem.replace(|symbol: char| !symbol.is_ascii_alphanumeric(), "_")
        }
        _ => "event".to_owned(),
    };
    let mut names = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}_{number}")));
    names.find(|name| events.iter().all(|event| event.name != *name)).unwrap_or(stem)
}

impl<'a> Event<'a> {
    pub fn first(&self) -> &'a Opened<'a> {
        self.copies[0]
    }

    pub fn attr(&self) -> &'a Attr {
        &self.first().call.attr
    }

    fn cpus(&self) -> BTreeSet<i32> {
        self.copies.iter().map(|copy| copy.call.cpu).collect()
    }

    /// Returns the event's CPUs as a spec numbers them, unless it is on all of them or follows a task anywhere.
    pub fn some_cpus(&self, machine: &Machine) -> Option<Vec<u64>> {
        let own = self.cpus();
        let usable = (0..).zip(machine.cpus()).filter(|(_, cpu)| own.contains(&cpu.cast_signed()));
        let indexes: Vec<u64> = usable.map(|(index, _)| index).collect();
        let is_some = !own.contains(&-1) && indexes.len() < machine.cpus().len();
        is_some.then(|| if indexes.is_empty() { vec![0] } else { indexes })
    }

    fn mapping(&self) -> Option<Mapping> {
        self.copies.iter().find_map(|copy| copy.ring)
    }

    /// `starts_itself` says that perfspec enables the event in place of a step, and `has_command` that the workload
    /// executes a program.
    pub fn written(&self, all: &[Event], starts_itself: bool, has_command: bool, machine: &Machine) -> Written {
        let (first, mut attr) = (self.first(), self.attr().clone());
        let mut remarks = Vec::from_iter(self.string.as_ref().and_then(|string| string.remark.clone()));
        let ring = self.ring(all, &mut attr, &mut remarks);
        let aux = self.aux(&mut attr);
        let has_ring = ring.as_ref().is_some_and(|ring| *ring != [("pages", Value::text("none"))]);

        let mut keys = attr_keys::keys(&attr, self.string.as_ref(), machine.arch);
        keys.extend(self.leader.map(|leader| ("group", Value::text(&all[leader].name))));
        let is_as_leader = |leader: usize| {
            all[leader].cpus() == self.cpus() && all[leader].first().task().is_some() == first.task().is_some()
        };
        if !self.leader.is_some_and(is_as_leader) {
            keys.extend(self.target(has_ring, machine).map(|target| ("target", Value::map(target))));
        }
        match (attr.has(attr::DISABLED), self.leader) {
            (true, _) if !starts_itself => keys.push(("start", Value::text("disabled"))),
            (false, None) => keys.push(("start", Value::text("open"))),
            _ => {}
        }
        keys.extend(ring.map(|ring| ("ring", Value::short("pages", ring))));
        keys.extend(aux.map(|aux| ("aux", Value::map(aux))));
        keys.extend(first.filter.map(|filter| ("filter", Value::text(filter))));
        keys.extend(self.signal(has_command, &mut remarks).map(|signal| ("signal", Value::text(signal))));
        // The task that opens the events also executes the program, and must keep them.
        let flags = first.call.flags & !(open_flag::PID_CGROUP | if has_command { open_flag::FD_CLOEXEC } else { 0 });
        keys.extend((flags != 0).then(|| ("flags", Value::words(open_flag::SET.names(flags)))));
        keys.extend(first.errno.map(|errno| ("fails", Value::text(errno_name(errno)))));

        if attr.get(attr::SIG_DATA) > u32::MAX.into() {
            remarks.push("If `sig_data` was an address in the program, it points to nothing here.".to_owned());
        }
        if first.is_on_cgroup() {
            remarks.push("The program limited this event to a cgroup, and here it sees every task.".to_owned());
        }
        if self.reopened > 0 && first.errno.is_none() {
            remarks
                .push(format!("The program closed this event and opened it again {}.", counted(self.reopened, "time")));
        }
        Written { name: self.name.clone(), remarks, keys, has_ring }
    }

    fn target(&self, has_ring: bool, machine: &Machine) -> Option<Keys> {
        let first = self.first();
        let is_absent = first.call.cpu < -1 || first.call.cpu >= machine.first_absent_cpu();
        let cpus = match self.some_cpus(machine) {
            _ if is_absent => ("raw_cpu", Value::number(first.call.cpu)),
            _ if first.call.cpu == -1 => return first.task().is_none().then(|| vec![("raw_pid", Value::number(-1))]),
            Some(indexes) => ("cpus", Value::List(indexes.into_iter().map(Value::number).collect())),
            // Such an event is opened on each CPU by default.
            None if first.task().is_some() && has_ring && self.attr().has(attr::INHERIT) => return None,
            None => ("cpus", Value::text("all")),
        };
        Some(first.task().map(|_| ("task", Value::text("main"))).into_iter().chain([cpus]).collect())
    }

    /// Returns the keys of `ring`, and clears the bit of the attr that they imply.
    fn ring(&self, all: &[Event], attr: &mut Attr, remarks: &mut Vec<String>) -> Option<Keys> {
        let first = self.first();
        let owner = first.output.and_then(|output| position(all, output)).map(|owner| &all[owner]);
        let owner = owner.filter(|owner| owner.name != self.name);
        if let Some(owner) = owner {
            let is_earlier = owner.first().index < first.index && owner.mapping().is_some();
            if is_earlier && owner.cpus() == self.cpus() && can_share_ring(attr, owner.attr()) {
                return Some(vec![("with", Value::text(&owner.name))]);
            }
            remarks
                .push(format!("The program sent these records to the ring of `{}`, which a spec cannot.", owner.name));
        }
        let Some(Mapping { pages, is_read_only }) = self.mapping().or_else(|| owner?.mapping()) else {
            let writes =
                [attr::SAMPLE_PERIOD, attr::INHERIT_STAT].iter().chain(&SIDEBAND).any(|&field| attr.has(field));
            return (writes && first.errno.is_none()).then(|| vec![("pages", Value::text("none"))]);
        };
        let mut keys = vec![("pages", Value::number(pages))];
        if is_read_only && attr.has(attr::WRITE_BACKWARD) {
            attr.set(attr::WRITE_BACKWARD, 0);
            keys.push(("overwrite", Value::Flag(true)));
        } else if is_read_only {
            keys.push(("read_only", Value::Flag(true)));
        }
        Some(keys)
    }

    /// Returns the keys of `aux`, and clears the field of the attr that they set.
    fn aux(&self, attr: &mut Attr) -> Option<Keys> {
        let Mapping { pages, is_read_only } = self.copies.iter().find_map(|copy| copy.aux)?;
        let mut keys =
            vec![("pages", Value::number(pages)), ("watermark", Value::number(attr.get(attr::AUX_WATERMARK)))];
        keys.extend(is_read_only.then_some(("snapshot", Value::Flag(true))));
        attr.set(attr::AUX_WATERMARK, 0);
        Some(keys)
    }

    fn signal(&self, has_command: bool, remarks: &mut Vec<String>) -> Option<&'static str> {
        let first = Some(self.first()).filter(|first| first.is_async)?;
        if has_command {
            remarks.push("The profiler got a signal at each wakeup, which would kill the program here.".to_owned());
            return None;
        }
        let signal = first.signal.filter(|&signal| signal != 0).unwrap_or(libc::SIGIO);
        let known = EVENT_SIGNALS.iter().find(|(_, known)| *known == signal).map(|(name, _)| *name);
        known.or_else(|| {
            let name = if signal >= libc::SIGRTMIN() { "SIGRT" } else { "SIGIO" };
            remarks.push(format!("The program asked for signal {signal}, and {name} stands in for that."));
            Some(name)
        })
    }
}

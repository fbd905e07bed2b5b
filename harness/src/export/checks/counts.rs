//! The struct into which an event's counts are read, which follows its `read_format`.

use super::value::{INDEX, Value};
use crate::export::Refusal;
use crate::export::c;
use crate::export::outline::is_raw_open;
use crate::export::writer::Writer;
use perfspec_records::abi::attr;
use perfspec_records::abi::bits::read;

/// The members that a format has: those outside the list of a group's members, and those inside it.
struct Format {
    head: Vec<&'static str>,
    each: Option<Vec<&'static str>>,
}

impl Writer<'_> {
    fn format(&self, event: usize) -> Format {
        let bits = self.attr(event).get(attr::READ_FORMAT);
        let named = |all: [(u64, &'static str); 2]| {
            all.into_iter().filter(move |(bit, _)| bits & bit != 0).map(|(_, name)| name)
        };
        let times = named([(read::TOTAL_TIME_ENABLED, "time_enabled"), (read::TOTAL_TIME_RUNNING, "time_running")]);
        let own = named([(read::ID, "id"), (read::LOST, "lost")]);
        match bits & read::GROUP {
            0 => Format { head: ["value"].into_iter().chain(times).chain(own).collect(), each: None },
            _ => Format {
                head: ["nr"].into_iter().chain(times).collect(),
                each: Some(["value"].into_iter().chain(own).collect()),
            },
        }
    }

    /// Counts the events that a group could have, including those that raw calls open.
    fn most_members(&self) -> usize {
        let raw = self.outline.steps.iter().filter(|placed| is_raw_open(self.spec, &placed.step.action));
        self.spec.events.len() + raw.map(|placed| placed.runs as usize).sum::<usize>()
    }

    pub fn counts_size(&self, event: usize) -> usize {
        let Format { head, each } = self.format(event);
        8 * (head.len() + each.map_or(0, |each| each.len() * self.most_members()))
    }

    pub fn is_group_read(&self, event: usize) -> bool {
        self.format(event).each.is_some()
    }

    /// Returns the C type of the event's counts.
    pub fn counts_type(&mut self, event: usize) -> Result<String, Refusal> {
        if read::SET.unknown(self.attr(event).get(attr::READ_FORMAT)) != 0 {
            return Err(Refusal::of("an unknown bit of `read_format`"));
        }
        let Format { head, each } = self.format(event);
        if head.len() == 1 && each.is_none() {
            return Ok("__u64".to_owned());
        }
        let values =
            each.map(|each| format!("struct {{ __u64 {}; }} values[{}]", each.join(", "), self.most_members()));
        let members = Vec::from_iter([format!("__u64 {}", head.join(", "))].into_iter().chain(values));
        Ok(format!("struct {}", self.structure(&self.spec.events[event].name, "counts", &members)))
    }

    /// Describes the sum of these reads of one event, as a run sums the reads of its file descriptors.
    pub fn counts(&self, event: usize, reads: &[String]) -> Value {
        let Format { head, each } = self.format(event);
        let is_bare = head.len() == 1 && each.is_none();
        let member = |owner: &str, name: &&str| {
            let summed = if ["id", "nr"].contains(name) { &reads[..1] } else { reads };
            let each = summed.iter().map(|read| if is_bare { read.clone() } else { format!("{read}.{owner}{name}") });
            ((*name).to_owned(), Value::Number(c::operand(&Vec::from_iter(each).join(" + "))))
        };
        let mut members: Vec<_> = head.iter().map(|name| member("", name)).collect();
        if let Some(each) = each {
            let item = Value::Members(each.iter().map(|name| member(&format!("values[{INDEX}]."), name)).collect());
            members.push(("values".to_owned(), Value::list(format!("{}.nr", reads[0]), item)));
        }
        let lacking = ["value", "nr", "time_enabled", "time_running", "id", "lost", "values"]
            .map(|name| (name.to_owned(), Value::Absent));
        Value::Members(members.into_iter().chain(lacking).collect())
    }
}

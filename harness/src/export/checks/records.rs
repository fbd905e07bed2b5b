//! Finds the fields of records: in the header, in the body of each type, and in the trailer.

use super::value::{Coding, Value};
use crate::export::Refusal;
use crate::export::c::{self, Block, Condition, Section};
use crate::export::writer::Writer;
use perfspec_core::spec::expect::{Path, PathPart};
use perfspec_records::abi::attr::{self, Attr};
use perfspec_records::abi::bits::sample as bit;
use perfspec_records::abi::{fields, misc, record_type as kind};

pub(super) const HEADER: &str = "struct perf_event_header header";

/// A record that a loop has reached.
#[derive(Clone)]
pub struct Record {
    pub event: usize,
    /// The pointer to the record.
    pub at: String,
    /// The types that it can have.
    pub kinds: Vec<u32>,
    /// Whether the program has tested that it has one of these types.
    pub is_tested: bool,
}

/// The members of a type of record, after its header. They have the names of the spec's fields.
fn body(record_type: u32) -> &'static [&'static str] {
    const TASK: &str = "__u32 pid, tid";
    const SPAN: &str = "__u64 addr, len, pgoff";
    match record_type {
        kind::MMAP => &[TASK, SPAN, "char filename[]"],
        kind::MMAP2 => {
            &[TASK, SPAN, "__u32 maj, min", "__u64 ino, ino_generation", "__u32 prot, flags", "char filename[]"]
        }
        kind::LOST => &["__u64 id, lost"],
        kind::LOST_SAMPLES => &["__u64 lost"],
        kind::COMM => &[TASK, "char comm[]"],
        kind::FORK | kind::EXIT => &["__u32 pid, ppid, tid, ptid", "__u64 time"],
        kind::THROTTLE | kind::UNTHROTTLE => &["__u64 time, id, stream_id"],
        kind::READ | kind::ITRACE_START => &[TASK],
        kind::SWITCH_CPU_WIDE => &["__u32 next_prev_pid, next_prev_tid"],
        kind::NAMESPACES => &[TASK, "__u64 nr_namespaces"],
        kind::KSYMBOL => &["__u64 addr", "__u32 len", "__u16 ksym_type, flags", "char name[]"],
        kind::BPF_EVENT => &["__u16 bpf_type, flags", "__u32 id"],
        kind::CGROUP => &["__u64 id"],
        kind::TEXT_POKE => &["__u64 addr", "__u16 old_len, new_len"],
        kind::CALLCHAIN_DEFERRED => &["__u64 cookie"],
        _ => &[],
    }
}

const TRAILER: [(u64, &str); 6] = [
    (bit::TID, "__u32 pid, tid"),
    (bit::TIME, "__u64 time"),
    (bit::ID, "__u64 id"),
    (bit::STREAM_ID, "__u64 stream_id"),
    (bit::CPU, "__u32 cpu, cpu_reserved"),
    (bit::IDENTIFIER, "__u64 identifier"),
];

/// Lists the names that a line of members declares. An array keeps its brackets.
fn declared(line: &str) -> impl Iterator<Item = &str> {
    line.split([' ', ',']).skip(1).filter(|name| !name.is_empty())
}

/// Joins neighbouring lines that declare only 64-bit numbers.
pub(super) fn joined(members: &[String]) -> Vec<String> {
    let words = |line: &str| line.strip_prefix("__u64 ").filter(|names| !names.contains('[')).map(str::to_owned);
    let runs = members.chunk_by(|one, next| words(one).is_some() && words(next).is_some());
    let join = |run: &[String]| {
        run[1..].iter().filter_map(|line| words(line)).fold(run[0].clone(), |line, more| line + ", " + &more)
    };
    runs.map(join).collect()
}

/// Lists the types of record that an event writes.
pub fn kinds_of(event: &Attr, is_cpu_wide: bool) -> Vec<u32> {
    let has = |all: &[attr::Field]| all.iter().any(|&field| event.has(field));
    let maps = has(&[attr::MMAP, attr::MMAP2, attr::MMAP_DATA]);
    let (samples, tasks) = (has(&[attr::SAMPLE_PERIOD]), maps || has(&[attr::COMM, attr::TASK]));
    let all = [
        (kind::SAMPLE, samples),
        (if has(&[attr::MMAP2]) { kind::MMAP2 } else { kind::MMAP }, maps),
        (kind::COMM, has(&[attr::COMM])),
        (kind::FORK, tasks),
        (kind::EXIT, tasks),
        (kind::READ, has(&[attr::INHERIT_STAT])),
        (if is_cpu_wide { kind::SWITCH_CPU_WIDE } else { kind::SWITCH }, has(&[attr::CONTEXT_SWITCH])),
        (kind::NAMESPACES, has(&[attr::NAMESPACES])),
        (kind::KSYMBOL, has(&[attr::KSYMBOL])),
        (kind::BPF_EVENT, has(&[attr::BPF_EVENT])),
        (kind::CGROUP, has(&[attr::CGROUP])),
        (kind::TEXT_POKE, has(&[attr::TEXT_POKE])),
        (kind::CALLCHAIN_DEFERRED, has(&[attr::DEFER_OUTPUT])),
        (kind::THROTTLE, samples),
        (kind::UNTHROTTLE, samples),
        (kind::LOST, true),
    ];
    all.into_iter().filter(|&(_, is_written)| is_written).map(|(own, _)| own).collect()
}

impl Writer<'_> {
    /// Declares a struct that is a member of `union record`, and returns the member's name.
    pub(super) fn record_struct(&mut self, owner: &str, tag: &str, members: &[String]) -> String {
        let tag = self.structure(owner, tag, members);
        if !self.record_structs.contains(&tag) {
            self.record_structs.push(tag.clone());
        }
        tag
    }

    pub(super) fn declare_record_union(&mut self) {
        let members = self.record_structs.iter().map(|tag| format!("struct {tag} {tag}"));
        let members = Vec::from_iter([HEADER.to_owned()].into_iter().chain(members));
        self.file.add(Section::Types, "record", c::aggregate("union record", &members));
    }

    pub(super) fn type_name(&mut self, record_type: u32) -> String {
        kind::name(record_type)
            .map_or(record_type.to_string(), |name| self.with_constants(format!("PERF_RECORD_{name}")))
    }

    pub(super) fn has_type(&mut self, at: &str, kinds: &[u32]) -> Condition {
        Condition::any(Vec::from_iter(
            kinds.iter().map(|&own| Condition::compare(format!("{at}->header.type"), "==", self.type_name(own))),
        ))
    }

    /// Finds the field that the path starts with.
    pub(super) fn record_field(&mut self, record: &Record, path: &Path) -> Result<Value, Refusal> {
        let at = &record.at;
        let PathPart::Name(name) = &path.parts()[0] else {
            return Value::Bytes { at: format!("(char *){at}"), len: format!("{at}->header.size") }
                .descend(&path.parts()[0]);
        };
        Ok(match name.as_str() {
            "type" => Value::Coded(Coding::RecordType, format!("{at}->header.type")),
            "event" => Value::Word(self.spec.events[record.event].name.clone()),
            "misc" => Value::Number(format!("{at}->header.misc")),
            "cpumode" => Value::Coded(Coding::CpuMode, format!("{at}->header.misc & PERF_RECORD_MISC_CPUMODE_MASK")),
            "task" => {
                let [pid, tid] = [fields::PID, fields::TID].map(|field| self.by_type(record, field.name, path));
                let ((present, pid), (_, tid)) = (self.number_of(pid?)?, self.number_of(tid?)?);
                Value::Task { pid: Some(pid), tid }.only_if(present)
            }
            name => self.by_type(record, name, path)?,
        })
    }

    /// Finds a field in each type that the record can have. Where the types differ, a function picks the right place.
    fn by_type(&mut self, record: &Record, name: &str, path: &Path) -> Result<Value, Refusal> {
        let (mut places, mut lacking): (Vec<(Vec<u32>, Value)>, Vec<u32>) = Default::default();
        for &own in &record.kinds {
            let value = self.field_of_type(record.event, own, name, path, &record.at)?;
            match places.iter_mut().find(|(_, known)| *known == value) {
                _ if value == Value::Absent => lacking.push(own),
                Some((kinds, _)) => kinds.push(own),
                None => places.push((vec![own], value)),
            }
        }
        let having: Vec<u32> = places.iter().flat_map(|(kinds, _)| kinds.clone()).collect();
        let is_everywhere = self.trailer(record.event, name, &record.at).is_some() || name == fields::SAMPLE_ID.name;
        let present = match (record.is_tested || is_everywhere, lacking.len() < having.len()) {
            (true, true) => self.has_type(&record.at, &lacking).negated(),
            _ => self.has_type(&record.at, &having),
        };
        if places.len() <= 1 {
            return Ok(places.pop().map_or(Value::Absent, |(_, value)| value.only_if(present)));
        }
        let is_text = matches!(places[0].1, Value::Text(_));
        places.sort_by_key(|(kinds, _)| kinds.len());
        let (mut body, last) = (Block::default(), places.len() - 1);
        for (index, (kinds, _)) in places.iter().enumerate() {
            let (Value::Number(text) | Value::Text(text)) =
                self.field_of_type(record.event, kinds[0], name, path, "r")?
            else {
                return Err(Refusal::of(format!("`{name}` in several types of record at once")));
            };
            let applies = if index == last { Condition::TRUE } else { self.has_type("r", kinds) };
            body.when(&applies, Block::of(format!("return {text};")));
        }
        let signature =
            |own: &str| format!("static {}{own}(union record *r)", if is_text { "char *" } else { "__u64 " });
        let call = format!(
            "{}({})",
            self.define(Section::Accessors, &format!("{name}_of"), |own| body.function(&signature(own))),
            record.at
        );
        Ok(if is_text { Value::Text(call) } else { Value::Number(call) }.only_if(present))
    }

    fn field_of_type(&mut self, event: usize, own: u32, name: &str, path: &Path, at: &str) -> Result<Value, Refusal> {
        if misc::flags(own).iter().any(|&(flag, _)| flag == name) {
            return Ok(Value::Number(format!("!!({at}->header.misc & PERF_RECORD_MISC_{})", name.to_uppercase())));
        } else if name == fields::UNKNOWN.name {
            return Err(Refusal::of("the field `unknown`"));
        } else if own == kind::SAMPLE {
            return self.sample_field(event, name, path, at);
        } else if name == fields::SAMPLE_ID.name {
            let member = |field: &fields::FieldInfo| {
                (field.name.to_owned(), self.trailer(event, field.name, at).unwrap_or(Value::Absent))
            };
            return Ok(Value::Members(fields::TRAILER.iter().map(member).collect()));
        } else if fields::body(own).iter().all(|field| field.name != name) {
            return Ok(self.trailer(event, name, at).unwrap_or(Value::Absent));
        }
        let mut members = Vec::from_iter([HEADER].iter().chain(body(own)).map(|&line| line.to_owned()));
        if own == kind::READ {
            members.push(format!("{} read", self.counts_type(event)?));
        }
        let tag = match own {
            kind::FORK | kind::EXIT => "task".to_owned(),
            kind::UNTHROTTLE => "throttle".to_owned(),
            _ => kind::label(own).to_lowercase(),
        };
        let owner = format!("{at}->{}.", self.record_struct(&self.spec.events[event].name, &tag, &members));
        // In an MMAP2 record, a build id takes the place of the device and the inode.
        let may_have_id = self.spec.events.iter().any(|event| event.attr.known.has(attr::BUILD_ID));
        let has_id = if may_have_id {
            Condition::compare(format!("{at}->header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID"), "!=", 0)
        } else {
            Condition::Constant(false)
        };
        let is_declared =
            |wanted: &str| body(own).iter().flat_map(|line| declared(line)).any(|member| member == wanted);
        Ok(match name {
            "read" => self.counts(event, &[owner + name]),
            "build_id" => {
                Value::Bytes { at: format!("&{owner}min"), len: format!("*(__u8 *)&{owner}maj") }.only_if(has_id)
            }
            "maj" | "min" | "ino" | "ino_generation" => Value::Number(owner + name).only_if(has_id.negated()),
            _ if is_declared(name) => Value::Number(owner + name),
            _ if is_declared(&format!("{name}[]")) => Value::Text(owner + name),
            _ => return Err(Refusal::of(format!("the field `{name}` of a {} record", kind::label(own)))),
        })
    }

    /// Finds a member of the trailer, if the event's records have it.
    fn trailer(&mut self, event: usize, name: &str, at: &str) -> Option<Value> {
        let attr = self.attr(event);
        let is_sampled =
            |&(one, _): &(u64, &str)| attr.has(attr::SAMPLE_ID_ALL) && attr.get(attr::SAMPLE_TYPE) & one != 0;
        let members: Vec<String> = TRAILER.into_iter().filter(is_sampled).map(|(_, line)| line.to_owned()).collect();
        members.iter().flat_map(|line| declared(line)).find(|&member| member == name)?;
        let tag = self.structure(&self.spec.events[event].name, "sample_id", &joined(&members));
        let define = |own: &str| format!("#define {own}(r) ((struct {tag} *)((char *)(r) + (r)->header.size) - 1)");
        Some(Value::Number(format!("{}({at})->{name}", self.define(Section::Accessors, &tag, define))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_come_in_the_order_of_the_table_of_fields() {
        for &(name, own) in kind::ALL {
            let members = Vec::from_iter(
                body(own).iter().flat_map(|line| declared(line)).map(|member| member.trim_end_matches("[]")),
            );
            let listed = fields::body(own).iter().map(|field| field.name).filter(|field| members.contains(field));
            assert_eq!(Vec::from_iter(listed), members, "{name}");
        }
        let members = Vec::from_iter(TRAILER.iter().flat_map(|(_, line)| declared(line)));
        assert_eq!(members, Vec::from_iter(fields::TRAILER.iter().map(|field| field.name)));
    }
}

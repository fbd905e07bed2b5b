//! The table of what steps and the harness can observe besides records: reads, polls, signals, calls and control pages.
//!
//! Each kind of result has one list of fields, which is used both to check a spec and to decode an observation.

mod observation;
mod readings;
pub mod tool;

pub use observation::{Observation, ObservationKind, Part};
pub use readings::{CLOCK, PAGE_READ, TIMED};

use crate::spec::expect::Subject;
use crate::spec::syntax::scalar::errno_name;
use perfspec_records::abi::fields::{self, FieldInfo, Listing, Role, Varies, address, bytes, flag, number, text};
use perfspec_records::abi::{Attr, attr, bits, control_page, number_at};
use perfspec_records::capture::Event;
use perfspec_records::decode;
use perfspec_records::value::{Fields, Value};
use perfspec_workloads::script::EVENT_SIGNALS;

#[derive(Debug)]
pub struct ResultKind {
    pub name: &'static str,
    /// The key that selects results of this kind.
    pub subject: Subject,
    own: &'static [ResultField],
    rest: Rest,
}

/// A field, and how to get its value from an observation that has at least one part.
type ResultField = (FieldInfo, fn(&Observation) -> Option<Value>);

/// The kernel structure whose fields follow a result's own fields.
#[derive(Clone, Copy, Debug)]
enum Rest {
    Nothing,
    ReadFormat,
    ControlPage,
    /// The fields in these lists, which the judge fills in, and then those of an attr.
    AttrAfter(&'static [&'static [FieldInfo]]),
    /// The fields in these lists, which the judge fills in.
    Listed(&'static [&'static [FieldInfo]]),
}

/// The names of the `si_code` values of the signals that events send. The first name is that of code 1.
pub const POLL_CODES: [&str; 6] = ["POLL_IN", "POLL_OUT", "POLL_MSG", "POLL_ERR", "POLL_PRI", "POLL_HUP"];
pub const TRAP_CODES: [&str; 6] = ["TRAP_BRKPT", "TRAP_TRACE", "TRAP_BRANCH", "TRAP_HWBKPT", "TRAP_UNK", "TRAP_PERF"];

pub const NAME: FieldInfo = text("name").means(Role::StepName);
pub const AT: FieldInfo = text("at").means(Role::MarkName);
pub const SIGNAL_NAME: FieldInfo = text("signal").means(Role::SignalName);
pub const SIGNAL_CODE: FieldInfo = text("code").means(Role::SignalCode);
pub const PERF_DATA: FieldInfo = number("perf_data").means(Role::Word);
pub const PERF_TYPE: FieldInfo = number("perf_type");
pub const POLL_IN: FieldInfo = flag("in");
pub const POLL_HUP: FieldInfo = flag("hup");
/// The names of the events or BPF programs whose ids an ioctl returned. The judge adds this field.
pub const IDS: FieldInfo = text("ids").listed(Listing::Never);
pub const CALL_DATA: FieldInfo = bytes("data");
pub const MESSAGE: FieldInfo = text("message");
/// The errno of a call that failed. If the key `fails` accepts several, this field says which one it was.
pub const FAILS: FieldInfo = text("fails");

const NAMED: ResultField = (NAME, |seen| seen.name.as_ref().map(Value::text));
const TASK: ResultField = (fields::TASK, |seen| seen.task.as_ref().map(Value::text));
const STEP: ResultField = (text("step").means(Role::StepKey), |seen| Some(Value::text(seen.kind.name())));
const FAILED: ResultField = (FAILS, |seen| {
    let result = seen.parts[0].result;
    (result < 0).then(|| Value::text(errno_name(result.saturating_neg() as i32)))
});

const CPU: ResultField = (fields::CPU.varying(Varies::Never), |seen| Some(Value::Unsigned(seen.parts[0].cpu?.into())));
const COPIES: ResultField =
    (number("copies").listed(Listing::Never), |seen| Some(Value::Unsigned(seen.parts.len() as u64)));

pub const COUNTER: ResultKind =
    ResultKind { name: "counter", subject: Subject::Counter, own: &[COPIES, FAILED], rest: Rest::ReadFormat };

pub const READ: ResultKind = ResultKind {
    name: "read",
    subject: Subject::Reads,
    own: &[
        NAMED,
        TASK,
        CPU,
        (number("bytes").listed(Listing::Never), |seen| Some(Value::Unsigned(seen.parts[0].result.max(0) as u64))),
        FAILED,
    ],
    rest: Rest::ReadFormat,
};

const POLL_FLAGS: i16 = libc::POLLIN | libc::POLLHUP | libc::POLLERR;

pub const POLL: ResultKind = ResultKind {
    name: "poll",
    subject: Subject::Polls,
    own: &[
        NAMED,
        TASK,
        (POLL_IN, |seen| polled(seen, libc::POLLIN)),
        (POLL_HUP, |seen| polled(seen, libc::POLLHUP)),
        (flag("err"), |seen| polled(seen, libc::POLLERR)),
        (number("revents").listed(Listing::IfBeyond(POLL_FLAGS as u64)), |seen| Some(Value::Hex(revents(seen)))),
        FAILED,
    ],
    rest: Rest::Nothing,
};

/// The offsets are those of `siginfo_t` on a 64-bit kernel.
pub const SIGNAL: ResultKind = ResultKind {
    name: "signal",
    subject: Subject::Signals,
    own: &[
        TASK,
        (SIGNAL_NAME, |seen| Some(Value::text(signal_name(seen)))),
        (SIGNAL_CODE, signal_code),
        (number("band"), |seen| word(seen, 16, 8).filter(|_| is_wakeup(seen)).map(Value::Hex)),
        (address("addr"), |seen| word(seen, 16, 8).filter(|_| is_trap(seen)).map(Value::Hex)),
        (PERF_DATA, |seen| word(seen, 24, 8).filter(|_| is_trap(seen)).map(Value::Hex)),
        (PERF_TYPE, |seen| word(seen, 32, 4).filter(|_| is_trap(seen)).map(Value::Unsigned)),
        (number("perf_flags"), |seen| word(seen, 36, 4).filter(|_| is_trap(seen)).map(Value::Unsigned)),
    ],
    rest: Rest::Nothing,
};

pub const PENDING: ResultKind = ResultKind { name: "pending", subject: Subject::Pending, ..SIGNAL };

/// A call's return value is masked in transcripts, because it may be a file descriptor or an id that varies between
/// runs.
const RESULT: ResultField = (number("result").means(Role::Word).varying(Varies::Always), |seen| {
    Some(seen.parts[0].result).filter(|&result| result >= 0).map(Value::Signed)
});
const DATA: ResultField =
    (CALL_DATA, |seen| Some(seen.parts[0].data.clone()).filter(|data| !data.is_empty()).map(Value::Bytes));

/// The result of a step's call, with the bytes that its argument pointed to afterwards.
pub const CALL: ResultKind = ResultKind {
    name: "call",
    subject: Subject::Calls,
    own: &[NAMED, TASK, STEP, CPU, RESULT, DATA, (IDS, |_| None), FAILED],
    rest: Rest::Nothing,
};

/// A failed call of a step that has no result of its own. The observation's name is the step's key.
pub const REFUSAL: ResultKind = ResultKind { name: "refusal", own: &[TASK, (STEP.0, NAMED.1), FAILED], ..CALL };

/// Any system call may write anything, so a transcript shows its data only on request.
pub const SYSCALL: ResultKind = ResultKind {
    name: "syscall",
    own: &[NAMED, TASK, STEP, RESULT, (DATA.0.listed(Listing::Never), DATA.1), FAILED],
    ..CALL
};

/// The offsets are those of `struct bpf_prog_info`.
pub const BPF_PROGRAM: ResultKind = ResultKind {
    name: "bpf_program",
    subject: Subject::Calls,
    own: &[
        NAMED,
        TASK,
        STEP,
        (fields::PROGRAM_ID, |seen| word(seen, 4, 4).map(Value::Unsigned)),
        (fields::PROGRAM_TAG, |seen| Some(Value::Bytes(seen.parts[0].data.get(8..)?.to_vec()))),
        FAILED,
    ],
    rest: Rest::Nothing,
};

/// A value that a user's program reported with a note.
pub const NOTE: ResultKind = ResultKind {
    name: "note",
    subject: Subject::Calls,
    own: &[
        NAMED,
        TASK,
        (number("value").means(Role::Word).varying(Varies::Always), |seen| Some(Value::Signed(seen.parts[0].result))),
    ],
    rest: Rest::Nothing,
};

/// A kernel may lack some of the namespaces that are looked up, so this result has no `fails` field.
pub const NAMESPACES: ResultKind = ResultKind {
    name: "namespaces",
    subject: Subject::Calls,
    own: &[
        NAMED,
        TASK,
        STEP,
        (fields::NAMESPACES, |seen| Some(Value::List(seen.parts.iter().map(namespace).collect()))),
    ],
    rest: Rest::Nothing,
};

pub const PAGE: ResultKind = ResultKind {
    name: "page",
    subject: Subject::Page,
    own: &[(AT, NAMED.1), (fields::CPU, |seen| Some(Value::Unsigned(seen.parts[0].cpu?.into())))],
    rest: Rest::ControlPage,
};

pub const ATTR: ResultKind =
    ResultKind { name: "attr", subject: Subject::Attr, own: &[FAILED], rest: Rest::AttrAfter(&[]) };

/// An error in an AUX trace. The trace decoder produces these rows, and no observation does.
pub const TRACE_ERROR: ResultKind =
    ResultKind { name: "trace_error", subject: Subject::TraceErrors, own: &[(MESSAGE, |_| None)], rest: Rest::Nothing };

/// Lists the kinds of result that a subject selects. A kind may come more than once.
pub fn of_subject(subject: Subject) -> impl Iterator<Item = &'static ResultKind> {
    ObservationKind::all()
        .map(ObservationKind::result)
        .chain([&TRACE_ERROR])
        .chain(tool::ALL)
        .filter(move |kind| kind.subject == subject)
}

impl ResultKind {
    pub fn fields(&self) -> Vec<FieldInfo> {
        let mut all =
            if self.subject == Subject::TraceErrors || self.own.is_empty() { Vec::new() } else { vec![fields::EVENT] };
        all.extend(self.own.iter().map(|&(field, _)| field));
        match self.rest {
            Rest::Nothing => {}
            Rest::ReadFormat => all.extend(fields::READ_FORMAT),
            Rest::ControlPage => all.extend(control_page::members()),
            Rest::AttrAfter(lists) => {
                all.extend(lists.concat());
                all.extend(attr::FIELDS.iter().map(|&field| attr_field(field)).chain([SAMPLE_NAMES, READ_NAMES]));
            }
            Rest::Listed(lists) => all.extend(lists.concat()),
        }
        all
    }

    /// Decodes an observation into fields. Fails if the bytes of a read do not fit the event's read format.
    pub fn decode(&self, seen: &Observation, event: Option<&Event>) -> Result<Fields, String> {
        let mut all = Fields::new();
        if let Some(event) = event {
            all.push((fields::EVENT.name.into(), Value::text(&event.name)));
        }
        all.extend(self.own.iter().filter_map(|(field, read)| Some((field.name.into(), read(seen)?))));
        let data = &seen.parts[0].data;
        match (self.rest, event) {
            (Rest::ReadFormat, Some(event)) => all.extend(counts(&seen.parts, event)?),
            (Rest::ControlPage, _) => all.extend(control_page::fields(data)),
            (Rest::AttrAfter(_), _) => all.extend(attr_fields(&Attr::from_bytes(data))),
            (Rest::Nothing | Rest::ReadFormat | Rest::Listed(_), _) => {}
        }
        Ok(all)
    }
}

/// The bits of `sample_type` and of `read_format`, by the names that an event's keys use for them.
const SAMPLE_NAMES: FieldInfo = fields::shaped("sample", fields::Form::Texts).means(Role::SampleBitName);
const READ_NAMES: FieldInfo = fields::shaped("read", fields::Form::Texts).means(Role::ReadBitName);

/// Describes a field of an attr. A transcript lists only those that are set, and not `size`, which every release raises.
fn attr_field(field: attr::Field) -> FieldInfo {
    let info = if field == attr::BP_ADDR { address(field.name) } else { number(field.name).means(Role::Word) };
    let is_repeated = [attr::SIZE, attr::SAMPLE_TYPE, attr::READ_FORMAT].contains(&field);
    info.listed(if is_repeated { Listing::Never } else { Listing::IfBeyond(0) })
}

pub fn attr_fields(given: &Attr) -> Fields {
    let mut all: Fields =
        attr::FIELDS.iter().map(|&field| (field.name.into(), Value::Unsigned(given.get(field)))).collect();
    for (info, set, field) in
        [(SAMPLE_NAMES, bits::sample::SET, attr::SAMPLE_TYPE), (READ_NAMES, bits::read::SET, attr::READ_FORMAT)]
    {
        all.push((info.name.into(), Value::List(set.names(given.get(field)).into_iter().map(Value::text).collect())));
    }
    all
}

fn word(seen: &Observation, offset: usize, width: usize) -> Option<u64> {
    number_at(&seen.parts[0].data, offset, width)
}

/// Combines the `revents` of all of the event's file descriptors.
fn revents(seen: &Observation) -> u64 {
    let entries = seen.parts[0].data.chunks(size_of::<libc::pollfd>());
    entries
        .filter_map(|entry| number_at(entry, std::mem::offset_of!(libc::pollfd, revents), 2))
        .fold(0, |all, bits| all | bits)
}

fn polled(seen: &Observation, flag: i16) -> Option<Value> {
    Some(Value::Bool(revents(seen) & flag as u64 != 0))
}

/// Whether the kernel sent the signal. If a task sent it, `siginfo_t` holds the sender in place of the event's details.
fn is_from_kernel(seen: &Observation) -> bool {
    word(seen, 8, 4).is_some_and(|code| code as i32 > 0)
}

fn is_trap(seen: &Observation) -> bool {
    is_from_kernel(seen) && seen.parts[0].result == i64::from(libc::SIGTRAP)
}

fn is_wakeup(seen: &Observation) -> bool {
    is_from_kernel(seen) && !is_trap(seen)
}

fn signal_name(seen: &Observation) -> &'static str {
    let known = EVENT_SIGNALS.iter().find(|&&(_, number)| seen.parts[0].result == i64::from(number));
    known.map_or("unknown", |(name, _)| name)
}

fn signal_code(seen: &Observation) -> Option<Value> {
    let code = word(seen, 8, 4)? as i32;
    let names = if is_trap(seen) { TRAP_CODES } else { POLL_CODES };
    Some(Value::text(
        names.get((code as usize).wrapping_sub(1)).map_or_else(|| code.to_string(), |&name| name.to_owned()),
    ))
}

/// Decodes one namespace from the start of a `struct stat`. A namespace that the kernel lacks is all zero, as it is in
/// a NAMESPACES record.
fn namespace(part: &Part) -> Value {
    let member = |(field, offset): (FieldInfo, usize)| {
        (field.name.into(), Value::Unsigned(number_at(&part.data, offset, 8).unwrap_or(0)))
    };
    Value::Map(fields::NAMESPACE.into_iter().zip([0, 8]).map(member).collect())
}

/// Sums one read over the event's file descriptors. The ids are taken from the first descriptor.
fn counts(parts: &[Part], event: &Event) -> Result<Fields, String> {
    let mut total = Fields::new();
    for part in parts.iter().filter(|part| !part.data.is_empty()) {
        let decoded = decode::read_values(event.attr.get(attr::READ_FORMAT), &part.data).map_err(|error| {
            let (name, size) = (&event.name, part.data.len());
            format!("a read of event \"{name}\" gave {size} bytes, which do not fit its format: {error}")
        })?;
        if total.is_empty() {
            total = decoded;
        } else {
            add_members(&mut total, &decoded);
        }
    }
    Ok(total)
}

fn add_members(total: &mut Fields, more: &Fields) {
    for ((name, total), (_, more)) in total.iter_mut().zip(more) {
        if name != fields::ID.name && name != fields::NR.name {
            add(total, more);
        }
    }
}

fn add(total: &mut Value, more: &Value) {
    match (total, more) {
        (Value::Unsigned(total), Value::Unsigned(more)) => *total = total.wrapping_add(*more),
        (Value::List(total), Value::List(more)) => {
            total.iter_mut().zip(more).for_each(|(total, more)| add(total, more))
        }
        (Value::Map(total), Value::Map(more)) => add_members(total, more),
        _ => {}
    }
}

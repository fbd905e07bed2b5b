//! Decodes what steps and the harness saw besides records: reads, polls, signals, control pages.

use super::Row;
use crate::journal::{Observation, Part};
use crate::spec::expect::Subject;
use crate::spec::expect::subject::{POLL_CODES, TRAP_CODES};
use crate::spec::syntax::scalar::errno_name;
use perfspec_records::abi::{Attr, attr, control_page};
use perfspec_records::capture::Event;
use perfspec_records::decode;
use perfspec_records::value::{Fields, Value};
use perfspec_workloads::script::EVENT_SIGNALS;

pub(super) fn rows(observations: &[Observation], events: &[Event]) -> Result<Vec<(Subject, Row)>, String> {
    let each = observations.iter().enumerate().filter(|(_, observation)| !observation.parts.is_empty());
    each.map(|(place, observation)| decode(place, observation, observation.event.and_then(|event| events.get(event))))
        .collect()
}

pub(super) fn trace_error(message: String) -> (Subject, Row) {
    (Subject::TraceErrors, row(0, None, vec![("message".into(), Value::text(message))]))
}

fn row(place: usize, event: Option<usize>, fields: Fields) -> Row {
    Row { kind: 0, event, ring: 0, offset: place, arrival: place as u64, fields, bytes: Vec::new(), unread: 0 }
}

fn decode(place: usize, observation: &Observation, event: Option<&Event>) -> Result<(Subject, Row), String> {
    let Observation { kind, name, task, parts, .. } = observation;
    let first = &parts[0];
    let named = [
        ("event", event.map(|event| &event.name)),
        (if kind == "page" { "at" } else { "name" }, name.as_ref()),
        ("task", task.as_ref()),
    ];
    let mut fields: Fields =
        named.into_iter().filter_map(|(key, text)| Some((key.into(), Value::text(text?)))).collect();
    let (subject, own) = match kind.as_str() {
        "counter" => (Subject::Counter, counts(parts, event)?),
        "read" => {
            (Subject::Reads, [vec![unsigned("bytes", first.result.max(0) as u64)], counts(parts, event)?].concat())
        }
        "poll" => (Subject::Polls, poll(first)),
        "signal" => (Subject::Signals, signal(first)),
        "page" => (
            Subject::Page,
            first
                .cpu
                .map(|cpu| unsigned("cpu", cpu.into()))
                .into_iter()
                .chain(control_page::fields(&first.data))
                .collect(),
        ),
        "open" => (
            Subject::Attr,
            attr::FIELDS.iter().map(|&field| unsigned(field.name, Attr::from_bytes(&first.data).get(field))).collect(),
        ),
        _ => (Subject::Calls, call(kind, parts)),
    };
    fields.extend(own);
    // A kernel lacks some of the namespaces that `unshare` looks up, which is no failure.
    if first.result < 0 && kind != "unshare" {
        fields.push(("fails".into(), Value::text(errno_name(first.result.saturating_neg() as i32))));
    }
    Ok((subject, Row { bytes: first.data.clone(), ..row(place, observation.event, fields) }))
}

fn unsigned(name: &'static str, number: u64) -> (std::borrow::Cow<'static, str>, Value) {
    (name.into(), Value::Unsigned(number))
}

fn bits(data: &[u8], offset: usize, width: usize) -> u64 {
    data.get(offset..offset + width)
        .unwrap_or_default()
        .iter()
        .rev()
        .fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// One read, summed over the event's descriptors. The ids are those of the first.
fn counts(parts: &[Part], event: Option<&Event>) -> Result<Fields, String> {
    let Some(event) = event else { return Ok(Vec::new()) };
    let mut total: Option<Value> = None;
    for part in parts.iter().filter(|part| !part.data.is_empty()) {
        let decoded = decode::read_values(event.attr.get(attr::READ_FORMAT), &part.data);
        let refuse = |error| {
            format!(
                "a read of event \"{}\" gave {} bytes, which do not fit its format: {error}",
                event.name,
                part.data.len()
            )
        };
        let value = Value::Map(decoded.map_err(refuse)?);
        match &mut total {
            Some(total) => add(total, &value),
            None => total = Some(value),
        }
    }
    Ok(if let Some(Value::Map(fields)) = total { fields } else { Vec::new() })
}

fn add(total: &mut Value, more: &Value) {
    match (total, more) {
        (Value::Unsigned(total), Value::Unsigned(more)) => *total = total.wrapping_add(*more),
        (Value::List(total), Value::List(more)) => {
            total.iter_mut().zip(more).for_each(|(total, more)| add(total, more))
        }
        (Value::Map(total), Value::Map(more)) => {
            let amounts = total.iter_mut().zip(more).filter(|((name, _), _)| name != "id" && name != "nr");
            amounts.for_each(|((_, total), (_, more))| add(total, more));
        }
        _ => {}
    }
}

fn poll(part: &Part) -> Fields {
    let revents = part.data.chunks(size_of::<libc::pollfd>()).fold(0, |all, entry| all | bits(entry, 6, 2));
    let flags = [("in", libc::POLLIN), ("hup", libc::POLLHUP), ("err", libc::POLLERR)];
    let flags = flags.into_iter().map(|(name, flag)| (name.into(), Value::Bool(revents & flag as u64 != 0)));
    flags.chain([("revents".into(), Value::Hex(revents))]).collect()
}

/// The offsets are those of `siginfo_t` on a 64-bit kernel.
fn signal(part: &Part) -> Fields {
    let is_trap = part.result == i64::from(libc::SIGTRAP);
    let name =
        EVENT_SIGNALS.iter().find(|&&(_, number)| part.result == i64::from(number)).map_or("unknown", |(name, _)| name);
    let code = bits(&part.data, 8, 4) as i32;
    let code_name = (if is_trap { TRAP_CODES } else { POLL_CODES }).get((code as usize).wrapping_sub(1)).copied();
    let mut fields: Fields = vec![
        ("signal".into(), Value::text(name)),
        ("code".into(), Value::text(code_name.map_or_else(|| code.to_string(), str::to_owned))),
    ];
    if is_trap {
        fields.extend(
            [("addr", 16), ("perf_data", 24)]
                .map(|(name, offset)| (name.into(), Value::Hex(bits(&part.data, offset, 8)))),
        );
        fields.extend(
            [("perf_type", 32), ("perf_flags", 36)].map(|(name, offset)| unsigned(name, bits(&part.data, offset, 4))),
        );
    } else {
        fields.push(("band".into(), Value::Hex(bits(&part.data, 16, 8))));
    }
    fields
}

fn call(step: &str, parts: &[Part]) -> Fields {
    let first = &parts[0];
    let mut fields: Fields = vec![("step".into(), Value::text(step))];
    match step {
        "bpf" => {
            fields.push(unsigned("id", bits(&first.data, 4, 4)));
            fields.push(("tag".into(), Value::Bytes(first.data.get(8..).unwrap_or_default().to_vec())));
        }
        "unshare" => {
            let namespace = |part: &Part| {
                Value::Map(vec![unsigned("dev", bits(&part.data, 0, 8)), unsigned("inode", bits(&part.data, 8, 8))])
            };
            fields.push(("namespaces".into(), Value::List(parts.iter().map(namespace).collect())));
        }
        _ => {
            fields.extend((first.result >= 0).then(|| ("result".into(), Value::Signed(first.result))));
            fields.extend((!first.data.is_empty()).then(|| ("data".into(), Value::Bytes(first.data.clone()))));
        }
    }
    fields
}

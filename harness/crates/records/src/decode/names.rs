//! Which fields a record can have, so that a spec is validated before it runs.

use super::{Endian, Header, Layout, Record};
use crate::abi::bits::sample;
use crate::abi::{Attr, attr, data_src, misc, record_type};
use crate::value::{Fields, Value};
use perf_event_open_sys::bindings::PERF_TYPE_TRACEPOINT;

/// Every dotted path, such as `read.values.id`, and every map or list on the way to one.
/// A tracepoint's own fields, under `trace`, come from [`tracepoint::field_names`](super::tracepoint::field_names).
pub fn field_names(kind: u32, attr: &Attr) -> Vec<String> {
    let mut layout = Layout::new(attr, std::env::consts::ARCH, Endian::Little);
    if attr.has(attr::AUX_OUTPUT) {
        layout = layout.with_sample_type(layout.sample_type | ALWAYS_IN_TRACE_SAMPLES);
    }
    let mut names = Vec::new();
    for flags in [0, misc::MMAP_BUILD_ID] {
        collect("", &specimen(kind, flags, layout), &mut names);
    }
    names.extend(occasional(kind, attr, &layout, &names));
    let mut seen = rustc_hash::FxHashSet::default();
    names.retain(|name| seen.insert(name.clone()));
    names
}

/// What a sample from Intel PT may have although its event did not ask for it.
const ALWAYS_IN_TRACE_SAMPLES: u64 = sample::IP | sample::TID | sample::ID | sample::STREAM_ID | sample::CPU;

/// The decoder's view of a record in which every word is 8: a valid count, size and string alike.
fn specimen(kind: u32, misc: u16, layout: Layout) -> Fields {
    // The size of raw data is half a word, and would put what follows out of step.
    let layout = layout.with_sample_type(layout.sample_type & !sample::RAW);
    let mut bytes = Header { kind, misc, size: 0 }.to_le_bytes().to_vec();
    bytes.extend(8u64.to_le_bytes().repeat(512));
    Record::new(&bytes, &layout).fields().expect("the specimen is long enough for any layout").0
}

fn collect(prefix: &str, fields: &Fields, names: &mut Vec<String>) {
    for (name, value) in fields {
        let path = format!("{prefix}{name}");
        names.push(path.clone());
        let inner = if let Value::List(items) = value { items.first() } else { Some(value) };
        if let Some(Value::Map(members)) = inner {
            collect(&format!("{path}."), members, names);
        }
    }
}

/// Fields that depend on more than the layout.
fn occasional(kind: u32, attr: &Attr, layout: &Layout, regular: &[String]) -> Vec<String> {
    let has = |name: &str| regular.iter().any(|known| known == name);
    let is_sample = kind == record_type::SAMPLE;
    let samples = |fields| is_sample && layout.samples(fields);
    let conditions = [
        ("event", true),
        ("from_perf", !is_sample),
        ("cpu_reserved", has("cpu")),
        ("sample_id.cpu_reserved", has("sample_id.cpu")),
        ("branches.reserved", has("branches")),
        // Any member of the event's group may have asked for them.
        ("branches.counters", has("branches")),
        ("raw", samples(sample::RAW)),
        ("trace", samples(sample::RAW) && attr.get(attr::TYPE) == u64::from(PERF_TYPE_TRACEPOINT)),
        ("comm", samples(sample::TID)),
        ("dso", samples(sample::IP)),
        ("addr_file", samples(sample::ADDR)),
        ("synthesized", is_sample),
    ];
    let mut names: Vec<String> = conditions.iter().filter(|(_, holds)| *holds).map(|&(name, _)| name.into()).collect();
    names.extend(misc::tool_flags(kind).iter().map(|&(name, _)| name.into()));
    if has("mem") {
        names.extend(data_src::ASPECTS.iter().map(|aspect| format!("mem.{}", aspect.name)));
    }
    names
}

//! The samples of `perf record --off-cpu`.
//!
//! A BPF program writes each sample as a task is switched in, so the kernel's fields describe the task that is switched
//! out. The `raw` field has the task that slept, how long it slept, its callchain and its cgroup.

use super::{Cursor, Header, Layout, Malformed, SAMPLE_HEAD};
use crate::abi::bits::sample;
use crate::abi::record_type::HEADER_SIZE;
use crate::abi::{attr, callchain, event_names, misc};
use crate::capture::Event;
use perf_event_open_sys::bindings::PERF_COUNT_SW_BPF_OUTPUT;

/// Whether this is the off-CPU event. Older versions of `perf record` write ordinary samples for it, with no `raw`, and
/// those need no unpacking.
pub fn is_its_event(Event { name, attr, .. }: &Event) -> bool {
    name == "offcpu-time"
        && (attr.get(attr::TYPE), attr.get(attr::CONFIG))
            == (event_names::TYPE_SOFTWARE, PERF_COUNT_SW_BPF_OUTPUT.into())
        && attr.get(attr::SAMPLE_TYPE) & sample::RAW != 0
}

/// Builds an ordinary sample of the task that slept, and returns it with its layout.
pub fn unpack(record: &[u8], layout: &Layout) -> Result<(Vec<u8>, Layout), Malformed> {
    let endian = layout.endian;
    let header = Header::read(record, endian).ok_or(Malformed::Short("header"))?;
    let body = &mut Cursor::new(&record[HEADER_SIZE..], endian);
    let mut head = [None; SAMPLE_HEAD.len()];
    for (word, _) in head.iter_mut().zip(SAMPLE_HEAD).filter(|&(_, bit)| layout.samples(bit)) {
        *word = Some(body.take(8, "raw")?);
    }
    body.take(layout.read_values_size(body.rest()) as u64, "read")?;
    if layout.samples(sample::CALLCHAIN) {
        body.counted_words("callchain")?;
    }
    let size = endian.u32_at(body.rest(), 0).ok_or(Malformed::Short("raw"))?;
    let raw = body.take(4 + u64::from(size), "raw")?;

    let own = &mut Cursor::new(&raw[4..], endian);
    let (task, period) = (own.take(8, "raw.tid")?, own.take(8, "raw.period")?);
    let count = endian.u64_at(own.rest(), 0).ok_or(Malformed::Short("raw.callchain"))?;
    let chain = own.array(count.saturating_add(1), 8, "raw.callchain")?.rest();
    let cgroup = own.take(8, "raw.cgroup")?;
    // The chain has its length, a marker, and then the instruction that the task slept at.
    let (marker, ip) = (endian.u64_at(chain, 8), chain.get(16..24));

    let (mut sample_type, mut fields) = (sample::CALLCHAIN | sample::RAW | sample::CGROUP, Vec::new());
    for (bit, recorded) in SAMPLE_HEAD.into_iter().zip(head) {
        let word = match bit {
            sample::IP => ip,
            sample::TID => Some(task),
            sample::PERIOD => Some(period),
            _ => recorded,
        };
        if let Some(word) = word {
            sample_type |= bit;
            fields.extend_from_slice(word);
        }
    }
    fields.extend([chain, raw, cgroup].concat());
    let cpumode = if marker == Some(callchain::KERNEL) { misc::KERNEL } else { misc::USER };
    let size = u16::try_from(HEADER_SIZE + fields.len()).map_err(|_| Malformed::TooLarge("raw.callchain"))?;
    // A byte swap is its own inverse, so reading these values puts them in the file's byte order.
    let [misc, size] =
        [header.misc & !misc::CPUMODE_MASK | cpumode, size].map(|half| endian.u16(half.to_le_bytes()).to_le_bytes());
    Ok(([&record[..4], &misc, &size, &fields].concat(), layout.with_sample_type(sample_type)))
}

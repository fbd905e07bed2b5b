//! The bodies of all records other than SAMPLE.

use super::record::{addresses, hex, pid, task, unsigned, unsigned32};
use super::{Cursor, Malformed, Nest, Record, Visitor, sample};
use crate::abi::bits::{aux_flag, sample as field};
use crate::abi::misc;
use crate::abi::record_type::*;

/// Passes the fields of a record's body to `out`. The body of an unknown type stays unread.
pub fn describe(record: &Record, body: &mut Cursor, out: &mut impl Visitor) -> Result<(), Malformed> {
    match record.header.kind {
        MMAP | MMAP2 => mapping(record, body, out),
        LOST => ["id", "lost"].into_iter().try_for_each(|name| unsigned(name, body, out)),
        COMM => task(body, out).and_then(|()| name("comm", body, out)),
        FORK | EXIT => {
            ["pid", "ppid", "tid", "ptid"].into_iter().try_for_each(|name| pid(name, body, out))?;
            unsigned("time", body, out)
        }
        THROTTLE | UNTHROTTLE => ["time", "id", "stream_id"].into_iter().try_for_each(|name| unsigned(name, body, out)),
        READ => task(body, out).and_then(|()| sample::read_map(record.layout.read_format, body, out)),
        AUX => aux(body, out),
        ITRACE_START => task(body, out),
        LOST_SAMPLES => unsigned("lost", body, out),
        SWITCH_CPU_WIDE => ["next_prev_pid", "next_prev_tid"].into_iter().try_for_each(|name| pid(name, body, out)),
        NAMESPACES => namespaces(body, out),
        KSYMBOL => ksymbol(body, out),
        BPF_EVENT => bpf_event(body, out),
        CGROUP => unsigned("id", body, out).and_then(|()| name("path", body, out)),
        TEXT_POKE => text_poke(body, out),
        AUX_OUTPUT_HW_ID => unsigned("hw_id", body, out),
        CALLCHAIN_DEFERRED => hex("cookie", body, out).and_then(|()| addresses("ips", body, out).map(drop)),
        _ => Ok(()),
    }
}

/// Returns the trailer's fields whose names the body already uses.
pub fn own_trailer_fields(kind: u32) -> u64 {
    match kind {
        MMAP | MMAP2 | COMM | READ | ITRACE_START | NAMESPACES => field::TID,
        FORK | EXIT => field::TID | field::TIME,
        THROTTLE | UNTHROTTLE => field::TIME | field::ID | field::STREAM_ID,
        LOST | BPF_EVENT | CGROUP => field::ID,
        _ => 0,
    }
}

pub fn ends_in_name(kind: u32) -> bool {
    matches!(kind, MMAP | MMAP2 | COMM | KSYMBOL | CGROUP)
}

fn name(key: &'static str, body: &mut Cursor, out: &mut impl Visitor) -> Result<(), Malformed> {
    let name = body.c_string(key)?;
    out.key(key).text(name);
    body.padding(name.len() + 1)
}

fn mapping(record: &Record, body: &mut Cursor, out: &mut impl Visitor) -> Result<(), Malformed> {
    task(body, out)?;
    hex("addr", body, out)?;
    unsigned("len", body, out)?;
    unsigned("pgoff", body, out)?;
    if record.header.kind == MMAP2 {
        if record.header.misc & misc::MMAP_BUILD_ID != 0 {
            let union = body.take(24, "build_id")?;
            let id = union[4..].get(..union[0].into()).ok_or(Malformed::TooLarge("build_id_size"))?;
            out.key("build_id").bytes(id);
        } else {
            unsigned32("maj", body, out)?;
            unsigned32("min", body, out)?;
            unsigned("ino", body, out)?;
            unsigned("ino_generation", body, out)?;
        }
        if !record.layout.lacks_prot(record.bytes) {
            for name in ["prot", "flags"] {
                out.key(name).hex(body.u32(name)?.into());
            }
        }
    }
    name("filename", body, out)
}

/// Passes on the fields of a STAT record, with the words that the file reader has appended. Returns the unread bytes.
pub fn count<'a>(mut body: Cursor<'a>, out: &mut impl Visitor) -> Result<&'a [u8], Malformed> {
    unsigned("id", &mut body, out)?;
    let cpu = body.u32("cpu")?;
    if cpu != u32::MAX {
        out.key("cpu").unsigned(cpu.into());
    }
    unsigned32("thread", &mut body, out)?;
    ["value", "time_enabled", "time_running", "delta"]
        .into_iter()
        .try_for_each(|name| unsigned(name, &mut body, out))?;
    if !body.rest().is_empty() {
        unsigned("interval", &mut body, out)?;
        unsigned("elapsed", &mut body, out)?;
    }
    Ok(body.rest())
}

fn aux(body: &mut Cursor, out: &mut impl Visitor) -> Result<(), Malformed> {
    unsigned("aux_offset", body, out)?;
    unsigned("aux_size", body, out)?;
    let flags = body.u64("flags")?;
    out.key("flags").hex(flags);
    for &(name, bit) in aux_flag::SET.bits {
        out.flag(name, flags & bit != 0);
    }
    Ok(())
}

fn namespaces(body: &mut Cursor, out: &mut impl Visitor) -> Result<(), Malformed> {
    task(body, out)?;
    let count = body.u64("nr_namespaces")?;
    out.key("nr_namespaces").unsigned(count);
    out.key("namespaces").open(Nest::List);
    for _ in 0..count {
        out.open(Nest::Map);
        unsigned("dev", body, out)?;
        unsigned("inode", body, out)?;
        out.close(Nest::Map);
    }
    out.close(Nest::List);
    Ok(())
}

fn ksymbol(body: &mut Cursor, out: &mut impl Visitor) -> Result<(), Malformed> {
    hex("addr", body, out)?;
    unsigned32("len", body, out)?;
    out.key("ksym_type").unsigned(body.u16("ksym_type")?.into());
    out.key("flags").hex(body.u16("flags")?.into());
    name("name", body, out)
}

fn bpf_event(body: &mut Cursor, out: &mut impl Visitor) -> Result<(), Malformed> {
    // The kernel calls this field `type`, but that name is used for the record's type.
    out.key("bpf_type").unsigned(body.u16("bpf_type")?.into());
    out.key("flags").hex(body.u16("flags")?.into());
    unsigned32("id", body, out)?;
    out.key("tag").bytes(body.take(8, "tag")?);
    Ok(())
}

fn text_poke(body: &mut Cursor, out: &mut impl Visitor) -> Result<(), Malformed> {
    hex("addr", body, out)?;
    let (old, new) = (body.u16("old_len")?, body.u16("new_len")?);
    out.key("old_len").unsigned(old.into());
    out.key("new_len").unsigned(new.into());
    out.key("old_bytes").bytes(body.take(old.into(), "old_bytes")?);
    out.key("new_bytes").bytes(body.take(new.into(), "new_bytes")?);
    body.padding(4 + usize::from(old) + usize::from(new))
}

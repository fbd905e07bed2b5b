//! Spells an attr as the keys of an event. Loading and planning those keys gives the same attr again.

use super::naming::EventString;
use super::value::{Keys, Value};
use crate::host::plan::USUAL_ATTR_SIZE;
use perfspec_core::spec::events::{CLOCKS, SIDEBAND};
use perfspec_records::abi::attr::{self, Attr, FIELDS, Field};
use perfspec_records::abi::bits::{branch, read, sample};
use perfspec_records::abi::{Arch, registers};

/// These fields hold addresses or codes, which are easier to read in hex.
const IN_HEX: [Field; 7] =
    [attr::CONFIG, attr::CONFIG1, attr::CONFIG2, attr::CONFIG3, attr::CONFIG4, attr::BP_ADDR, attr::SIG_DATA];

/// Returns the keys for every part of the attr but `disabled`, which the event's `start` sets.
pub fn keys(attr: &Attr, string: Option<&EventString>, arch: Arch) -> Keys {
    let mut keys = match string {
        Some(string) => vec![("event", Value::text(&string.text))],
        None => vec![("type", Value::number(attr.get(attr::TYPE)))],
    };
    let is_in_string = |field: &Field| string.is_some_and(|string| string.fields.contains(field));
    let in_use = FIELDS.iter().filter(|&&field| attr.member_in_use(field) == field && !is_in_string(&field));
    keys.extend(in_use.filter_map(|&field| key(attr, field, arch)));
    let tracked: Vec<_> = SIDEBAND.iter().filter(|&&field| attr.has(field)).map(|field| field.name).collect();
    let after_masks = keys.iter().rposition(|(key, _)| ["period", "freq", "sample", "read"].contains(key));
    if !tracked.is_empty() {
        keys.insert(after_masks.unwrap_or(0) + 1, ("track", Value::words(tracked)));
    }
    keys.extend(unknown_parts(attr));
    let size = attr.get(attr::SIZE);
    keys.extend((size != USUAL_ATTR_SIZE as u64).then(|| ("size", Value::number(size))));
    keys
}

fn key(attr: &Attr, field: Field, arch: Arch) -> Option<(&'static str, Value)> {
    let value = attr.get(field);
    Some(match field {
        attr::TYPE | attr::SIZE | attr::DISABLED | attr::FREQ => return None,
        attr::SAMPLE_FREQ => ("freq", Value::number(value)),
        // The key `clockid` also sets this bit.
        attr::USE_CLOCKID => {
            return (value == 0 && attr.has(attr::CLOCKID)).then_some((field.name, Value::Flag(false)));
        }
        attr::CLOCKID if value != 0 || attr.has(attr::USE_CLOCKID) => {
            let id = value as u32 as i32;
            let named = CLOCKS.iter().find(|(_, known)| *known == id);
            (field.name, named.map_or(Value::number(id), |(name, _)| Value::text(*name)))
        }
        _ if value == 0 || SIDEBAND.contains(&field) => return None,
        attr::SAMPLE_PERIOD => ("period", Value::number(value)),
        attr::SAMPLE_TYPE => ("sample", Value::words(sample::SET.names(value))),
        attr::READ_FORMAT => {
            ("read", Value::words(read::SET.names(value).iter().map(|name| name.trim_start_matches("total_"))))
        }
        attr::BRANCH_SAMPLE_TYPE => (field.name, Value::words(branch::SET.names(value))),
        attr::SAMPLE_REGS_USER | attr::SAMPLE_REGS_INTR => {
            let has_names = (value.ilog2() as usize) < registers::of_event(arch, attr).len() && arch != Arch::Arm;
            (field.name, if has_names { Value::words(registers::names(arch, value)) } else { Value::Hex(value) })
        }
        _ if field.width == 1 => (field.name, Value::Flag(true)),
        _ if IN_HEX.contains(&field) => (field.name, Value::Hex(value)),
        _ => (field.name, Value::number(value)),
    })
}

/// Returns `bits` and `bytes` for what is set outside the known fields.
fn unknown_parts(attr: &Attr) -> Keys {
    let mut rest = attr.clone();
    FIELDS.iter().for_each(|&field| rest.set(field, 0));
    let flags = Field { name: "bits", position: attr::DISABLED.position, width: 64 };
    let bits: Vec<_> = (0..64).filter(|bit| rest.get(flags) >> bit & 1 == 1).map(Value::number).collect();
    rest.set(flags, 0);
    let set = rest.bytes().iter().zip(attr.bytes()).enumerate().filter(|(_, (unknown, _))| **unknown != 0);
    let byte = |(offset, (_, &whole)): (usize, (_, &u8))| {
        (Value::number(offset as u64), Value::List(vec![Value::Hex(whole.into())]))
    };
    let bytes: Vec<_> = set.map(byte).collect();
    let bits = (!bits.is_empty()).then_some(("bits", Value::List(bits)));
    bits.into_iter().chain((!bytes.is_empty()).then_some(("bytes", Value::Map(bytes)))).collect()
}

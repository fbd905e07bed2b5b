//! Reads attrs from a perf.data file.

use crate::abi::event_names::Generic;
use crate::abi::{Attr, attr};
use crate::capture::Event;
use crate::decode::{Cursor, Endian, Malformed};

/// Reads an attr of the size that it states.
pub fn read_sized(from: &mut Cursor) -> Result<Attr, Malformed> {
    let size = match from.endian.u32_at(from.rest(), 4).ok_or(Malformed::Short("attr"))? {
        0 => attr::FIRST_SIZE as u64,
        size => size.into(),
    };
    Ok(little_endian(from.take(size, "attr")?, from.endian))
}

pub fn little_endian(bytes: &[u8], endian: Endian) -> Attr {
    let mut bytes = bytes.to_vec();
    if endian == Endian::Big {
        let mut next_position = 0;
        for field in attr::FIELDS {
            let start = field.position / 8;
            // Members of a union share their bytes, which must be swapped only once.
            if field.width >= 16 && field.position >= next_position {
                bytes.get_mut(start..start + field.width / 8).unwrap_or_default().reverse();
                next_position = field.position + field.width;
            }
        }
        // Bit fields fill each byte from the top.
        for (first, len) in [(attr::DISABLED, 8), (attr::AUX_START_PAUSED, 4)] {
            bytes.iter_mut().skip(first.position / 8).take(len).for_each(|byte| *byte = byte.reverse_bits());
        }
    }
    let mut attr = Attr::from_bytes(&bytes);
    if endian == Endian::Big {
        attr.set(attr::PRECISE_IP, attr.get(attr::PRECISE_IP).reverse_bits() >> 62);
    }
    attr
}

/// Makes an event with a default name, which the file may replace later.
pub fn unnamed_event(attr: Attr, ids: Vec<u64>) -> Event {
    Event { name: default_name(&attr), attr, ids, ..Event::default() }
}

pub fn default_name(attr: &Attr) -> String {
    let (kind, config) = (attr.get(attr::TYPE), attr.get(attr::CONFIG));
    Generic { kind, config }.name().map_or_else(|| format!("type{kind}/config={config:#x}/"), str::to_owned)
}

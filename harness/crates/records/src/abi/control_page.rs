//! `struct perf_event_mmap_page`, the first page of a ring.

use super::fields::{FieldInfo, Role, Varies, flag, number};
use crate::value::{Fields, Value};

#[derive(Clone, Copy)]
enum Width {
    U16,
    U32,
    U64,
    I64,
    Mask,
    Bit(u32),
}

const fn time(name: &'static str) -> FieldInfo {
    number(name).varying(Varies::UnlessZero)
}

const fn size(name: &'static str) -> FieldInfo {
    number(name).means(Role::Size)
}

pub const CAPABILITIES: FieldInfo = number("capabilities");
pub const CAP_USER_TIME_ZERO: FieldInfo = flag("cap_user_time_zero");
pub const TIME_SHIFT: FieldInfo = time("time_shift");
pub const TIME_MULT: FieldInfo = time("time_mult");
pub const TIME_ZERO: FieldInfo = time("time_zero");

/// Each member with its offset in the page and its width.
const MEMBERS: &[(FieldInfo, usize, Width)] = &[
    (number("version"), 0, Width::U32),
    (number("compat_version"), 4, Width::U32),
    (number("lock"), 8, Width::U32),
    (number("index"), 12, Width::U32),
    (number("offset"), 16, Width::I64),
    (time("time_enabled"), 24, Width::U64),
    (time("time_running"), 32, Width::U64),
    (CAPABILITIES, 40, Width::Mask),
    (flag("cap_bit0"), 40, Width::Bit(0)),
    (flag("cap_bit0_is_deprecated"), 40, Width::Bit(1)),
    (flag("cap_user_rdpmc"), 40, Width::Bit(2)),
    (flag("cap_user_time"), 40, Width::Bit(3)),
    (CAP_USER_TIME_ZERO, 40, Width::Bit(4)),
    (flag("cap_user_time_short"), 40, Width::Bit(5)),
    (number("pmc_width"), 48, Width::U16),
    (TIME_SHIFT, 50, Width::U16),
    (TIME_MULT, 52, Width::U32),
    // The kernel declares these two as unsigned, but they can be negative: it relies on wrapping addition.
    (time("time_offset"), 56, Width::I64),
    (TIME_ZERO, 64, Width::I64),
    (number("size"), 72, Width::U32),
    (time("time_cycles"), 80, Width::U64),
    (time("time_mask"), 88, Width::Mask),
    (number("data_head"), 1024, Width::U64),
    (number("data_tail"), 1032, Width::U64),
    (size("data_offset"), 1040, Width::U64),
    (size("data_size"), 1048, Width::U64),
    (number("aux_head"), 1056, Width::U64),
    (number("aux_tail"), 1064, Width::U64),
    (size("aux_offset"), 1072, Width::U64),
    (size("aux_size"), 1080, Width::U64),
];

pub fn members() -> impl Iterator<Item = FieldInfo> {
    MEMBERS.iter().map(|&(field, ..)| field)
}

/// Returns each member's name, its first bit, its width in bits, and whether it is signed.
pub fn layout() -> impl Iterator<Item = (&'static str, usize, usize, bool)> {
    MEMBERS.iter().map(|&(field, offset, width)| match width {
        Width::U16 => (field.name, 8 * offset, 16, false),
        Width::U32 => (field.name, 8 * offset, 32, false),
        Width::U64 | Width::Mask | Width::I64 => (field.name, 8 * offset, 64, matches!(width, Width::I64)),
        Width::Bit(bit) => (field.name, 8 * offset + bit as usize, 1, false),
    })
}

/// Decodes the members that lie within `page`, which is a little-endian copy of the page's start.
pub fn fields(page: &[u8]) -> Fields {
    let member = |offset: usize, width: Width| {
        let bytes = page.get(offset..)?;
        let word = || bytes.first_chunk().copied().map(u64::from_le_bytes);
        Some(match width {
            Width::U16 => Value::Unsigned(u16::from_le_bytes(*bytes.first_chunk()?).into()),
            Width::U32 => Value::Unsigned(u32::from_le_bytes(*bytes.first_chunk()?).into()),
            Width::U64 => Value::Unsigned(word()?),
            Width::I64 => Value::Signed(word()? as i64),
            Width::Mask => Value::Hex(word()?),
            Width::Bit(bit) => Value::Bool(word()? >> bit & 1 == 1),
        })
    };
    MEMBERS.iter().filter_map(|&(field, offset, width)| Some((field.name.into(), member(offset, width)?))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use perf_event_open_sys::bindings::perf_event_mmap_page as Page;
    use std::mem::offset_of;

    #[test]
    fn members_lie_where_the_kernel_header_puts_them() {
        macro_rules! check {
            ($($name:ident)*) => {$(
                let mut page = [0; 1088];
                page[offset_of!(Page, $name)] = 7;
                let set: Vec<_> = fields(&page).into_iter().filter(|(_, value)| value.number() != Some(0)).collect();
                assert_eq!(set.len(), 1);
                assert_eq!((&*set[0].0, set[0].1.number()), (stringify!($name), Some(7)));
            )*};
        }
        check!(version compat_version lock index offset time_enabled time_running pmc_width time_shift time_mult);
        check!(time_offset time_zero size time_cycles time_mask data_head data_tail data_offset data_size);
        check!(aux_head aux_tail aux_offset aux_size);
    }
}

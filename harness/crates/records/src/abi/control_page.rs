//! `struct perf_event_mmap_page`, the first page of a ring.

use crate::value::{Fields, Value};

#[derive(Clone, Copy)]
enum Shape {
    U16,
    U32,
    U64,
    I64,
    Mask,
    Bit(u32),
}

macro_rules! members {
    ($($name:ident $offset:literal $shape:expr;)*) => {
        pub const NAMES: &[&str] = &[$(stringify!($name)),*];
        const MEMBERS: &[(usize, Shape)] = { use Shape::*; &[$(($offset, $shape)),*] };
    };
}

members! {
    version 0 U32;
    compat_version 4 U32;
    lock 8 U32;
    index 12 U32;
    offset 16 I64;
    time_enabled 24 U64;
    time_running 32 U64;
    capabilities 40 Mask;
    cap_bit0 40 Bit(0);
    cap_bit0_is_deprecated 40 Bit(1);
    cap_user_rdpmc 40 Bit(2);
    cap_user_time 40 Bit(3);
    cap_user_time_zero 40 Bit(4);
    cap_user_time_short 40 Bit(5);
    pmc_width 48 U16;
    time_shift 50 U16;
    time_mult 52 U32;
    time_offset 56 U64;
    time_zero 64 U64;
    size 72 U32;
    time_cycles 80 U64;
    time_mask 88 Mask;
    data_head 1024 U64;
    data_tail 1032 U64;
    data_offset 1040 U64;
    data_size 1048 U64;
    aux_head 1056 U64;
    aux_tail 1064 U64;
    aux_offset 1072 U64;
    aux_size 1080 U64;
}

/// The members that lie within `page`, a little-endian copy of the page's start.
pub fn fields(page: &[u8]) -> Fields {
    let member = |offset: usize, shape: Shape| {
        let bytes = page.get(offset..)?;
        let word = || bytes.first_chunk().copied().map(u64::from_le_bytes);
        Some(match shape {
            Shape::U16 => Value::Unsigned(u16::from_le_bytes(*bytes.first_chunk()?).into()),
            Shape::U32 => Value::Unsigned(u32::from_le_bytes(*bytes.first_chunk()?).into()),
            Shape::U64 => Value::Unsigned(word()?),
            Shape::I64 => Value::Signed(word()? as i64),
            Shape::Mask => Value::Hex(word()?),
            Shape::Bit(bit) => Value::Bool(word()? >> bit & 1 == 1),
        })
    };
    let members = NAMES.iter().zip(MEMBERS);
    members.filter_map(|(&name, &(offset, shape))| Some((name.into(), member(offset, shape)?))).collect()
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

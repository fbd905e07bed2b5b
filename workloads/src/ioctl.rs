//! The ioctls of a perf event descriptor.

use perfspec_arch::native::IOCTL_DIRECTIONS;

const fn request(direction: u64, number: u64, size: u64) -> u64 {
    direction | size << 16 | (b'$' as u64) << 8 | number
}

const NONE: u64 = IOCTL_DIRECTIONS[0];
const IN: u64 = IOCTL_DIRECTIONS[1];
const OUT: u64 = IOCTL_DIRECTIONS[2];

pub const ENABLE: u64 = request(NONE, 0, 0);
pub const DISABLE: u64 = request(NONE, 1, 0);
pub const REFRESH: u64 = request(NONE, 2, 0);
pub const RESET: u64 = request(NONE, 3, 0);
pub const PERIOD: u64 = request(IN, 4, 8);
pub const SET_OUTPUT: u64 = request(NONE, 5, 0);
pub const SET_FILTER: u64 = request(IN, 6, 8);
pub const ID: u64 = request(OUT, 7, 8);
pub const SET_BPF: u64 = request(IN, 8, 4);
pub const PAUSE_OUTPUT: u64 = request(IN, 9, 4);
pub const QUERY_BPF: u64 = request(IN | OUT, 10, 8);
pub const MODIFY_ATTRIBUTES: u64 = request(IN, 11, 8);

/// The argument that applies `ENABLE`, `DISABLE` or `RESET` to the whole group.
pub const FLAG_GROUP: u64 = 1;

/// Every ioctl, by its name without `PERF_EVENT_IOC_`.
pub const ALL: [(&str, u64); 12] = [
    ("ENABLE", ENABLE),
    ("DISABLE", DISABLE),
    ("REFRESH", REFRESH),
    ("RESET", RESET),
    ("PERIOD", PERIOD),
    ("SET_OUTPUT", SET_OUTPUT),
    ("SET_FILTER", SET_FILTER),
    ("ID", ID),
    ("SET_BPF", SET_BPF),
    ("PAUSE_OUTPUT", PAUSE_OUTPUT),
    ("QUERY_BPF", QUERY_BPF),
    ("MODIFY_ATTRIBUTES", MODIFY_ATTRIBUTES),
];

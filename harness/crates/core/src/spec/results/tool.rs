//! The kinds of row that describe another recorder: its calls, the attrs in its file, and what its commands print.

use super::{Rest, ResultKind};
use crate::printed::fields as printed;
use crate::spec::expect::Subject;
use perfspec_records::abi::fields::{CPU, EVENT, FieldInfo, Listing, Role, TASK, TIME, flag, number, text};

/// The `pid` argument of `perf_event_open`, which names a thread.
pub const TARGET: FieldInfo = number("pid").means(Role::Tid).listed(Listing::UnlessTaskKnown);
pub const LEADER: FieldInfo = text("leader").means(Role::EventName);
pub const FLAGS: FieldInfo = number("flags");
/// The attr's bit `task`, whose own name a call uses for its target.
pub const TRACK_TASK: FieldInfo = flag("track_task").listed(Listing::Never);
pub const USED: FieldInfo = flag("used");
pub const ERRNO: FieldInfo = text("errno");
pub const LEN: FieldInfo = number("len").means(Role::Size);
pub const OFFSET: FieldInfo = number("offset").means(Role::Size);
pub const PROT: FieldInfo = number("prot").means(Role::Prot);
pub const REQUEST: FieldInfo = text("request").means(Role::IoctlName);
pub const ARG: FieldInfo = number("arg").means(Role::Id);
pub const TO: FieldInfo = text("to").means(Role::EventName);
pub const TEXT: FieldInfo = text("text");

const OF_CALL: &[FieldInfo] = &[EVENT, TASK, TARGET, CPU, TIME, ERRNO];

const fn kind(name: &'static str, subject: Subject, rest: Rest) -> ResultKind {
    ResultKind { name, subject, own: &[], rest }
}

pub const OPEN: ResultKind =
    kind("open", Subject::Opens, Rest::AttrAfter(&[OF_CALL, &[LEADER, FLAGS, USED, TRACK_TASK]]));
pub const MMAP: ResultKind = kind("mmap", Subject::Mmaps, Rest::Listed(&[OF_CALL, &[LEN, OFFSET, PROT]]));
pub const IOCTL: ResultKind = kind("ioctl", Subject::Ioctls, Rest::Listed(&[OF_CALL, &[REQUEST, ARG, TO, TEXT]]));
pub const FILE_ATTR: ResultKind = kind("file_attr", Subject::Attr, Rest::AttrAfter(&[&[EVENT, LEADER]]));
pub const PRINTED: ResultKind = kind(
    "printed",
    Subject::Printed,
    Rest::Listed(&[printed::OF_ANY, printed::OF_SCRIPT, printed::OF_REPORT, printed::OF_STAT]),
);
pub const MESSAGE: ResultKind =
    kind("message", Subject::Messages, Rest::Listed(&[&[printed::BY, printed::LINE.listed(Listing::Always)]]));

pub(super) const ALL: [&ResultKind; 6] = [&OPEN, &MMAP, &IOCTL, &FILE_ATTR, &PRINTED, &MESSAGE];

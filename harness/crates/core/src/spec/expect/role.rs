//! What a field's value means, which decides the names it can be compared with and shown as.

use super::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Address,
    Pid,
    Tid,
    /// Of an event, a cgroup or a BPF program.
    Id,
    Cgroup,
    Time,
    Size,
    Prot,
    MapFlags,
    File,
    CgroupPath,
    Text,
    /// Known only once the tracepoint's format has been read.
    Traced,
    Number,
}

impl Role {
    pub fn of(path: &Path) -> Role {
        if path.is_derived() { Role::Number } else { Role::of_declared(&path.declared()) }
    }

    pub fn of_declared(path: &str) -> Role {
        let (parent, name) = path.rsplit_once('.').unwrap_or(("", path));
        match (parent, name) {
            ("trace", _) if name.ends_with("pid") => Role::Tid,
            ("trace", _) => Role::Traced,
            ("mem", _) => Role::Text,
            ("regs_user" | "regs_intr", "abi" | "flags" | "cs" | "ss") => Role::Number,
            ("regs_user" | "regs_intr", _) => Role::Address,
            (_, "ip" | "addr" | "callchain" | "ips" | "from" | "to" | "bp_addr" | "words") => Role::Address,
            (_, "pid" | "ppid" | "next_prev_pid") => Role::Pid,
            (_, "tid" | "ptid" | "next_prev_tid") => Role::Tid,
            (_, "id" | "identifier" | "stream_id") => Role::Id,
            ("", "cgroup") => Role::Cgroup,
            (_, "time") => Role::Time,
            (
                _,
                "data_page_size" | "code_page_size" | "len" | "pgoff" | "data_size" | "data_offset" | "aux_size"
                | "aux_offset",
            ) => Role::Size,
            ("", "prot") => Role::Prot,
            ("", "flags") => Role::MapFlags,
            ("", "filename" | "dso" | "addr_file") => Role::File,
            ("", "path") => Role::CgroupPath,
            (
                "",
                "type" | "event" | "task" | "cpumode" | "comm" | "name" | "step" | "at" | "signal" | "code" | "message",
            ) => Role::Text,
            (_, "raw" | "build_id" | "tag" | "data" | "aux" | "unknown" | "old_bytes" | "new_bytes") => Role::Text,
            _ => Role::Number,
        }
    }

    pub fn is_text(self) -> bool {
        matches!(self, Role::Text | Role::File | Role::CgroupPath)
    }

    /// Words that stand for numbers in a field of this role.
    pub fn constants(self) -> &'static [(&'static str, i128)] {
        const fn marker(number: i64) -> i128 {
            number as u64 as i128
        }
        match self {
            Role::Address => {
                &const {
                    [
                        ("KERNEL", marker(-128)),
                        ("USER", marker(-512)),
                        ("USER_DEFERRED", marker(-640)),
                        ("HV", marker(-32)),
                    ]
                }
            }
            Role::Prot => &[("none", 0), ("r", 1), ("w", 2), ("rw", 3), ("x", 4), ("rx", 5), ("wx", 6), ("rwx", 7)],
            Role::MapFlags => &[
                ("shared", libc::MAP_SHARED as i128),
                ("private", libc::MAP_PRIVATE as i128),
                ("locked", libc::MAP_LOCKED as i128),
                ("hugetlb", libc::MAP_HUGETLB as i128),
            ],
            _ => &[],
        }
    }
}

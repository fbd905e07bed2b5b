//! What is known of one field: its form, its meaning, when it is there, and how it differs between healthy runs.

use crate::abi::attr::{self, Attr};
use crate::abi::{Arch, callchain, data_src};
use perf_event_open_sys::bindings::PERF_TYPE_TRACEPOINT;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FieldInfo {
    pub name: &'static str,
    pub form: Form,
    pub role: Role,
    /// The bit of `sample_type` that asks for it, or 0 if none does.
    pub sample_bit: u64,
    pub when: When,
    pub varies: Varies,
    pub listing: Listing,
    /// Whether it holds the addresses of instructions, which are shown by their function.
    pub is_code: bool,
    /// Whether one CPU or one run has it and another has not, so that a `shape` leaves it out.
    pub is_occasional: bool,
}

/// The type of a field's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Number,
    Flag,
    Text,
    Bytes,
    /// A list of numbers.
    Numbers,
    /// A list of names.
    Texts,
    Map(&'static [FieldInfo]),
    /// A list of maps.
    Maps(&'static [FieldInfo]),
    /// A map of the registers that this mask in the attr asks for.
    Registers(attr::Field),
    /// A map of the aspects of a memory access, each in words.
    MemoryAccess,
    /// A map of a tracepoint's own fields, which only its format file can list.
    Traced,
    /// A tracepoint's own field, which may have any form.
    Unknown,
}

/// What a field's value means. This decides the names that it can be compared with and shown as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// An amount, which no name stands for.
    Number,
    /// A word that may hold anything, such as an address, a tid or an id.
    Word,
    Address,
    Pid,
    Tid,
    /// The id of an event, a cgroup or a BPF program.
    Id,
    Cgroup,
    Time,
    Size,
    /// An offset in a file, or an address for anonymous memory.
    Offset,
    Prot,
    MapFlags,
    /// A tracepoint's own field, which may mean anything.
    Traced,
    Text,
    File,
    Symbol,
    /// An offset from the start of a symbol.
    SymbolOffset,
    CgroupPath,
    RecordType,
    CpuMode,
    EventName,
    TaskName,
    StepName,
    /// The key of a step, such as `ioctl`.
    StepKey,
    /// The words of the entry with this index in `data_src::ASPECTS`.
    MemoryAspect(usize),
    MarkName,
    SignalName,
    SignalCode,
}

/// What the attr must say for the field to be there, besides its bit of `sample_type`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    Always,
    /// `read_format` has all of the first bits and none of the second.
    Read {
        with: u64,
        without: u64,
    },
    /// `branch_sample_type` has this bit.
    Branch(u64),
    FixedPeriod,
    Tracepoint,
    /// `sample_id_all` is set, and the event samples something that a trailer holds.
    Trailer,
}

/// How a value differs between healthy runs, and so how much of it a transcript hides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Varies {
    Never,
    Always,
    /// It is a count, which varies unless the steps decide it.
    UnlessExact,
    /// It is a CPU, which varies unless the spec decides it.
    UnlessPlaced,
    /// Only whether it is zero stays the same.
    UnlessZero,
    /// Only its offset in the page stays the same.
    AbovePageOffset,
    /// It is this part of a file's identity, for which the file's name stands.
    WithFile(usize),
}

/// When a transcript lists a field. It leaves out what only repeats another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    Always,
    Never,
    /// The event asked for it.
    IfSampled,
    /// The ledger knows the row's task.
    IfTaskKnown,
    UnlessTaskKnown,
    /// It has a bit outside this mask. The bits in the mask have fields of their own.
    IfBeyond(u64),
    /// The row lacks this other field, which says the same in more detail.
    Unless(&'static FieldInfo),
    /// It comes from other records, so it is news only in a stored capture or if it names one of the spec's files.
    IfNews,
}

pub const fn number(name: &'static str) -> FieldInfo {
    FieldInfo {
        name,
        form: Form::Number,
        role: Role::Number,
        sample_bit: 0,
        when: When::Always,
        varies: Varies::Never,
        listing: Listing::Always,
        is_code: false,
        is_occasional: false,
    }
}

pub const fn flag(name: &'static str) -> FieldInfo {
    shaped(name, Form::Flag)
}

pub const fn text(name: &'static str) -> FieldInfo {
    shaped(name, Form::Text).means(Role::Text)
}

pub const fn bytes(name: &'static str) -> FieldInfo {
    shaped(name, Form::Bytes).means(Role::Text)
}

pub const fn address(name: &'static str) -> FieldInfo {
    number(name).means(Role::Address)
}

pub const fn code_address(name: &'static str) -> FieldInfo {
    FieldInfo { is_code: true, ..address(name) }
}

pub const fn code_addresses(name: &'static str) -> FieldInfo {
    FieldInfo { form: Form::Numbers, ..code_address(name) }
}

/// A transcript shows the address by this name, and so leaves the field out.
pub const fn symbol(name: &'static str) -> FieldInfo {
    text(name).means(Role::Symbol).listed(Listing::Never)
}

pub const fn symbol_offset(name: &'static str) -> FieldInfo {
    number(name).means(Role::SymbolOffset).listed(Listing::Never)
}

pub const fn shaped(name: &'static str, form: Form) -> FieldInfo {
    FieldInfo { form, ..number(name) }
}

impl FieldInfo {
    pub const fn means(self, role: Role) -> FieldInfo {
        FieldInfo { role, ..self }
    }

    pub const fn sampled_by(self, sample_bit: u64) -> FieldInfo {
        FieldInfo { sample_bit, ..self }
    }

    pub const fn only(self, when: When) -> FieldInfo {
        FieldInfo { when, ..self }
    }

    pub const fn varying(self, varies: Varies) -> FieldInfo {
        FieldInfo { varies, ..self }
    }

    pub const fn listed(self, listing: Listing) -> FieldInfo {
        FieldInfo { listing, ..self }
    }

    pub const fn occasional(self) -> FieldInfo {
        FieldInfo { is_occasional: true, ..self }
    }

    /// Whether an event with this attr can record the field.
    pub fn is_recorded_by(&self, event: &Attr) -> bool {
        let (sampled, read_format) = (super::sample_type(event), event.get(attr::READ_FORMAT));
        let holds = match self.when {
            When::Always => true,
            When::Read { with, without } => read_format & with == with && read_format & without == 0,
            When::Branch(bit) => event.get(attr::BRANCH_SAMPLE_TYPE) & bit != 0,
            When::FixedPeriod => event.has(attr::SAMPLE_PERIOD) && !event.has(attr::FREQ),
            When::Tracepoint => event.get(attr::TYPE) == u64::from(PERF_TYPE_TRACEPOINT),
            When::Trailer => {
                event.has(attr::SAMPLE_ID_ALL) && super::TRAILER.iter().any(|member| sampled & member.sample_bit != 0)
            }
        };
        holds && sampled & self.sample_bit == self.sample_bit
    }

    /// Describes a member of this field. One that no table lists counts as a plain number.
    pub fn member(&self, name: &str) -> FieldInfo {
        match self.form {
            Form::Map(members) | Form::Maps(members) => super::find(members.iter().copied(), name),
            Form::Registers(_) => register(name),
            Form::MemoryAccess => {
                let aspect = data_src::ASPECTS.iter().position(|aspect| aspect.name == name);
                text("").means(aspect.map_or(Role::Text, Role::MemoryAspect))
            }
            Form::Traced => traced(name),
            _ => number(""),
        }
    }

    /// Adds its dotted path, such as `read.values.id`, and those of its members, if the event can record it.
    pub fn add_paths(&self, parent: &str, event: &Attr, archs: &[Arch], paths: &mut Vec<String>) {
        if !self.is_recorded_by(event) {
            return;
        }
        let path = format!("{parent}{}", self.name);
        let inside = format!("{path}.");
        paths.push(path);
        match self.form {
            Form::Map(members) | Form::Maps(members) => {
                members.iter().for_each(|member| member.add_paths(&inside, event, archs, paths));
            }
            Form::Registers(mask) => {
                paths.push(format!("{inside}abi"));
                let registers = archs.iter().flat_map(|arch| arch.sampled_registers(event, mask));
                paths.extend(registers.map(|name| format!("{inside}{name}")));
                if event.has(attr::SAMPLE_SIMD_REGS_ENABLED) {
                    SIMD.add_paths(&inside, event, archs, paths);
                }
            }
            Form::MemoryAccess => {
                paths.extend(data_src::ASPECTS.iter().map(|aspect| format!("{inside}{}", aspect.name)))
            }
            _ => {}
        }
    }
}

/// The block that follows the registers if their `abi` says so.
const SIMD: FieldInfo = shaped(
    "simd",
    Form::Map(&[
        number("nr_vectors"),
        number("vector_qwords"),
        number("nr_pred"),
        number("pred_qwords"),
        shaped("vectors", Form::Numbers),
        shaped("predicates", Form::Numbers),
    ]),
);

fn register(name: &str) -> FieldInfo {
    match name {
        "simd" => SIMD,
        "abi" | "cs" | "ss" => number(""),
        // The arithmetic flags are left over from whatever ran before.
        "flags" => number("").varying(Varies::Always),
        "ip" | "pc" => code_address(""),
        _ => address(""),
    }
}

/// A format file gives no meanings, so the kernel's habits of naming have to.
fn traced(name: &str) -> FieldInfo {
    let any = shaped("", Form::Unknown).means(Role::Traced);
    match name {
        // The tracepoint's id, and the state of interrupts and preemption, depend on the kernel's build.
        "common_type" | "common_flags" | "common_preempt_count" => any.varying(Varies::Always),
        "ip" | "from" | "to" => FieldInfo { is_code: true, ..any },
        _ if name.ends_with("pid") => any.means(Role::Tid),
        _ => any,
    }
}

impl Role {
    pub fn is_text(self) -> bool {
        use Role::*;
        match self {
            Number | Word | Offset | Address | Pid | Tid | Id | Cgroup | Time | Size | Prot | MapFlags | Traced => {
                false
            }
            Text | File | CgroupPath | RecordType | CpuMode | EventName | TaskName | StepName | MarkName => true,
            SymbolOffset => false,
            Symbol | SignalName | SignalCode | StepKey | MemoryAspect(_) => true,
        }
    }

    /// Lists the words that stand for numbers in a field of this role.
    pub fn constants(self) -> &'static [(&'static str, i128)] {
        const MARKERS: &[(&str, i128)] = &[
            ("KERNEL", callchain::KERNEL as i128),
            ("USER", callchain::USER as i128),
            ("USER_DEFERRED", callchain::USER_DEFERRED as i128),
            ("HV", callchain::HV as i128),
        ];
        match self {
            Role::Address => MARKERS,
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

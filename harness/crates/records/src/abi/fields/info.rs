//! The description of one field: its type, its meaning, when it is present, and how it differs between correct runs.

use crate::abi::attr::{self, Attr};
use crate::abi::{Arch, callchain, data_src, registers};
use perf_event_open_sys::bindings::{
    PERF_TYPE_BREAKPOINT, PERF_TYPE_HW_CACHE, PERF_TYPE_SOFTWARE, PERF_TYPE_TRACEPOINT,
};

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
    /// Whether the field holds instruction addresses, which are shown as function names.
    pub is_code: bool,
    /// Whether the field's presence depends on the CPU or the run, so that a `shape` snapshot leaves it out.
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

/// The meaning of a field's value. The role decides which names the value can be compared with and shown as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A plain quantity, which has no names.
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
    /// The size of one page, which may be a huge page.
    PageSize,
    /// An offset in a file, or an address for anonymous memory.
    Offset,
    Prot,
    MapFlags,
    /// A tracepoint's own field, which may mean anything.
    Traced,
    Text,
    File,
    Symbol,
    /// A symbol, or a function that was inlined and has none.
    Function,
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
    /// Where IBS says that a load found its data.
    IbsSource,
    MarkName,
    /// The name of a recorder or a reader in the spec.
    CommandName,
    IoctlName,
    /// The name of a bit of `sample_type`, or of `read_format`.
    SampleBitName,
    ReadBitName,
    /// The reason why `perf stat` prints no count.
    CountStatus,
    /// The reason why a call stack is not whole.
    StackCut,
    SignalName,
    SignalCode,
}

/// What the attr must have for the field to be present, besides the field's bit of `sample_type`.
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
    /// The event is a hardware event. Only the machine can tell whether IBS takes its samples.
    Ibs,
    /// The event has `defer_callchain`.
    Deferred,
    /// The user frames are not in a callchain, and so are unwound from the copy of the stack.
    Unwound,
    /// `sample_id_all` is set, and the event samples something that a trailer holds.
    Trailer,
}

/// How a value differs between correct runs, which decides how much of it a transcript hides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Varies {
    Never,
    Always,
    /// The value is a count, which varies unless the steps determine it.
    UnlessExact,
    /// The value is a CPU number, which varies unless the spec determines it.
    UnlessPlaced,
    /// Only whether the value is zero stays the same.
    UnlessZero,
    /// The value is the filled part of a stack dump. If it is neither empty nor full, it depends on the compiler that built
    /// the workload.
    IfPartlyFilled,
    /// Only the value's offset within its page stays the same.
    AbovePageOffset,
    /// The value is this element of `FILE_IDENTITY`, so a transcript shows the file's name for it.
    WithFile(usize),
}

/// When a transcript lists a field. A transcript leaves out a field that only repeats another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    Always,
    Never,
    /// The event asked for the field.
    IfSampled,
    /// The ledger knows the row's task.
    IfTaskKnown,
    UnlessTaskKnown,
    /// The value has a bit outside this mask. The bits in the mask have fields of their own.
    IfBeyond(u64),
    /// The row lacks this other field, which says the same in more detail.
    Unless(&'static FieldInfo),
    /// The value comes from other records, so it is listed only for a stored capture or if it names one of the spec's
    /// files.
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

/// Describes a symbol field. A transcript leaves it out, because it already shows the address as that symbol.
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
            When::Ibs => ![PERF_TYPE_SOFTWARE, PERF_TYPE_TRACEPOINT, PERF_TYPE_HW_CACHE, PERF_TYPE_BREAKPOINT]
                .map(u64::from)
                .contains(&event.get(attr::TYPE)),
            When::Deferred => event.has(attr::DEFER_CALLCHAIN),
            When::Unwound => callchain::needs_unwinding(event),
            When::Trailer => {
                event.has(attr::SAMPLE_ID_ALL) && super::TRAILER.iter().any(|member| sampled & member.sample_bit != 0)
            }
        };
        holds && sampled & self.sample_bit == self.sample_bit
    }

    /// Describes a member of this field. A member that no table lists counts as a plain number.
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

    /// Adds the dotted paths of this field and its members, such as `read.values.id`, if the event can record the
    /// field.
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
                let registers = archs.iter().flat_map(|arch| registers::sampled(*arch, event, mask));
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

/// Describes a tracepoint's own field. A format file gives no meanings, so they are guessed from the kernel's usual
/// names.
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
            SymbolOffset | PageSize => false,
            SampleBitName | ReadBitName | CountStatus | IbsSource | StackCut | Function => true,
            Symbol | SignalName | SignalCode | StepKey | MemoryAspect(_) | CommandName | IoctlName => true,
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

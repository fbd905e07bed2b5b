//! The table of the bits of `sample_type`, and the fields that each puts in a sample.

use super::info::*;
use crate::abi::attr::{self, Attr};
use crate::abi::bits::{branch, read, sample as bit};
use crate::abi::ibs;

pub struct SampleBit {
    pub bit: u64,
    pub fields: &'static [FieldInfo],
    /// What the fields hold, for the manual.
    pub about: &'static str,
    /// Returns the most bytes that the field takes beyond its first word, given the attr and the number of events. A
    /// field of one word has `None`.
    pub more_bytes: Option<fn(&Attr, u64) -> u64>,
    pub privilege: Privilege,
    /// Whether large PEBS can supply the field: either a PEBS record holds it, or it stays the same between context
    /// switches.
    pub is_batchable: bool,
    /// The option of `perf record` that asks for this bit, if there is a simple one.
    pub perf_option: Option<&'static str>,
}

/// The permission that the kernel requires for sampling a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Privilege {
    None,
    /// Permission to profile the kernel.
    Kernel,
    /// Permission to read raw data, if the event is a tracepoint.
    RawTracepoints,
}

/// Lists the bits that an event samples.
pub fn sampled(event: &Attr) -> impl Iterator<Item = &'static SampleBit> {
    let sample_type = event.get(attr::SAMPLE_TYPE);
    SAMPLE_BITS.iter().filter(move |row| sample_type & row.bit != 0)
}

/// The name that a list of symbols has for an address with no symbol.
pub const UNKNOWN_SYMBOL: &str = "[unknown]";

pub const IP: FieldInfo = code_address("ip");
pub const SYMBOL: FieldInfo = symbol("symbol");
pub const PID: FieldInfo = number("pid").means(Role::Pid).listed(Listing::UnlessTaskKnown);
pub const TID: FieldInfo = number("tid").means(Role::Tid).listed(Listing::UnlessTaskKnown);
pub const TIME: FieldInfo = number("time").means(Role::Time).varying(Varies::UnlessZero);
pub const ADDR: FieldInfo = address("addr");
pub const ID: FieldInfo = number("id").means(Role::Id);
pub const STREAM_ID: FieldInfo = number("stream_id").means(Role::Id);
pub const IDENTIFIER: FieldInfo = number("identifier").means(Role::Id);
pub const CPU: FieldInfo = number("cpu").varying(Varies::UnlessPlaced);
pub const CPU_RESERVED: FieldInfo = number("cpu_reserved");
pub const PERIOD: FieldInfo = number("period").listed(Listing::IfSampled);
pub const CALLCHAIN: FieldInfo = code_addresses("callchain");
pub const CALLCHAIN_SYMBOLS: FieldInfo = FieldInfo { form: Form::Texts, ..symbol("callchain_symbols") };
/// The user frames that `callchain` lacks. A transcript shows only what the kernel wrote.
pub const USER_CALLCHAIN: FieldInfo = code_addresses("user_callchain").listed(Listing::Never).occasional();
pub const CALLCHAIN_CUT: FieldInfo = text("callchain_cut").means(Role::StackCut).listed(Listing::Never).occasional();
pub const SOURCE_FILE: FieldInfo = text("source_file").listed(Listing::Never).occasional();
pub const SOURCE_LINE: FieldInfo = number("source_line").listed(Listing::Never).occasional();
pub const SOURCE_FRAMES: FieldInfo = shaped(
    "source_frames",
    Form::Maps(&[text("function").means(Role::Function), text("file"), number("line"), flag("inlined")]),
)
.listed(Listing::Never)
.occasional();
/// The fields that describe a sample's whole call stack.
pub const CALL_STACK: [FieldInfo; 4] = [CALLCHAIN_SYMBOLS, USER_CALLCHAIN, CALLCHAIN_CUT, SOURCE_FRAMES];
/// The fields that need a file's debug information.
pub const SOURCE: [FieldInfo; 3] = [SOURCE_FILE, SOURCE_LINE, SOURCE_FRAMES];
pub const RAW: FieldInfo = bytes("raw").listed(Listing::Unless(&TRACE));
pub const TRACE: FieldInfo = shaped("trace", Form::Traced).only(When::Tracepoint);
/// A transcript shows IBS's data as `raw`.
pub const IBS_OP: FieldInfo = shaped(ibs::OP_PMU, Form::Map(ibs::OP_FIELDS)).only(When::Ibs).listed(Listing::Never);
pub const IBS_FETCH: FieldInfo = FieldInfo { name: ibs::FETCH_PMU, form: Form::Map(ibs::FETCH_FIELDS), ..IBS_OP };
pub const MEM: FieldInfo = shaped("mem", Form::MemoryAccess).occasional();

pub const VALUE: FieldInfo = number("value").varying(Varies::UnlessExact);
pub const LOST: FieldInfo = number("lost");
pub const NR: FieldInfo = number("nr").only(reading(read::GROUP));
pub const VALUES: FieldInfo =
    shaped("values", Form::Maps(&[VALUE, ID.only(reading(read::ID)), LOST.only(reading(read::LOST))]))
        .only(reading(read::GROUP));
/// The members of `struct read_format`.
pub const READ_FORMAT: &[FieldInfo] = &[
    VALUE.only(reading_alone(0)),
    NR,
    number("time_enabled").only(reading(read::TOTAL_TIME_ENABLED)).varying(Varies::UnlessZero),
    number("time_running").only(reading(read::TOTAL_TIME_RUNNING)).varying(Varies::UnlessZero),
    ID.only(reading_alone(read::ID)),
    LOST.only(reading_alone(read::LOST)),
    VALUES,
];
pub const READ: FieldInfo = shaped("read", Form::Map(READ_FORMAT));

const fn reading(with: u64) -> When {
    When::Read { with, without: 0 }
}

const fn reading_alone(with: u64) -> When {
    When::Read { with, without: read::GROUP }
}

pub const STACK_DATA: FieldInfo = bytes("data").listed(Listing::Never);
/// The first four words of the stack, which the judge adds.
pub const STACK_WORDS: FieldInfo = shaped("words", Form::Numbers).means(Role::Address);
pub const STACK_USER: FieldInfo = shaped(
    "stack_user",
    Form::Map(&[number("size"), number("dyn_size").varying(Varies::IfPartlyFilled), STACK_DATA, STACK_WORDS]),
);

const BRANCH: &[FieldInfo] = &[
    code_address("from"),
    code_address("to"),
    symbol("from_symbol"),
    symbol("to_symbol"),
    flag("mispred"),
    flag("predicted"),
    flag("in_tx"),
    flag("abort"),
    number("cycles"),
    number("type"),
    number("spec"),
    number("new_type"),
    number("priv"),
    number("reserved"),
    // Any member of the event's group may have asked for these, so the attr cannot tell.
    number("counters"),
];

/// The fields of a sample that no bit asks for.
pub(super) const UNASKED: &[FieldInfo] = &[PERIOD.only(When::FixedPeriod), flag("synthesized")];

const fn word(bit: u64, fields: &'static [FieldInfo], about: &'static str) -> SampleBit {
    SampleBit {
        bit,
        fields,
        about,
        more_bytes: None,
        privilege: Privilege::None,
        is_batchable: false,
        perf_option: None,
    }
}

impl SampleBit {
    const fn and_up_to(self, more_bytes: fn(&Attr, u64) -> u64) -> SampleBit {
        SampleBit { more_bytes: Some(more_bytes), ..self }
    }

    const fn takes(self, privilege: Privilege) -> SampleBit {
        SampleBit { privilege, ..self }
    }

    const fn batchable(self) -> SampleBit {
        SampleBit { is_batchable: true, ..self }
    }

    const fn perf(self, option: &'static str) -> SampleBit {
        SampleBit { perf_option: Some(option), ..self }
    }
}

/// Returns the size of the general, vector and predicate registers that these three masks ask for.
fn register_bytes(event: &Attr, masks: [attr::Field; 3]) -> u64 {
    let [plain, vectors, predicates] = masks.map(|mask| u64::from(event.get(mask).count_ones()));
    let simd = 4
        + vectors * event.get(attr::SAMPLE_SIMD_VEC_REG_QWORDS)
        + predicates * event.get(attr::SAMPLE_SIMD_PRED_REG_QWORDS);
    8 * (plain + if event.has(attr::SAMPLE_SIMD_REGS_ENABLED) { simd } else { 0 })
}

const _: () = assert!(SAMPLE_BITS.len() == bit::SET.bits.len(), "each bit of sample_type needs a row in SAMPLE_BITS");

pub const SAMPLE_BITS: &[SampleBit] = &[
    word(
        bit::IP,
        &[IP, text("dso").means(Role::File).listed(Listing::IfNews), SYMBOL, symbol_offset("symbol_offset"), SOURCE_FILE, SOURCE_LINE, SOURCE_FRAMES],
        "The instruction's address, with the file, the symbol and the [source](programs.md#source-lines) at that address",
    )
    .batchable(),
    word(
        bit::TID,
        &[PID, TID, text("comm").listed(Listing::IfNews)],
        "The process and the thread, with the thread's command name at that time",
    )
    .batchable(),
    word(bit::TIME, &[TIME], "The time in nanoseconds, on the event's clock").batchable().perf("-T"),
    word(
        bit::ADDR,
        &[
            ADDR,
            text("addr_file").means(Role::File).listed(Listing::IfNews).occasional(),
            symbol("addr_symbol"),
            symbol_offset("addr_symbol_offset"),
        ],
        "The data address, with the file and the symbol at that address",
    )
    .batchable()
    .perf("-d"),
    word(bit::READ, &[READ], "The counter values that `read_format` asks for").and_up_to(|_, events| 24 + 24 * events),
    word(
        bit::CALLCHAIN,
        &[CALLCHAIN, CALLCHAIN_SYMBOLS, USER_CALLCHAIN.only(When::Deferred), CALLCHAIN_CUT, SOURCE_FRAMES],
        "The addresses and context markers that the kernel wrote, and the whole [call stack](#call-stacks)",
    )
    .and_up_to(|_, _| 1100)
    .perf("-g"),
    word(bit::ID, &[ID], "The event's id, which its inherited copies share").batchable(),
    word(bit::CPU, &[CPU, CPU_RESERVED], "The CPU number. The reserved half of its word appears only if it is not 0")
        .batchable()
        .perf("--sample-cpu"),
    word(bit::PERIOD, &[PERIOD], "The sampling period. A fixed period is present even without this bit")
        .batchable()
        .perf("-P"),
    word(bit::STREAM_ID, &[STREAM_ID], "The id of the event, or of the inherited copy, that took the sample")
        .batchable(),
    word(
        bit::RAW,
        &[RAW, TRACE, IBS_OP, IBS_FETCH],
        "The raw data as bytes, and by name the fields of a tracepoint or of [IBS](hardware.md#the-raw-data-of-ibs)",
    )
    .and_up_to(|_, _| 256)
    .takes(Privilege::RawTracepoints)
    .perf("-R"),
    word(
        bit::BRANCH_STACK,
        &[shaped("branches", Form::Maps(BRANCH)), number("hw_idx").only(When::Branch(branch::HW_INDEX))],
        "The last branches, newest first",
    )
    .and_up_to(|_, _| 8 + 32 * 32)
    .batchable(),
    word(
        bit::REGS_USER,
        &[shaped("regs_user", Form::Registers(attr::SAMPLE_REGS_USER))],
        "The user-mode registers, by name (`ax`, `xmm0_lo`, `x0`) or as `regN`, with `abi` and `simd`",
    )
    .and_up_to(|event, _| {
        register_bytes(event, [attr::SAMPLE_REGS_USER, attr::SAMPLE_SIMD_VEC_REG_USER, attr::SAMPLE_SIMD_PRED_REG_USER])
    })
    .batchable(),
    word(
        bit::STACK_USER,
        &[STACK_USER, CALLCHAIN_SYMBOLS.only(When::Unwound), USER_CALLCHAIN.only(When::Unwound), CALLCHAIN_CUT.only(When::Unwound), SOURCE_FRAMES.only(When::Unwound)],
        "A copy of the top of the user stack, and the [call stack](#call-stacks) unwound from it. `words` has its first four words, and exists only in specs",
    )
    .and_up_to(|event, _| 8 + event.get(attr::SAMPLE_STACK_USER)),
    word(bit::WEIGHT, &[number("weight")], "The cost of the event, such as a load's latency").batchable().perf("-W"),
    word(
        bit::DATA_SRC,
        &[number("data_src").listed(Listing::Unless(&MEM)).occasional(), MEM],
        "Where the data came from. `mem` is the same value decoded into words",
    )
    .batchable(),
    word(bit::IDENTIFIER, &[IDENTIFIER], "The event's id, at the same position in every sample")
        .batchable()
        .perf("--sample-identifier"),
    word(bit::TRANSACTION, &[number("transaction")], "Why a transaction was aborted").batchable().perf("--transaction"),
    word(
        bit::REGS_INTR,
        &[shaped("regs_intr", Form::Registers(attr::SAMPLE_REGS_INTR))],
        "The registers at the interrupt or PEBS event, in the same form as `regs_user`",
    )
    .and_up_to(|event, _| {
        register_bytes(event, [attr::SAMPLE_REGS_INTR, attr::SAMPLE_SIMD_VEC_REG_INTR, attr::SAMPLE_SIMD_PRED_REG_INTR])
    })
    .batchable(),
    word(bit::PHYS_ADDR, &[number("phys_addr").varying(Varies::AbovePageOffset)], "The physical address of `addr`")
        .takes(Privilege::Kernel)
        .batchable()
        .perf("--phys-data"),
    word(bit::AUX, &[bytes("aux")], "The latest bytes of the group leader's AUX area")
        .and_up_to(|event, _| event.get(attr::AUX_SAMPLE_SIZE)),
    word(bit::CGROUP, &[number("cgroup").means(Role::Cgroup)], "The id of the task's cgroup").perf("--all-cgroups"),
    word(bit::DATA_PAGE_SIZE, &[number("data_page_size").means(Role::PageSize)], "The size of the page at `addr`")
        .perf("--data-page-size"),
    word(bit::CODE_PAGE_SIZE, &[number("code_page_size").means(Role::PageSize)], "The size of the page at `ip`")
        .batchable()
        .perf("--code-page-size"),
    word(
        bit::WEIGHT_STRUCT,
        &[number("weight"), number("var2_w"), number("var3_w")],
        "The three members of `union perf_sample_weight`",
    )
    .batchable()
    .perf("-W"),
];

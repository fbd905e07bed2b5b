//! The table of the fields that a printed row can have. A field that records also have keeps its name.

use perfspec_records::abi::fields::{
    self as record, FieldInfo, Form, Listing, Role, Varies, flag, number, shaped, symbol, symbol_offset, text,
};

pub use record::{ADDR, CALLCHAIN, CPU, EVENT, FILENAME, IP, LOST, PID, TASK, TID, TIME};

/// The name of the command that printed the row.
pub const BY: FieldInfo = text("by").means(Role::CommandName);
pub const LINE: FieldInfo = text("line").listed(Listing::Never);
pub const UNREADABLE: FieldInfo = flag("unreadable");

pub const TYPE: FieldInfo = record::TYPE.listed(Listing::Always);
pub const COMM: FieldInfo = text("comm");
pub const MISC: FieldInfo = text("misc");
/// The nanoseconds that the last printed digit of `time` stands for.
pub const TIME_STEP: FieldInfo = number("time_step").listed(Listing::Never);
pub const PERIOD: FieldInfo = number("period");
pub const SYMBOL: FieldInfo = record::SYMBOL.listed(Listing::Always);
pub const SYMBOL_OFFSET: FieldInfo = symbol_offset("symbol_offset");
pub const DSO: FieldInfo = text("dso").means(Role::File);
pub const DSO_OFFSET: FieldInfo = number("dso_offset").listed(Listing::Never);
pub const ADDR_SYMBOL: FieldInfo = symbol("addr_symbol").listed(Listing::Always);
pub const ADDR_SYMBOL_OFFSET: FieldInfo = symbol_offset("addr_symbol_offset");
pub const ADDR_FILE: FieldInfo = text("addr_file").means(Role::File);
pub const CALLCHAIN_SYMBOLS: FieldInfo = record::CALLCHAIN_SYMBOLS.listed(Listing::Always);
pub const CALLCHAIN_DSOS: FieldInfo = shaped("callchain_dsos", Form::Texts).means(Role::File);
pub const DATA_SRC: FieldInfo = number("data_src");
pub const WEIGHT: FieldInfo = number("weight");
pub const CGROUP: FieldInfo = text("cgroup").means(Role::CgroupPath);
pub const REGS_INTR: FieldInfo = shaped("regs_intr", Form::Registers(perfspec_records::abi::attr::SAMPLE_REGS_INTR));
pub const REGS_USER: FieldInfo = shaped("regs_user", Form::Registers(perfspec_records::abi::attr::SAMPLE_REGS_USER));
pub const PHYS_ADDR: FieldInfo = number("phys_addr").varying(Varies::AbovePageOffset);
pub const DATA_PAGE_SIZE: FieldInfo = number("data_page_size").means(Role::PageSize);
pub const CODE_PAGE_SIZE: FieldInfo = number("code_page_size").means(Role::PageSize);
/// A tracepoint's fields, or the body of a record that is not a sample.
pub const DETAILS: FieldInfo = text("details").listed(Listing::Never);
pub const PPID: FieldInfo = number("ppid").means(Role::Pid);
pub const PTID: FieldInfo = number("ptid").means(Role::Tid);
pub const LEN: FieldInfo = number("len").means(Role::Size);
pub const PGOFF: FieldInfo = number("pgoff").means(Role::Offset);

pub const SAMPLES: FieldInfo = number("samples");
pub const OVERHEAD: FieldInfo = number("overhead").varying(Varies::Always);
pub const CHILDREN: FieldInfo = number("children").varying(Varies::Always);
pub const OVERHEAD_SYS: FieldInfo = number("overhead_sys").varying(Varies::Always);
pub const OVERHEAD_US: FieldInfo = number("overhead_us").varying(Varies::Always);
pub const TOTAL: FieldInfo = number("total").varying(Varies::Always);
pub const CPUMODE: FieldInfo = record::CPUMODE;
pub const PARENT: FieldInfo = text("parent");
pub const FOLDED: FieldInfo = flag("folded");
pub const RECORDS: FieldInfo = number("records").varying(Varies::Always);

pub const VALUE: FieldInfo = number("value").varying(Varies::Always);
/// Why there is no value: `not counted` or `not supported`.
pub const STATUS: FieldInfo = text("status").means(Role::CountStatus);
pub const UNIT: FieldInfo = text("unit");
pub const ELAPSED: FieldInfo = number("elapsed").varying(Varies::Always);
pub const AGGREGATE: FieldInfo = text("aggregate");
pub const CPUS: FieldInfo = number("cpus");
pub const TIME_RUNNING: FieldInfo = number("time_running").varying(Varies::UnlessZero);
pub const RUNNING: FieldInfo = number("running");
pub const VARIANCE: FieldInfo = number("variance").varying(Varies::Always);
/// What perf derives from a count, such as its rate, in thousandths.
pub const METRIC: FieldInfo = number("metric").listed(Listing::Never);
pub const METRIC_UNIT: FieldInfo = text("metric_unit").listed(Listing::Never);

pub const OF_ANY: &[FieldInfo] = &[BY, LINE, UNREADABLE];
pub const OF_SCRIPT: &[FieldInfo] = &[
    TYPE,
    EVENT,
    TASK,
    COMM,
    PID,
    TID,
    CPU,
    MISC,
    TIME,
    TIME_STEP,
    PERIOD,
    IP,
    SYMBOL,
    SYMBOL_OFFSET,
    DSO,
    DSO_OFFSET,
    ADDR,
    ADDR_SYMBOL,
    ADDR_SYMBOL_OFFSET,
    ADDR_FILE,
    CALLCHAIN,
    CALLCHAIN_SYMBOLS,
    CALLCHAIN_DSOS,
    DATA_SRC,
    WEIGHT,
    CGROUP,
    REGS_INTR,
    REGS_USER,
    PHYS_ADDR,
    DATA_PAGE_SIZE,
    CODE_PAGE_SIZE,
    DETAILS,
    PPID,
    PTID,
    LEN,
    PGOFF,
    FILENAME,
    LOST,
];
pub const OF_REPORT: &[FieldInfo] = &[
    EVENT,
    TOTAL,
    LOST,
    SAMPLES,
    PERIOD,
    OVERHEAD,
    CHILDREN,
    OVERHEAD_SYS,
    OVERHEAD_US,
    TASK,
    COMM,
    PID,
    TID,
    CPU,
    TIME,
    DSO,
    SYMBOL,
    CPUMODE,
    PARENT,
    CGROUP,
    ADDR,
    ADDR_SYMBOL,
    ADDR_FILE,
    DATA_PAGE_SIZE,
    CODE_PAGE_SIZE,
    FOLDED,
    CALLCHAIN_SYMBOLS,
    TYPE,
    RECORDS,
];
pub const OF_STAT: &[FieldInfo] = &[
    EVENT,
    VALUE,
    STATUS,
    UNIT,
    ELAPSED,
    CPU,
    TASK,
    COMM,
    TID,
    AGGREGATE,
    CPUS,
    CGROUP,
    TIME_RUNNING,
    RUNNING,
    VARIANCE,
    METRIC,
    METRIC_UNIT,
];

//! Steps that run a built-in function.

use super::kind::{CONFINED, CallRole, Changes, DEFAULT, Explore, Reach, StepKind, Yields};
use super::memory::{REGION, SIZE};
use super::{NAME, RUN_LIMIT, StepParser};
use crate::spec::fit::Fit;
use crate::spec::names::MEMORY_LIMIT;
use crate::spec::results;
use crate::spec::syntax::Choice::{Number, Omit, Text};
use crate::spec::syntax::{Draw, Key, Node, Parsed, Problem, Shape, Table, entries, key, scalar};
use perfspec_arch::{Arch, ROLES, VALUE_REGISTERS};
use perfspec_workloads::code::{self, Function};
use perfspec_workloads::script::{Action, Argument, FunctionRun, Until};

/// How many iterations `spin` and `chase` run between two checks of the clock. Each batch takes 100 microseconds or
/// more.
const SPIN_BATCH: u64 = 1 << 18;
const CHASE_BATCH: u64 = 1 << 14;

/// The system calls that read or change only the calling task, and take no pointer.
const CALLS_ON_ITSELF: &[&str] = &["umask", "getpid", "getppid", "gettid", "getuid", "getgid", "sched_yield"];

/// Each pattern of `zigzag`, with how many out of 256 branches it takes.
const PATTERNS: &[(&str, u64)] = &[("random", 128), ("always", 256), ("never", 0)];

const DEPTH: Key = key(
    "depth",
    Shape::Number,
    "Adds this many stack frames between the caller and the function. The frames are named frame1 to frame8, and then frame1 again. Default: 0.",
).drawn(Draw::Weighted(&[(2, Omit), (1, Number(1)), (1, Number(4))]));
const IN: Key =
    key("in", Shape::Text, "Runs a copy of the function in this region, which must be mapped with `code: true`.");
const REGS: Key = key(
    "regs",
    Shape::Named(&Shape::Number),
    "The values that the registers `val0` to `val9` hold while the function runs, such as `{ val0: 7 }`. Default: 0.",
);
const STACK: Key = key(
    "stack",
    Shape::List(&Shape::Number),
    "Up to four 64-bit words that lie at the stack pointer during each access.",
);
const TIMES: Key = key("times", Shape::Number, "The number of accesses or calls. Default: 1.").drawn(Draw::OneOf(&[
    Omit,
    Number(2),
    Number(3),
    Number(7),
]));
const FOR: Key = key("for", Shape::Text, "The CPU time to spend in the loop, such as 200ms.");
const LOOPS: Key = key("loops", Shape::Number, "The exact number of iterations. Give either `loops` or `for`.");
const ACCESS: &[Key] =
    &[
        REGION,
        key("width", Shape::Number, "The number of bytes in each access: 1, 2, 4 or 8. Default: 1.")
            .drawn(Draw::OneOf(&[Omit, Number(1), Number(8)])),
        TIMES,
        key("stride", Shape::Number, "The distance in bytes from one access to the next. Default: 0.")
            .drawn(Draw::NEVER),
        key("tag", Shape::Number, "The top byte of each address, which only AArch64 ignores. Default: 0.")
            .drawn(Draw::NEVER),
        DEPTH,
        IN,
        REGS,
        STACK,
    ];

pub(super) const STEPS: &[StepKind] = &[TOUCH, LOAD, STORE, CALL, SPIN, CHASE, ZIGZAG, SYSCALL];

pub(crate) const TOUCH: StepKind = StepKind {
    name: "touch",
    about: "Writes one byte to every base page of a region, so that each untouched page faults once.",
    keys: &[
        REGION,
        SIZE.drawn(Draw::OneOf(&[Text("1 page"), Text("2 pages"), Text("3 pages"), Text("5 pages")])),
        DEPTH,
        IN,
        REGS,
        STACK,
    ],
    parse: |parser, table| {
        let (run, span) = (parser.run(table, Function::TOUCH), parser.span(table)?);
        let page = parser.fit.target.page();
        Some(Action::Run(FunctionRun { address: span.start, count: span.len.div_ceil(page), stride: page, ..run }))
    },
    explore: Explore::InAnyTask,
    ..CONFINED
};

pub(crate) const LOAD: StepKind = StepKind {
    name: "load",
    about: "Reads from a region. Each access is one load instruction.",
    keys: ACCESS,
    parse: |parser, table| access(parser, table, Function::LOAD),
    changes: Changes::Nothing,
    explore: Explore::InAnyTask,
    ..CONFINED
};

pub(crate) const STORE: StepKind = StepKind {
    name: "store",
    about: "Writes to a region. Each access is one store instruction.",
    keys: ACCESS,
    parse: |parser, table| access(parser, table, Function::STORE),
    explore: Explore::InAnyTask,
    ..CONFINED
};

pub(crate) const CALL: StepKind =
    StepKind {
        name: "call",
        about: "Calls an empty built-in function, as a target for uprobes and execution breakpoints.",
        keys: &[
            key("function", Shape::Words(|| Function::callable().to_vec()), "The function to call.")
                .drawn(Draw::OneOf(&[Text("alpha"), Text("beta"), Text("gamma"), Text("delta")])),
            TIMES,
            DEPTH,
            IN,
            REGS,
        ],
        parse: |parser, table| {
            let callable: Vec<_> =
                Function::callable().iter().filter_map(|&name| Some((name, Function::named(name)?))).collect();
            let function = table.need("function", |node| scalar::word(node, "function", "", &callable))?;
            Some(Action::Run(FunctionRun { until: Until::Calls(times(table)), ..parser.run(table, function) }))
        },
        changes: Changes::Nothing,
        explore: Explore::InAnyTask,
        ..CONFINED
    };

pub(crate) const SPIN: StepKind = StepKind {
    name: "spin",
    about: "Runs a busy loop of two instructions, one of which is a branch.",
    keys: &[FOR.drawn(Draw::OneOf(&[Text("1ms"), Text("2ms")])), LOOPS.drawn(Draw::NEVER), DEPTH, IN, REGS],
    parse: |parser, table| looped(table, parser.run(table, Function::SPIN), SPIN_BATCH),
    changes: Changes::Nothing,
    explore: Explore::InAnyTask,
    ..CONFINED
};

pub(crate) const CHASE: StepKind = StepKind {
    name: "chase",
    about: "Loads from scattered addresses in a region. Each load has to wait for the one before it.",
    keys: &[REGION, FOR, LOOPS, SIZE, DEPTH, IN],
    parse: |parser, table| {
        let (run, span) = (parser.run(table, Function::CHASE), parser.span(table)?);
        if span.len < 8 {
            table.refuse("region", "`chase` loads 8 bytes at a time, so it needs at least 8 bytes of the region");
        }
        looped(table, FunctionRun { address: span.start, stride: span.len / 8 * 8, ..run }, CHASE_BATCH)
    },
    ..CONFINED
};

pub(crate) const ZIGZAG: StepKind = StepKind {
    name: "zigzag",
    about: "Runs a loop with two branches in each iteration: the loop's own branch, and one that follows `pattern`.",
    keys: &[
        LOOPS.drawn(Draw::OneOf(&[Number(10), Number(100)])),
        FOR,
        key(
            "pattern",
            Shape::Words(|| scalar::names(PATTERNS)),
            "When the second branch is taken. Default: `random`, which the CPU cannot predict.",
        ),
        DEPTH,
        IN,
    ],
    parse: |parser, table| {
        let stride = table.get("pattern", |node| scalar::word(node, "pattern", "", PATTERNS)).unwrap_or(PATTERNS[0].1);
        looped(table, FunctionRun { stride, ..parser.run(table, Function::ZIGZAG) }, CHASE_BATCH)
    },
    changes: Changes::Nothing,
    explore: Explore::InAnyTask,
    ..CONFINED
};

pub(crate) const SYSCALL: StepKind = StepKind {
    name: "syscall",
    about: "Makes any system call. Every other step also makes its system calls from the built-in function `syscall`.",
    call: CallRole::UnderTest,
    yields: Yields::Result(&results::SYSCALL),
    keys: &[
        key("call", Shape::Text, "The system call, by name or by number."),
        key(
            "args",
            Shape::List(&Shape::Any),
            "Up to six arguments. Each is a number, an address in a region, a built-in function, or a mapping with one of the keys `event`, `attr`, `bpf`, `task`, `result`, `text` and `words`.",
        ),
        NAME,
        DEPTH,
    ],
    parse: |parser, table| {
        let arguments = table.list("args", |node| parser.argument(node));
        if arguments.len() > 6 {
            table.refuse("args", "a system call takes at most six arguments");
        }
        let number = table.need("call", |node| parser.fit.syscall(node))?;
        if forks_on_same_stack(parser.fit.target.facts().syscall_name(number), &arguments)
            && table.value("fails").is_none()
        {
            table.refuse(
                "call",
                "the child of this call would run the same steps on its parent's stack; use a `fork` step, or call it from a C program",
            );
        }
        Some(Action::Syscall { number, arguments, depth: depth(table) })
    },
    reach: Reach::Anything { except: CALLS_ON_ITSELF },
    runs_in_handler: true,
    ..DEFAULT
};

/// A task's stack is shared memory, so a fork does not copy it.
fn forks_on_same_stack(call: Option<&str>, arguments: &[Argument]) -> bool {
    match call {
        Some("fork" | "vfork") => true,
        Some("clone") => matches!(arguments.get(1), None | Some(Argument::Number(0))),
        _ => false,
    }
}

fn times(table: &Table<'_>) -> u64 {
    table.get("times", scalar::within(0..=RUN_LIMIT * 100)).unwrap_or(1)
}

fn depth(table: &Table<'_>) -> u64 {
    table.get("depth", scalar::within(0..=1024)).unwrap_or(0)
}

fn access(parser: &StepParser<'_>, table: &Table<'_>, function: Function) -> Option<Action> {
    let width = table
        .get("width", |node| scalar::word(node, "width", "", &[("1", 1), ("2", 2), ("4", 4), ("8", 8)]))
        .unwrap_or(1);
    let (count, stride) = (times(table), table.get("stride", scalar::within(0..=MEMORY_LIMIT)).unwrap_or(0));
    let (run, span) = (parser.run(table, function), parser.span(table)?);
    if count.saturating_sub(1).saturating_mul(stride).saturating_add(width) > span.len {
        table.refuse(
            "region",
            "the last access would be past the end of the region; lower `times` or `stride`, or map more",
        );
    }
    let tag = table.get("tag", |node| {
        let tag = scalar::within(0..=255)(node)?;
        parser.fit.narrow(node, "tag", |facts| tag == 0 || facts.ignores_top_byte).map(|()| tag)
    });
    Some(Action::Run(FunctionRun { address: span.start | tag.unwrap_or(0) << 56, count, stride, width, ..run }))
}

fn looped(table: &Table<'_>, run: FunctionRun, batch: u64) -> Option<Action> {
    if table.value("loops").is_none() {
        return Some(Action::Run(FunctionRun {
            count: batch,
            until: Until::CpuTime(table.need("for", scalar::duration)?),
            ..run
        }));
    }
    if table.value("for").is_some() {
        table.refuse("loops", "give either `for` or `loops`");
    }
    Some(Action::Run(FunctionRun { count: table.get("loops", scalar::unsigned)?, ..run }))
}

fn registers(node: &Node, fit: &Fit) -> Parsed<[u64; VALUE_REGISTERS]> {
    let mut values = [None; VALUE_REGISTERS];
    for (name, key, value) in entries(node)? {
        let role = fit.register(key, &name)?.and_then(|own| Arch::RECORDED.iter().find_map(|arch| arch.role_of(own)));
        let own = &fit.target.facts().roles[..VALUE_REGISTERS];
        let unknown = || Problem::unknown(key, "register", &name, ROLES[..VALUE_REGISTERS].iter().chain(own).copied());
        let slot = role.and_then(|role| values.get_mut(role)).ok_or_else(unknown)?;
        if slot.replace(scalar::bits(value)?).is_some() {
            return Err(Problem::conflict(key, format!("`{name}` is a register that has a value under another name")));
        }
    }
    Ok(values.map(Option::unwrap_or_default))
}

impl StepParser<'_> {
    /// Returns a single call of `function`, with the options that all code steps share.
    fn run(&self, table: &Table<'_>, function: Function) -> FunctionRun {
        let mut words = table.list("stack", scalar::bits);
        if words.len() > 4 {
            table.refuse("stack", "`stack` takes at most four words");
        }
        words.resize(4, 0);
        let copy = table.get("in", |node| {
            let place = self.names.place(node)?;
            let region = &self.names.regions[place.region];
            if region.code && place.address == region.span.start && place.room >= code::SIZE {
                return Ok(place.address);
            }
            Err(Problem::new(node, "`in` must name a region that is mapped with `code: true`, with no offset"))
        });
        FunctionRun {
            function,
            copy,
            address: 0,
            count: 1,
            stride: 0,
            width: 1,
            depth: depth(table),
            registers: table.get("regs", |node| registers(node, self.fit)).unwrap_or_default(),
            stack: std::array::from_fn(|index| words[index]),
            until: Until::Calls(1),
        }
    }
}

//! Steps that load BPF programs and attach them to events.

use super::StepParser;
use super::control::EVENT;
use super::kind::{CONFINED, CallRole, Changes, DEFAULT, Reach, StepKind, Yields};
use crate::needs::Capability;
use crate::spec::names::{find, intern};
use crate::spec::results;
use crate::spec::syntax::{Key, Shape, Table, key, scalar};
use perfspec_workloads::ioctl;
use perfspec_workloads::script::{Action, Argument, BpfProgram, Span};

const PERF_EVENT: u32 = 7;
const PROGRAM_TYPES: &[(&str, u32)] =
    &[("socket_filter", 1), ("kprobe", 2), ("tracepoint", 5), ("perf_event", PERF_EVENT)];
/// The limit for `bytes`. The program builds its output on its stack, which has 512 bytes.
const MOST_BYTES: usize = 256;

const PROGRAM: Key = key("bpf", Shape::Text, "The name of a program that a `bpf` step loaded.");

pub(super) const STEPS: &[StepKind] = &[BPF, ATTACH, UNLOAD];

pub(crate) const BPF: StepKind = StepKind {
    name: "bpf",
    about: "Builds a BPF program from these options and loads it. The events that the options name must already be open.",
    call: CallRole::Support,
    yields: Yields::Result(&results::BPF_PROGRAM),
    needs: &[Capability::Bpf],
    keys: &[
        key("name", Shape::Text, "The name of the program, for the kernel, other steps and expectations."),
        key("type", Shape::Words(|| scalar::names(PROGRAM_TYPES)), "The BPF program type. Default: `perf_event`."),
        key(
            "returns",
            Shape::Number,
            "The program's return value. Returning 0 makes the kernel drop the sample. Default: 0, or 1 with `within` or `every`.",
        ),
        key(
            "within",
            Shape::Text,
            "Makes the program return 0 at once unless the sample's data address is in this region.",
        ),
        key(
            "every",
            Shape::Number,
            "Makes the program return 0 at once, except on every Nth run. Runs that `within` rejects are not counted.",
        ),
        key(
            "output",
            Shape::Text,
            "A `bpf-output` event to which the program writes a sample. The sample holds the data of `read`, `read_own` and `bytes`, in that order.",
        ),
        key(
            "read",
            Shape::Text,
            "An event that the program reads. The output gets four 64-bit words: the count, the time enabled, the time running and the BPF helper's return value.",
        ),
        key(
            "read_own",
            Shape::Flag,
            "Makes the program read the event that it is attached to, and output the same four words as `read`.",
        ),
        key("bytes", Shape::Text, "Fixed bytes to output. Write them in hex and in quotes."),
    ],
    parse: load,
    may_block: false,
    reach: Reach::Named,
    changes: Changes::Workload,
    runs_in_handler: true,
    ..DEFAULT
};

pub(crate) const ATTACH: StepKind = StepKind {
    name: "attach",
    about: "Attaches a BPF program to an event, with PERF_EVENT_IOC_SET_BPF.",
    call: CallRole::UnderTest,
    keys: &[EVENT, PROGRAM],
    parse: |parser, table| parser.ioctl(table, ioctl::SET_BPF, program(parser, table).map(Argument::Bpf)),
    reach: Reach::Anything { except: &[] },
    ..CONFINED
};

pub(crate) const UNLOAD: StepKind = StepKind {
    name: "unload",
    about: "Closes the file descriptor of a BPF program.",
    keys: &[PROGRAM],
    parse: |parser, table| Some(Action::UnloadBpf { program: program(parser, table)? }),
    ..CONFINED
};

fn program(parser: &StepParser<'_>, table: &Table<'_>) -> Option<usize> {
    table.need("bpf", |node| find(&parser.names.programs, "BPF program", node))
}

fn load(parser: &mut StepParser<'_>, table: &Table<'_>) -> Option<Action> {
    let kind = table.get("type", |node| scalar::word_or_number(node, "program type", "bpf_prog_type_", PROGRAM_TYPES));
    let within = table.get("within", |node| parser.names.place(node));
    let every = table.get("every", scalar::within(1..=i32::MAX as u64));
    let [output, read] = ["output", "read"].map(|key| table.get(key, |node| parser.names.event(node)));
    let program = BpfProgram {
        name: table.need("name", scalar::name)?,
        kind: kind.unwrap_or(PERF_EVENT),
        returns: table.get("returns", scalar::bits).unwrap_or((within.is_some() || every.is_some()).into()) as i32,
        within: within.map(|place| Span { start: place.address, len: place.room }),
        every,
        output,
        read,
        reads_own: table.flag("read_own"),
        bytes: table.get("bytes", |node| scalar::hex_bytes(node, MOST_BYTES)).unwrap_or_default(),
    };
    let name = &program.name;
    if name.len() > 15 || !name.chars().all(|symbol| symbol.is_ascii_alphanumeric() || symbol == '_') {
        table.refuse("name", "the name of a BPF program can have at most 15 ASCII letters, digits and `_`");
    }
    for key in ["within", "read_own"].into_iter().filter(|key| table.value(key).is_some() && program.kind != PERF_EVENT)
    {
        table.refuse(key, format!("`{key}` works only in a program of the type `perf_event`"));
    }
    if table.value("output").is_some() != ["read", "read_own", "bytes"].iter().any(|key| table.value(key).is_some()) {
        table.refuse(
            "output",
            "`output` needs `read`, `read_own` or `bytes` for its data, and each of those needs `output`",
        );
    }
    Some(Action::LoadBpf { index: intern(&mut parser.names.programs, name.clone()), program })
}

//! Writes a case as a C program that stands alone.
//!
//! The steps come from the workload's compiled operations, so a new step needs nothing here. The program has the same
//! two processes as a run. Their code is in `runtime/`, and is cut down to what the case uses.

mod c;
mod checks;
mod conditions;
mod constants;
mod loss;
mod machine_code;
mod names;
mod prune;
mod setup;
mod steps;
mod tables;
mod usage;

use crate::host::NotRun;
use crate::host::machine::Machine;
use crate::host::plan::{self, Plan};
use crate::suite::case::Case;
use names::Names;
use perfspec_core::needs::{Capability, KernelVersion};
use perfspec_core::spec::Spec;
use perfspec_core::spec::expect::{SnapshotKind, Subject};
use perfspec_core::spec::syntax::Location;
use perfspec_records::abi::{Arch, attr, control_page};
use perfspec_workloads::code::{self, FUNCTION_SIZE};
use perfspec_workloads::script::EVENT_SIGNALS;
use perfspec_workloads::{OneOf, Program, ROLE_FLAG, log};
use setup::Setup;
use steps::Steps;

const RUNTIME: [&str; 10] = [
    include_str!("runtime/shared.c"),
    include_str!("runtime/workload.c"),
    include_str!("runtime/host.c"),
    include_str!("runtime/values.c"),
    include_str!("runtime/decode.c"),
    include_str!("runtime/rings.c"),
    include_str!("runtime/mappings.c"),
    include_str!("runtime/results.c"),
    include_str!("runtime/recorder.c"),
    include_str!("runtime/checks.c"),
];

const HEADERS: &str = "ctype errno fcntl ftw glob limits link poll sched signal stdarg stdbool stddef stdint stdio stdlib string \
    sys/ioctl sys/mman sys/mount sys/personality sys/prctl sys/ptrace sys/resource sys/socket sys/stat sys/syscall \
    sys/sysmacros sys/utsname sys/wait time unistd";

/// The runtime is cut down by name, which keeps a helper whose name is also a variable's.
const UNUSED: &str =
    "#pragma GCC diagnostic ignored \"-Wunused-function\"\n#pragma GCC diagnostic ignored \"-Wunused-variable\"\n";

pub struct Exported {
    pub text: String,
    /// What `run` checks and the program does not.
    pub left_out: Vec<&'static str>,
}

/// Why a case cannot be exported.
pub struct Refusal {
    pub message: String,
    pub at: Option<Location>,
}

impl Refusal {
    fn of(what: &str) -> Refusal {
        Refusal { message: format!("cannot export {what}"), at: None }
    }

    fn at(at: Location, what: String) -> Refusal {
        Refusal { at: Some(at), ..Refusal::of(&what) }
    }
}

impl From<NotRun> for Refusal {
    fn from(not_run: NotRun) -> Refusal {
        match not_run {
            NotRun::Skip(missing) => {
                Refusal { message: format!("export it on a machine that can run it: {missing}"), at: None }
            }
            NotRun::Invalid(problem) => Refusal { message: problem.message, at: Some(problem.at) },
            NotRun::Fault(message) => Refusal { message, at: None },
        }
    }
}

/// The program has no demangler.
fn is_mangled(symbol: &str) -> bool {
    symbol.contains([':', '<', ' '])
}

pub fn export(case: &Case, machine: &Machine) -> Result<Exported, Refusal> {
    let spec = &case.spec;
    usage::refuse_what_is_missing(spec)?;
    let mut plan = plan::portable(spec, machine, case.core_pmu.as_deref(), setup::program_path)?;
    setup::leave_paths_open(spec, &mut plan.config);
    let program = Program::compile(&spec.script, &plan.config, spec.signalling_events());
    let names = Names::new(spec, &plan, &program);
    let (runtime, steps, setup, checks) =
        (RUNTIME.join("\n"), Steps::new(&names), Setup::new(&names)?, checks::write(&names));

    let case_text = [
        "/* ---- The case. ---- */\n\n".to_owned(),
        setup.sources.clone(),
        tables::variables(&names),
        tables::events(&names),
        tables::steps(&names, &runtime)?,
        steps.text(),
        checks.text.clone(),
        main_function(spec, &setup, &checks),
    ]
    .concat();
    let mut features = usage::features(&names);
    features.extend(since(spec, &plan).map(|_| "SINCE".to_owned()));
    let cut = |features: &_| {
        let declarations = [
            constants::definitions(),
            steps.new_calls.iter().cloned().collect(),
            constants::attr_struct(),
            own_constants(&names, &steps),
        ];
        prune::without_unused(&(declarations.concat() + &prune::with_features(&runtime, features)), &case_text)
    };
    features.extend(cut(&features).contains("undo_later(").then(|| "CHANGES".to_owned()));
    let runtime = cut(&features);

    let left_out = left_out(spec);
    let includes: String = HEADERS.split(' ').map(|header| format!("#include <{header}.h>\n")).collect();
    let types = "typedef uint8_t u8;\ntypedef uint16_t u16;\ntypedef uint32_t u32;\ntypedef unsigned long u64;\n";
    let assembly = machine_code::assembly(&[runtime.as_str(), &case_text].concat());
    let about = c::comment(&about(case, &plan, &setup, &left_out));
    Ok(Exported {
        text: format!("{about}\n#define _GNU_SOURCE\n{includes}\n{UNUSED}\n{types}\n{runtime}{assembly}{case_text}"),
        left_out,
    })
}

fn left_out(spec: &Spec) -> Vec<&'static str> {
    let has_records = spec.events.iter().any(|event| event.attr.writes_records());
    let all = [
        (spec.snapshot.kind != SnapshotKind::None, "the snapshot"),
        (!spec.measures.is_empty(), "the measures"),
        (has_records, "the built-in check of timestamps"),
        (true, "the kernel's log"),
    ];
    all.into_iter().filter(|&(applies, _)| applies).map(|(_, what)| what).collect()
}

/// Gives the first kernel that knows all that the steps ask for.
fn since(spec: &Spec, plan: &Plan) -> Option<KernelVersion> {
    let advises = spec.script.effects().populates && plan.config.can_advise_populate;
    spec.since.clone().max(advises.then(|| KernelVersion::of_release("5.14")))
}

fn about(case: &Case, plan: &Plan, setup: &Setup, left_out: &[&str]) -> String {
    let spec = &case.spec;
    let mut lines = vec![
        format!("{}: {}\n", case.name, spec.about),
        "    cc -Wall -o case FILE.c && ./case\n".to_owned(),
        "It is for Linux on x86-64, and prints KTAP. It exits with 0 if every check holds, 1 if one does not, 2 for"
            .to_owned(),
        "trouble of its own, and 4 if the machine lacks something. The attrs, the steps and the checks are at the end,"
            .to_owned(),
        "under \"The case\". What comes before is the same for every case.\n".to_owned(),
    ];
    let usual = [Capability::PerfEvents, Capability::BasePages4k, Capability::X86_64];
    let needs: Vec<String> =
        plan.needs.iter().filter(|need| !usual.contains(need)).map(Capability::to_string).collect();
    lines.extend((!needs.is_empty()).then(|| format!("It needs: {}.", needs.join(", "))));
    lines.extend(
        (!setup.changes.is_empty())
            .then(|| format!("Until it ends, it changes the host: it {}.", setup.changes.join(", "))),
    );
    lines
        .extend(spec.tags.iter().any(|tag| tag == "hazardous").then(|| "It is known to hang some kernels.".to_owned()));
    lines.extend((!setup.consents.is_empty()).then(|| format!("It runs only with {}.", setup.consents.join(" "))));
    lines.extend(spec.known_bug.iter().map(|bug| format!("It fails on a kernel that has the bug {}", bug.link)));
    lines.push(format!("It does not check {}.\n", left_out.join(", or ")));
    lines.push(format!("perfspec {} wrote it from this spec:\n", env!("CARGO_PKG_VERSION")));
    lines.join("\n") + "\n" + &perfspec_records::text::indented(&spec.to_yaml(), "    ")
}

/// Declares the constants that the runtime takes from the case and from perfspec's tables.
fn own_constants(names: &Names, steps: &Steps) -> String {
    let (spec, fields) = (names.spec, usage::fields(names.spec));
    let list = |items: &[String], last: &str| {
        format!("enum {{ {} }};\n", c::wrapped(items.iter().cloned().chain([last.to_owned()]), "\t"))
    };
    let own_steps =
        [format!("STEP_START = {}", spec.names.sites.len()), "STEP_END".into(), "STEP_USAGE".into(), "STEP_OWN".into()];
    let mut text =
        list(&names.events, "EVENT_COUNT") + &list(&names.tasks, "TASK_COUNT") + &list(&own_steps, "STEP_COUNT") + "\n";

    let bits = |subject: Subject, all: Vec<(&str, usize, usize, bool)>| -> String {
        let is_named = |name: &str| fields.iter().any(|field| field.0 == subject && field.1.declared() == name);
        all.into_iter()
            .filter(|field| is_named(field.0))
            .map(|(name, position, width, is_signed)| format!("{{ \"{name}\", {position}, {width}, {is_signed} }}, "))
            .collect()
    };
    let registers = Arch::X86_64.registers().iter().map(c::string);
    let mut constants = vec![
        ("ROUTINE_COUNT", steps.routine_count().to_string()),
        // An entry's header is a third longer here than in a run's own log.
        ("LOG_SIZE", c::number((2 * names.program.log_size()).into())),
        ("CPUS", c::wrapped(names.plan.config.cpus.iter().map(u32::to_string), "\t")),
        ("WORKLOAD_FLAG", c::string(ROLE_FLAG)),
        ("EVENT_SIGNALS", constants::event_signals()),
        (
            "SIGNAL_NAMES",
            EVENT_SIGNALS.map(|(name, number)| format!("[{}] = \"{name}\"", constants::signal(number))).join(", "),
        ),
        ("MARK_CLOCKS", log::CLOCKS.map(constants::clock).join(", ")),
        ("REGISTER_NAMES", c::wrapped(registers, "\t")),
        ("PAGE_FIELDS", bits(Subject::Page, control_page::layout().collect())),
        (
            "ATTR_FIELDS",
            bits(
                Subject::Attr,
                attr::FIELDS.iter().map(|field| (field.name, field.position, field.width, false)).collect(),
            ),
        ),
        ("KERNEL_START", "0xff00000000000000".to_owned()),
        ("KERNEL_SIZE", "((u64)-4095 - KERNEL_START)".to_owned()),
        ("FUNCTION_SIZE", FUNCTION_SIZE.to_string()),
        ("FUNCTIONS_SIZE", code::SIZE.to_string()),
    ];
    constants.extend(
        since(spec, names.plan)
            .map(|since| ("SINCE", format!("{since}.0").split('.').take(2).collect::<Vec<_>>().join(", "))),
    );
    let mut define =
        |name: &str, value: &str| text += &format!("#define {name} {}\n\n", value.trim_end().replace('\n', " \\\n"));
    constants.iter().for_each(|(name, value)| define(name, value));
    (0..)
        .zip(code::NAMES)
        .for_each(|(index, name)| define(&format!("FN_{name}"), &(index * FUNCTION_SIZE).to_string()));
    spec.names
        .regions
        .iter()
        .zip(&names.regions)
        .for_each(|(region, name)| define(name, &format!("{:#x}", region.span.start)));
    text
}

fn main_function(spec: &Spec, setup: &Setup, checks: &checks::Checks) -> String {
    let mut lines =
        vec!["(void)count;".to_owned(), "start(arguments, &first_values, sizeof(first_values));".to_owned()];
    lines.extend(setup.statements.iter().cloned());
    let ends = steps::statuses(spec.script.ends.unwrap_or(OneOf::only(0)));
    lines.push(format!("record({}, {ends});", spec.timeout.as_secs_f64()));
    lines.extend(spec.unpreempted.then(|| "start_over_if_preempted(arguments);".to_owned()));
    let allows_unknown = usage::fields(spec).iter().any(|(_, path, _)| path.first_name() == Some("unknown"));
    lines.push(format!("\nbegin_report({}, {allows_unknown});", checks.count));
    lines.extend(checks.calls.iter().cloned());
    lines.push("return score.failed ? EXIT_FAILURE : EXIT_SUCCESS;".to_owned());
    format!("int main(int count, char **arguments)\n{{\n{}}}\n", c::indented(&lines.join("\n")))
}

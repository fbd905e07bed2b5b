//! Turns `setup` and `workload` into a script. Each family of steps declares its keys beside its parser.

mod arguments;
mod bpf;
pub(crate) mod code;
pub(super) mod command;
pub(crate) mod control;
pub(crate) mod descriptors;
mod kind;
pub(crate) mod memory;
pub(crate) mod signals;
pub mod symbols;
pub(crate) mod tasks;

pub use command::{PROGRAM_MARK, PROGRAM_NOTE};
pub use control::OPEN;
pub use kind::{CallRole, Changes, Completes, Explore, FAMILIES, Reach, StepKind, Yields, kinds};
pub use signals::{caught_signal, ending_names, endings};
pub use tasks::{CPU_LIMIT, cgroup_path};

use super::fit::Fit;
use super::names::{Names, StepSite};
use super::syntax::{Key, Kind, Node, Problem, ProblemKind, Problems, Shape, Table, entries, key, scalar};
use crate::needs::Capability;
use perfspec_workloads::script::{Action, MAIN_TASK, Script, Step};

/// The most times that one step may run, counting all the `repeat` steps around it.
pub const RUN_LIMIT: u64 = 10_000_000;
pub const STEP_LIMIT: usize = 10_000;

pub const FAILS: Key = key(
    "fails",
    Shape::List(&Shape::Text),
    "The errno that the call must fail with, such as EINVAL, or a list of accepted errnos.",
);
const NAME: Key = key("name", Shape::Text, "The name by which expectations refer to the step's result.");

/// The event keys that a `modify` step changes. They are parsed later, once all regions are known.
pub struct Modification {
    pub event: usize,
    pub changes: Node,
}

/// The result of parsing a spec's `setup` and `workload`.
pub struct Steps {
    pub script: Script,
    pub modifications: Vec<Modification>,
    pub needs: Vec<Capability>,
}

pub struct StepParser<'a> {
    names: &'a mut Names,
    fit: &'a Fit,
    problems: &'a Problems,
    modifications: Vec<Modification>,
    needs: Vec<Capability>,
    /// The gates that steps wait for, each with the node that names it.
    awaited: Vec<(usize, Node)>,
    /// The gates that steps post.
    posted: Vec<usize>,
    /// The events that are in an epoll set.
    watched: Vec<usize>,
    /// The tasks that are threads.
    threads: Vec<usize>,
    in_handler: bool,
    task: Task,
    /// How many times the steps that are being parsed will run.
    runs: u64,
}

#[derive(Default)]
struct Task {
    index: usize,
    is_thread: bool,
    children: Vec<usize>,
    replaced_by_command: bool,
    command_ends: Option<perfspec_workloads::OneOf>,
}

pub fn parse(top: &Table<'_>, names: &mut Names, fit: &Fit) -> Steps {
    names.tasks.insert(MAIN_TASK, "main".to_owned());
    let mut parser = StepParser {
        names,
        fit,
        problems: top.problems,
        modifications: Vec::new(),
        needs: Vec::new(),
        awaited: Vec::new(),
        posted: Vec::new(),
        watched: Vec::new(),
        threads: Vec::new(),
        in_handler: false,
        task: Task::default(),
        runs: 1,
    };
    let setup = parser.steps(top.value("setup"));
    if parser.task.replaced_by_command {
        top.refuse("setup", "a `command` would replace the main task before its events open; put it in a `fork`");
    }
    let workload = parser.steps(top.value("workload"));
    for (gate, node) in parser.awaited.iter().filter(|(gate, _)| !parser.posted.contains(gate)) {
        let name = &parser.names.gates[*gate];
        let posted = parser.posted.iter().map(|&gate| parser.names.gates[gate].as_str());
        top.problems.add(Problem::new(node, format!("no step posts the gate `{name}`")).suggest(
            name,
            posted,
            "gates that are posted",
        ));
    }
    let shows = top.get("refusals", |node| scalar::word(node, "choice", "", &[("fail", false), ("show", true)]));
    let is_refusable = |site: &StepSite| shows == Some(true) && site.step.call == CallRole::UnderTest;
    let refusable = (0..).zip(&parser.names.sites).filter(|(_, site)| is_refusable(site)).map(|(id, _)| id).collect();
    let script = Script { setup, workload, tasks: parser.names.tasks.len(), ends: parser.ends(top), refusable };
    Steps { script, modifications: parser.modifications, needs: parser.needs }
}

impl StepParser<'_> {
    fn steps(&mut self, list: Option<&Node>) -> Vec<Step> {
        match list.map(|list| (list, &list.kind)) {
            Some((_, Kind::List(items))) => items.iter().flat_map(|item| self.step_or_list(item)).collect(),
            Some((_, Kind::Null)) | None => Vec::new(),
            Some((list, _)) => {
                self.problems.add(scalar::expected(list, "a list of steps, each starting with `- `"));
                Vec::new()
            }
        }
    }

    /// Parses one item of a list of steps. A nested list is flattened, so that a YAML anchor can stand for several
    /// steps.
    fn step_or_list(&mut self, node: &Node) -> Vec<Step> {
        if let Kind::List(_) = node.kind { self.steps(Some(node)) } else { self.step(node).into_iter().collect() }
    }

    fn step(&mut self, node: &Node) -> Option<Step> {
        let nothing = node.with(Kind::Null);
        let mut written = match &node.kind {
            Kind::Text(name) => vec![(name.clone(), node, &nothing)],
            _ => self.problems.keep(entries(node))?,
        };
        let fails_beside = written.iter().position(|(name, ..)| name == FAILS.name).map(|at| written.remove(at).2);
        let [(name, key, value)] = &written[..] else {
            let place = written.get(1).map_or(node, |(_, key, _)| key);
            let help =
                "start each step with `- `, and put its options under it, as in `- map: { name: heap, size: 4 pages }`";
            return self.refuse(Problem::new(place, "a step must have exactly one key").help(help));
        };
        let Some(kind) = StepKind::named(name) else {
            return self.refuse(Problem::unknown(key, "step", name, kinds().map(|kind| kind.name)));
        };
        if self.task.replaced_by_command {
            return self.refuse(Problem::new(key, "this step can never run, since `command` replaces the task"));
        }
        if self.in_handler && !kind.runs_in_handler {
            return self.refuse(Problem::conflict(key, format!("a signal handler cannot run `{name}`")));
        }
        if self.names.sites.len() - self.names.events.len() >= STEP_LIMIT {
            let message = format!("the spec exceeds the limit of {STEP_LIMIT} steps");
            return self.refuse(Problem::at(Default::default(), message).of_kind(ProblemKind::Limit));
        }
        let table = Table::short(value, &[kind.keys, &[FAILS]].concat(), format!("step `{name}`"), self.problems);
        let fails_node = table.value(FAILS.name).or(fails_beside);
        let fails = fails_node.and_then(|node| self.problems.keep(scalar::errnos(node)));

        let id = self.names.sites.len();
        let is_named = matches!(kind.yields, Yields::Result(_) | Yields::Moment);
        let result_name = table.value(NAME.name).filter(|_| is_named).and_then(|node| self.result_name(node));
        let observed = result_name.is_some() || fails.is_some();
        let by_descriptor = table.flag("each_descriptor");
        self.names.sites.push(StepSite {
            at: key.at,
            step: kind,
            name: result_name,
            event: None,
            fails,
            by_descriptor,
        });
        self.needs.extend_from_slice(kind.needs);
        let action = (kind.parse)(self, &table)?;
        if let (Some(node), CallRole::None) = (fails_node, kind.call) {
            self.problems.add(
                Problem::conflict(node, format!("the step `{name}` does not accept `fails`"))
                    .help("to expect a failure from any system call, make the call with a `syscall` step"),
            );
        }
        if let (Some(node), Action::Unshare { flags: 0 }) = (fails_node, &action) {
            self.problems.add(Problem::conflict(node, "without `namespaces`, `unshare` makes no call that could fail"));
        }
        Some(Step { id: id as u32, action, fails, observed })
    }

    fn result_name(&self, node: &Node) -> Option<String> {
        let name = self.problems.keep(scalar::name(node))?;
        if self.names.events.contains(&name) || self.names.sites.iter().any(|site| site.name.as_ref() == Some(&name)) {
            self.problems
                .add(Problem::conflict(node, format!("`{name}` already names an event or another step's result")));
        }
        Some(name)
    }

    fn refuse<T>(&self, problem: Problem) -> Option<T> {
        self.problems.add(problem);
        None
    }
}

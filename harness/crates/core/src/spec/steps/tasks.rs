//! Steps that start tasks, synchronise them, and change the current task.

use super::kind::{CONFINED, CallRole, Changes, DEFAULT, Explore, Reach, StepKind, Yields};
use super::{NAME, RUN_LIMIT, StepParser, Task, command, endings};
use crate::needs::Capability;
use crate::spec::names::{find, intern};
use crate::spec::results;
use crate::spec::syntax::Choice::{Number, Text};
use crate::spec::syntax::{Draw, Key, Node, Parsed, Problem, ProblemKind, Shape, Table, entries, key, scalar};
use perfspec_workloads::OneOf;
use perfspec_workloads::script::{Action, Goal, Step, TaskKind};

pub const TASK_LIMIT: usize = 1024;
const SIGNAL_LIMIT: u64 = 1_000_000;
pub const CPU_LIMIT: u64 = 8191;

const NAMESPACES: &[(&str, i32)] = &[
    ("net", libc::CLONE_NEWNET),
    ("uts", libc::CLONE_NEWUTS),
    ("ipc", libc::CLONE_NEWIPC),
    ("pid", libc::CLONE_NEWPID),
    ("user", libc::CLONE_NEWUSER),
    ("mnt", libc::CLONE_NEWNS),
    ("cgroup", libc::CLONE_NEWCGROUP),
];

pub(super) const OWN_STEPS: Key = key("steps", Shape::Steps, "The list of steps to run.");
const TASK: &[Key] = &[
    key("name", Shape::Text, "The name by which other steps, expectations and transcripts refer to the new task."),
    OWN_STEPS,
];
const GATE: Key = key(
    "gate",
    Shape::Text,
    "The name of a gate, which works like a semaphore. Use the same name in the `post` and the `await`.",
);
const CHILD: Key = key("task", Shape::Text, "The name of a task that this task started.");
const FORK_KEYS: &[Key] = &[
    TASK[0],
    OWN_STEPS,
    key(
        "files",
        Shape::Words(|| vec!["shared", "copy"]),
        "With `copy` the child gets its own table of file descriptors, as after fork(2). Default: `shared`.",
    ),
    key(
        "ends",
        Shape::List(&Shape::Text),
        "How the child must end: with an exit status, by a signal, or in any way from a list. Default: status 0.",
    ),
];
const UNTIL: &[Key] = &[
    key("signals", Shape::Number, "Stops once all tasks together have received this many signals."),
    key("posted", Shape::Text, "Stops once this gate has a `post` that no `await` has consumed."),
    key("ended", Shape::Text, "Stops once this child process has ended."),
];
const DEBUG_REGISTERS: &[(&str, u64)] = &[("dr0", 0), ("dr1", 1), ("dr2", 2), ("dr3", 3), ("dr6", 6), ("dr7", 7)];

pub(super) const STEPS: &[StepKind] = &[
    THREAD,
    FORK,
    EXEC,
    command::COMMAND,
    WAIT,
    PTRACE,
    POST,
    AWAIT,
    SETTLE,
    RENAME,
    MIGRATE,
    SLEEP,
    YIELD,
    UNSHARE,
    CGROUP,
    HOTPLUG,
    DROP_PRIVILEGE,
    REPEAT,
    TIMED,
];

pub(crate) const THREAD: StepKind = StepKind {
    name: "thread",
    about: "Starts a thread, which runs concurrently with this task.",
    keys: TASK,
    parse: |parser, table| spawn(parser, table, TaskKind::Thread),
    reach: Reach::Workload,
    ..DEFAULT
};

pub(crate) const FORK: StepKind = StepKind {
    name: "fork",
    about: "Starts a child process, which runs concurrently with this task.",
    keys: FORK_KEYS,
    parse: |parser, table| {
        let kinds = [("shared", TaskKind::Fork), ("copy", TaskKind::ForkWithOwnFiles)];
        let kind = table.get("files", |node| scalar::word(node, "value of `files`", "", &kinds));
        spawn(parser, table, kind.unwrap_or(TaskKind::Fork))
    },
    reach: Reach::Workload,
    ..DEFAULT
};

pub(crate) const EXEC: StepKind = StepKind {
    name: "exec",
    about: "Calls execve on the workload's own program, which unmaps all regions. The nested `steps` and all later steps run after the exec.",
    keys: &[key("name", Shape::Text, "The command name (`comm`) that the task has after the exec."), OWN_STEPS],
    parse: exec,
    reach: Reach::Workload,
    ..DEFAULT
};

pub(crate) const WAIT: StepKind = StepKind {
    name: "wait",
    about: "Waits for a child thread or process to end. A task also waits for all its children before it ends or calls exec.",
    keys: &[CHILD, key("reap", Shape::Flag, "With `false`, a child process is left as a zombie. Default: `true`.")],
    parse: |parser, table| {
        let reaps = table.get("reap", scalar::flag).unwrap_or(true);
        Some(Action::Wait { task: table.need("task", |node| parser.child(node, !reaps))?, reaps })
    },
    may_block: true,
    changes: Changes::ProgramContext,
    runs_in_handler: false,
    ..CONFINED
};

pub(crate) const PTRACE: StepKind = StepKind {
    name: "ptrace",
    about: "Stops a child process with ptrace, writes its x86 debug registers, and resumes it. The child gets SIGTRAP when it hits such a breakpoint.",
    call: CallRole::UnderTest,
    keys: &[
        CHILD,
        key(
            "set",
            Shape::Named(&Shape::Any),
            "Values for the debug registers dr0 to dr3, dr6 and dr7. They are written in the order given, and `fails` applies to the last write.",
        ),
    ],
    parse: |parser, table| {
        let write = |(name, register, value): (String, _, _)| {
            parser.fit.narrow(register, &name, |facts| facts.breakpoints.debug_registers.is_some())?;
            Ok((scalar::word(register, "debug register", "", DEBUG_REGISTERS)?, parser.argument(value)?))
        };
        let values = table.need("set", |node| entries(node)?.into_iter().map(write).collect());
        Some(Action::SetDebugRegisters { task: table.need("task", |node| parser.child(node, true))?, values: values? })
    },
    reach: Reach::Named,
    changes: Changes::Workload,
    runs_in_handler: true,
    ..DEFAULT
};

pub(crate) const POST: StepKind = StepKind {
    name: "post",
    about: "Posts a gate, which lets one `await` of that gate continue.",
    keys: &[GATE],
    parse: |parser, table| {
        let gate = intern(&mut parser.names.gates, table.need("gate", scalar::name)?);
        parser.posted.push(gate);
        Some(Action::Post { gate })
    },
    changes: Changes::ProgramContext,
    ..CONFINED
};

pub(crate) const AWAIT: StepKind = StepKind {
    name: "await",
    about: "Waits until a task has posted the gate with `post`.",
    keys: &[
        GATE,
        key(
            "busy",
            Shape::Flag,
            "Waits in a busy loop instead of sleeping, so that the task leaves its CPU only if it is preempted.",
        ),
    ],
    parse: |parser, table| {
        let gate = intern(&mut parser.names.gates, table.need("gate", scalar::name)?);
        parser.awaited.push((gate, table.value("gate")?.clone()));
        Some(Action::Await { gate, busy: table.flag("busy") })
    },
    may_block: true,
    changes: Changes::ProgramContext,
    ..CONFINED
};

pub(crate) const SETTLE: StepKind = StepKind {
    name: "settle",
    about: "Waits until another task is asleep or has ended, so that its counters stop changing. The waiting task makes a context switch.",
    keys: &[key("task", Shape::Text, "The name of the task to wait for.")],
    parse: |parser, table| Some(Action::Settle { task: parser.named_task(table)? }),
    may_block: true,
    ..CONFINED
};

pub(crate) const RENAME: StepKind = StepKind {
    name: "rename",
    about: "Sets the task's command name (`comm`), which is `main` at the start.",
    keys: &[key("to", Shape::Text, "The new command name.").drawn(Draw::OneOf(&[
        Text("x"),
        Text("renamed"),
        Text("fifteen_letters"),
    ]))],
    parse: |_, table| table.need("to", scalar::text).map(Action::Rename),
    explore: Explore::InAnyTask,
    ..CONFINED
};

pub(crate) const MIGRATE: StepKind = StepKind {
    name: "migrate",
    about: "Pins the task to one CPU. Tasks that it starts later are pinned there too.",
    keys: &[key("cpu", Shape::Number, "The CPU, as an index from 0 into the CPUs that the run may use.")
        .drawn(Draw::OneOf(&[Number(0), Number(1)]))],
    parse: |_, table| Some(Action::Migrate { cpu: table.need("cpu", scalar::within(0..=CPU_LIMIT))? as usize }),
    explore: Explore::InAnyTask,
    ..CONFINED
};

pub(crate) const SLEEP: StepKind = StepKind {
    name: "sleep",
    about: "Sleeps, with exactly one voluntary context switch. Signals from events are held back until the sleep ends.",
    keys: &[key("for", Shape::Text, "How long to sleep, such as 1ms. The minimum is 100us.")
        .drawn(Draw::OneOf(&[Text("100us"), Text("1ms")]))],
    parse: |_, table| {
        let time = table.need("for", scalar::duration)?;
        if time.as_micros() < 100 {
            table.refuse("for", "sleep for at least 100us; a shorter sleep may end before the task has left its CPU");
        }
        Some(Action::Sleep(time))
    },
    changes: Changes::Nothing,
    explore: Explore::InAnyTask,
    ..CONFINED
};

pub(crate) const YIELD: StepKind = StepKind {
    name: "yield",
    about: "Calls sched_yield.",
    keys: &[],
    parse: |_, _| Some(Action::Yield),
    changes: Changes::Nothing,
    explore: Explore::InAnyTask,
    ..CONFINED
};

pub(crate) const UNSHARE: StepKind = StepKind {
    name: "unshare",
    about: "Moves the task into new namespaces. The step's result lists all the namespaces that the task is then in.",
    call: CallRole::Support,
    yields: Yields::Result(&results::NAMESPACES),
    keys: &[
        key(
            "namespaces",
            Shape::List(&Shape::Words(|| scalar::names(NAMESPACES))),
            "The kinds of namespace to create.",
        ),
        NAME,
    ],
    parse: |parser, table| {
        let flags = table.list("namespaces", |node| scalar::word(node, "namespace", "", NAMESPACES));
        if !flags.is_empty() {
            parser.needs.push(Capability::Namespaces);
        }
        Some(Action::Unshare { flags: flags.into_iter().fold(0, |all, flag| all | flag) })
    },
    may_block: false,
    reach: Reach::Workload,
    runs_in_handler: true,
    ..DEFAULT
};

pub(crate) const CGROUP: StepKind = StepKind {
    name: "cgroup",
    about: "Creates a cgroup, or moves the process into one. This counts as a host change.",
    call: CallRole::Support,
    needs: &[Capability::Cgroups],
    keys: &[
        key(
            "create",
            Shape::Text,
            "The cgroup to create, as NAME or PARENT/NAME. The rest of the spec can refer to it by NAME alone.",
        ),
        key("enter", Shape::Text, "The cgroup to enter, which an earlier step must have created."),
    ],
    parse: cgroup,
    may_block: false,
    reach: Reach::Named,
    runs_in_handler: true,
    ..DEFAULT
};

pub(crate) const HOTPLUG: StepKind = StepKind {
    name: "hotplug",
    about: "Takes a CPU offline, or brings it back online. The run must have `--allow-hotplug`. No other case runs at the same time, and the CPU is put back online afterwards.",
    call: CallRole::UnderTest,
    needs: &[Capability::Hotplug],
    keys: &[
        key("offline", Shape::Number, "The CPU to take offline."),
        key("online", Shape::Number, "The CPU to bring back online."),
    ],
    parse: |_, table| {
        let online = table.value("online").is_some();
        if online && table.value("offline").is_some() {
            table.refuse("online", "give either `offline` or `online`; use two steps to do both");
        }
        let cpu = table.need(if online { "online" } else { "offline" }, scalar::within(0..=CPU_LIMIT))?;
        Some(Action::Hotplug { cpu: cpu as usize, online })
    },
    may_block: false,
    reach: Reach::Named,
    changes: Changes::Workload,
    runs_in_handler: true,
    ..DEFAULT
};

pub(crate) const DROP_PRIVILEGE: StepKind = StepKind {
    name: "drop_privilege",
    about: "Switches the task to an unprivileged user, with perf_event_paranoid at 2 unless `sysctl` sets it. In a spec with this step, EACCES and EPERM are results to check and do not skip the case. The user is `nobody`, or a separate user if the spec sets perf_event_mlock_kb.",
    needs: &[Capability::Root, Capability::UnprivilegedEvents],
    keys: &[],
    parse: |_, _| Some(Action::DropPrivilege),
    may_block: false,
    reach: Reach::Workload,
    runs_in_handler: true,
    ..DEFAULT
};

pub(crate) const REPEAT: StepKind = StepKind {
    name: "repeat",
    about: "Runs a list of steps several times.",
    keys: &[
        key("times", Shape::Number, "The number of iterations. `until` can end the loop earlier."),
        OWN_STEPS,
        key(
            "until",
            Shape::Table(UNTIL),
            "A condition that ends the loop, checked before each iteration: `{ signals: N }` (N signals have arrived), `{ posted: GATE }` or `{ ended: TASK }`.",
        ),
    ],
    parse: repeat,
    ..CONFINED
};

pub(crate) const TIMED: StepKind = StepKind {
    name: "timed",
    about: "Runs a list of steps and times them. The result has the elapsed `duration` and the task's `cpu_time`, in nanoseconds.",
    yields: Yields::Result(&results::TIMED),
    keys: &[super::NAME, OWN_STEPS],
    parse: |parser, table| {
        table.need("name", Ok);
        Some(Action::Timed(parser.steps(table.need("steps", Ok))))
    },
    ..CONFINED
};

impl StepParser<'_> {
    pub(super) fn named_task(&self, table: &Table<'_>) -> Option<usize> {
        table.need("task", |node| find(&self.names.tasks, "task", node))
    }

    /// Returns how the current task must end, from its own `ends` or from that of its `command`.
    pub(super) fn ends(&self, task: &Table<'_>) -> Option<OneOf> {
        if self.task.command_ends.is_some() && task.value("ends").is_some() {
            task.refuse("ends", "the task's `command` already has `ends`; give it in only one place");
        }
        task.get("ends", endings).or(self.task.command_ends)
    }

    /// Finds a task that the current one started.
    fn child(&self, node: &Node, must_be_process: bool) -> Parsed<usize> {
        match find(&self.names.tasks, "task", node)? {
            task if !self.task.children.contains(&task) => Err(Problem::conflict(
                node,
                "this task was started by another task, and only its parent can wait for it or trace it",
            )),
            task if must_be_process && self.threads.contains(&task) => Err(Problem::conflict(
                node,
                "this task is a thread, but the step needs a child process; start it with `fork`",
            )),
            task => Ok(task),
        }
    }

    fn goal(&mut self, table: &Table<'_>) -> Option<Goal> {
        if table.entries().count() != 1 && !table.is_damaged() {
            table.refuse("", "`until` needs exactly one of `signals`, `posted` and `ended`");
        }
        let posted = table.get("posted", |node| {
            let gate = intern(&mut self.names.gates, scalar::name(node)?);
            self.awaited.push((gate, node.clone()));
            Ok(Goal::Posted(gate))
        });
        let ended = table.get("ended", |node| self.child(node, true)).map(Goal::Ended);
        posted.or(ended).or(table.get("signals", scalar::within(1..=SIGNAL_LIMIT)).map(Goal::Signals))
    }
}

fn spawn(parser: &mut StepParser<'_>, table: &Table<'_>, kind: TaskKind) -> Option<Action> {
    let thread = kind == TaskKind::Thread;
    let name = table.need("name", scalar::name)?;
    let task = parser.names.tasks.len();
    if parser.names.task_names().any(|own| own == name) {
        table.refuse("name", format!("there is already a task named `{name}`"));
    } else if task == TASK_LIMIT {
        table.refuse_as(ProblemKind::Limit, "name", format!("the spec exceeds the limit of {TASK_LIMIT} tasks"));
    }
    parser.names.tasks.push(name);
    parser.task.children.push(task);
    if thread {
        parser.threads.push(task);
    } else {
        // After a fork, a write by the parent or the child splits a huge page.
        parser.names.regions.iter_mut().for_each(|region| region.reshaped = true);
    }
    let parent = std::mem::replace(&mut parser.task, Task { index: task, is_thread: thread, ..Task::default() });
    let steps = parser.steps(table.value("steps"));
    let ends = parser.ends(table).unwrap_or(OneOf::only(0));
    parser.task = parent;
    Some(Action::Spawn { task, kind, ends, steps })
}

pub(super) fn refuse_in_thread(parser: &StepParser<'_>, table: &Table<'_>) {
    if parser.task.is_thread {
        table.refuse(
            "",
            "an exec in a thread would kill the other threads of its process; use a `fork` instead of the `thread`",
        );
    }
}

fn exec(parser: &mut StepParser<'_>, table: &Table<'_>) -> Option<Action> {
    refuse_in_thread(parser, table);
    let id = parser.names.sites.len() as u32 - 1;
    let image = intern(&mut parser.names.images, table.need("name", scalar::name)?);
    let mut steps = vec![Step { id, action: Action::Exec { image }, fails: None, observed: false }];
    steps.extend(parser.steps(table.value("steps")));
    Some(Action::Repeat { times: 1, until: None, steps })
}

/// Returns the full path of a cgroup. `node` holds either that path or its last component.
pub fn cgroup_path(cgroups: &[String], node: &Node) -> Parsed<String> {
    let name = scalar::text(node)?;
    let found = cgroups.iter().find(|path| **path == name || path.rsplit('/').next() == Some(&name));
    found.cloned().ok_or_else(|| Problem::unknown(node, "cgroup", &name, cgroups.iter().map(String::as_str)))
}

fn cgroup(parser: &mut StepParser<'_>, table: &Table<'_>) -> Option<Action> {
    if table.value("enter").is_some() {
        if table.value("create").is_some() {
            table.refuse("enter", "give either `create` or `enter`; use two steps to do both");
        }
        return table.get("enter", |node| cgroup_path(&parser.names.cgroups, node)).map(Action::EnterCgroup);
    }
    let path = table.need("create", |node| {
        let path = scalar::text(node)?;
        let part = |text: &str| node.with_text(text);
        match path.rsplit_once('/') {
            Some((parent, name)) => {
                Ok(format!("{}/{}", cgroup_path(&parser.names.cgroups, &part(parent))?, scalar::name(&part(name))?))
            }
            None => scalar::name(node),
        }
    })?;
    intern(&mut parser.names.cgroups, path.clone());
    Some(Action::MakeCgroup(path))
}

fn repeat(parser: &mut StepParser<'_>, table: &Table<'_>) -> Option<Action> {
    let times = table.need("times", scalar::within(0..=RUN_LIMIT)).unwrap_or(1);
    let outer = parser.runs;
    if outer * times > RUN_LIMIT {
        table.refuse_as(
            ProblemKind::Limit,
            "times",
            format!("together with the enclosing `repeat`, this one exceeds the limit of {RUN_LIMIT} runs"),
        );
    } else {
        parser.runs = outer * times;
    }
    let until = table.value("until").and_then(|_| parser.goal(&table.inner("until", UNTIL)));
    let list = table.need("steps", Ok);
    let steps = parser.steps(list);
    parser.runs = outer;
    Some(Action::Repeat { times, until, steps })
}

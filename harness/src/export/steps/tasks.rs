//! Writes the steps that start tasks, wait for them, or change the current task.

use super::{Position, Steps, Written};
use crate::export::c::{self, Block, Condition, Section};
use crate::export::variables::{Key, LAST_MEMORY};
use crate::export::writer::Style;
use crate::export::{Refusal, constants, helpers};
use crate::host::plan::UNASSIGNED_USERS;
use perfspec_records::abi::attr;
use perfspec_workloads::OneOf;
use perfspec_workloads::config::Followed;
use perfspec_workloads::script::{Action, Argument, MAIN_TASK, Step, TaskKind, Until};

const NOBODY: &str = "65534";

impl Steps<'_, '_> {
    /// Prepares the main task as a run does, as far as the case can tell.
    pub(super) fn start_main(&mut self) {
        let (spec, outline) = (self.out.spec, self.out.outline);
        let sees_names = spec.events.iter().any(|event| {
            event.filter.is_some() || event.attr.syntax.as_ref().is_some_and(|(syntax, _)| syntax.is_tracepoint())
        });
        if sees_names {
            self.out.include(&["sys/prctl"]);
            self.line("prctl(PR_SET_NAME, \"main\");");
        }
        if outline.pins_first {
            let pin = self.out.call(&helpers::PIN, &["0"]);
            self.line(pin + "; /* The events are only on the CPUs that the steps use. */");
        }
        if outline.may_hang {
            let handler = self.out.helper(&helpers::TIME_LIMIT);
            self.line(format!("signal(SIGALRM, {handler});"));
        }
        if outline.may_hang || outline.waits() {
            self.set_alarm();
        }
        let names_main = spec.events.iter().any(|event| {
            event.subject == Followed::Task(MAIN_TASK)
                || event.signal.is_some_and(|signal| signal.task == Some(MAIN_TASK))
        });
        let is_named = |action: &Action| match action {
            Action::Kill { task, .. } | Action::Settle { task } => *task == MAIN_TASK,
            Action::DropPrivilege => self.out.plan.config.ordinary_user.is_some(),
            _ => action.arguments().any(|argument| matches!(argument, Argument::Task(MAIN_TASK))),
        };
        if outline.tasks.len() > 1 && (names_main || outline.has(is_named)) {
            self.out.tid(MAIN_TASK);
        }
        if let Some(tid) = self.out.wanted(Key::Tid(MAIN_TASK)) {
            self.line(format!("{tid} = getpid();"));
        }
        for gate in 0..spec.names.gates.len() {
            let gate = self.gate(gate);
            self.line(format!("sem_init(&{gate}, 1, 0);"));
        }
        self.lock_memory();
    }

    fn set_alarm(&mut self) {
        self.line(format!("alarm({});", self.out.spec.timeout.as_secs().max(1)));
    }

    /// Faults in the program and libc, if their page faults would be counted.
    fn lock_memory(&mut self) {
        if !self.out.outline.counts_faults {
            return;
        }
        let reads_clocks = self.out.variables.keys().iter().any(Key::is_time);
        if reads_clocks
            || self
                .out
                .outline
                .has(|action| matches!(action, Action::Run(run) if matches!(run.until, Until::CpuTime(_))))
        {
            let now = self.out.call(&helpers::NOW, &["CLOCK_MONOTONIC"]);
            self.line(now + "; /* The first call faults in the vDSO. */");
        }
        self.out.include(&["sys/mman"]);
        self.out.need(
            "!mlockall(MCL_CURRENT)",
            "root or a higher `ulimit -l`, to avoid stray page faults",
            &mut self.at.block,
        );
    }

    pub(super) fn spawn(&mut self, task: usize, kind: TaskKind, ends: OneOf, steps: &[Step]) -> Written {
        let (outline, name) = (self.out.outline, &self.out.spec.names.tasks[task]);
        let changes_files = |action: &Action| matches!(action, Action::Open(_) | Action::Close { .. });
        if kind == TaskKind::ForkWithOwnFiles && outline.has(changes_files) {
            return Err(Refusal::of("`files: copy` together with `open` or `close`"));
        } else if ends.numbers().count() > 1 {
            return Err(Refusal::of("a list of `ends`"));
        }
        let (is_process, memory, tid) = (kind != TaskKind::Thread, self.out.memory, self.out.tid(task));
        if is_process && !outline.shares_memory {
            self.memories += 1;
            self.enter_memory(self.memories);
        }
        let is_expected_to_die = if is_process { !ends.contains(0) } else { self.at.is_expected_to_die };
        let parent = std::mem::replace(&mut self.at, Position { task, is_expected_to_die, ..Position::default() });
        let waits = outline.steps.iter().any(|placed| {
            outline.tasks[&placed.task].process == task && matches!(placed.step.action, Action::Await { .. })
        });
        // A child that waits must not outlive a parent that fails. A change of user defeats the usual way to ensure it.
        if is_process && waits && self.out.spec.script.effects().drops_privilege {
            self.set_alarm();
        } else if is_process && waits && !parent.is_expected_to_die {
            self.out.include(&["sys/prctl"]);
            self.line("prctl(PR_SET_PDEATHSIG, SIGKILL);");
        }
        self.all(steps)?;
        self.wait_for_children()?;
        self.take_pending();
        self.line("return 0;");
        let (body, function) = (self.end_task(), self.out.variables.identifiers.make(name, "steps"));
        self.out.file.add(
            Section::Functions,
            &function,
            body.function(&format!("static int {function}(void *unused)")),
        );
        (self.at, self.out.memory) = (parent, memory);

        let mut flags = vec![if is_process { "SIGCHLD" } else { self.out.helper(&helpers::THREAD) }];
        flags.extend((kind == TaskKind::Fork).then_some("CLONE_FILES"));
        let shares_memory = is_process && outline.shares_memory;
        flags.extend(shares_memory.then_some("CLONE_VM"));
        let spawn = self.out.call(&helpers::SPAWN, &[&function, &flags.join(" | "), &format!("&{tid}")]);
        self.line(spawn + if shares_memory { "; /* CLONE_VM avoids stray faults. */" } else { ";" });
        self.at.children.push(task);
        Ok(())
    }

    pub(super) fn wait_for_children(&mut self) -> Written {
        self.at.children.clone().into_iter().try_for_each(|child| self.wait(child, true))
    }

    pub(super) fn wait(&mut self, task: usize, reaps: bool) -> Written {
        if !self.at.children.contains(&task) {
            return Ok(());
        }
        let tid = self.out.tid(task);
        self.out.include(&["signal"]);
        if self.out.outline.tasks[&task].process != task {
            // The kernel has finished with a thread's events only when the thread is gone.
            self.at.block.nest(format!("while (!tgkill(getpid(), {tid}, 0))"), Block::of("usleep(100);"));
        } else if reaps {
            let status = self.status(task);
            self.out.include(&["sys/wait"]);
            self.must(&format!("waitpid({tid}, &{status}, 0)"));
        } else {
            self.out.include(&["sys/wait"]);
            self.must(&format!("waitid(P_PID, {tid}, &(siginfo_t){{ 0 }}, WEXITED | WNOWAIT)"));
            return Ok(());
        }
        self.at.children.retain(|&child| child != task);
        Ok(())
    }

    fn status(&mut self, task: usize) -> String {
        self.out.declare(Key::Status(task), (&self.out.spec.names.tasks[task], "status"), "int")
    }

    /// Checks how each child process ended. A task that is killed does not get to wait for its own children.
    pub(super) fn check_endings(&mut self) -> Written {
        let outline = self.out.outline;
        let ending = |action: &Action, wanted: usize| match *action {
            Action::Spawn { task, ends, .. } if task == wanted => ends.numbers().next(),
            _ => None,
        };
        let ends = |task: usize| outline.actions().find_map(|action| ending(action, task)).unwrap_or(0);
        for placed in &outline.steps {
            let Action::Spawn { task, kind: TaskKind::Fork | TaskKind::ForkWithOwnFiles, .. } = placed.step.action
            else {
                continue;
            };
            if ends(outline.tasks[&placed.task].process) == 0 {
                let status = self.status(task);
                let as_wanted = match ends(task) {
                    signal @ 1..128 => {
                        Condition::compare(format!("WTERMSIG({status})"), "==", constants::signal(signal))
                    }
                    other => Condition::compare(status, "==", other),
                };
                self.out.expect(&as_wanted, &mut self.at.block)?;
            }
        }
        Ok(())
    }

    /// Executes the program again, with the name of the function that has the remaining steps as `argv[0]`.
    pub(super) fn exec(&mut self) -> Written {
        let task = self.at.task;
        if self.at.loops > 0 || self.out.outline.tasks[&task].process != task {
            return Err(Refusal::of("`exec` in a loop or in a thread"));
        } else if self.out.style == Style::Kselftest {
            return Err(Refusal::of("the step `exec` as a kselftest"));
        }
        self.wait_for_children()?;
        let function = self.out.variables.identifiers.make(&self.out.spec.names.tasks[task], "after_exec");
        let exec = self.out.must(&format!("execl(\"/proc/self/exe\", \"{function}\", NULL)"));
        self.line(format!("return {exec};"));
        let before = std::mem::take(&mut self.at.block);
        self.at.before_exec.push((before, function));
        if task == MAIN_TASK {
            self.enter_memory(self.out.memory - 1);
        } else {
            self.memories += 1;
            self.enter_memory(self.memories);
        }
        self.lock_memory();
        Ok(())
    }

    /// Defines the functions in which the task goes on after each exec, and returns what it does before the first.
    pub(super) fn end_task(&mut self) -> Block {
        let mut block = std::mem::take(&mut self.at.block);
        while let Some((before, function)) = self.at.before_exec.pop() {
            self.out.file.add(Section::Functions, &function, block.function(&format!("static int {function}(void)")));
            self.after_exec.push(function);
            block = before;
        }
        block
    }

    /// Whether the task has a table of file descriptors that the checks cannot reach.
    pub(super) fn has_own_files(&self) -> bool {
        let process = self.out.outline.tasks[&self.at.task].process;
        let execs = |placed: &crate::export::outline::Placed| {
            placed.task == process && matches!(placed.step.action, Action::Exec { .. })
        };
        process != MAIN_TASK && self.out.memory != LAST_MEMORY && self.out.outline.steps.iter().any(execs)
    }

    fn gate(&mut self, gate: usize) -> String {
        self.out.include(&["semaphore"]);
        self.out.declare(Key::Gate(gate), (&self.out.spec.names.gates[gate], "gate"), "sem_t")
    }

    pub(super) fn post(&mut self, gate: usize) {
        let gate = self.gate(gate);
        self.line(format!("sem_post(&{gate});"));
    }

    pub(super) fn take(&mut self, gate: usize, busy: bool) {
        let gate = self.gate(gate);
        match busy {
            true => self.at.block.nest(format!("while (sem_trywait(&{gate}))"), Block::of("continue;")),
            false => self.line(format!("sem_wait(&{gate});")),
        }
    }

    /// A program creates no cgroup. It asks for those that it needs, so their creation cannot be what it tests.
    pub(super) fn expect_cgroup(&mut self, step: &Step) -> Written {
        if step.fails.is_some() || self.out.spec.events.iter().any(|event| event.attr.known.has(attr::CGROUP)) {
            return Err(Refusal::of("the creation of a cgroup, which would change the host"));
        }
        Ok(())
    }

    pub(super) fn enter_cgroup(&mut self, name: &str, step: &Step) -> Written {
        if step.fails.is_some() {
            return Err(Refusal::of("`fails` of the step `cgroup`"));
        }
        let cgroups = self.out.cgroups();
        self.call(&helpers::ENTER_CGROUP, &[&cgroups, &c::string(name)]);
        Ok(())
    }

    pub(super) fn drop_privilege(&mut self) {
        let mut user = NOBODY.to_owned();
        if self.out.plan.config.ordinary_user.is_some() {
            self.line("/* The kernel counts locked pages for each user, so each run takes a new one. */");
            user = format!("{} + {} % {}", UNASSIGNED_USERS.start, self.out.tid(MAIN_TASK), UNASSIGNED_USERS.len());
        }
        self.must(&format!("setgid({user})"));
        self.must(&format!("setuid({user})"));
        self.out.include(&["sys/prctl"]);
        self.must("prctl(PR_SET_DUMPABLE, 1)");
    }
}

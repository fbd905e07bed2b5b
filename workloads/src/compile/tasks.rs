//! Compiles the steps that start tasks or change the current task.

use super::{Compiler, Holds, Position, lasting, number, syscall};
use crate::config::Command;
use crate::op::{OpKind, Operand, Request};
use crate::protocol::{ROLE_FLAG, SOCKET_FD};
use crate::script::{Argument, Step, TaskKind};
use crate::{OneOf, area, log};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

const NOBODY: u32 = 65534;
/// The environment variable through which `perfspec.h` finds the socket.
const SOCKET_VARIABLE: &str = "PERFSPEC_SOCKET";

impl Compiler<'_> {
    pub(super) fn spawn(&mut self, task: usize, kind: TaskKind, ends: OneOf, steps: &[Step]) {
        self.endings.insert(task, ends);
        let table = if kind == TaskKind::ForkWithOwnFiles { task } else { self.at.table };
        if table == task {
            self.copy_table(table);
        }
        let spawn = self.ops.len();
        self.reserve_entry(8);
        self.push(OpKind::Exit);
        self.at.children.push(task);
        let process = if kind == TaskKind::Thread { self.at.process } else { task };
        let child = Position { task, process, table, children: Vec::new(), ..self.at };
        let parent = std::mem::replace(&mut self.at, child);
        self.allow_faults(Some(ends));
        self.steps(steps);
        self.join_children();
        self.take_pending();
        self.push(OpKind::Exit);
        self.at = parent;
        self.ops[spawn].kind = OpKind::Spawn { task: task as u32, kind, ends, resume: self.ops.len() as u32 };
    }

    pub(super) fn join_children(&mut self) {
        for task in self.at.children.clone() {
            self.join(task);
        }
    }

    pub(super) fn join(&mut self, task: usize) {
        self.push(OpKind::Join { task: task as u32, ends: self.endings[&task] });
        self.release_after_exit(task);
    }

    /// Waits for a child to end, without reaping it. The returned operand is its pid, or 0 if `WNOHANG` found it still
    /// alive.
    pub(super) fn look_at_child(&mut self, task: usize, options: i32) -> Operand {
        const PID_IN_SIGINFO: u64 = 16;
        let (pid, info) = (Operand::Word(area::tid_address(task)), self.words(&[0; 16]));
        let options = number(libc::WEXITED | libc::WNOWAIT | options);
        self.emit(syscall(libc::SYS_waitid, [number(libc::P_PID), pid, number(info), options]));
        Operand::Half(info + PID_IN_SIGINFO)
    }

    /// Writes a child's debug registers. `fails` applies only to the last write.
    pub(super) fn set_debug_registers(&mut self, task: usize, values: &[(u64, Argument)], fails: Option<OneOf>) {
        let first = self.config.target.facts().breakpoints.debug_registers.expect("the loader has checked the target");
        let pid = Operand::Word(area::tid_address(task));
        let ptrace = |request, address, data| syscall(libc::SYS_ptrace, [number(request), pid, number(address), data]);
        self.emit(ptrace(libc::PTRACE_SEIZE, 0, number(0)));
        self.emit(ptrace(libc::PTRACE_INTERRUPT, 0, number(0)));
        self.emit(syscall(libc::SYS_wait4, [pid, number(0), number(libc::__WALL)]));
        for (index, (register, value)) in values.iter().enumerate() {
            let write = ptrace(libc::PTRACE_POKEUSER, first + 8 * register, self.argument(value, -1));
            self.emit(write.fails(fails.filter(|_| index + 1 == values.len())));
        }
        self.emit(ptrace(libc::PTRACE_DETACH, 0, number(0)));
    }

    pub(super) fn hotplug(&mut self, cpu: u32, online: bool, fails: Option<OneOf>) {
        self.write_to(Path::new("/").join(crate::config::online_file(cpu)), if online { "1" } else { "0" }, fails);
    }

    fn write_to(&mut self, path: PathBuf, text: &str, fails: Option<OneOf>) {
        let (file, address) = (self.open_path(path, libc::O_WRONLY), self.text(text));
        self.emit(
            syscall(libc::SYS_write, [Operand::Word(file), number(address), number(text.len() as u64)]).fails(fails),
        );
        self.close(file);
    }

    pub(super) fn exec_interpreter(&mut self, path: &Path) {
        self.reserve_entry(0);
        let environment = self.environment(path, Vec::new());
        self.exec(path, &[path.into(), ROLE_FLAG.into(), self.at.task.to_string().into()], environment);
    }

    /// Returns the environment for a program, which is the inherited one with the program's own variables at its end.
    fn environment(&mut self, program: &Path, mut own: Vec<(String, String)>) -> Operand {
        own.extend(lasting::variables(self.config, program));
        if own.is_empty() {
            return Operand::Environment;
        }
        let inherited = self.config.environment.iter().filter(|(name, _)| own.iter().all(|(own, _)| *name != **own));
        let all = inherited.cloned().chain(own.iter().map(|(name, value)| (name.into(), value.into())));
        let all: Vec<OsString> = all.map(|(name, value)| [name, value].join(OsStr::new("="))).collect();
        self.list(&all)
    }

    pub(super) fn exec_command(&mut self, command: usize, reports: bool) {
        let Command { path, arguments, environment } = &self.config.commands[command];
        let mut own = environment.clone();
        if reports {
            own.push((SOCKET_VARIABLE.to_owned(), SOCKET_FD.to_string()));
        }
        let environment = self.environment(path, own);
        if self.config.announces_commands {
            self.ask(Request::Command);
        }
        if self.config.has_lent_capabilities {
            self.emit(syscall(libc::SYS_prctl, [number(libc::PR_CAP_AMBIENT), number(libc::PR_CAP_AMBIENT_CLEAR_ALL)]));
        }
        // Standard output is redirected to standard error, whose last lines the harness keeps for its reports.
        self.emit(syscall(libc::SYS_dup3, [number(libc::STDERR_FILENO), number(libc::STDOUT_FILENO)]));
        self.exec(path, &arguments.iter().map(Into::into).collect::<Vec<_>>(), environment);
    }

    fn exec(&mut self, path: &Path, arguments: &[OsString], environment: Operand) {
        self.join_children();
        self.release_before_exec();
        let (path, list) = (self.text(path), self.list(arguments));
        self.emit(syscall(libc::SYS_execve, [number(path), list, environment]));
    }

    fn list(&mut self, texts: &[OsString]) -> Operand {
        let pointers: Vec<u8> =
            texts.iter().map(|text| self.text(text)).chain([0]).flat_map(u64::to_ne_bytes).collect();
        number(self.buffer(&pointers))
    }

    pub(super) fn rename(&mut self, name: &str) {
        // The name is padded, because the kernel reads whole words up to the longest possible name.
        let name = self.holding(&[name.as_bytes(), &[0; 16]].concat(), Holds::Text);
        self.emit(syscall(libc::SYS_prctl, [number(libc::PR_SET_NAME), number(name)]));
    }

    pub(super) fn migrate(&mut self, cpus: &[u32]) {
        let mut mask = vec![0u64; cpus.iter().max().map_or(1, |last| *last as usize / 64 + 1)];
        cpus.iter().for_each(|&cpu| mask[cpu as usize / 64] |= 1 << (cpu % 64));
        let address = self.words(&mask);
        self.emit(syscall(libc::SYS_sched_setaffinity, [number(0), number(mask.len() as u64 * 8), number(address)]));
    }

    /// Gives the task a real-time priority, so that ordinary tasks cannot preempt it. Its children do not inherit that.
    pub(super) fn hold_cpu(&mut self) {
        // The priority is 2, because PREEMPT_RT's timer threads have priority 1, and a waking thread can displace a
        // task of equal priority.
        let (policy, priority) = (libc::SCHED_FIFO | libc::SCHED_RESET_ON_FORK, self.words(&[2]));
        self.emit(syscall(libc::SYS_sched_setscheduler, [number(0), number(policy), number(priority)]).unchecked());
    }

    /// Unshares the namespaces, and logs a `stat` for each of [`log::NAMESPACES`]. It is all zero for one that the
    /// kernel lacks.
    pub(super) fn unshare(&mut self, flags: i32, fails: Option<OneOf>) {
        if flags != 0 {
            self.emit(syscall(libc::SYS_unshare, [number(flags)]).fails(fails));
        }
        let size = size_of::<libc::stat>();
        for (part, name) in log::NAMESPACES.into_iter().enumerate() {
            let (path, stat) = (self.text(format!("/proc/thread-self/ns/{name}")), self.buffer(&vec![0; size]));
            let call = syscall(libc::SYS_newfstatat, [number(libc::AT_FDCWD), number(path), number(stat)]);
            self.emit(call.unchecked().log(stat, 16, part));
        }
    }

    pub(super) fn make_cgroup(&mut self, name: &str, fails: Option<OneOf>) {
        let path = self.text(self.config.cgroup_root.join(name));
        self.emit(syscall(libc::SYS_mkdirat, [number(libc::AT_FDCWD), number(path), number(0o755)]).fails(fails));
    }

    pub(super) fn enter_cgroup(&mut self, name: &str, fails: Option<OneOf>) {
        self.write_to(self.config.cgroup_root.join(name).join("cgroup.procs"), "0", fails);
    }

    pub(super) fn drop_privilege(&mut self) {
        let user = self.config.ordinary_user.unwrap_or(NOBODY);
        for call in [libc::SYS_setresgid, libc::SYS_setresuid] {
            self.emit(syscall(call, [number(user); 3]));
        }
        // Changing the user resets both of these settings, and a task that is not dumpable loses its events at exec.
        self.emit(syscall(libc::SYS_prctl, [number(libc::PR_SET_DUMPABLE), number(1)]));
        self.emit(syscall(libc::SYS_prctl, [number(libc::PR_SET_PDEATHSIG), number(libc::SIGKILL)]));
    }
}

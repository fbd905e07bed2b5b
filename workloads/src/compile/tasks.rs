//! This module compiles the steps that start tasks or change the one that runs them.

use super::{Compiler, Position, number, syscall};
use crate::interpreter::ROLE_FLAG;
use crate::log;
use crate::op::{OpKind, Operand};
use crate::script::Step;
use std::ffi::OsString;
use std::path::Path;

const NOBODY: u32 = 65534;

impl Compiler<'_> {
    pub(super) fn spawn(&mut self, task: usize, thread: bool, steps: &[Step]) {
        let spawn = self.ops.len();
        self.reserve_entry(8);
        self.push(OpKind::Exit);
        self.at.children.push(task);
        let child = Position { task, children: Vec::new(), ..self.at };
        let parent = std::mem::replace(&mut self.at, child);
        self.steps(steps);
        self.join_children();
        self.push(OpKind::Exit);
        self.at = parent;
        self.ops[spawn].kind = OpKind::Spawn { task: task as u32, thread, resume: self.ops.len() as u32 };
    }

    pub(super) fn join_children(&mut self) {
        for task in self.at.children.clone() {
            self.push(OpKind::Join { task: task as u32 });
        }
    }

    pub(super) fn exec_image(&mut self, image: usize) {
        let path = &self.setting.images[image];
        self.reserve_entry(0);
        self.exec(path, &[path.into(), ROLE_FLAG.into(), self.at.task.to_string().into()]);
    }

    pub(super) fn exec_command(&mut self, command: usize) {
        let (path, arguments) = &self.setting.commands[command];
        self.exec(path, arguments);
    }

    fn exec(&mut self, path: &Path, arguments: &[OsString]) {
        self.join_children();
        let list: Vec<u64> = arguments.iter().map(|argument| self.text(argument)).chain([0]).collect();
        let (path, list) = (self.text(path), self.words(&list));
        self.emit(syscall(libc::SYS_execve, [number(path), number(list), Operand::Environment]));
    }

    pub(super) fn rename(&mut self, name: &str) {
        // The kernel reads whole words, up to the longest name.
        let name = self.buffer(&[name.as_bytes(), &[0; 16]].concat());
        self.emit(syscall(libc::SYS_prctl, [number(libc::PR_SET_NAME), number(name)]));
    }

    pub(super) fn migrate(&mut self, cpus: &[u32]) {
        let mut mask = vec![0u64; cpus.iter().max().map_or(1, |last| *last as usize / 64 + 1)];
        cpus.iter().for_each(|&cpu| mask[cpu as usize / 64] |= 1 << (cpu % 64));
        let address = self.words(&mask);
        self.emit(syscall(libc::SYS_sched_setaffinity, [number(0), number(mask.len() as u64 * 8), number(address)]));
    }

    /// Logs a `stat` for each of [`log::NAMESPACES`], all zero for one that the kernel lacks.
    pub(super) fn unshare(&mut self, flags: i32, fails: Option<i32>) {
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

    pub(super) fn make_cgroup(&mut self, name: &str, fails: Option<i32>) {
        let path = self.text(self.setting.cgroup_root.join(name));
        self.emit(syscall(libc::SYS_mkdirat, [number(libc::AT_FDCWD), number(path), number(0o755)]).fails(fails));
    }

    pub(super) fn enter_cgroup(&mut self, name: &str, fails: Option<i32>) {
        let members = self.open_path(self.setting.cgroup_root.join(name).join("cgroup.procs"), libc::O_WRONLY);
        let myself = self.text("0");
        self.emit(syscall(libc::SYS_write, [Operand::Word(members), number(myself), number(1)]).fails(fails));
        self.close(members);
    }

    pub(super) fn drop_privilege(&mut self) {
        for call in [libc::SYS_setresgid, libc::SYS_setresuid] {
            self.emit(syscall(call, [number(NOBODY); 3]));
        }
        // A change of user resets both, and a task that is not dumpable loses its events at exec.
        self.emit(syscall(libc::SYS_prctl, [number(libc::PR_SET_DUMPABLE), number(1)]));
        self.emit(syscall(libc::SYS_prctl, [number(libc::PR_SET_PDEATHSIG), number(libc::SIGKILL)]));
    }

    pub(super) fn mask(&mut self, signal: i32, block: bool) {
        let (how, set) = (if block { libc::SIG_BLOCK } else { libc::SIG_UNBLOCK }, self.words(&[1 << (signal - 1)]));
        self.emit(syscall(libc::SYS_rt_sigprocmask, [number(how), number(set), number(0), number(8)]));
    }
}

//! What the compiler needs to know about the machine that a script runs on.

use crate::OneOf;
use perfspec_arch::Target;
use std::ffi::OsString;
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct WorkloadConfig {
    pub target: Target,
    /// The CPUs that the run may use. A script numbers them from 0.
    pub cpus: Vec<u32>,
    /// The CPU that the tasks stay on until a step migrates them. With `None`, they may run on any of `cpus`.
    pub home_cpu: Option<u32>,
    /// The main task takes a low real-time priority for the measured steps, if it may.
    pub holds_cpu: bool,
    pub events: Vec<EventConfig>,
    /// These events are opened between setup and workload, leaders ahead of their siblings.
    pub open_first: Vec<usize>,
    pub attrs: Vec<AttrBuffer>,
    pub files: Vec<PathBuf>,
    /// Each image is a link to the interpreter, whose name becomes the task's.
    pub images: Vec<PathBuf>,
    pub commands: Vec<Command>,
    /// What a command inherits, if it also has variables of its own.
    pub environment: Vec<(OsString, OsString)>,
    pub cgroup_root: PathBuf,
    /// A task that drops its privilege becomes this user, or else `nobody`.
    pub ordinary_user: Option<u32>,
    /// Whether the kernel knows `MADV_POPULATE_WRITE`.
    pub can_advise_populate: bool,
    /// Whether the interpreter has ambient capabilities from the harness's file, which a `command` must not inherit.
    pub has_lent_capabilities: bool,
    pub lasting: LastingTexts,
    /// Whether a task tells the harness before it runs a command.
    pub announces_commands: bool,
}

/// Texts that stay at one address through every exec that a step makes.
#[derive(Clone, Debug, Default)]
pub struct LastingTexts {
    pub texts: Vec<String>,
    /// The address at which a new program's stack ends, when addresses are not randomised.
    pub stack_top: u64,
}

#[derive(Clone, Debug)]
pub struct Command {
    pub path: PathBuf,
    /// The first is the program's name.
    pub arguments: Vec<String>,
    pub environment: Vec<(String, String)>,
}

#[derive(Clone, Debug)]
pub struct EventConfig {
    /// The event's opening is logged under this step id.
    pub id: u32,
    pub attr: usize,
    /// The attrs of a probe's other sites. `cpus` then has the same CPUs once for each site.
    pub further_sites: Vec<usize>,
    /// Whether the event has rings of its own, to which its further sites write too.
    pub has_rings: bool,
    pub subject: Followed,
    /// One descriptor is opened for each of these CPUs, where -1 means any.
    pub cpus: Vec<i32>,
    /// Opening stops early at the first call that fails with one of these errnos.
    pub until: Option<OneOf>,
    pub leader: Option<usize>,
    /// A `group_fd` argument to pass unchanged.
    pub raw_group: Option<i32>,
    /// The kernel demands this other event at the head of the group.
    pub opens_first: Option<usize>,
    pub flags: u64,
    /// The event writes to the ring of this other event.
    pub output: Option<usize>,
    pub filter: Option<String>,
    pub signal: Option<Signalled>,
    /// Whether the event is enabled for the measured steps.
    pub enable: bool,
    /// Whether the kernel overwrites the ring, which must then be paused to be read.
    pub overwrites: bool,
    pub fails: Option<OneOf>,
}

impl EventConfig {
    /// Returns the site that a descriptor is for, and the descriptor that has the same place at the first site.
    pub fn site_of(&self, part: usize) -> (usize, usize) {
        let each = self.parts_of_each_site();
        (part / each, part % each)
    }

    pub fn parts_of_each_site(&self) -> usize {
        self.cpus.len() / (1 + self.further_sites.len())
    }
}

/// The signal that an event sends at each wakeup.
#[derive(Clone, Copy, Debug)]
pub struct Signalled {
    pub signal: i32,
    /// The task that gets it. The default is the one that opens the event.
    pub task: Option<usize>,
    /// Whether any thread of that task's process may get it.
    pub process: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Followed {
    /// The event follows the task that opens it.
    Opener,
    Task(usize),
    /// A `pid` argument to pass unchanged, where -1 means every task.
    Pid(i32),
    Cgroup(String),
}

#[derive(Clone, Debug, Default)]
pub struct AttrBuffer {
    pub bytes: Vec<u8>,
    /// The workload fills in these pointers at their byte offsets, since only it knows the addresses.
    pub pointers: Vec<(usize, Pointer)>,
}

#[derive(Clone, Debug)]
pub enum Pointer {
    Text(String),
    /// The address of one of the [`LastingTexts`].
    Lasting(usize),
    /// The address of this offset into the built-in functions.
    Code(u64),
}

/// Returns the path, without its leading slash, of the file that takes a CPU offline and online.
pub fn online_file(cpu: u32) -> String {
    format!("sys/devices/system/cpu/cpu{cpu}/online")
}

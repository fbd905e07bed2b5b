//! What a script needs to know of the machine it runs on.

use std::ffi::OsString;
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct Setting {
    /// The CPUs that the run may use; a script counts them from 0.
    pub cpus: Vec<u32>,
    pub events: Vec<EventSetting>,
    /// The events to open between setup and workload, leaders ahead of their siblings.
    pub open_first: Vec<usize>,
    pub attrs: Vec<Attr>,
    pub files: Vec<PathBuf>,
    /// Links to this executable; the name of the link becomes the task's.
    pub images: Vec<PathBuf>,
    /// The path of each program, then its whole argument list.
    pub commands: Vec<(PathBuf, Vec<OsString>)>,
    pub cgroup_root: PathBuf,
    /// Whether the kernel knows `MADV_POPULATE_WRITE`.
    pub can_advise_populate: bool,
}

#[derive(Clone, Debug)]
pub struct EventSetting {
    /// The step id that its opening is logged under.
    pub id: u32,
    pub attr: usize,
    pub subject: Followed,
    /// One descriptor is opened for each; -1 is any CPU.
    pub cpus: Vec<i32>,
    pub leader: Option<usize>,
    /// An event that the kernel demands at the head of this one's group.
    pub opens_first: Option<usize>,
    pub flags: u64,
    /// The event whose ring it writes to.
    pub output: Option<usize>,
    pub filter: Option<String>,
    pub signal: Option<i32>,
    /// Whether it is enabled for the measured steps.
    pub enable: bool,
    /// Whether its ring must be paused to be read.
    pub overwrites: bool,
    pub fails: Option<i32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Followed {
    /// The task that opens the event.
    Opener,
    Task(usize),
    /// This `pid` argument, as it is; -1 is every task.
    Pid(i32),
    Cgroup(String),
}

#[derive(Clone, Debug, Default)]
pub struct Attr {
    pub bytes: Vec<u8>,
    /// Pointers that only the workload knows, by byte offset.
    pub pointers: Vec<(usize, Pointer)>,
}

#[derive(Clone, Debug)]
pub enum Pointer {
    Text(String),
    /// An offset into the built-in functions.
    Code(u64),
}

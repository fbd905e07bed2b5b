//! What another recorder and its readers did: their calls to the kernel, and their output.

use perfspec_records::abi::Attr;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ToolRun {
    /// The version of `perf`, if the case used it and it gave one.
    pub version: Option<String>,
    /// The commands that ran, in order.
    pub commands: Vec<CommandRun>,
    /// The recorder's calls, if they were watched.
    pub calls: Option<Vec<Call>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CommandRun {
    /// The command's name in the spec.
    pub name: String,
    /// The program and its arguments, with the placeholders filled in.
    pub words: Vec<String>,
    /// The text is empty if the command wrote perf.data there.
    pub stdout: String,
    pub stderr: String,
}

/// One use of the perf interface.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Call {
    /// The time at which the call was made, on CLOCK_MONOTONIC.
    pub time: u64,
    /// What the call returned, which is a negated errno if it failed.
    pub result: i64,
    pub kind: CallKind,
}

/// A call refers to an event by `open`, which is the index of the call that opened it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CallKind {
    Open(Open),
    Mmap { open: usize, len: u64, offset: u64, prot: u32 },
    Ioctl { open: usize, request: u64, argument: IoctlArgument },
    Read { open: usize },
    Close { open: usize },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Open {
    pub attr: Attr,
    /// The thread that made the call.
    pub caller: u32,
    pub pid: i32,
    pub cpu: i32,
    pub leader: Option<usize>,
    pub flags: u64,
    /// Whether the recorder went on to map, read or control the event or its group. Its other opens only try out the kernel.
    pub is_used: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum IoctlArgument {
    /// The argument itself, or the word that it pointed to after the call.
    Number(u64),
    /// The index of the call that opened another event.
    Event(usize),
    Text(String),
}

impl Call {
    pub fn open(&self) -> Option<&Open> {
        if let CallKind::Open(open) = &self.kind { Some(open) } else { None }
    }
}

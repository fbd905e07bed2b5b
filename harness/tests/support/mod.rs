//! Helpers that the integration tests share. They run the binary, and find the tools and files that a machine may lack.
//!
//! A test binary includes this module with `#[path = "../support/mod.rs"] pub mod support;`. A function that returns
//! `None` has already reported the skip, so a test starts with `let Some(perf) = support::program("perf") else { return
//! };`.

pub mod guest;

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

/// If this variable is set, a test that would skip fails. The value `except-lab` still lets a test skip when the lab's
/// files are missing.
const FORBID_SKIPS: &str = "PERFSPEC_FORBID_SKIPS";

/// Reports that the calling test cannot run here, or fails it if skips are forbidden.
pub fn skip<T>(reason: &str) -> Option<T> {
    skip_if_allowed(std::env::var_os(FORBID_SKIPS).is_none(), reason)
}

fn skip_if_allowed<T>(is_allowed: bool, reason: &str) -> Option<T> {
    assert!(is_allowed, "skips are forbidden, and {reason}");
    let thread = std::thread::current();
    // This writes to stderr directly, because the test harness hides what `eprintln!` prints in a passing test.
    let _ = writeln!(std::io::stderr(), "skipped {}: {reason}", thread.name().unwrap_or("a test"));
    None
}

/// Finds a file that the lab in `../shared` contains or downloads.
fn from_the_lab(path: PathBuf, remedy: &str) -> Option<PathBuf> {
    let may_skip = std::env::var_os(FORBID_SKIPS).is_none_or(|value| value == "except-lab");
    path.canonicalize().ok().or_else(|| skip_if_allowed(may_skip, &format!("{} is missing; {remedy}", path.display())))
}

/// Returns the root of the checkout.
pub fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the crate lies in the workspace")
}

/// Finds a path under `../shared`, beside the checkout.
pub fn shared(path: &str) -> Option<PathBuf> {
    from_the_lab(project().join("../shared").join(path), "it belongs beside the checkout")
}

/// Finds a file that `get-reference` has unpacked: `perf`, `vmlinuz-5.10`, `vmlinuz-6.1`, `vmlinuz-6.12`, `vmlinuz-rt`
/// or `vmlinuz-newest`.
pub fn reference(name: &str) -> Option<PathBuf> {
    let home = || PathBuf::from(std::env::var_os("HOME").unwrap_or_default()).join(".cache");
    let cache = std::env::var_os("XDG_CACHE_HOME").map_or_else(home, PathBuf::from);
    from_the_lab(cache.join("perfspec-reference").join(name), "run ../shared/lab/get-reference")
}

/// Finds a program on `PATH`.
pub fn program(name: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&folders).map(|folder| folder.join(name)).find(|path| path.is_file());
    found.or_else(|| skip(&format!("{name} is not installed")))
}

/// Finds the lab kernel, provided that QEMU is installed to boot it.
pub fn lab_kernel() -> Option<PathBuf> {
    program("qemu-system-x86_64")?;
    if std::env::consts::ARCH != "x86_64" {
        return skip("the lab kernel is for x86-64");
    }
    shared("lab/bzImage")
}

/// Returns a command for the binary under test. The command ignores the caller's `PERFSPEC_*` settings, and its virtual
/// machines are emulated.
pub fn perfspec(args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_perfspec"));
    for name in
        ["RUNNER", "OUT", "RESUME", "ALLOW_HOST_CHANGES", "ALLOW_HOTPLUG", "HAZARDOUS", "EXPECT_KERNEL", "KCIDB_ORIGIN"]
    {
        command.env_remove(format!("PERFSPEC_{name}"));
    }
    command.args(args).env("PERFSPEC_ACCEL", "tcg");
    command
}

/// What a finished command printed.
#[derive(Debug)]
pub struct Ran {
    /// The exit status, or `None` if a signal killed the command.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Ran {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Ran { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Ran {
        assert_eq!(self.code, Some(code), "\n--- stdout\n{}\n--- stderr\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that stdout or stderr contains `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Ran {
        let found = self.stdout.contains(text) || self.stderr.contains(text);
        assert!(found, "no {text:?} in\n--- stdout\n{}\n--- stderr\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in\n{}{}", self.stdout, self.stderr))
    }
}

/// Runs a command to its end.
#[track_caller]
pub fn run(command: &mut Command) -> Ran {
    command.output().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}")).into()
}

/// Skips the test unless this user may open perf events on its own tasks and the base page size is 4K.
pub fn perf_events() -> Option<()> {
    let probe = run(&mut perfspec(["probe", "--format", "json"])).exits(0).json();
    let capabilities = probe["capabilities"].as_array().expect("a list");
    let needed = capabilities.iter().filter(|found| found["name"] == "perf_events" || found["name"] == "base_pages_4k");
    match needed.map(|found| &found["why"]).find_map(|why| why.as_str()) {
        Some(why) => skip(why),
        None => Some(()),
    }
}

//! A scratch project for one test, and the specs and results that tests fill it with.

use crate::support::{self, Ran};
use serde_json::{Value, json};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

pub struct Project {
    folder: tempfile::TempDir,
    /// Every script starts with these lines.
    pub prologue: String,
}

impl Project {
    pub fn new() -> Project {
        Project { folder: tempfile::Builder::new().prefix("a project ").tempdir().unwrap(), prologue: String::new() }
    }

    pub fn with(files: &[(&str, &str)]) -> Project {
        let project = Project::new();
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    /// Adds the lab kernel as `lab`.
    pub fn with_lab(self) -> Option<Project> {
        std::os::unix::fs::symlink(support::lab_kernel()?, self.path("lab")).unwrap();
        Some(self)
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    pub fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    /// Puts a script first on the project's `PATH`.
    pub fn mock(&mut self, name: &str, script: &str) {
        self.write(&format!("mocks/{name}"), &format!("#!/bin/sh\n{script}\n"));
        self.prologue = "chmod +x mocks/*; PATH=\"$PWD/mocks:$PATH\"; ".into();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn edit(&self, path: &str, from: &str, to: &str) {
        let text = self.read(path);
        assert!(text.contains(from), "no {from:?} in {path}:\n{text}");
        self.write(path, &text.replace(from, to));
    }

    /// Every file below a folder, hidden ones too.
    pub fn files(&self, folder: &str) -> Vec<String> {
        let folder = self.path(folder);
        let entries = walkdir::WalkDir::new(&folder).sort_by_file_name().into_iter().flatten();
        let files = entries.filter(|entry| !entry.file_type().is_dir());
        files.map(|entry| entry.path().strip_prefix(&folder).unwrap().display().to_string()).collect()
    }

    /// A script for `sh`, in the project's folder and with the binary under test on `PATH`.
    pub fn shell(&self, script: &str) -> Command {
        let binary = support::perfspec([""; 0]);
        let folder = Path::new(binary.get_program()).parent().unwrap();
        let mut shell = Command::new("/bin/sh");
        for (name, value) in binary.get_envs() {
            match value {
                Some(value) => shell.env(name, value),
                None => shell.env_remove(name),
            };
        }
        shell.env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap_or_default()));
        shell
            .env("XDG_CACHE_HOME", self.path(".cache"))
            .current_dir(self.folder.path())
            .args(["-c", &format!("{}{script}", self.prologue)]);
        shell
    }

    #[track_caller]
    pub fn sh(&self, script: &str) -> Ran {
        support::run(&mut self.shell(script))
    }

    /// A finished result folder. Each case needs only what differs from a pass of `specs/NAME.yaml`.
    pub fn results(&self, folder: &str, kernel: &str, class: Option<&str>, cases: &[Value]) {
        let run = json!({
            "format": 1, "perfspec": "0.1.0", "state": "finished", "runner": class, "shard": null,
            "machine": { "kernel": kernel, "arch": "x86_64", "cpu": "any", "cpus": 2, "pmus": [], "settings": {} },
            "directory": "/tmp/project", "kernel_log_unchecked": null,
            "plan": Value::from_iter(cases.iter().map(|case| case["name"].clone())),
        });
        self.write(&format!("{folder}/run.json"), &run.to_string());
        for (index, given) in cases.iter().enumerate() {
            let (name, verdict) =
                (given["name"].as_str().unwrap(), given.get("verdict").unwrap_or(&json!("pass")).clone());
            let mut case = json!({
                "state": "finished", "verdict": verdict, "expectations": verdict, "seconds": 0.1,
                "spec": format!("specs/{name}.yaml"), "spec_name": name,
            });
            case.as_object_mut().unwrap().extend(given.as_object().unwrap().clone());
            self.write(&format!("{folder}/cases/{index}.json"), &case.to_string());
        }
    }
}

/// A spec that touches four pages and expects this many samples.
pub fn touching(expected: u32) -> String {
    format!(
        "about: Each page faults once.
events:
  faults: {{ event: 'minor-faults:u', period: 1, sample: [addr] }}
workload:
  - map: {{ name: heap, size: 16K }}
  - touch: heap
expect:
  - samples: {{ event: faults }}
    count: {expected}
"
    )
}

/// A spec that no machine can run.
pub fn skipping() -> String {
    touching(4) + "requires: ['pmu:no_such_pmu']\n"
}

/// A spec whose workload is this script.
pub fn running(script: &str) -> String {
    format!(
        "about: A script runs.
events:
  faults: {{ event: 'minor-faults:u' }}
workload:
  - command: {script:?}
expect:
  - counter: faults
    is: {{ value: '>= 0' }}
snapshot: none
"
    )
}

/// A script that sends a signal to the process whose id is in the file `pid`, and waits to die with it.
pub fn signals(signal: &str) -> String {
    format!("kill -{signal} $(cat pid); sleep 60")
}

/// `name verdict` for each case of a JSON report.
pub fn verdicts(ran: &Ran) -> Vec<String> {
    let line = |case: &Value| format!("{} {}", case["name"].as_str().unwrap(), case["verdict"].as_str().unwrap());
    ran.json()["cases"].as_array().unwrap().iter().map(line).collect()
}

pub fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item["name"].as_str().unwrap()).collect()
}

/// The command on a report's `rerun:` line.
pub fn rerun_line(ran: &Ran) -> &str {
    labelled(ran, "rerun:")
}

pub fn labelled<'a>(ran: &'a Ran, label: &str) -> &'a str {
    let mut values = ran.stdout.lines().filter_map(|line| line.trim_start().strip_prefix(label));
    values.next_back().unwrap_or_else(|| panic!("no {label} in\n{}", ran.stdout)).trim()
}

/// The deadline only keeps a broken build from hanging the tests.
#[track_caller]
pub fn wait_for<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(started.elapsed() < Duration::from_secs(120), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[track_caller]
pub fn wait_for_end(pid: &str) {
    let is_alive = || fs::read_to_string(format!("/proc/{pid}/status")).is_ok_and(|status| !status.contains("zombie"));
    wait_for("a process to end", || (!is_alive()).then_some(()));
}

//! Specs that must fail, with their reports pinned.

use crate::{fixtures, stem, support};
use std::io::Write;
use std::path::Path;

/// Removes what varies between runs: times, notes, the kernel's release, and everything after the report.
fn steady(report: &str) -> String {
    let line = |line: &str| {
        let line = line.split("; Linux ").next().unwrap_or(line);
        match line.split_once(" ms ").and_then(|(before, after)| Some((before.rsplit_once('+')?.0, after))) {
            Some((before, after)) => format!("{before}TIME  {}\n", after.trim_start()),
            None if line.contains("  time  ") => {
                format!("  {}\n", line.split_whitespace().collect::<Vec<_>>().join("  "))
            }
            None => format!("{line}\n"),
        }
    };
    let is_steady = |line: &&str| !line.trim_start().starts_with("note:");
    report.lines().take_while(|line| !line.trim_start().starts_with("capture:")).filter(is_steady).map(line).collect()
}

/// The processes that have `folder` as their working directory.
fn processes_in(folder: &Path) -> Vec<String> {
    let all = Path::new("/proc").read_dir().unwrap().filter_map(Result::ok).map(|entry| entry.path());
    let inside = all.filter(|process| process.join("cwd").read_link().is_ok_and(|cwd| cwd == folder));
    inside
        .filter_map(|process| std::fs::read_to_string(process.join("cmdline")).ok())
        .filter(|line| !line.is_empty() && !line.contains("janitor"))
        .collect()
}

#[test]
fn each_gets_its_pinned_report_and_leaves_nothing_behind() {
    let Some(()) = support::perf_events() else { return };
    for path in fixtures("must_fail") {
        let (folder, name) = (tempfile::tempdir().unwrap(), path.file_name().unwrap());
        let scratch = folder.path().join("scratch");
        std::fs::create_dir(&scratch).unwrap();
        std::fs::copy(&path, folder.path().join(name)).unwrap();
        let mut command = support::perfspec(["run", "--no-snapshots", "--out", "results"]);
        let ran = support::run(command.arg(name).current_dir(&folder).env("TMPDIR", &scratch));
        if let Some(skip) = ran.stdout.lines().find(|line| line.starts_with("SKIP")) {
            // Only the machine itself can cause these skips. A missing program must not cause one.
            assert!(
                skip.contains("needs thp") || skip.contains("needs two_cpus") || skip.contains("needs newer_kernel"),
                "{skip}"
            );
            writeln!(std::io::stderr(), "{skip}").unwrap();
            continue;
        }
        insta::with_settings!({ snapshot_path => "pinned", omit_expression => true, prepend_module_to_snapshot => false }, {
            insta::assert_snapshot!(format!("must_fail_{}", stem(&path)), steady(&ran.exits(1).stdout));
        });
        assert_eq!(scratch.read_dir().unwrap().count(), 0, "{}", path.display());
        // A killed process that is not the harness's own child takes a moment to disappear.
        let gone = (0..500).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(10));
            processes_in(folder.path()).is_empty()
        });
        assert!(gone, "{:?}", processes_in(folder.path()));
    }
}

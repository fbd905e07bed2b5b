//! Tests of the suite in namespaces, under a low limit on open files, and on an overlay file system.

use crate::support::guest::Guest;
use crate::support::{self, program};
use serde_json::Value;

/// Lists the cases that did not pass, with their verdicts and reasons.
fn others(report: &Value) -> Vec<String> {
    let cases = report["cases"].as_array().unwrap();
    assert!(!cases.is_empty());
    let cases = cases.iter().filter(|case| case["verdict"] != "pass");
    cases.map(|case| format!("{} {}: {}", case["verdict"], case["name"], case["reason"]).replace('"', "")).collect()
}

/// `.ci/run` runs the whole suite under these conditions. This test runs the cases that would fail first under each.
#[test]
fn namespaces_and_limits_give_no_false_alarm() {
    let Some(guest) = support::lab_kernel().and_then(Guest::new) else { return };
    let Some(unshare) = program("unshare") else { return };
    guest.install("unshare", &unshare);
    let console = guest.run(
        "run() { \"$@\" perfspec run --builtin --format json --filter time::clock --filter attr::group_size -j 64 2>/dev/null; }
        section pids; run /bin/unshare -pf --mount-proc
        section stale_proc; run /bin/unshare -pf
        section limit; ulimit -n 128; run",
    );
    assert_eq!(others(&console.json("pids")), [""; 0]);
    assert!(
        others(&console.json("stale_proc")).iter().all(|line| line.starts_with("skip") && line.contains("own_proc"))
    );
    let limited = others(&console.json("limit"));
    assert!(
        matches!(&limited[..], [only] if only.starts_with("skip attr::group_size: needs descriptors")),
        "{limited:?}"
    );
}

/// An overlay cannot be the upper layer of another. The mounts are made in a namespace that ends with the test.
#[test]
fn the_overlay_case_runs_where_the_scratch_folder_is_on_an_overlay() {
    let Some(unshare) = support::perf_events().and(program("unshare")) else { return };
    let folder = tempfile::tempdir().unwrap();
    let mount = "mount -t tmpfs tmp \"$1\" && cd \"$1\" && mkdir l u w m && \
        mount -t overlay o -o lowerdir=l,upperdir=u,workdir=w m";
    let inside = |script: &str| {
        let mut command = std::process::Command::new(&unshare);
        command.args(["--mount", "sh", "-c", script, "sh"]).arg(folder.path()).arg(env!("CARGO_BIN_EXE_perfspec"));
        support::run(&mut command)
    };
    if inside(mount).code != Some(0) {
        return support::skip("this user cannot mount an overlay").unwrap_or(());
    }
    inside(&format!("{mount} && TMPDIR=$1/m \"$2\" run --builtin --exact --filter mmap::overlayfs")).exits(0);
}

//! Tests of `perfspec vm`. The guests are always emulated.

use crate::project::{Project, names, rerun_line, running, touching, verdicts, wait_for, wait_for_end};
use crate::support::{program, reference};
use std::os::unix::fs::{PermissionsExt, symlink};

/// A project with a passing spec and the lab kernel as `lab`.
fn lab() -> Option<Project> {
    Project::with(&[("specs/z.yaml", &touching(4))]).with_lab()
}

/// Like [`lab`], with a stock kernel as `stock` and these scripts as specs.
fn with_scripts(scripts: &[(&str, &str)]) -> Option<Project> {
    let project = lab()?;
    symlink(reference("vmlinuz-6.1")?, project.path("stock")).unwrap();
    for (name, script) in scripts {
        // The check for `/perfspec/init` keeps the script from running anywhere but in a guest.
        let spec = running(&format!("[ -e /perfspec/init ] && {script}"));
        project.write(&format!("specs/{name}.yaml"), &(spec + "timeout: 10s\n"));
    }
    Some(project)
}

/// Writes a wrapper that runs a script before QEMU. Commands that start with `PATH=$PWD:$PATH` use the wrapper.
fn wrap_qemu(project: &Project, script: &str) -> Option<()> {
    let real = program("qemu-system-x86_64")?;
    project.write("qemu-system-x86_64", &format!("#!/bin/sh\n{script}\nexec '{}' \"$@\"\n", real.display()));
    std::fs::set_permissions(project.path("qemu-system-x86_64"), PermissionsExt::from_mode(0o755)).ok()
}

#[test]
fn snapshots_results_and_captures_land_on_the_host() {
    let Some(project) = lab() else { return };
    project.write("specs/fails.yaml", &touching(5));
    let ran = project.sh("perfspec vm --kernel lab --append 'a=b c' -- run specs/../specs --update --out out").exits(1);
    assert_eq!(project.files("snapshots"), ["z.snap"]);
    project.sh("perfspec run specs/fails.yaml --from out/captures/fails.data").exits(1).says("specs/fails.yaml:9");
    project.sh(rerun_line(&ran)).exits(1).says("1 case on Linux 6.12");
}

#[test]
fn other_commands_see_the_guest() {
    let Some(project) = lab() else { return };
    project.sh("perfspec vm --kernel lab -- probe").exits(0).says("6.12");
    project.sh("perfspec vm --kernel lab -- record specs/z.yaml -o z.data").exits(0);
    project.sh("perfspec vm --kernel lab -- run specs --from z.data --no-snapshots").exits(0);
    project.sh("perfspec run specs --from z.data --no-snapshots").exits(0).says("on Linux 6.12.");
    project.sh("perfspec vm --kernel lab -- diff a b").exits(2).says("without `vm`");
}

#[test]
fn several_kernels_take_turns() {
    let Some(project) = with_scripts(&[]) else { return };
    let ran = project.sh("perfspec vm --kernel stock --kernel lab -- run --update --out out --format json").exits(0);
    assert_eq!(verdicts(&ran), ["z pass", "z pass"]);
    project.sh("perfspec diff out/stock out/lab").exits(0).says("kernel: 6.1.");
}

#[test]
fn a_command_finds_the_programs_and_files_that_it_names() {
    let Some(project) = lab() else { return };
    project.write("data.txt", "from the host");
    project.write("specs/z.yaml", &running("cat /proc/version ./data.txt | grep -q host"));
    project.sh("perfspec vm --kernel lab -- run").exits(0);
}

#[test]
fn a_panic_fails_its_case_and_the_rest_go_on() {
    let Some(project) = with_scripts(&[("panics", "echo c > /proc/sysrq-trigger")]) else { return };
    let ran = project.sh("perfspec vm --kernel stock -- run --no-snapshots --repeat 2 --format json").exits(1);
    assert_eq!(verdicts(&ran), ["panics fail", "z pass"]);
    ran.says("the kernel panicked (sysrq triggered crash)").says("sysrq_handle_crash");
}

#[test]
fn a_hang_fails_its_case_and_the_rest_go_on() {
    let Some(project) = with_scripts(&[("hangs", "kill -STOP -1")]) else { return };
    let ran = project.sh("perfspec vm --kernel lab --timeout 30 -- run --no-snapshots --format json").exits(1);
    assert_eq!(verdicts(&ran.says("the guest hung").says("emulation may be the cause")), ["hangs fail", "z pass"]);
}

#[test]
fn a_killed_qemu_is_an_error_and_not_the_kernels_fault() {
    let Some(project) = with_scripts(&[("a", "sleep 9")]) else { return };
    let Some(()) = wrap_qemu(&project, "echo $$ > pid") else { return };
    let script = "PATH=$PWD:$PATH perfspec vm --kernel lab -- run specs/a.yaml --out out & run=$!
        until [ -e out/cases/a.json ]; do sleep 0.1; kill -0 $run || exit 9; done; kill -9 $(cat pid); wait $run";
    project.sh(script).exits(2).says("ERROR a").says("QEMU was killed by SIGKILL");
}

#[test]
fn a_machine_with_cpusets_and_an_unwatched_sample_cost_runs_the_same_cases() {
    let prepare = "mount -t cgroup2 none /sys/fs/cgroup && echo +cpuset > /sys/fs/cgroup/cgroup.subtree_control &&
        echo 0 > /proc/sys/kernel/perf_cpu_time_max_percent";
    let restored = "read now < /proc/sys/kernel/perf_cpu_time_max_percent; [ $now = 0 ]";
    let Some(project) = with_scripts(&[("a", prepare), ("y", restored)]) else { return };
    let Some(mount) = program("mount") else { return };
    project.write("specs/rate.yaml", &(touching(4) + "sysctl: { perf_event_max_sample_rate: 100 }\n"));
    let pinned = "about: Entering a cgroup leaves a task on its CPU.
events: { e: 'dummy:u' }
setup: [migrate: 1, cgroup: { create: inner }]
workload: [cgroup: { enter: inner }, syscall: { call: 204, args: [0, 8, { words: [0] }], name: affinity }]
expect: [{ calls: affinity, is: { data.u64@0: 2 } }]";
    project.write("specs/pinned.yaml", pinned);
    let command = format!("perfspec vm --kernel stock --include {} -- run --no-snapshots", mount.display());
    project.sh(&command).exits(0).says("5 pass");
}

#[test]
fn a_library_of_perfspecs_own_may_lie_anywhere() {
    let Some(project) = lab() else { return };
    let script = "mkdir libs; ldd $(command -v perfspec) | grep -o '/[^ ]*libgcc_s[^ ]*' | xargs cp -t libs &&
        LD_LIBRARY_PATH=$PWD/libs perfspec vm --kernel lab -- run --no-snapshots";
    project.sh(script).exits(0).says("1 pass");
}

#[test]
fn a_guest_that_does_not_boot_shows_its_console() {
    let Some(project) = lab() else { return };
    let ran = project
        .sh("perfspec vm --kernel lab --append 'loglevel=7 db_password=hunter22 rdinit=/nothing' -- run --out out")
        .exits(2);
    assert!(!ran.stderr.contains("hunter22"), "{}", ran.stderr);
    ran.says("did not boot").says("Kernel panic");
    project.sh("perfspec diff out out").exits(2).says("incomplete");
    project.results("two/lab@2", "6.1.0", None, &[]);
    project.sh("perfspec vm --kernel lab --kernel lab --qemu /bin/false -- run --out two").exits(2);
    project.sh("perfspec diff two/lab@2 two/lab@2").exits(2).says("an earlier run's");
    project.sh("perfspec vm --kernel lab --cpu no-such-cpu -- run").exits(2).says("no-such-cpu");
    project.sh("head -c 100000 lab > cut; perfspec vm --kernel cut -- run").exits(2).says("truncated");
}

#[test]
fn what_is_missing_is_named() {
    const X86_ELF: &str = "\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x02\0\x3e\0";
    let project = Project::with(&[("specs/z.yaml", &touching(4)), ("vmlinux", X86_ELF), ("other", "\x7fELF")]);
    project.sh("perfspec vm --kernel other -- run").exits(2).says("an architecture that perfspec cannot boot");
    project.sh("perfspec vm --kernel specs/z.yaml -- run").exits(2).says("is not a kernel image");
    project.sh("perfspec vm --kernel absent -- run").exits(2).says("cannot read the kernel absent");
    let without_qemu = "p=$(command -v perfspec); PATH=/nowhere \"$p\" vm --kernel vmlinux -- run";
    project.sh(without_qemu).exits(2).says("install QEMU");
}

#[test]
fn a_kernel_without_perf_events_is_named() {
    let Some(project) = lab() else { return };
    // An x86 kernel cannot be built without perf events, but this parameter hides them from sysfs.
    let command = "perfspec vm --kernel lab --append initcall_blacklist=perf_event_sysfs_init -- run";
    project.sh(command).exits(2).says("CONFIG_PERF_EVENTS");
}

#[test]
fn auto_falls_back_when_kvm_does_not_work() {
    let Some(project) = lab() else { return };
    let Some(()) = wrap_qemu(&project, "case \"$*\" in *'-accel kvm'*) exit 1; esac") else { return };
    let vm =
        |accel| project.sh(&format!("PATH=$PWD:$PATH perfspec vm --kernel lab --accel {accel} -- run --no-snapshots"));
    vm("auto").exits(0).says("emulated");
    vm("kvm").exits(2).says("did not boot");
}

#[test]
fn qemu_does_not_outlive_the_command() {
    let Some(project) = lab() else { return };
    let Some(()) = wrap_qemu(&project, "echo $$ > pid; set -- \"$@\" -S") else { return };
    for signal in ["INT", "KILL"] {
        let mut vm = project
            .shell("mkdir -p tmp; PATH=$PWD:$PATH TMPDIR=$PWD/tmp exec perfspec vm --kernel lab -- run")
            .spawn()
            .unwrap();
        let qemu =
            wait_for("QEMU", || std::fs::read_to_string(project.path("pid")).ok().filter(|pid| pid.ends_with('\n')));
        project.sh(&format!("rm pid; kill -{signal} {}", vm.id())).exits(0);
        vm.wait().unwrap();
        wait_for_end(qemu.trim());
        assert!(project.files("tmp").is_empty());
    }
}

#[test]
fn a_warning_from_perf_code_fails_a_run_whose_cases_pass() {
    // The kernel's message about `oom_adj` starts with the task's name, so this script makes it log a line that looks
    // like a BUG report.
    let script = "printf 'BUG: perf_event' > /proc/$$/comm && echo 0 > /proc/$$/oom_adj";
    let Some(project) = with_scripts(&[("warns", script)]) else { return };
    let ran = project.sh("perfspec vm --kernel lab -- run --no-snapshots --out new --format json").exits(1);
    assert_eq!(verdicts(&ran.says("by the end of warns")), ["warns pass", "z pass", "(kernel log) fail"]);
    project.sh("cp -r new old; rm old/cases/*kernel*").exits(0);
    assert_eq!(
        names(&project.sh("perfspec diff old new --format json").exits(1).json()["regressions"]),
        ["(kernel log)"]
    );
}

#[test]
fn a_warning_from_other_code_is_a_note_and_a_timeout_may_be_the_emulators() {
    let script = "printf 'BUG: elsewhere' > /proc/$$/comm && echo 0 > /proc/$$/oom_adj";
    let Some(project) = with_scripts(&[("warns", script)]) else { return };
    project.write("specs/z.yaml", &(running("sleep 60") + "timeout: 1s\n"));
    let ran = project.sh("perfspec vm --kernel lab -- run --no-snapshots --format json").exits(1);
    let ran = ran.says("not in the report: BUG: elsewhere").says("emulation may be the cause");
    assert_eq!(verdicts(&ran), ["warns pass", "z fail"]);
}

#[test]
fn each_pmu_model_gets_its_cpu_and_its_folder() {
    let Some(project) = lab() else { return };
    project.write("specs/old.yaml", &(touching(4) + "requires: [pebs_collisions]\n"));
    project.write("specs/z.yaml", &(touching(4) + "requires: [\"pmu:cpu_atom\"]\n"));
    let models = "--pmu-model haswell --pmu-model alder-lake --pmu-model haswell";
    let ran = project.sh(&format!("perfspec vm --kernel lab {models} -- run --no-snapshots --out out --format json"));
    assert_eq!(verdicts(&ran.exits(0)), ["old pass", "z skip", "old skip", "z pass"]);
    project.sh("ls out/haswell/run.json out/alder-lake/run.json").exits(0);
}

#[test]
fn a_kernel_without_the_pmu_model_is_told_how_to_get_it() {
    let Some(project) = with_scripts(&[]) else { return };
    project.sh("perfspec vm --kernel stock --pmu-model skylake -- run").exits(2).says("ci/lab/add-model");
}

#[test]
fn a_cpu_that_the_kernels_model_lacks_is_an_error_and_not_a_run_of_skips() {
    let Some(project) = lab() else { return };
    project.sh("perfspec vm --kernel lab --pmu-model zen4 -- run").exits(2).says("does not have the CPU");
}

#[test]
fn what_cannot_go_with_a_pmu_model_is_refused() {
    let Some(project) = lab() else { return };
    let vm = |words| project.sh(&format!("perfspec vm --kernel lab --pmu-model {words}")).exits(2);
    vm("sapphire -- run").says("sapphire-rapids");
    vm("haswell --cpu max -- run").says("--cpu");
    vm("haswell --accel kvm -- run").says("needs software emulation");
    vm("all -- record specs/z.yaml -o z.data").says("one --pmu-model");
}

#[test]
fn precise_cases_side_by_side_do_not_make_each_other_skip() {
    let Some(project) = lab() else { return };
    let periods: Vec<u64> = (1_000_000..1_000_250).collect();
    let event = "events: { precise: { event: 'cycles:upp', period: $period } }";
    let rest = "workload: [spin: { loops: 100_000 }]\nexpect: [{ counter: precise, count: 1 }]\nsnapshot: none";
    project.write("specs/z.yaml", &format!("about: It opens.\nmatrix: {{ period: {periods:?} }}\n{event}\n{rest}\n"));
    project.sh("perfspec vm --kernel lab --pmu-model sapphire-rapids -- run --jobs 2").exits(0).says(": 250 pass\n");
}

#[test]
fn a_tree_or_a_package_gives_its_image_to_the_named_qemu() {
    let Some(project) = lab() else { return };
    let Some(_) = ["dpkg-deb", "rpmbuild", "rpm2cpio"].into_iter().try_for_each(|tool| program(tool).map(drop)) else {
        return;
    };
    let rpm = "Name: k\nVersion: 1\nRelease: 1\nSummary: k\nLicense: MIT\n%description\n%install\ncp -r $FILES/* %{buildroot}\n%files\n/*\n";
    project.write("k.spec", rpm);
    project.write("deb/DEBIAN/control", "Package: k\nVersion: 1\nArchitecture: all\nMaintainer: k\nDescription: k\n");
    project.write("files/lib/modules/1/.vmlinuz.hmac", "sum");
    project.write("qemu", "#!/bin/sh\nwhile [ $1 != -kernel ]; do shift; done; cmp \"$2\" lab && echo same >> seen\n");
    let build = "set -e; chmod +x qemu; mkdir -p tree/arch/x86/boot deb/boot; cp lab tree/arch/x86/boot/bzImage
        dpkg-deb -b deb headers.deb; cp lab deb/boot/vmlinuz-1; ln -s vmlinuz-1 deb/boot/vmlinuz; dpkg-deb -Zgzip -z1 -b deb k.deb
        cp lab files/lib/modules/1/vmlinuz; top=$(mktemp -d); mv files $top
        FILES=$top/files rpmbuild -bb -D \"_topdir $top\" -D '__os_install_post %nil' k.spec; mv $top/RPMS/*/*.rpm k.rpm; rm -r $top
        head -c 100000 k.deb > cut.deb";
    project.sh(build).exits(0);
    let probe = |kernel| project.sh(&format!("perfspec vm --qemu ./qemu --kernel {kernel} -- probe")).exits(2);
    for kernel in ["tree", "k.deb", "k.rpm"] {
        probe(kernel).says("did not boot");
    }
    assert_eq!(project.read("seen"), "same\n".repeat(3));
    probe("specs").says("not a built kernel tree");
    probe("headers.deb").says("holds no vmlinuz");
    probe("cut.deb").says("`dpkg-deb` failed");
    project.sh("perfspec vm --kernel k.rpm -- run --builtin specs --no-snapshots --exact --filter z").exits(0);
}

#[test]
fn an_offline_cpu_and_a_probe_are_undone_and_a_command_gets_the_environment() {
    let is_clean = "[ $PAGES = 7 ] && [ $(cat /sys/devices/system/cpu/cpu1/online) = 1 ] && ! grep . /sys/kernel/tracing/uprobe_events";
    let Some(project) = with_scripts(&[("b", is_clean)]) else { return };
    let changes = "about: x\nprobes: { calls: uprobe:alpha }\nevents: { hits: perfspec:calls }\nsnapshot: none\n\
        workload: [migrate: 0, hotplug: { offline: 1 }, call: alpha]\nexpect: [{ counter: hits, is: { value: 2 } }]\n";
    project.write("specs/a.yaml", changes);
    let ran = project.sh("PAGES=7 perfspec vm --kernel lab -- run specs/a.yaml specs/b.yaml --format json").exits(1);
    assert_eq!(verdicts(&ran), ["a fail", "b pass"]);
}

#[test]
#[cfg(feature = "kernel-coverage")]
fn kernel_coverage_needs_the_kernels_own_vmlinux() {
    let Some(project) = lab() else { return };
    let covered = |options: &str| {
        project.sh(&format!("perfspec vm --kernel lab --kernel-coverage out {options} -- run")).exits(2)
    };
    covered("").says("--vmlinux");
    covered("--vmlinux specs/z.yaml").says("it is not an ELF vmlinux");
    covered("--vmlinux /bin/sh").says("it has no line numbers for perf's code");
}

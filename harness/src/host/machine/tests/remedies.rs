use crate::host::machine::capability::State;
use crate::host::machine::models::{Model, ORDINARY_USER, SKYLAKE, ZEN4};
use crate::host::machine::sys;
use nix::errno::Errno;
use perfspec_core::needs::Capability;
use perfspec_records::abi::attr::{self, Attr};
use perfspec_records::capture::Event;

#[track_caller]
fn assert_missing(model: &Model, capability: &str, state: State, words: &str) {
    let obstacle = model.probe(capability.parse().unwrap()).expect_err(capability);
    assert_eq!(obstacle.state, state, "{obstacle:?}");
    assert!(format!("{}; {}", obstacle.why, obstacle.remedy).contains(words), "{obstacle:?}");
}

/// Denies the opens that `perf_event_paranoid` 2 denies to an ordinary user.
fn paranoid(event: &Attr, cpu_wide: bool) -> Option<Errno> {
    (cpu_wide || !event.has(attr::EXCLUDE_KERNEL) || event.get(attr::TYPE) == 7).then_some(Errno::EACCES)
}

#[test]
fn each_way_to_have_no_perf_events_has_its_own_remedy() {
    let debian = Model::of(&[ORDINARY_USER, "proc/sys/kernel/perf_event_paranoid = 3"]);
    assert_missing(&debian.refusing(|_, _| Some(Errno::EACCES)), "perf_events", State::NotPermitted, "paranoid=2");

    for errno in [Errno::EPERM, Errno::ENOSYS] {
        let container = Model::of(&["proc/self/status = Seccomp: 2", "proc/sys/kernel/perf_event_paranoid = 3"]);
        assert_missing(&container.refusing(move |_, _| Some(errno)), "cpu_wide", State::NotPermitted, "seccomp");
    }

    let unbuilt = Model::of(&["proc/sys/kernel/perf_event_paranoid = "]).refusing(|_, _| Some(Errno::ENOSYS));
    assert_missing(&unbuilt, "perf_events", State::Absent, "CONFIG_PERF_EVENTS");
}

#[test]
fn a_denial_to_root_is_the_kernels_fault_unless_it_is_locked_down() {
    let root = Model::of(&[]).refusing(paranoid);
    assert_missing(&root, "cpu_wide", State::Broken, "despite CAP_SYS_ADMIN");
    assert_eq!(root.denied(&sys::dummy(), true), None);
    for sign in
        ["sys/kernel/security/lockdown = none integrity [confidentiality]", "proc/cmdline = lockdown=confidentiality"]
    {
        let locked = Model::of(&[sign]).refusing(|event, _| (event.get(attr::TYPE) == 6).then_some(Errno::EPERM));
        for capability in ["kprobes", "tracefs"] {
            assert_missing(&locked, capability, State::NotPermitted, "lockdown=integrity");
        }
        assert!(locked.denied(&sys::dummy(), false).is_some());
    }
}

#[test]
fn overlayfs_counts_as_present_while_its_module_is_on_disk() {
    assert_missing(&Model::of(&[]), "overlayfs", State::Absent, "CONFIG_OVERLAY_FS=y");
    let modular = Model::of(&["lib/modules/6.12.31-generic/modules.dep = kernel/fs/overlayfs/overlay.ko.zst:"]);
    assert_eq!(modular.probe(Capability::Overlayfs), Ok(()));
}

#[test]
fn a_denied_open_is_blamed_on_what_the_attr_asks() {
    let model = Model::of(&[ORDINARY_USER]).refusing(paranoid);
    let blame = |event: Attr, cpu_wide| {
        let missing = model.denied(&event, cpu_wide).unwrap();
        format!("{}: {}", missing.capability, missing.remedy)
    };
    assert_eq!(
        blame(Attr::default(), false),
        "kernel_events: run as root, or `sudo sysctl kernel.perf_event_paranoid=1`"
    );
    assert_eq!(blame(Attr::default(), true), "cpu_wide: run as root, or `sudo sysctl kernel.perf_event_paranoid=0`");
    assert!(blame(sys::user_event(7, 0), false).starts_with("uprobes: "));
    let mut with_callchain = sys::dummy();
    with_callchain.set(attr::SAMPLE_TYPE, perfspec_records::abi::bits::sample::CALLCHAIN);
    assert!(blame(with_callchain, false).starts_with("kernel_events: "));
    assert!(blame(sys::dummy(), false).starts_with("privilege: "));
}

#[test]
fn root_in_a_user_namespace_is_not_privileged() {
    assert!(Model::of(&["proc/self/uid_map = 0 0 4294967295"]).privileged());
    let model = Model::of(&["proc/self/uid_map = 0 1000 1"]).with_host_changes();
    assert!(!model.privileged());
    assert_missing(&model, "host_changes", State::NotPermitted, "not root");
}

#[test]
fn a_kernel_that_refuses_for_another_reason_gets_no_skip() {
    let model = Model::of(&[SKYLAKE]).refusing(|_, _| Some(Errno::EINVAL));
    for capability in ["perf_events", "kernel_events", "cpu_wide", "breakpoints", "uprobes", "hardware", "pebs"] {
        assert_eq!(model.require(capability.parse().unwrap()), Ok(()));
    }
}

#[test]
fn pebs_is_absent_or_not_permitted_or_refused() {
    let precise = |errno| move |event: &Attr, _| event.has(attr::PRECISE_IP).then_some(errno);
    assert_eq!(Model::of(&[SKYLAKE]).probe(Capability::Pebs), Ok(()));
    assert_missing(&Model::of(&[]), "pebs", State::Absent, "no core PMU");
    assert_missing(&Model::of(&[ZEN4]), "pebs", State::Absent, "an Intel CPU");
    let guest = Model::of(&[SKYLAKE, "sys/bus/event_source/devices/cpu/caps/max_precise = 0"]);
    assert_missing(&guest, "mem_loads", State::Absent, "max_precise is 0");
    let denied = Model::of(&[SKYLAKE, ORDINARY_USER]).refusing(precise(Errno::EACCES));
    assert_missing(&denied, "pebs", State::NotPermitted, "root");
    assert_missing(&Model::of(&[SKYLAKE]).refusing(precise(Errno::EINVAL)), "pebs", State::Broken, "EINVAL");
}

#[test]
fn a_guest_without_the_threshold_register_has_stores_but_no_loads() {
    let guest = Model::of(&[SKYLAKE, "proc/cpuinfo = vendor_id: GenuineIntel\\nflags: pebs hypervisor"])
        .refusing(|event, _| event.has(attr::CONFIG1).then_some(Errno::ENXIO));
    assert_missing(&guest, "mem_loads", State::Refused, "ENXIO");
    assert_eq!(guest.probe(Capability::MemStores), Ok(()));
}

#[test]
fn the_name_of_the_pmu_tells_what_its_records_hold() {
    let all = ["pebs_collisions", "pebs_time", "fixed_pebs", "adaptive_pebs", "pebs_latencies", "retire_latency"];
    let offered = |name: &str| {
        let model = Model::of(&[SKYLAKE, &format!("sys/bus/event_source/devices/cpu/caps/pmu_name = {name}")]);
        all.into_iter().filter(|capability| model.probe(capability.parse().unwrap()).is_ok()).collect::<Vec<_>>()
    };
    assert_eq!(offered("ivybridge"), ["pebs_collisions", "fixed_pebs"]);
    assert_eq!(offered("goldmont"), ["pebs_time", "fixed_pebs"]);
    assert_eq!(offered("Tremont"), ["pebs_time", "adaptive_pebs"]);
    assert_eq!(offered("one_yet_to_come"), ["pebs_time", "adaptive_pebs", "pebs_latencies", "retire_latency"]);
    assert_eq!(offered("sapphire_rapids"), ["pebs_time", "adaptive_pebs", "pebs_latencies"]);
}

#[test]
fn pebs_via_pt_is_absent_or_denied_or_refused() {
    let model = |errno| Model::of(&[SKYLAKE]).refusing(move |event, _| event.has(attr::AUX_OUTPUT).then_some(errno));
    assert_missing(&model(Errno::EOPNOTSUPP), "pebs_via_pt", State::Absent, "cannot write PEBS records");
    assert_missing(&model(Errno::EACCES), "pebs_via_pt", State::Broken, "denied");
    assert_missing(&model(Errno::EINVAL), "pebs_via_pt", State::Refused, "advertised");
    assert_missing(&Model::of(&[ZEN4]), "pebs_via_pt", State::Absent, "an Intel CPU");
}

#[test]
fn what_takes_a_host_change_says_so() {
    let model = Model::of(&["proc/sys/kernel/perf_event_paranoid = 1"]);
    for capability in ["hugetlb", "tracefs", "unprivileged_events", "host_changes"] {
        assert_missing(&model, capability, State::NotPermitted, "`--allow-host-changes`, or under `perfspec vm`");
    }
}

#[test]
fn only_its_own_switch_lets_a_cpu_go_offline() {
    let unpluggable = ["sys/devices/system/cpu/cpu1/online = 1"];
    assert_missing(&Model::of(&unpluggable).with_host_changes(), "hotplug", State::NotPermitted, "`--allow-hotplug`");
    let mut allowed = Model::of(&unpluggable);
    allowed.allow_hotplug = true;
    assert_eq!(allowed.probe(Capability::Hotplug), Ok(()));
    assert_missing(&allowed, "host_changes", State::NotPermitted, "`--allow-host-changes`");
}

#[test]
fn a_hardened_host_says_how_to_allow_rdpmc() {
    let hardened = Model::of(&[SKYLAKE, "sys/bus/event_source/devices/cpu/rdpmc = 0"]);
    for capability in ["rdpmc", "cpu_wide_rdpmc"] {
        assert_missing(&hardened, capability, State::NotPermitted, "echo 1");
    }
    let mut unreadable = Model::of(&[SKYLAKE, ORDINARY_USER]);
    unreadable.page_reader = |_| Some(0);
    assert_missing(&unreadable, "rdpmc", State::NotPermitted, "run as root");
}

#[test]
fn fred_and_the_watchdog_are_seen() {
    let model = Model::of(&[SKYLAKE, "proc/cpuinfo = flags: pebs fred", "proc/sys/kernel/nmi_watchdog = 1"]);
    assert_missing(&model, "free_cycle_counter", State::NotPermitted, "nmi_watchdog=0");
    assert_missing(&model, "idt", State::Absent, if cfg!(target_arch = "x86_64") { "fred=off" } else { "x86" });
}

#[test]
fn a_hazard_holds_unless_both_the_release_and_the_profile_have_the_fix() {
    let is_safe = |fix: &str, profile: Option<&str>| {
        let mut model = Model::of(&[]);
        model.upstream_kernel = profile.map(str::to_owned);
        model.is_safe_from(&perfspec_core::needs::Hazard(vec![fix.parse().unwrap()]))
    };
    assert!(is_safe("6.12.31", None) && is_safe("6.6", Some("6.6")));
    assert!(!is_safe("6.12.32", None) && !is_safe("6.12.31", Some("6.6")) && !is_safe("7.3", Some("7.3")));
}

#[test]
fn a_required_release_skips_only_on_older_kernels() {
    let require = |name: &str| Model::of(&[]).require(name.parse().unwrap()).map_err(|missing| missing.capability);
    assert_eq!([require("linux:6.12"), require("linux:6.13")], [Ok(()), Err(Capability::NewerKernel)]);
}

#[test]
fn the_switch_for_2m_pages_overrides_the_general_one() {
    let own = "sys/kernel/mm/transparent_hugepage/hugepages-2048kB/enabled = always inherit [never]";
    assert_eq!(Model::of(&[]).probe(Capability::Thp), Ok(()));
    assert_missing(&Model::of(&[own]), "thp", State::NotPermitted, "hugepages-2048kB/enabled");
}

#[test]
fn the_origin_has_what_a_trace_decoder_needs() {
    let origin = Model::of(&[SKYLAKE]).origin(&[Event { pmu: Some("intel_pt".to_owned()), ..Event::default() }]);
    assert_eq!((origin.cpuid.as_str(), origin.cpus), ("GenuineIntel,6,85,4", 8));
    assert!(origin.pt_files.contains(&("format/mtc_period".into(), "config:14-17".into())));
    assert!(origin.pt_files.contains(&("tsc_art_ratio".into(), "168:2".into())));
}

#[test]
fn capability_names_are_checked() {
    let check_name = str::parse::<Capability>;
    assert_eq!(check_name("pmu:intel_pt"), Ok(Capability::Pmu("intel_pt".into())));
    assert_eq!(check_name("thp"), Ok(Capability::Thp));
    assert!(check_name("two_cpu").unwrap_err().ends_with("did you mean `two_cpus`?"));
    assert!(check_name("pmu:").is_err());
}

/// Describes an AMD machine on which sysfs lists what `layer` adds to a core PMU.
fn amd(family: u32, model: u32, flags: &str, release: &str, layer: &str) -> Model {
    let cpu = format!("vendor_id\t: AuthenticAMD\\ncpu family\t: {family}\\nmodel\t\t: {model}\\nflags\t\t: {flags}");
    let core = "[sys/bus/event_source/devices/cpu]\ntype = 4";
    Model::of(&[&format!("[proc]\ncpuinfo = {cpu}\nsys/kernel/osrelease = {release}"), core, layer])
}

const IBS: &str = "[sys/bus/event_source/devices]\nibs_op/type = 11\nibs_fetch/type = 10";

#[test]
fn a_missing_ibs_is_blamed_on_the_vendor_the_hypervisor_the_firmware_or_the_kernel() {
    assert_missing(&Model::of(&[SKYLAKE]), "ibs", State::Absent, "an AMD CPU");
    for name in ["ibs", "precise", "pmu:ibs_op"] {
        assert_missing(&amd(25, 17, "hypervisor", "6.12.0", ""), name, State::Absent, "use bare metal");
        assert_missing(&amd(25, 1, "fpu", "6.12.0", ""), name, State::Absent, "firmware's CPU settings");
        assert_missing(&amd(25, 17, "ibs", "6.12.0", ""), name, State::Broken, "kernel bug");
    }
    let refusing =
        amd(25, 17, "ibs", "6.12.0", IBS).refusing(|event, _| (event.get(attr::TYPE) == 10).then_some(Errno::EINVAL));
    assert_missing(&refusing, "ibs", State::Broken, "EINVAL");
    let old = amd(25, 17, "ibs", "6.1.0", IBS)
        .refusing(|event, wide| (event.get(attr::TYPE) > 9 && !wide).then_some(Errno::EINVAL));
    assert_eq!(old.probe(Capability::Ibs), Ok(()));
}

#[test]
fn a_missing_filter_of_ibs_is_blamed_on_the_cpu_or_the_kernel() {
    let with_ibs = |family, model, release| amd(family, model, "ibs", release, IBS);
    assert_missing(&with_ibs(25, 17, "7.3.0"), "ibs_latency_filter", State::Absent, "use a Zen 5 or later CPU");
    assert_missing(&with_ibs(25, 17, "6.12.0"), "ibs_latency_filter", State::Absent, "CPU, and Linux 6.15");
    assert_missing(&with_ibs(26, 2, "6.12.0"), "ibs_latency_filter", State::Absent, "use Linux 6.15");
    assert_missing(&with_ibs(26, 2, "7.3.0"), "ibs_latency_filter", State::Broken, "ldlat");
    assert_missing(&with_ibs(25, 33, "7.3.0"), "ibs_l3_filter", State::Absent, "Zen 4");
    assert_missing(&with_ibs(23, 49, "6.12.0"), "ibs_mode_filter", State::Absent, "use Linux 6.14");
    assert_missing(&with_ibs(26, 80, "7.3.0"), "ibs_all_modes", State::Absent, "Zen 6");
}

#[test]
fn a_missing_branch_stack_on_amd_is_blamed_on_the_cpu_or_the_kernel() {
    assert_missing(&amd(25, 1, "brs", "6.12.0", ""), "branch_stack", State::Absent, "use a Zen 4");
    assert_missing(&amd(25, 17, "fpu", "5.15.0", ""), "branch_stack", State::Absent, "use Linux 6.1");
    assert_missing(&amd(25, 17, "amd_lbr_v2", "6.12.0", ""), "branch_stack", State::Broken, "kernel bug");
}

#[test]
fn a_zen_without_its_six_counters_does_not_count_as_one() {
    assert_missing(&amd(23, 49, "fpu", "6.12.0", ""), "zen", State::Absent, "perfctr-core");
    assert_eq!(amd(23, 49, "perfctr_core", "6.12.0", "").probe(Capability::Zen), Ok(()));
}

use crate::host::NotRun;
use crate::host::lookup::{LookedUp, core_types, look_up};
use crate::host::machine::models::{ALDER_LAKE, Model, SAPPHIRE_RAPIDS, SKYLAKE, ZEN4};
use nix::errno::Errno;
use perfspec_arch::Target;
use perfspec_core::event::parse;
use perfspec_core::needs::Capability;
use perfspec_records::abi::{Attr, attr};

const TRACEFS: &str = "[sys/kernel/tracing/events]
header_page = field
sched/sched_switch/id = 316
sched/sched_switch/format = name: sched_switch
syscalls/sys_enter_clone/id = 7";

#[track_caller]
fn on(model: &Model, text: &str, core: Option<&str>) -> LookedUp {
    look_up(&parse(text, Target::default()).unwrap(), model, core).unwrap()
}

/// Checks each event against its expected attr, missing capability or part of an error message.
#[track_caller]
fn check(model: &Model, core: Option<&str>, table: &[(&str, &str)]) {
    for &(text, expected) in table {
        match look_up(&parse(text, Target::default()).unwrap(), model, core) {
            Ok(resolved) => assert_eq!(Attr::summary(&resolved.attr), expected, "{text}"),
            Err(NotRun::Skip(missing)) => assert_eq!(format!("needs {}", missing.capability), expected, "{text}"),
            Err(NotRun::Invalid(problem)) => assert!(problem.message.contains(expected), "{text}: {problem:?}"),
            Err(NotRun::Fault(message)) => panic!("{text}: {message}"),
        }
    }
}

#[test]
fn skylake() {
    let model = Model::of(&[SKYLAKE]);
    let table = [
        ("cycles:pp", "type=0 precise_ip=2"),
        ("cpu/cycles/", "type=0"),
        ("cpu/r1c2/", "type=4 config=1c2"),
        ("cpu/event=0xc0,inv,cmask=16/", "type=4 config=108000c0"),
        ("mem-loads", "type=4 config=1cd config1=3"),
        ("cpu/ldlat=28,mem-loads/", "type=4 config=1cd config1=1c"),
        ("mem-stores:p", "type=4 config=82d0 precise_ip=1"),
        ("intel_pt//", "type=8 config=300e601"),
        ("intel_pt/branch=0,cyc/", "type=8 config=300c603"),
        ("intel_pt/config=0x400/", "type=8 config=400"),
        ("smi", "type=c config=4"),
        ("software/cs/", "type=1 config=3"),
        ("uretprobe:leaf", "type=7 config=1"),
        ("kprobe:vfs_read+4", "type=6 config2=4"),
        ("cpu/event=256/", "too big for `event`, whose maximum is 255"),
        ("cpu/umaks=1/", "did you mean `umask`?"),
        ("cpu/mem-laods/", "did you mean `mem-loads`?"),
        ("cpu/colour=1/", "has no term `colour`; it has: any, cmask"),
        ("cpu/slots/", "needs event:slots"),
        ("cpu/event=1,acr_mask=3/", "needs event:acr_mask"),
        ("cpu/event=1,metrics_clear/", "needs event:metrics_clear"),
        ("ibs_op//", "needs pmu:ibs_op"),
    ];
    check(&model, None, &table);
    let loads = on(&model, "mem-loads:pp", None);
    assert_eq!((loads.forced_leader, loads.cpus, loads.hardware), (None, None, true));
    assert_eq!(loads.needs, [Capability::PerfEvents, Capability::Hardware, Capability::Precise]);
    assert!(core_types(&parse("cycles", Target::default()).unwrap(), &model).is_empty());
    assert!(!on(&model, "uprobe:leaf", None).hardware);
}

#[test]
fn sapphire_rapids_gets_a_leader_for_loads_however_they_are_spelt() {
    let model = Model::of(&[SAPPHIRE_RAPIDS]);
    for text in ["cpu/mem-loads,ldlat=30/upp", "cpu/event=0xcd,umask=1/u", "r1cd:u"] {
        let leader = on(&model, text, None).forced_leader.expect(text);
        assert_eq!(leader.name, "mem-loads-aux");
        assert_eq!(Attr::summary(&leader.attr), "type=4 config=8203 exclude_kernel=1 exclude_hv=1");
    }
    assert_eq!(on(&model, "mem-stores:pp", None).forced_leader, None);
}

#[test]
fn a_topdown_metric_gets_slots_as_its_leader_on_a_big_core_only() {
    let events = "[sys/bus/event_source/devices]
cpu_core/events/topdown-retiring = event=0x00,umask=0x80\0\0\0
cpu_atom/events/topdown-retiring = event=0xc2,umask=0x0\0\0";
    let model = Model::of(&[ALDER_LAKE, events]);
    let leader = on(&model, "topdown-retiring:k", Some("cpu_core")).forced_leader.unwrap();
    assert_eq!((leader.name.as_str(), leader.leads), ("slots", true));
    assert_eq!(Attr::summary(&leader.attr), "type=4 config=400 exclude_user=1 exclude_hv=1");
    assert_eq!(on(&model, "topdown-retiring", Some("cpu_atom")).forced_leader, None);
    assert_eq!(on(&model, "slots", Some("cpu_core")).forced_leader, None);
}

#[test]
fn a_pmu_that_a_package_shares_is_counted_on_its_own_cpus() {
    let power = "[sys/bus/event_source/devices/power]
type = 20
cpumask = 0,4
format/event = config:0-7
events/energy-pkg = event=0x02";
    let model = Model::of(&[SKYLAKE, power]);
    assert_eq!(on(&model, "energy-pkg", None).home_cpus, Some(vec![0, 4]));
    assert_eq!(on(&model, "cycles", None).home_cpus, None);
}

#[test]
fn alder_lake_has_an_encoding_and_cpus_for_each_core_type() {
    let model = Model::of(&[ALDER_LAKE]);
    let types = |text| core_types(&parse(text, Target::default()).unwrap(), &model);
    for text in ["cycles", "LLC-loads", "r3c", "mem-loads", "cpu/event=1/"] {
        assert_eq!(types(text), ["cpu_atom", "cpu_core"], "{text}");
    }
    for text in ["cpu_atom/event=1/", "faults", "tsc", "mem:heap"] {
        assert!(types(text).is_empty(), "{text}");
    }
    let atom = [
        ("cycles", "type=0 config=a00000000"),
        ("LLC-loads", "type=3 config=a00000002"),
        ("r3c", "type=a config=3c"),
        ("cpu/mem-loads,ldlat=5/", "type=a config=5d0 config1=5"),
        ("slots", "needs event:slots"),
        ("cpu/event=0xc6,frontend=1/", "needs event:frontend"),
    ];
    check(&model, Some("cpu_atom"), &atom);
    let core = [("cycles", "type=0 config=400000000"), ("cpu/mem-loads/", "type=4 config=1cd config1=3")];
    check(&model, Some("cpu_core"), &core);
    check(&model, None, &[("cpu_atom/instructions/", "type=0 config=a00000001")]);

    let (small, big) = (on(&model, "mem-loads:p", Some("cpu_atom")), on(&model, "mem-loads:p", Some("cpu_core")));
    assert_eq!((small.cpus, small.forced_leader.is_some()), (Some(vec![6, 7]), false));
    assert_eq!((big.cpus, big.forced_leader.is_some()), (Some(vec![0, 1, 2, 3]), true));
    assert_eq!(on(&model, "cpu_atom/event=1/", None).cpus, Some(vec![6, 7]));

    let without_atoms = Model::of(&[ALDER_LAKE, "sys/devices/system/cpu/online = 0-3"]);
    check(&without_atoms, Some("cpu_atom"), &[("cycles", "needs pmu:cpu_atom")]);
}

#[test]
fn zen4_forwards_some_precise_events_to_ibs() {
    let model = Model::of(&[ZEN4])
        .refusing(|event, _| (event.has(attr::PRECISE_IP) && event.has(attr::EXCLUDE_KERNEL)).then_some(Errno::EINVAL));
    let table = [
        ("cpu/event=0x28f,umask=3/", "type=4 config=20000038f"),
        ("cycles:pp", "type=0 precise_ip=2"),
        ("rc1:p", "type=4 config=c1 precise_ip=1"),
        ("ibs_op/cnt_ctl/", "type=b config=80000"),
        ("cycles:ppp", "needs event:cycles:ppp"),
        ("cycles:upp", "needs event:cycles:upp"),
        ("cycles:ppG", "needs event:cycles:ppG"),
        ("cycles:ppH", "needs event:cycles:ppH"),
        ("cycles:ppI", "needs event:cycles:ppI"),
        ("instructions:p", "needs event:instructions:p"),
        ("cpu/mem-loads,ldlat=3/upp", "needs event:mem-loads"),
        ("intel_pt//", "needs intel_pt"),
        ("ibs_op/strmst=1/", "needs event:strmst"),
    ];
    check(&model, None, &table);
    assert_eq!(on(&Model::of(&[ZEN4]), "cycles:upp", None).attr.get(attr::PRECISE_IP), 2, "an IBS that tells modes");
    assert!(on(&model, "cycles:p", None).notes[0].contains("ibs_op"));
    let filtering = Model::of(&[ZEN4, "[sys/bus/event_source/devices/ibs_op]\nformat/swfilt = config2:0"])
        .refusing(|event, _| (event.has(attr::PRECISE_IP) && event.has(attr::EXCLUDE_KERNEL)).then_some(Errno::EINVAL));
    check(&filtering, None, &[("cycles:upp", "needs event:cycles:upp"), ("ibs_op/ldlat=128/", "needs event:ldlat")]);
    let remarks = |text| {
        let found = on(&filtering, text, None);
        crate::host::machine::pmu::amd::ibs::remarks(&found.attr, found.pmu.as_deref(), &filtering).join("; ")
    };
    assert_eq!(remarks("ibs_op/swfilt,period=144/u"), "");
    assert!(remarks("ibs_op//u").contains("`swfilt`") && remarks("ibs_op/period=143/").contains("at least 144"));
    assert!(
        remarks("cycles/period=100003/p").contains("down to 100000") && remarks("ibs_op/config1=50/").contains("128")
    );
    assert_eq!(on(&filtering, "cycles/config2=1/upp", None).attr.get(attr::PRECISE_IP), 2);
}

#[test]
fn the_highest_precise_level_is_the_one_that_opens() {
    let model = Model::of(&[SKYLAKE]).refusing(|event, _| (event.get(attr::PRECISE_IP) > 2).then_some(Errno::EINVAL));
    check(&model, None, &[("cycles:P", "type=0 precise_ip=2")]);
    let older =
        Model::of(&[SKYLAKE, "[sys/bus/event_source/devices/cpu/caps]\nmax_precise = 2\npmu_name = sandybridge"]);
    check(&older, None, &[("cycles:ppp", "needs event:cycles:ppp")]);
}

#[test]
fn a_refused_generic_event_skips_only_if_sysfs_does_not_list_it() {
    let model = Model::of(&[SKYLAKE]).refusing(|event, _| (event.get(attr::TYPE) != 1).then_some(Errno::ENOENT));
    let table = [
        ("instructions", "type=0 config=1"),
        ("bus-cycles:u", "needs event:bus-cycles"),
        ("node-loads", "needs event:node-loads"),
    ];
    check(&model, None, &table);
}

#[test]
fn without_a_core_pmu_only_hardware_events_are_missing() {
    let table = [
        ("faults", "type=1 config=2"),
        ("cycles", "needs hardware"),
        ("mem-loads", "needs hardware"),
        ("cpu/event=1/", "needs hardware"),
        ("sched:sched_switch", "needs tracefs"),
    ];
    check(&Model::of(&[]), None, &table);
}

#[test]
fn tracepoints_come_from_tracefs() {
    let model = Model::of(&[TRACEFS]);
    let table = [
        ("sched:sched_switch", "type=2 config=13c"),
        ("sched:sched_swtich", "did you mean `sched:sched_switch`?"),
        ("shced:sched_switch", "did you mean `sched:sched_switch`?"),
        ("syscalls:sys_enter_clone3", "needs event:syscalls:sys_enter_clone3"),
        ("kvm:kvm_exit", "needs event:kvm:kvm_exit"),
    ];
    check(&model, None, &table);
    assert_eq!(on(&model, "sched:sched_switch", None).tracepoint.unwrap().format, "name: sched_switch\n");
}

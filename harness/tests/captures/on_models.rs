//! On each CPU of the PMU model, these tests record with `perf` and with perfspec, and check that both tools read each
//! file alike.
//!
//! The kernel's own driver makes the records, but the hardware under it is a model, not silicon.

use super::against_perf::{compare_packets, compare_payloads, compare_sideband};
use super::*;
use std::collections::BTreeSet;
use support::guest::Guest;
use support::guest::Model::{self, *};

/// One measurement, as `perf record` and a spec each ask for it.
#[derive(Default)]
struct Recording {
    name: &'static str,
    /// Each event must have samples under this name.
    events: Vec<Event>,
    period: u64,
    /// Whether Intel PT leads the group, and receives the events' PEBS records.
    traced: bool,
    /// `perf record`'s options and `workload.c`'s arguments, if `perf` can make this recording.
    perf: Option<(String, &'static str)>,
    /// The spec's sample fields beyond the usual ones, and other keys of each event.
    sample: &'static str,
    keys: String,
    steps: &'static [&'static str],
    /// The fields of `perf script` to compare, beyond the usual ones.
    fields: &'static str,
    /// Values that some record must have, each with its path. Without them, the comparison would prove little.
    /// Where chance decides which records have them, the workload must be long enough for dozens, also on a fast host.
    shows: Vec<(&'static str, Value)>,
}

struct Event {
    name: String,
    pmu: &'static str,
    terms: &'static str,
    modifiers: &'static str,
}

const TRACE: &str = "intel_pt/branch=0/";
const LOADS: &str = "mem-loads,ldlat=3";
const ACCESSES: &[&str] = &[
    "chase: { region: small, loops: 1_000_000 }",
    "chase: { region: huge, loops: 1_000_000 }",
    "store: { region: small, width: 8, times: 1_500_000, stride: 0 }",
    "store: { region: huge, width: 8, times: 1_500_000, stride: 0 }",
];

/// Returns these events on each type of core.
fn events(model: Model, kinds: &[(&str, &'static str, &'static str)]) -> Vec<Event> {
    let pmus: &[&str] = if model == AlderLake { &["cpu_core", "cpu_atom"] } else { &["cpu"] };
    let on = |pmu| {
        kinds.iter().map(move |&(name, terms, modifiers)| Event {
            name: format!("{pmu}_{name}"),
            pmu,
            terms,
            modifiers,
        })
    };
    pmus.iter().copied().flat_map(on).collect()
}

fn accesses(model: Model) -> [(&'static str, &'static str, &'static str); 2] {
    // Tremont has no latency events, only retired loads and stores.
    let (loads, stores) =
        if model == SnowRidge { ("event=0xd0,umask=0x81", "event=0xd0,umask=0x82") } else { (LOADS, "mem-stores") };
    [("loads", loads, "upp"), ("stores", stores, "upp")]
}

fn memory(model: Model) -> Recording {
    let has_xmm = !matches!(model, Haswell | Broadwell | Skylake);
    let (xmm, halves) = if has_xmm { (",xmm0,xmm1", ", xmm0_lo, xmm0_hi, xmm1_lo, xmm1_hi") } else { ("", "") };
    let options = "-d -W --phys-data --data-page-size --code-page-size --user-regs=bx,sp --intr-regs=ax,si,di,ip,r15";
    Recording {
        name: "memory",
        events: events(model, &accesses(model)),
        period: 200_003,
        perf: Some((format!("{options}{xmm}"), "mem 60")),
        sample: "addr, data_src, weight_struct, phys_addr, data_page_size, code_page_size, regs_user, regs_intr",
        keys: format!("sample_regs_user: [bx, sp], sample_regs_intr: [ax, si, di, ip, r15{halves}]"),
        steps: ACCESSES,
        fields: "dso,addr,data_src,weight,ins_lat,retire_lat,iregs,uregs,phys_addr,data_page_size,code_page_size",
        shows: vec![
            ("/data_page_size", 4096.into()),
            ("/data_page_size", (2 << 20).into()),
            ("/exact_ip", true.into()),
        ],
        ..Recording::default()
    }
}

/// Only perfspec makes this recording, since `perf record -W` always asks for the weight struct.
fn plain_weight(model: Model) -> Recording {
    Recording {
        name: "plain_weight",
        events: events(model, &accesses(model)[..1]),
        period: 200_003,
        sample: "addr, weight",
        steps: &ACCESSES[..1],
        fields: "dso,addr,weight",
        ..Recording::default()
    }
}

/// Records branch stacks from the LBR registers at an interrupt, and from PEBS records on CPUs that store them there.
fn branches(model: Model) -> Recording {
    const CALL: u8 = 4;
    const RETURN: u8 = 6;
    Recording {
        name: "branches",
        events: events(model, &[("cycles", "cpu-cycles", "u"), ("instructions", "instructions", "upp")]),
        period: 2_000_003,
        perf: Some(("-j any,u,save_type".into(), "calls 1200")),
        sample: "branch_stack",
        keys: "branch_sample_type: [any, user, type_save]".into(),
        steps: &["call: { function: alpha, times: 400_000, depth: 8 }"],
        fields: "brstack",
        shows: vec![
            ("/branches/0/type", CALL.into()),
            ("/branches/1/type", RETURN.into()),
            ("/branches/15/predicted", true.into()),
        ],
        ..Recording::default()
    }
}

fn collisions(model: Model) -> Recording {
    Recording {
        name: "collisions",
        events: events(model, &[("cycles", "cpu-cycles", "upp"), ("instructions", "instructions", "upp")]),
        period: 500_009,
        perf: Some((String::new(), "spin 1000")),
        sample: "identifier",
        keys: "sample_id_all: true".into(),
        steps: &["spin: { loops: 60_000_000 }"],
        fields: "dso",
        shows: vec![("/type", "LOST_SAMPLES".into())],
        ..Recording::default()
    }
}

fn trace(model: Model) -> Recording {
    let bare = Recording {
        name: "trace",
        period: 500_009,
        traced: true,
        perf: Some((String::new(), "spin 1")),
        steps: &["spin: { loops: 100_000 }"],
        shows: vec![("/type", "AUX".into()), ("/type", "ITRACE_START".into())],
        ..Recording::default()
    };
    if !matches!(model, SnowRidge | AlderLakeN) {
        return bare;
    }
    let [loads, stores] = accesses(model);
    Recording {
        events: events(model, &[loads, stores, ("cycles", "cpu-cycles", "uppp")]),
        perf: Some(("-d -W --intr-regs=ax,bx,cx,dx,si,di,bp,sp,ip,flags,r8,r15".into(), "mem 60")),
        sample: "addr, data_src, weight_struct, regs_intr",
        keys: "sample_regs_intr: [ax, bx, cx, dx, si, di, bp, sp, ip, flags, r8, r15]".into(),
        steps: ACCESSES,
        fields: "dso,addr,data_src,weight,ins_lat,iregs",
        shows: vec![("/synthesized", true.into()), ("/type", "AUX_OUTPUT_HW_ID".into())],
        ..bare
    }
}

fn recordings(model: Model) -> Vec<Recording> {
    let last = if matches!(model, Haswell | Broadwell) { collisions } else { trace };
    [memory, plain_weight, branches, last].map(|recording| recording(model)).into()
}

impl Recording {
    fn perf_command(&self, model: Model) -> Option<String> {
        let (options, workload) = self.perf.as_ref()?;
        let event = |Event { name, pmu, terms, modifiers }: &Event| {
            let wants_leader = model == SapphireRapids || *pmu == "cpu_core";
            let output = if self.traced { ",aux-output" } else { "" };
            let event = format!("{pmu}/{terms},name={name}{output}/{modifiers}");
            match *terms {
                LOADS if wants_leader => format!("{{{pmu}/mem-loads-aux/{modifiers},{event}}}"),
                _ => event,
            }
        };
        let leader = self.traced.then(|| format!("{TRACE}u"));
        let events = leader.into_iter().chain(self.events.iter().map(event)).collect::<Vec<_>>().join(",");
        let events = if self.traced { format!("{{{events}}}") } else { events };
        Some(format!(
            "perf record --no-bpf-event -B -N --sample-cpu -c {} -e '{events}' {options} -o perf-{}.data \
             workload {workload} 0 {}",
            self.period,
            self.name,
            model.cpus() - 1
        ))
    }

    fn spec(&self, model: Model) -> String {
        let Recording { period, sample, keys, .. } = self;
        let mut spec = "about: A recording for perf to read.\ntimeout: 10min\nsnapshot: none\nevents:\n".to_owned();
        let fields = format!("sample: [ip, tid, time, cpu, {sample}], {keys}");
        let mut common = format!("period: {period}");
        if self.traced {
            // `perf script` prints a field only if each event has it.
            let rings = "track: [context_switch], ring: { per: cpu }, aux: { pages: 1024 }";
            spec += &format!("  trace: {{ event: {TRACE}u, sample_id_all: true, {rings}, {fields} }}\n");
            common += ", group: trace, aux_output: true, ring: { per: cpu }";
        } else {
            common += ", ring: { pages: 1024 }";
        }
        for Event { name, pmu, terms, modifiers } in &self.events {
            spec += &format!("  {name}: {{ event: '{pmu}/{terms}/{modifiers}', {common}, {fields} }}\n");
        }
        spec += "setup:\n  - map: { name: small, size: 64K, populate: true }\n";
        spec += "  - map: { name: huge, size: 2M, pages: thp }\n  - touch: huge\nworkload:\n";
        for cpu in [0, model.cpus() - 1] {
            spec += &format!("  - migrate: {cpu}\n");
            spec.extend(self.steps.iter().map(|step| format!("  - {step}\n")));
        }
        let wanted = if self.events.is_empty() { "AUX" } else { "SAMPLE" };
        spec + &format!("expect:\n  - records: {wanted}\n")
    }

    fn assert_shown(&self, file: &Path) {
        let records = records(file);
        let sampled: BTreeSet<&str> =
            records.iter().filter(|record| record["type"] == "SAMPLE").map(|sample| text(&sample["event"])).collect();
        for Event { name, .. } in &self.events {
            assert!(sampled.contains(name.as_str()), "no {name} among {sampled:?} in {}", file.display());
        }
        for (path, value) in &self.shows {
            let found = records.iter().any(|record| record.pointer(path) == Some(value));
            assert!(found, "no record has {value} at {path} in {}", file.display());
        }
    }

    /// Returns the number of samples.
    fn compare(&self, perf: &Path, file: &Path) -> usize {
        self.assert_shown(file);
        if self.traced {
            compare_packets(perf, file);
        } else {
            compare_payloads(perf, file);
        }
        if records(file).iter().any(|record| record["type"] != "SAMPLE") {
            compare_sideband(perf, file);
        }
        if self.fields.contains("data_src") {
            script::compare_memory_words(perf, file);
        }
        if self.events.is_empty() { 0 } else { script::compare(perf, file, &self.all_fields()) }
    }

    fn all_fields(&self) -> String {
        format!("comm,pid,tid,cpu,time,period,event,ip,{}", self.fields)
    }
}

fn agree_on(model: Model) {
    let (Some(mut guest), Some([system, newest]), Some(cc)) =
        (Guest::on(model), recorded::both_perfs(), support::program("cc"))
    else {
        return;
    };
    // The folder is kept if the test fails.
    let mut folder = tempfile::Builder::new().prefix(&format!("{model:?}-")).disable_cleanup(true).tempdir().unwrap();
    let workload = folder.path().join("workload");
    run(Command::new(cc).arg("-O1").arg(here("workload.c")).arg("-o").arg(&workload)).exits(0);
    guest.install("workload", &workload);
    guest.install_reference_perf(&newest);
    guest.share_output(folder.path());

    let recordings = recordings(model);
    let mut script = "section log\n".to_owned();
    for recording in &recordings {
        let name = recording.name;
        guest.write(&format!("specs/{name}.yaml"), &recording.spec(model));
        let ours = format!("perfspec record /specs/{name}.yaml -o perfspec-{name}.data");
        for command in recording.perf_command(model).into_iter().chain([ours]) {
            script += &format!("{command} || failed=\"$failed {name}\"\n");
        }
    }
    let console = guest.run(&format!("{script}cp *.data /out\nsection failed; echo $failed"));
    assert_eq!(console.section("failed"), "", "{}", console.section("log"));

    let (mut by_perf, mut by_us) = (0, 0);
    for recording in &recordings {
        let [theirs, ours] =
            ["perf", "perfspec"].map(|tool| folder.path().join(format!("{tool}-{}.data", recording.name)));
        if recording.perf.is_some() {
            by_perf += recording.compare(&newest, &theirs);
        }
        by_us += recording.compare(&newest, &ours);
        // perf 6.1 knows no retire latency, and gives a sample from a trace no data source.
        let unknown = if recording.traced { ",data_src" } else { ",retire_lat" };
        if !recording.events.is_empty() {
            script::compare(&system, &ours, &recording.all_fields().replace(unknown, ""));
        }
    }
    println!("{model:?}: agreed on {by_perf} samples from perf and {by_us} from perfspec");
    folder.disable_cleanup(false);
}

macro_rules! models {
    ($($(#[$attribute:meta])* $name:ident: $model:ident,)*) => {
        $(#[test] $(#[$attribute])* fn $name() { agree_on($model) })*
    };
}

models! {
    haswell: Haswell,
    alder_lake_n: AlderLakeN,
    #[ignore = "slow"] alder_lake: AlderLake,
    #[ignore = "slow"] broadwell: Broadwell,
    #[ignore = "slow"] skylake: Skylake,
    #[ignore = "slow"] ice_lake: IceLake,
    #[ignore = "slow"] sapphire_rapids: SapphireRapids,
    #[ignore = "slow"] granite_rapids: GraniteRapids,
    #[ignore = "slow"] snow_ridge: SnowRidge,
}

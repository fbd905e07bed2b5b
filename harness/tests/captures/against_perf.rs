//! These tests format perfspec's fields as `perf report -D` and `perf script` do, and compare them with the newest
//! `perf`.

use super::*;
use std::collections::BTreeSet;

fn corpus(name: &str) -> Option<PathBuf> {
    support::shared(&format!("corpus/files/{name}"))
}

/// Formats a sideband record as `perf report -D` does, from the record's type to the end of the line.
fn sideband_line(record: &Value) -> Option<String> {
    let hex = |name: &str| match number(&record[name]) {
        0 => "0".into(),
        value => format!("{value:#x}"),
    };
    let (kind, pid, tid) = (text(&record["type"]), &record["pid"], &record["tid"]);
    let place = || format!("{pid}/{tid}: [{}({}) @ {}", hex("addr"), hex("len"), hex("pgoff"));
    let direction = match (&record["switch_out"], &record["switch_out_preempt"]) {
        (_, Value::Bool(true)) => "OUT preempt",
        (Value::Bool(true), _) => "OUT",
        _ => "IN",
    };
    let rest = match kind {
        "MMAP" => format!(
            " {}]: {} {}",
            place(),
            if record["mmap_data"] == true { 'r' } else { 'x' },
            text(&record["filename"])
        ),
        "MMAP2" => {
            let [major, minor, prot, flags] =
                ["maj", "min", "prot", "flags"].map(|name| record.get(name).map_or(0, number));
            let file = match record["build_id"].as_str() {
                Some(id) => format!("<{id}>"),
                None => format!("{major:02x}:{minor:02x} {} {}", record["ino"], record["ino_generation"]),
            };
            let rights: String =
                "rwx".chars().zip(0..).map(|(c, bit)| if prot >> bit & 1 == 1 { c } else { '-' }).collect();
            format!(
                " {} {file}]: {rights}{} {}",
                place(),
                if flags & 1 == 1 { 's' } else { 'p' },
                text(&record["filename"])
            )
        }
        "COMM" => {
            format!("{}: {}:{pid}/{tid}", if record["comm_exec"] == true { " exec" } else { "" }, text(&record["comm"]))
        }
        "FORK" | "EXIT" => format!("({pid}:{tid}):({}:{})", record["ppid"], record["ptid"]),
        "LOST" => format!(": id:{}: lost:{}", record["id"], record["lost"]),
        "LOST_SAMPLES" => {
            let id = record.get("identifier").or(record.get("id")).map_or(u64::MAX, number);
            format!(": id:{id}: lost samples :{}", record["lost"])
        }
        "ITRACE_START" => format!(" pid: {pid} tid: {tid}"),
        "AUX" => format!(" offset: {} size: {} flags: {}", hex("aux_offset"), hex("aux_size"), hex("flags")),
        "AUX_OUTPUT_HW_ID" => format!(" hw_id: {}", hex("hw_id")),
        "CGROUP" => format!(" cgroup: {} {}", record["id"], text(&record["path"])),
        "NAMESPACES" => format!(" {pid}/{tid} - nr_namespaces: {}", list(&record["namespaces"]).len()),
        "SWITCH" => format!(" {direction}"),
        "SWITCH_CPU_WIDE" => {
            let other = if direction == "IN" { "prev" } else { "next" };
            format!(" {direction} {other} pid/tid: {}/{}", record["next_prev_pid"], record["next_prev_tid"])
        }
        _ => return None,
    };
    Some(format!("{kind}{rest}"))
}

pub fn compare_sideband(perf: &Path, file: &Path) {
    let ours: Vec<String> = records(file).iter().filter_map(sideband_line).collect();
    let kind = |line: &str| line.split([' ', ':', '(']).next().unwrap_or_default().to_owned();
    let kinds: BTreeSet<String> = ours.iter().map(|line| kind(line)).collect();
    let dump = perf_lines(perf, "report -D", file);
    let named = dump.iter().filter_map(|line| Some(line.split_once("]: PERF_RECORD_")?.1));
    // An AUX record's flags are repeated as letters.
    let trimmed = named.map(|line| if kind(line) == "AUX" { line.split(" [").next().unwrap_or(line) } else { line });
    assert_same(ours, trimmed.filter(|line| kinds.contains(&kind(line))).map(str::to_owned).collect(), file);
}

/// Formats a sample's header flags, registers, read values, branches and physical address as lines.
fn payload_lines(sample: &Value) -> Vec<String> {
    let mut lines = vec![format!("misc {}", text(&sample["misc"]))];
    for (name, value) in ["regs_user", "regs_intr"].iter().filter_map(|set| sample[set].as_object()).flatten() {
        lines.extend((name != "abi").then(|| format!("{} {:#018x}", script::register_name(name), number(value))));
    }
    for member in list(&sample["read"]["values"]) {
        let [id, value, lost] = ["id", "value", "lost"].map(|name| number(&member[name]));
        lines.push(format!("id {id:016x}, value {value:016x}, lost {lost}"));
    }
    for name in ["enabled", "running"] {
        lines.extend(
            sample["read"].get(format!("time_{name}")).map(|time| format!("time {name} {:016x}", number(time))),
        );
    }
    for (index, branch) in list(&sample["branches"]).iter().enumerate() {
        let [from, to, cycles] = ["from", "to", "cycles"].map(|name| number(&branch[name]));
        let flags =
            [("mispred", " M"), ("predicted", " P")].map(|(name, word)| if branch[name] == true { word } else { "" });
        lines.push(format!("{index}: {from:016x} -> {to:016x} {cycles} cycles{}", flags.concat()));
    }
    lines.extend(sample.get("phys_addr").map(|address| format!("phys_addr: {}", text(address))));
    lines.extend(sample["stack_user"].get("dyn_size").map(|size| format!("ustack: size {size}")));
    lines
}

/// Reduces a line of `perf report -D` to the form of `payload_lines`, if it is one that is compared.
fn payload_line(line: &str) -> Option<String> {
    let words: Vec<&str> = line.split(' ').collect();
    let kept = match words[..] {
        ["....", _, value] if value.starts_with("0x") => &words[1..],
        [".....", "id", ..] | ["......", "time", ..] | ["..", "phys_addr:", _] => &words[1..],
        [".....", _, _, "->", _, _, "cycles", flag, ..] => &words[1..if flag == "M" || flag == "P" { 8 } else { 7 }],
        ["...", "ustack:", "size", size, ..] if size != "0," => return Some(words[1..4].join(" ").replace(',', "")),
        _ => return None,
    };
    Some(kept.join(" "))
}

pub fn compare_payloads(perf: &Path, file: &Path) {
    let timed = |sample: &Value| {
        let lines = payload_lines(sample).into_iter().filter(|line| line != "ustack: size 0");
        lines.map(|line| format!("{} {line}", sample["time"])).collect::<Vec<_>>()
    };
    let (mut theirs, mut time) = (Vec::new(), String::new());
    for line in perf_lines(perf, "report -D", file) {
        if let Some((front, rest)) = line.split_once("]: PERF_RECORD_SAMPLE(IP, ") {
            time = front.rsplit(' ').nth(2).unwrap().to_owned();
            theirs.push(format!("{time} misc {}", rest.split_once(')').unwrap().0));
        }
        theirs.extend(payload_line(&line).map(|line| format!("{time} {line}")));
    }
    assert_same(samples(file).iter().flat_map(timed).collect(), theirs, file);
}

#[test]
fn sideband_in_the_corpus() {
    let Some(perf) = support::reference("perf") else { return };
    let names = "lab-allfields.data lab-lost.data perf.data.i686-3.4 perf.data.lost_samples-4.4 \
        perf.data.ctx_switch_namespaces-4.14 perf.data.intel_pt-4.14 perf.data.remmap-3.2 perf.data.hybrid_topology";
    for name in names.split_whitespace() {
        let Some(file) = corpus(name) else { return };
        compare_sideband(&perf, &file);
    }
}

#[test]
fn registers_read_values_and_branches_in_the_corpus() {
    let Some(perf) = support::reference("perf") else { return };
    let names = "lab-allfields.data perf.data.branch-4.14 \
        perf.data.branch_stack_hw_index perf.data.raw_callgraph_branch-3.4";
    for name in names.split_whitespace() {
        let Some(file) = corpus(name) else { return };
        compare_payloads(&perf, &file);
    }
}

#[test]
fn a_live_recording_by_perf() {
    let (Some(perf), Some(())) = (support::reference("perf"), support::perf_events()) else { return };
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("live.data");
    let options = "record --no-bpf-event -B -N -e {minor-faults,task-clock}:Su -c 1 -d -T --running-time \
        --switch-events --user-regs=ax,si,sp,ip --call-graph fp --sample-cpu -o";
    let options = if cfg!(target_arch = "x86_64") { options.into() } else { options.replace("=ax,si,sp,ip", "") };
    run(Command::new(&perf).args(options.split_whitespace()).arg(&file).args(["sleep", "0.01"])).exits(0);
    compare_sideband(&perf, &file);
    compare_payloads(&perf, &file);
}

#[test]
fn tracepoint_fields() {
    let Some(perf) = support::reference("perf") else { return };
    let line = |sample: &Value| {
        let trace = &sample["trace"];
        let field = |name: &str| format!("{name}={}", trace[name].to_string().trim_matches('"'));
        let fields = match text(&sample["event"]) {
            "raw_syscalls:sys_enter" => {
                let arguments: Vec<_> =
                    list(&trace["args"]).iter().map(|value| format!("{:x}", number(value))).collect();
                format!("NR {} ({})", trace["id"], arguments.join(", "))
            }
            "sched:sched_process_exec" => ["filename", "pid", "old_pid"].map(field).join(" "),
            "sched:sched_switch" => ["next_comm", "next_pid", "next_prio"].map(field).join(" "),
            _ => ["parent_comm", "parent_pid", "child_comm", "child_pid"].map(field).join(" ").replace("parent_", ""),
        };
        format!("{} {fields}", seconds(sample))
    };
    let without_previous_task = |line: &String| match line.split_once(" prev_comm=") {
        Some((time, rest)) => format!("{time} {}", rest.split_once("==> ").unwrap().1),
        None => line.clone(),
    };
    for file in ["lab-tracepoints", "lab-tracepoints-piped"].map(fixture) {
        let theirs = perf_lines(&perf, "script --ns -F trace:time,trace", &file);
        assert_same(
            samples(&file).iter().map(line).collect(),
            theirs.iter().map(without_previous_task).collect(),
            &file,
        );
    }
}

#[test]
fn the_stored_captures_of_the_model() {
    let Some(perf) = support::reference("perf") else { return };
    for (name, fields) in [
        ("cycles-ppp", "dso"),
        ("lost-samples", "dso"),
        ("hybrid", "dso,cpu"),
        ("branches", "brstack"),
        ("mem-loads-stores-regs", "addr,data_src,weight,ins_lat,retire_lat,iregs,phys_addr,data_page_size"),
        ("pt-mem-loads", "cpu,addr,data_src,weight,ins_lat,iregs"),
        ("pt-snapshot", "cpu"),
        ("pt-two-events", "cpu"),
    ] {
        let file = fixture(&format!("model-{name}"));
        script::compare(&perf, &file, &format!("comm,pid,tid,time,period,event,ip,{fields}"));
        compare_sideband(&perf, &file);
    }
}

#[test]
fn a_truncated_trace_differs_only_up_to_the_next_psb() {
    let Some(perf) = support::reference("perf") else { return };
    let file = fixture("model-pt-truncated");
    let [ours, mut theirs] = script::both_readings(&perf, &file, "comm,pid,tid,cpu,time,period,event,ip");
    // perf resumes right after the truncation, while perfspec waits for a PSB.
    let (cut, psb) = ("43.655119730", "43.675038257");
    theirs.retain(|line| !line.split(' ').any(|word| word.contains('.') && (cut..psb).contains(&word)));
    assert_same(ours, theirs, &file);
    compare_sideband(&perf, &file);
}

#[test]
fn a_real_trace_splits_into_the_same_packets() {
    let (Some(perf), Some(file)) = (support::reference("perf"), corpus("perf.data.intel_pt-4.14")) else { return };
    assert!(compare_packets(&perf, &file) > 50_000);
}

/// Compares the packets of a trace with perf's, and returns the number of packets.
pub fn compare_packets(perf: &Path, file: &Path) -> usize {
    // perf prints padding on the line of the packet before it, so only the offsets of the other packets are compared.
    let ours = decode(file, "packets").exits(0);
    assert_eq!(ours.stderr, "");
    let ours =
        ours.stdout.lines().filter(|line| !line.contains(" PAD ")).map(|line| line.rsplit_once(' ').unwrap().0.into());

    let (mut theirs, mut piece) = (Vec::new(), None);
    for line in perf_lines(perf, "report -D", file) {
        let words: Vec<&str> = line.split(' ').collect();
        let after = |key: &str| words[words.iter().position(|&word| word == key).unwrap() + 1];
        let hex = |word: &str| u64::from_str_radix(word.trim_start_matches("0x").trim_end_matches(':'), 16).unwrap();
        if line.contains("PERF_RECORD_AUXTRACE size:") {
            piece = Some((after("cpu:").to_owned(), hex(after("offset:"))));
        } else if line.is_empty() {
            piece = None;
        } else if let (Some((cpu, start)), [".", offset, rest @ ..]) = (&piece, &words[..])
            && offset.ends_with(':')
            && let Some(name) = rest.iter().find(|word| word.len() > 2).filter(|&&name| name != "PAD")
        {
            theirs.push(format!("cpu={cpu} {:#x} {name}", start + hex(offset)));
        }
    }
    let count = theirs.len();
    assert_same(ours.collect(), theirs, file);
    count
}

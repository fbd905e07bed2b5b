use super::*;

fn parsed(command: &str, stdout: &str, stderr: &str) -> Printed {
    Format::of_perf(&command.split(' ').map(str::to_owned).collect::<Vec<_>>()).parse(stdout, stderr)
}

fn shown(value: &Value) -> String {
    match value {
        Value::Hex(number) => format!("{number:#x}"),
        Value::Bool(flag) => flag.to_string(),
        Value::List(items) => format!("[{}]", items.iter().map(shown).collect::<Vec<_>>().join(" ")),
        Value::Map(members) => format!("{{{}}}", listed(members)),
        other => other.as_str().map(str::to_owned).or(other.number().map(|number| number.to_string())).unwrap(),
    }
}

fn listed(row: &Fields) -> String {
    let typed = row.iter().filter(|(name, _)| name != fields::LINE.name);
    typed.map(|(name, value)| format!("{name}={}", shown(value))).collect::<Vec<_>>().join(", ")
}

/// Returns each row of a command's standard output, without its `line`.
fn rows(command: &str, output: &str) -> Vec<String> {
    parsed(command, output, "").rows.iter().map(listed).collect()
}

#[test]
fn names_with_spaces_digits_and_brackets_stay_whole() {
    let line =
        "   a 1 b   7/8  [001]  5.000250:  faults:  1000 buf+0x4 (/a b (deleted))  2000 f(int) const+0x1f (/lib/x.so)";
    let wanted = "type=SAMPLE, comm=a 1 b, pid=7, tid=8, cpu=1, time=5000250000, event=faults, addr=0x1000, \
        addr_symbol=buf, addr_symbol_offset=0x4, addr_file=/a b (deleted), ip=0x2000, symbol=f(int) const, \
        symbol_offset=0x1f, dso=/lib/x.so, time_step=1000";
    assert_eq!(rows("script -F comm,pid,tid,cpu,time,event,addr,ip,sym,symoff,dso", line), [wanted]);
}

#[test]
fn a_file_need_not_be_a_path() {
    let wanted = "type=SAMPLE, ip=0x10, symbol=[unknown], dso=anon_inode:[perf_event]";
    assert_eq!(rows("script --fields=ip,sym,dso", " 10 [unknown] (anon_inode:[perf_event])"), [wanted]);
}

#[test]
fn frames_become_lists_and_later_fields_follow_them() {
    let output = "   7 \n\t   a0 inner (/p)\n\t   b0 outer (/q)\n ABI:2    BX:0x7    R8:0x9 \n";
    let wanted = "type=SAMPLE, tid=7, regs_intr={abi=0x2, bx=0x7, r8=0x9}, callchain=[0xa0 0xb0], \
        callchain_symbols=[inner outer], callchain_dsos=[/p /q], ip=0xa0, symbol=inner, dso=/p";
    assert_eq!(rows("script -Ftid,ip,sym,dso,iregs", output), [wanted]);
}

#[test]
fn sideband_records_give_their_own_tasks() {
    let output =
        " 7 PERF_RECORD_FORK(9:10):(7:8)\n 7 PERF_RECORD_MMAP2 9/10: [0x4000(0x2000) @ 0x1000 fe:00 5 0]: r-xp /a b";
    let found = rows("script -F tid --show-task-events --show-mmap-events", output);
    assert!(found[0].starts_with("type=FORK") && found[0].ends_with("pid=9, tid=10, ppid=7, ptid=8"), "{found:?}");
    assert!(found[1].ends_with("pid=9, tid=10, addr=0x4000, len=0x2000, pgoff=0x1000, filename=/a b"), "{found:?}");
}

#[test]
fn a_line_that_does_not_fit_is_kept_as_unreadable() {
    for command in ["script -F tid,ip", "report", "stat", "stat -x,"] {
        assert_eq!(rows(command, "12 green bottles, hanging"), ["unreadable=true"], "{command}");
    }
    assert_eq!(rows("script -F tid,brstack", "12 green bottles"), [""]);
}

#[test]
fn a_line_of_a_group_gives_a_row_for_each_event() {
    let output = "# Samples: 9  of events 'anon group { a, b }'\n# Event count (approx.): 9\n#\n\
        # Overhead;Samples;Symbol\n 25.00%  99.99% ; 1  8 ;[k] 0x0000000000001234\n";
    let row = |amounts| format!("{amounts}, cpumode=kernel, symbol=[unknown]");
    let wanted = ["event=a, folded=false, overhead=2500, samples=1", "event=b, folded=false, overhead=9999, samples=8"];
    assert_eq!(rows("report", output), wanted.map(row));
}

#[test]
fn a_folded_callchain_has_the_keys_of_its_entry() {
    let output = "# Samples: 3  of event 'a'\n# Overhead;Samples;Symbol\n 100.00% ; 3 ;[.] f\n2 f;g;0x10\n";
    let wanted = "event=a, cpumode=user, symbol=f, folded=true, samples=2, callchain_symbols=[f g [unknown]]";
    assert_eq!(rows("report", output)[1], wanted);
}

#[test]
fn the_three_formats_of_stat_give_the_same_values() {
    let forms = [
        ("stat -A", "CPU1   1.25 msec task-clock [software]  #   0.500 CPUs utilized   (50.00%)"),
        ("stat -A -x ;", "CPU1;1.25;msec;task-clock [software];77;50.00;0.500;CPUs utilized"),
        (
            "stat -A -j",
            r#"{"cpu" : "1", "counter-value" : "1.250000", "unit" : "msec", "event" : "task-clock", "event-runtime" : 77,
                "pcnt-running" : 50.00, "metric-value" : "0.500000", "metric-unit" : "CPUs utilized"}"#,
        ),
    ];
    let wanted =
        "cpu=1, event=task-clock, running=5000, metric=500, metric_unit=CPUs utilized, unit=msec, value=1250000";
    for (command, line) in forms {
        assert_eq!(rows(command, &line.replace('\n', ""))[0].replace("time_running=77, ", ""), wanted, "{command}");
    }
}

#[test]
fn stat_tells_its_counts_from_its_messages() {
    let stderr = "Events enabled\n Performance counter stats for 'x':\n\n  <not supported>   cycles\n\
        0.002 +- 0.001 seconds time elapsed  ( +- 64.71% )\n";
    let Printed { rows, messages } = parsed("stat -r 2", "", stderr);
    let wanted = ["event=cycles, status=not supported", "event=time elapsed, value=2000000, variance=6471"];
    assert_eq!(rows.iter().map(listed).collect::<Vec<_>>(), wanted);
    assert_eq!(messages, ["Events enabled"]);
}

#[test]
fn the_options_of_the_workload_are_not_those_of_perf() {
    assert_eq!(rows("stat -- ls -x ,", "  5   cs"), ["event=cs, value=5"]);
}

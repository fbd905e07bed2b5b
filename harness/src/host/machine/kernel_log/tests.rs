use super::*;

fn scan(priority: u32, lines: &[&str]) -> Vec<String> {
    let mut scanner = Scanner::default();
    lines.iter().filter_map(|line| scanner.scan(&format!("{priority},7,100,-;{line}\n"))).collect()
}

#[test]
fn a_report_from_perf_code_is_found_once() {
    let reports: [&[&str]; 5] = [
        &["WARNING: CPU: 1 PID: 9 at kernel/events/core.c:12 put_ctx+0x1/0x9", "RIP: 0010:perf_release+0x1/0x9"],
        &["WARNING: arch/x86/events/core.c:1589 at x86_pmu_stop+0x9/0xa, CPU#0: a/1"],
        &["WARNING: CPU: 0 PID: 9 at lib/refcount.c:28 f+0x1/0x2", " put_event+0x1/0x2", " perf_release+0x1/0x2"],
        &["BUG: kernel NULL pointer dereference", "Oops: 0000 [#1]", "RIP: 0010:intel_pmu_drain_pebs_icl+0x1/0x2"],
        &["unchecked MSR access error: WRMSR to 0x3f1", " <TASK>", " __intel_pmu_enable_all+0x1/0x2"],
    ];
    for report in reports {
        assert_eq!(scan(4, report), [report[0]]);
        assert!(scan(12, report).is_empty(), "a program wrote it");
    }
}

#[test]
fn other_messages_are_not_warnings() {
    let other = "WARNING: CPU: 0 PID: 9 at mm/slub.c:1 kfree+0x1/0x2";
    let (frame, perf_frame) = (" vfs_read+0x1/0x2", " perf_read+0x1/0x2");
    let reports: [&[&str]; 6] = [
        &["perf: interrupt took too long (2503 > 2500), lowering kernel.perf_event_max_sample_rate to 79750"],
        &["INFO: NMI handler (perf_event_nmi_handler) took too long to run: 1.2 msecs"],
        &[other, " ? perf_event_task_tick+0x1/0x2"],
        &[other, "---[ end trace 0000000000000000 ]---", perf_frame],
        &[other, frame, frame, frame, frame, frame, frame, perf_frame],
        &["BUG: soft lockup - CPU#1 stuck for 22s!", perf_frame],
    ];
    for report in reports {
        assert!(scan(4, report).is_empty(), "{report:?}");
    }
}

const RULE: &str = "==================================================================";

/// Builds a report. A line that starts with a space lists functions, and is expanded into one stack frame for each.
fn report(lines: &[&str]) -> Vec<String> {
    let expand = |line: &&str| match line.strip_prefix(' ').filter(|stack| !stack.starts_with('<')) {
        Some(stack) => stack.split(' ').map(|function| format!(" {function}+0x1c/0x90")).collect(),
        None => vec![line.to_string()],
    };
    lines.iter().flat_map(expand).collect()
}

/// Returns the headlines that come from perf, and the other headlines.
fn sort(lines: &[&str]) -> (Vec<String>, Vec<String>) {
    let mut scanner = Scanner::default();
    let own = report(lines).iter().filter_map(|line| scanner.scan(&format!("3,7,100,-;{line}\n"))).collect();
    (own, scanner.others)
}

const KASAN: &str = "BUG: KASAN: slab-use-after-free in __lock_acquire+0x1c/0x90";
const UNDER_A_LOCK: &str = " dump_stack_lvl print_address_description print_report kasan_report __lock_acquire \
    lock_acquire __mutex_lock mutex_lock_nested one two three";

#[test]
fn a_sanitizers_report_is_read_to_its_end() {
    let registers = ["RAX: 0000000000000000"; 80];
    let reports: [&[&str]; 9] = [
        &[KASAN, "Call Trace:", UNDER_A_LOCK, " ring_buffer_attach", RULE],
        &[&[KASAN, UNDER_A_LOCK], &registers[..], &["Allocated by task 9:", " kmalloc __x64_sys_perf_event_open"]]
            .concat(),
        &[
            KASAN,
            " <IRQ>",
            UNDER_A_LOCK,
            " </IRQ>",
            " idle",
            "Freed by task 9:",
            " kasan_save_stack kfree free_event_rcu",
        ],
        &[KASAN, UNDER_A_LOCK, "page last free pid 9 tgid 9 stack trace:", " free_unref_page rb_free"],
        &["BUG: KFENCE: use-after-free read in memcpy+0x1/0x2", UNDER_A_LOCK, "freed by task 9 on cpu 0:", " put_ctx"],
        &["BUG: KMSAN: uninit-value in copy+0x1/0x2", UNDER_A_LOCK, "Uninit was created at:", " inherit_event.isra.0"],
        &[
            "BUG: KCSAN: data-race in a / b",
            "write to 0x10 of 8 bytes by task 9 on cpu 0:",
            UNDER_A_LOCK,
            " list_del_event",
        ],
        &["UBSAN: shift-out-of-bounds in ./include/linux/log2.h:57:13", UNDER_A_LOCK, " rb_alloc_aux"],
        &["BUG kmalloc-256 (Not tainted): Poison overwritten", UNDER_A_LOCK, "Freed in kfree age=1 cpu=0", " free_ctx"],
    ];
    for lines in reports {
        assert_eq!(sort(lines), (vec![lines[0].to_owned()], Vec::new()));
    }
}

#[test]
fn the_reporters_own_frames_do_not_use_up_a_trace() {
    let headline = "BUG: sleeping function called from invalid context at kernel/locking/mutex.c:1";
    let stack = " dump_stack_lvl dump_stack __might_resched __might_sleep a b c d event_sched_out";
    assert_eq!(sort(&[headline, stack]).0, [headline]);
}

#[test]
fn a_report_from_other_code_is_kept_apart() {
    let reports: [&[&str]; 5] = [
        &[KASAN, UNDER_A_LOCK, RULE, " perf_read"],
        &[KASAN, " <IRQ>", UNDER_A_LOCK, " </IRQ>", " <TASK>", " perf_read", "Freed by task 9:", " kfree_skb"],
        &[KASAN, "The buggy address belongs to the object at 10", "page last free stack trace:", " rb_free"],
        &["WARNING: CPU: 0 PID: 9 at mm/slub.c:1 kfree+0x1/0x2", " ring_buffer_write rb_erase vfs_read"],
        &["watchdog: BUG: soft lockup - CPU#1 stuck for 22s!", " perf_read"],
    ];
    for lines in reports {
        assert_eq!(sort(lines), (Vec::new(), vec![lines[0].to_owned()]));
    }
}

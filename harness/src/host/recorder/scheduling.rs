//! Schedules the workload so that its results do not depend on what else runs.
//!
//! A PREEMPT_RT kernel sends perf's signals and wakeups from a thread, `irq_work/N`, and not from the interrupt. The thread
//! takes the CPU from the task that overflowed. If that task may run on another CPU, it continues there before its
//! signal is sent, and the signals of two overflows can merge. A pinned task waits until the thread has sent the signal.

use perfspec_core::spec::Spec;
use perfspec_workloads::WorkloadConfig;
use std::sync::LazyLock;

fn is_realtime() -> bool {
    static IS: LazyLock<bool> = LazyLock::new(|| {
        nix::sys::utsname::uname().is_ok_and(|name| names_realtime(&name.version().to_string_lossy()))
    });
    *IS
}

/// Takes a version such as `#1 SMP PREEMPT_RT Debian 6.12.1-1`. Before Linux 5.4 a space stood between the two words.
fn names_realtime(version: &str) -> bool {
    version.contains(" PREEMPT_RT") || version.contains(" PREEMPT RT")
}

/// Fills in where the workload runs, and at what priority.
pub fn arrange(spec: &Spec, may_change_host: bool, config: &mut WorkloadConfig) {
    config.home_cpu = home_cpu(spec, &config.cpus);
    // A real-time priority would hold back the thread that sends signals. The priority also delays the machine's other
    // work, so it counts as a host change, and a user's program never gets it.
    config.holds_cpu = spec.unpreempted && may_change_host && config.home_cpu.is_none() && config.commands.is_empty();
}

/// Picks the one CPU that the workload's tasks start on, if a late signal or wakeup could change a result.
fn home_cpu(spec: &Spec, usable: &[u32]) -> Option<u32> {
    if !is_realtime() || (spec.signalling_events() == 0 && !spec.script.effects().looks_for_wakeups) {
        return None;
    }
    // Cases that run at once have threads on different CPUs, so this spreads them out.
    let own = nix::sched::sched_getcpu().ok().map(|cpu| cpu as u32);
    own.filter(|cpu| usable.contains(cpu)).or(usable.first().copied())
}

/// Whether the spec's own signals preempt its tasks.
pub fn signals_preempt(spec: &Spec) -> bool {
    is_realtime() && spec.events.iter().any(|event| event.signal.is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_version_tells_a_realtime_kernel() {
        assert!(names_realtime("#1 SMP PREEMPT_RT Debian 6.12.1-1"));
        assert!(names_realtime("#1 SMP PREEMPT RT Tue May 2 10:00:00 UTC 2023"));
        assert!(!names_realtime("#1 SMP PREEMPT_DYNAMIC Debian 6.12.1-1"));
    }
}

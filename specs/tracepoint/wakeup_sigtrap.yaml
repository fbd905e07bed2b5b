about: An event with sigtrap ignores a wakeup that another task makes, since that signal could not be synchronous.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Ignore+sigtrap+for+tracepoints+destined+for+other+tasks"
since: "5.13"
hazardous_before: ["5.15.6", "5.16"]

definitions:
  - &waking { event: sched:sched_waking, filter: comm == "stopped-child", period: 1, target: { task: sleeper, cpus: [0] } }

setup:
  - migrate: 0
  - fork: { name: sleeper, steps: [rename: stopped-child, post: ready, await: done] }
  - await: ready
  # A stopped task is sure to need exactly one wakeup. The wait is for WUNTRACED.
  - kill: { task: sleeper, signal: SIGSTOP }
  - syscall: { call: wait4, args: [{ task: sleeper }, 0, 2, 0] }

events:
  trapping: { <<: *waking, sigtrap: true, remove_on_exec: true }

workload:
  - kill: { task: sleeper, signal: SIGCONT }
  - read: trapping
  - close: trapping
  - post: done

expect:
  - { reads: trapping, is: { value: 0 } }
  - { signals: SIGTRAP, count: 0 }

about: A cgroup event loses no counts or time when an exec enables a task's own events.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_event%3A+Fix+cgrp+event+scheduling+bug+in+perf_enable_on_exec%28%29"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+cgroup+scheduling+in+perf_enable_on_exec%28%29"

matrix:
  pinned: [false, true]

setup: [migrate: 0, cgroup: { create: box }]

events:
  calls: { event: "syscalls:sys_enter_getppid", read: [time_enabled, time_running], target: { cgroup: box, cpus: [0] } }
  own: { event: "syscalls:sys_enter_getppid", read: [time_enabled], inherit: true, enable_on_exec: true, pinned: $pinned, start: disabled }

workload:
  - fork:
      name: child
      steps:
        - [cgroup: { enter: box }, syscall: getppid, spin: { for: 4ms }]
        - exec: { name: next, steps: [syscall: getppid, syscall: getppid, spin: { for: 1ms }] }
  - [wait: child, syscall: getppid]

expect:
  - counter: calls
    is: { value: 3, time_enabled: ">= own.time_enabled + 3ms", time_running: time_enabled }
  - { counter: own, is: { value: 2 } }

about: An offline CPU refuses CPU-wide events, and every kind of event counts there once the CPU is back, whenever the event was opened.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+CPU+hotplug"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Fix+sys_perf_event_open%28%29+vs.+hotplug"
hazardous_before: ["5.10.267", "5.15.218", "6.1.185", "6.6.154", "6.12.105", "6.18.45", "7.1.9", "7.2"]

setup: [migrate: 0, map: { name: heap, size: 3 pages }, cgroup: { create: box }, cgroup: { enter: box }]

events:
  before: minor-faults:u
  bound_before: { event: minor-faults:u, target: { task: main, cpus: [1] } }
  breakpoint_before: "mem:alpha:x:u"
  tracepoint_before: "syscalls:sys_enter_getppid"
  cgroup_before: { event: dummy:u, target: { cgroup: box, cpus: [1] } }
  refused: { event: minor-faults:u, target: { cpus: [1] }, fails: ENODEV }
  refused_disabled: { event: cpu-clock, target: { cpus: [1] }, start: disabled, fails: ENODEV }
  refused_cgroup: { event: minor-faults:u, target: { cgroup: box, cpus: [1] }, fails: ENODEV }
  during: page-faults:u
  bound_during: { event: page-faults:u, target: { task: main, cpus: [1] } }
  cgroup_after: { event: minor-faults:u, target: { cgroup: box, cpus: [1] } }
  breakpoint_after: { event: "mem:beta:x:u", target: { cpus: [1] } }
  cpu_after: { event: minor-faults:u, read: [time_enabled, time_running], target: { cpus: [1] } }

workload:
  - hotplug: { offline: 1 }
  - open: { events: [refused, refused_disabled, refused_cgroup, during, bound_during] }
  - hotplug: { online: 1 }
  - open: { events: [cgroup_after, breakpoint_after, cpu_after] }
  - [migrate: 1, touch: heap, spin: { for: 1ms }]
  - repeat: { times: 3, steps: [call: alpha, call: beta, syscall: getppid] }

expect:
  - counter: { event: [before, bound_before, breakpoint_before, tracepoint_before, during, bound_during, cgroup_after, breakpoint_after] }
    all: { value: 3 }
  - { counter: cpu_after, is: { value: ">= 3", time_enabled: ">= 750us", time_running: time_enabled } }

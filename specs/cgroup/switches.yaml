about: Each kind of event on a cgroup counts through switches among its tasks, and stops at a switch to a task outside it.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf+events%3A+Fix+slow+and+broken+cgroup+context+switch+code"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+perf_cgroup_switch+for+sw-events"

matrix:
  kind:
    fault: { event: minor-faults:u }
    pinned: { event: minor-faults:uD }
    breakpoint: { event: "mem:alpha:x:u" }
    tracepoint: { event: "syscalls:sys_enter_getppid" }

definitions:
  - &hit [store: heap, advise: { region: heap, advice: dontneed }, call: alpha, syscall: getppid]

setup:
  - [migrate: 0, map: { name: heap, size: 1 page }, cgroup: { create: box }, cgroup: { create: other }]
  - fork: { name: first, steps: [cgroup: { enter: box }, post: round, repeat: { times: 3, steps: [await: a, *hit, post: b] }] }
  - fork: { name: second, steps: [cgroup: { enter: box }, post: round, repeat: { times: 3, steps: [await: b, *hit, *hit, post: c] }] }
  - fork: { name: third, steps: [cgroup: { enter: other }, post: round, repeat: { times: 3, steps: [await: c, *hit, post: round] }] }
  - repeat: { times: 3, steps: [await: round] }

events:
  in_box: { event: $kind.event, target: { cgroup: box, cpus: [0] } }
  in_other: { event: $kind.event, target: { cgroup: other, cpus: [0] } }

workload:
  - repeat: { times: 3, steps: [*hit, post: a, await: round] }

expect:
  - { counter: in_box, is: { value: 9 } }
  - { counter: in_other, is: { value: 3 } }

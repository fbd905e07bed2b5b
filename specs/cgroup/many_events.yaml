about: Events on several cgroups and on the whole CPU all count, in whatever order they are opened, and when some are disabled or closed.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Fix+reversed+NULL+check+in+perf_event_groups_less%28%29"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Remove+invalid+warning+from+list_update_cgroup_event%28%29"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Fix+event+cgroup+tracking"
hazardous_before: ["5.7"]

matrix:
  order:
    cpu_first: [whole1, left1, right1, left2, whole2, right2]
    cgroup_first: [right1, left1, whole1, right2, whole2, left2]

definitions:
  - &whole { event: "syscalls:sys_enter_getppid", filter: 'comm == "main"', target: { cpus: [0] } }
  - &left { event: "syscalls:sys_enter_getppid", target: { cgroup: left, cpus: [0] } }
  - &right { event: "syscalls:sys_enter_getppid", target: { cgroup: right, cpus: [0] } }
  - &round [syscall: getppid, post: ping, await: pong]

alone: true

setup:
  - [migrate: 0, cgroup: { create: left }, cgroup: { create: right }]
  - fork:
      name: worker
      steps: [cgroup: { enter: right }, post: pong, repeat: { times: 3, steps: [await: ping, syscall: getppid, syscall: getppid, post: pong] }]
  - [cgroup: { enter: left }, await: pong]

events: { whole1: *whole, whole2: *whole, left1: *left, left2: *left, right1: *right, right2: *right }

workload:
  - open: { events: $order }
  - *round
  - [disable: left1, disable: left1, close: right1, *round]
  - [close: left1, close: whole1, *round]

expect:
  - counter: {}
    all: { value: ">= 1" }
  - { counter: left1, is: { value: 1 } }
  - { counter: left2, is: { value: 3 } }
  - { counter: right1, is: { value: 2 } }
  - { counter: right2, is: { value: 6 } }
  - { counter: whole1, is: { value: 6 } }
  - { counter: whole2, is: { value: 9 } }

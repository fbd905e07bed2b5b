about: A BPF program that returns 0 hides a hit from all of a tracepoint's events until its own event is closed, and one that returns 1 hides nothing.

# A BPF program on a tracepoint affects every event on that tracepoint, across the whole machine.
alone: true

matrix:
  point:
    enter: { event: "syscalls:sys_enter_getsid", hit: { syscall: { call: getsid, args: [0] } }, ip: syscall }
    leave: { event: "syscalls:sys_exit_getsid", hit: { syscall: { call: getsid, args: [0] } }, ip: syscall }
    kernel: { event: "task:task_rename", hit: { rename: other }, ip: kernel }

events:
  passing: $point.event
  hiding: $point.event
  hits: { event: $point.event, period: 1, sample: [ip], ring: 1 }

workload:
  - bpf: { name: pass, type: tracepoint, returns: 1 }
  - bpf: { name: hide, type: tracepoint, returns: 0 }
  - bpf: { name: unfit, type: kprobe }
  - attach: { event: passing, bpf: unfit, fails: EINVAL }
  - attach: { event: passing, bpf: pass }
  - attach: { event: passing, bpf: hide, fails: EEXIST }
  - [$point.hit, read: hits]
  - attach: { event: hiding, bpf: hide }
  - [$point.hit, read: hits]
  - close: hiding
  - [$point.hit, read: hits]

expect:
  - { reads: hits, sequence: [value: 1, value: 1, value: 2] }
  - { samples: hits, count: 2, all: { ip: $point.ip } }

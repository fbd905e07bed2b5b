about: A BPF program on a tracepoint stays attached when another event on it is closed, and is detached when its own event is closed.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=bpf%3A+one+perf+event+close+won%27t+free+bpf+program+attached+by+another+perf+event"
alone: true # the BPF program affects every event on the tracepoint
hazardous_before: ["4.14"]

events:
  holder: syscalls:sys_enter_getsid
  other: syscalls:sys_enter_getsid
  witness: syscalls:sys_enter_getsid

workload:
  - bpf: { name: drop, type: tracepoint, returns: 0 }
  - attach: { event: holder, bpf: drop }
  - unload: drop
  - close: other
  - syscall: { call: getsid, args: [0] }
  - read: { event: witness, name: held }
  - close: holder
  - syscall: { call: getsid, args: [0] }

expect:
  - { reads: held, is: { value: 0 } }
  - { counter: witness, is: { value: 1 } }

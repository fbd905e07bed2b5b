about: A program that a link attaches to a tracepoint's event acts until the link is closed.
since: "5.15"

# A BPF program on a tracepoint affects every event on that tracepoint, across the whole machine.
alone: true

definitions: [&hit [syscall: { call: getsid, args: [0] }, read: calls]]

events:
  calls: syscalls:sys_enter_getsid

workload:
  - bpf: { name: hide, type: tracepoint, returns: 0 }
  - syscall: { call: dup3, args: [{ bpf: hide }, 60, 0] }
  - syscall: { call: dup3, args: [{ event: calls }, 61, 0] }
  - *hit
  # This is BPF_LINK_CREATE, with those two descriptors and the type BPF_PERF_EVENT.
  - syscall: { call: bpf, args: [28, { words: [0x3d_0000_003c, 41, 0] }, 24], name: link }
  - *hit
  - syscall: { call: close, args: [{ result: link }] }
  - *hit

expect:
  - { reads: calls, sequence: [value: 1, value: 1, value: 2] }

about: QUERY_BPF lists the programs on a tracepoint, or says how many there are.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=bpf%3A+fix+bpf_prog_array_copy_to_user%28%29+issues"
hazardous_before: ["4.16"]

# A BPF program on a tracepoint affects every event on that tracepoint, across the whole machine.
alone: true

events:
  one: syscalls:sys_enter_getsid
  two: syscalls:sys_enter_getsid

# The argument holds the capacity, the number of ids returned and the ids, each in 32 bits.
workload:
  - bpf: { name: first, type: tracepoint, returns: 1 }
  - bpf: { name: second, type: tracepoint, returns: 1 }
  - bpf: { name: unfit, type: perf_event }
  - ioctl: { event: one, request: QUERY_BPF, arg: { words: [2, 0] }, name: empty }
  - attach: { event: one, bpf: unfit, fails: EINVAL }
  - attach: { event: one, bpf: first }
  - attach: { event: two, bpf: second }
  - ioctl: { event: one, request: QUERY_BPF, arg: { words: [2, 0] }, name: listed }
  - ioctl: { event: two, request: QUERY_BPF, arg: { words: [0] }, name: counted }
  - ioctl: { event: one, request: QUERY_BPF, arg: { words: [1, 0] }, fails: ENOSPC }

expect:
  - { calls: empty, is: { data.u32@4: 0 } }
  - { calls: listed, is: { data.u32@4: 2, data.u32@8: first.id, data.u32@12: second.id } }
  - { calls: counted, is: { data.u32@4: 2 } }

about: A BPF program on a probe decides whether a hit is counted, and must have the kprobe program type.

matrix:
  site: { uprobe: "uprobe:alpha", kprobe: "kprobe:sys_getsid", kretprobe: "kretprobe:sys_getsid" }

probes:
  calls: { at: [$site] }

definitions: [&hit [call: alpha, syscall: { call: getsid, args: [0] }, read: hits]]

events:
  hits: "perfspec:calls"
  hiding: "perfspec:calls"

workload:
  - bpf: { name: pass, type: kprobe, returns: 1 }
  - bpf: { name: hide, type: kprobe, returns: 0 }
  - bpf: { name: unfit, type: tracepoint }
  - attach: { event: hits, bpf: unfit, fails: EINVAL }
  - attach: { event: hits, bpf: pass }
  - *hit
  - attach: { event: hiding, bpf: hide }
  - *hit
  - close: hiding
  - *hit

expect:
  - { reads: hits, sequence: [value: 1, value: 1, value: 2] }

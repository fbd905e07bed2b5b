about: A per-task uprobe patches the code at each site only in that task, and only while its event is open.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=uprobes%2Fperf%3A+Teach+trace_uprobe%2Fperf+code+to+pre-filter"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=tracing%2Fuprobe%3A+Fix+uprobe_perf_open+probes+iteration"
since: "5.4"
requires: [own_proc]

# The first byte of each function, and that of a probe.
per_arch:
  x86_64: { own: 0x55, probe: 0xcc }
  aarch64: { own: 0xfd, probe: 0xa0 }

probes:
  calls: { at: [uprobe:alpha, uprobe:beta] }

# Another case's CPU-wide uprobe would be installed in this task too.
alone: true

setup:
  - fork:
      name: stranger
      steps:
        - await: go
        - syscall: { call: openat, args: [0, { text: /proc/self/mem }, 0], name: theirs }
        - syscall: { call: pread64, args: [{ result: theirs }, { words: [0] }, 1, beta], name: elsewhere }
  - fork: { name: keeper, steps: [await: finish, call: alpha, call: beta] }
  - syscall: { call: openat, args: [0, { text: /proc/self/mem }, 0], name: memory }

events:
  hits: "perfspec:calls"
  keepers: { event: "perfspec:calls", target: { task: keeper } }

workload:
  - [post: go, wait: stranger]
  - syscall: { call: pread64, args: [{ result: memory }, { words: [0] }, 1, beta], name: while_open }
  - close: hits
  - syscall: { call: pread64, args: [{ result: memory }, { words: [0] }, 1, alpha], name: first_after }
  - syscall: { call: pread64, args: [{ result: memory }, { words: [0] }, 1, beta], name: second_after }
  - post: finish

expect:
  - { calls: elsewhere, is: { data.u8@0: $arch.own } }
  - { calls: while_open, is: { data.u8@0: $arch.probe } }
  - { calls: first_after, is: { data.u8@0: $arch.own } }
  - { calls: second_after, is: { data.u8@0: $arch.own } }
  - { counter: keepers, is: { value: 2 } }

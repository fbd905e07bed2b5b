about: An event on a probe with several sites is hit at each, with the arguments that it had there.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=tracing%2Fuprobe%3A+Fix+uprobe_perf_open+probes+iteration"
since: "5.4"
snapshot: none

probes:
  calls: { at: [uprobe:alpha, uprobe:beta, uprobe:gamma], args: { mark: "%val0:u64" } }

events:
  hits: { event: "perfspec:calls", period: 1, sample: [ip, raw] }

workload:
  - call: { function: gamma, regs: { val0: 3 } }
  - call: { function: alpha, regs: { val0: 1 } }
  - call: delta
  - call: { function: beta, regs: { val0: 2 } }

expect:
  - samples: hits
    sequence: [{ ip: gamma, trace.mark: 3 }, { ip: alpha, trace.mark: 1 }, { ip: beta, trace.mark: 2 }]

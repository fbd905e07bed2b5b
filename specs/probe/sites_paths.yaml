about: Every site of a probe fires, at entry and at return, for an event on another task, an inherited event and a CPU-wide event.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=tracing%2Fuprobe%3A+Fix+uprobe_perf_open+probes+iteration"
since: "5.4"
keep_contexts: true
use: ../paths/shared.yaml

matrix:
  target: $from_outside

probes:
  entries: { at: [uprobe:alpha, uprobe:beta.body] }
  returns: { at: [uretprobe:beta, uretprobe:gamma] }

# A CPU-wide uprobe is installed in every task that runs this program.
alone: true

setup: [migrate: 0]

events:
  first: { <<: $target.keys, event: "perfspec:entries", period: 1, sample: [ip, tid] }
  second: { <<: $target.keys, event: "perfspec:returns", period: 1, sample: [ip, tid, raw], group: first }

workload:
  - $target.before
  - fork:
      name: worker
      steps: [migrate: 1, post: ready, await: go, call: gamma, call: { function: beta, depth: 1 }, call: delta, call: alpha]
  - await: ready
  - $target.after
  - post: go

expect:
  - { samples: { event: first, task: worker }, sequence: [ip: beta.body, ip: alpha+0] }
  - samples: { event: second, task: worker }
    all: { trace.__probe_ret_ip: ip }
    sequence: [{ trace.__probe_func: gamma+0, ip: enter }, { trace.__probe_func: beta+0, ip: frame1 }]

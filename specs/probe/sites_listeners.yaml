about: Each event on a probe with several sites counts each of its own hits once, as other events come and go.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=tracing%2Fuprobe%3A+Fix+double+perf_event+linking+on+multiprobe+uprobe"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=tracing%2Fuprobe%3A+Fix+uprobe_perf_open+probes+iteration"
since: "5.4"
hazardous_before: ["5.4.16", "5.5"]

probes:
  calls: { at: [uprobe:alpha, uprobe:beta] }

# A CPU-wide uprobe is installed in every task that runs this program.
alone: true

definitions:
  - &both [call: alpha, call: { function: beta, times: 2 }]
  - &round [*both, post: go, await: done]

setup:
  - migrate: 0
  - fork: { name: child, steps: [repeat: { times: 5, steps: [await: go, *both, post: done] }] }

events:
  mine: "perfspec:calls"
  twin: "perfspec:calls"
  childs: { event: "perfspec:calls", target: { task: child } }
  cpu: { event: "perfspec:calls", target: { cpus: [0] }, period: 1, sample: [tid] }
  again: "perfspec:calls"

workload:
  - open: [mine, twin, childs]
  - *round
  - close: twin
  - *round
  - open: [cpu]
  - close: mine
  - *round
  - close: cpu
  - *round
  - close: childs
  - open: [again]
  - *round

expect:
  - { counter: twin, is: { value: 3 } }
  - { counter: mine, is: { value: 6 } }
  - { counter: childs, is: { value: 12 } }
  - { samples: { event: cpu, task: main }, count: 3 }
  - { samples: { event: cpu, task: child }, count: 3 }
  - { counter: again, is: { value: 3 } }

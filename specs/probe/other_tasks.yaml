about: A task keeps its uprobe when an unwatched child hits the probe and has it removed, and when an event on a reaped task is closed.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Fix+use-after-free+in+uprobe_perf_close%28%29"
hazardous_before: ["4.17"]

probes:
  calls: { at: [uprobe:alpha] }

setup:
  - fork: { name: brief, steps: [await: go, call: alpha] }

events:
  own: "perfspec:calls"
  briefs: { event: "perfspec:calls", target: { task: brief } }

workload:
  - fork: { name: child, steps: [call: { function: alpha, times: 2 }] }
  - thread: { name: sibling, steps: [call: { function: alpha, times: 2 }] }
  - [wait: child, wait: sibling, post: go, wait: brief]
  - close: briefs
  - call: { function: alpha, times: 3 }

expect:
  - { counter: briefs, is: { value: 1 } }
  - { counter: own, is: { value: 3 } }

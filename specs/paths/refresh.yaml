about: A REFRESH from another task allows that many overflows and sends a signal for each, on both per-task and CPU-wide events.

matrix:
  target:
    other_task: { task: worker }
    cpu_wide: { cpus: [1] }

events:
  calls: { event: "mem:alpha:x:u", period: 2, sample: [tid], signal: SIGRT, target: $target, start: disabled }

setup:
  - migrate: 0
  - fork: { name: worker, steps: [migrate: 1, await: go, call: { function: alpha, times: 9 }, post: done, await: go] }

workload:
  - refresh: { event: calls, count: 3 }
  - post: go
  - await: done
  - post: go

expect:
  - { samples: calls, count: 3, all: { task: worker } }
  - { counter: calls, is: { value: 6 } }
  - signals: calls
    all: { task: main }
    sequence: [{ code: POLL_IN, times: 2 }, { code: POLL_HUP }]

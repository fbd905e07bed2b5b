about: A task's last batch is delivered when it ends, under its own ids.
requires: [pebs]
keep_contexts: true

matrix:
  task: [thread, fork]

events:
  precise: { event: "cycles:upp", period: 500_009, sample: [ip, tid], inherit: true }

workload:
  - $task: { name: child, steps: [spin: { loops: 12_000_000 }] }
  - wait: child

expect:
  - samples: { event: precise, ip: spin }
    count: ">= 5"
    all: { task: child }
  - samples: precise
    name: taken
  - counter: precise
    is: { value: { all_of: [">= 500_000 * taken.count", "<= 505_000 * taken.count + 2_000_036"] } }

snapshot: shape

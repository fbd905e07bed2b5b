about: A task's last batch is delivered when it ends, under its own ids.
requires: [pebs]

matrix:
  task: [thread, fork]

events:
  precise: { event: "cycles:upp", period: 100_003, sample: [ip, tid], inherit: true }
  anchor: dummy:u # not inherited, so parent and child never swap their events

workload:
  - $task: { name: child, steps: [spin: { loops: 3_000_000 }] }
  - wait: child

expect:
  - samples: { event: precise, ip: spin }
    count: ">= 5"
    all: { task: child }
  - samples: precise
    name: taken
  - counter: precise
    is: { value: { all_of: [">= 100_000 * taken.count", "<= 101_000 * taken.count + 400_012"] } }

snapshot: shape

about: A sampling event on a cgroup samples only that cgroup's tasks, and keeps its progress through the period while they are not running.

setup:
  - [migrate: 0, map: { name: cell, size: 1 page, populate: true }, cgroup: { create: box }]
  - fork: { name: stranger, steps: [repeat: { times: 30, steps: [await: ping, store: cell, spin: { for: 500us }, post: pong] }] }
  - cgroup: { enter: box }

events:
  timer: { event: cpu-clock, period: 3_000_000, ring: 4, sample: [tid, cgroup], target: { cgroup: box, cpus: [0] } }
  stores: { event: "mem:cell/8:w:u", period: 7, sample: [tid, cgroup], target: { cgroup: box, cpus: [0] } }

workload:
  - repeat: { times: 30, steps: [store: cell, spin: { for: 1ms }, post: ping, await: pong] }

expect:
  - { samples: timer, all: { task: main, cgroup: box } }
  - { samples: stores, count: 4, all: { task: main, cgroup: box } }

about: Events on different tasks can share a ring if they are bound to the same CPU.

setup:
  - migrate: 0
  - map: { name: heap, size: 2 pages }
  - fork: { name: child, steps: [await: go, store: heap+1 page] }

events:
  mine: { event: minor-faults:u, period: 1, sample: [identifier, tid, addr], target: { task: main, cpus: [0] } }
  theirs: { event: minor-faults:u, period: 1, sample: [identifier, tid, addr], target: { task: child, cpus: [0] }, ring: { with: mine } }

workload:
  - store: heap
  - post: go
  - wait: child

expect:
  - samples: { addr: heap }
    sequence: [{ identifier: mine, task: main, addr: heap+0 }, { identifier: theirs, task: child, addr: heap+1 page }]

snapshot: { samples: { addr: heap } }

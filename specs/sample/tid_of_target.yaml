about: An event on another task samples that task's ids, not its opener's.

matrix:
  task: [thread, fork]

setup:
  - map: { name: heap, size: 2 pages }
  - $task: { name: child, steps: [await: go, store: heap] }

events:
  faults: { event: minor-faults:u, period: 1, sample: [tid, addr], target: { task: child } }

workload:
  - store: heap+1 page
  - post: go
  - wait: child

expect:
  - { samples: { addr: heap }, is: { task: child, addr: heap+0 } }

snapshot: none

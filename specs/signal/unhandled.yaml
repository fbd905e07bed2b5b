about: An overflow's signal kills a task that has no handler for it.
ends: SIGIO

events:
  faults: { event: minor-faults:u, period: 2, sample: [addr], signal: SIGIO }

workload:
  - map: { name: heap, size: 4 pages }
  - on_signal: { signal: SIGIO, action: default }
  - touch: heap

expect:
  - samples: faults
    is: { addr: heap+1 page }

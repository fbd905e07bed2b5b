about: The default clock runs on from one CPU to the next.

events:
  faults: { event: minor-faults:u, period: 1, sample: [time, addr, cpu], ring: { per: cpu } }

workload:
  - migrate: 0
  - map: { name: heap, size: 12K }
  - store: heap
  - sleep: 10ms # without a stable counter, two CPUs' clocks may be a tick apart
  - migrate: 1
  - store: heap+4K
  - sleep: 10ms
  - migrate: 0
  - store: heap+8K

expect:
  - { samples: faults, sequence: [{ addr: heap+0, cpu: 0 }, { addr: heap+4K, cpu: 1 }, { addr: heap+8K, cpu: 0 }] }

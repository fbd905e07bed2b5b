about: In frequency mode the period starts at 1, and grows when events come faster than the frequency.

events:
  faults: { event: minor-faults:u, freq: 10, sample: [addr, period] }

workload:
  - map: { name: heap, size: 256 pages }
  - touch: heap

expect:
  - samples: faults
    count: "< 128"
    first: { addr: heap+0, period: 1 }
  - counter: faults
    is: { value: 256 }

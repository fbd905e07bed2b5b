about: A mapped ring keeps its event alive after the last descriptor is closed.

events:
  faults: { event: minor-faults:u, period: 1, sample: [addr] }

workload:
  - map: { name: heap, size: 4 pages }
  - touch: { region: heap, size: 1 page }
  - close: { event: faults, keep: mapping }
  - touch: heap

expect:
  - counter: faults
    is: { value: 1 }
  - samples: faults
    count: 4
    stride: { addr: 1 page }

about: A backward ring that wraps, whose samples have neither a task nor a time.

events:
  faults: { event: "minor-faults:u", period: 1, sample: [addr], ring: { pages: 1, overwrite: true } }

workload:
  - map: { name: heap, size: 2000K }
  - touch: heap

expect:
  - samples: { event: faults }
    last: { addr: heap+1996K }

snapshot: none

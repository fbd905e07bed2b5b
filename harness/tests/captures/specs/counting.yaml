about: An event that only counts.

events:
  faults: { event: "minor-faults:u" }

workload:
  - map: { name: heap, size: 8K }
  - touch: heap

expect:
  - counter: faults
    is: { value: 2 }

snapshot: none

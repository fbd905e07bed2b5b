about: Events that only count, and one that the kernel refuses.

events:
  faults: { event: "minor-faults:u" }
  sibling: { event: "dummy:u", group: faults }
  nested: { event: "dummy:u", group: sibling, fails: EINVAL }

workload:
  - map: { name: heap, size: 8K }
  - touch: heap

expect:
  - counter: faults
    is: { value: 2 }

snapshot: none

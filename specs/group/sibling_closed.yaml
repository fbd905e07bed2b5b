about: A closed sibling leaves its group's reads, and the others keep their order and their counts.

events:
  faults: { event: minor-faults:u, read: [group, id] }
  alphas: { event: "mem:alpha:x:u", group: faults }
  betas: { event: "mem:beta:x:u", group: faults, read: [group] }

workload:
  - map: { name: heap, size: 5 pages }
  - store: heap
  - call: { function: alpha, times: 7 }
  - call: beta
  - close: alphas
  - touch: heap
  - call: beta
  - read: { event: faults, size: 40, name: through_leader }
  - read: { event: betas, size: 24, name: through_sibling }

expect:
  - reads: through_leader
    is: { nr: 2, values: [{ id: faults, value: 5 }, { id: betas, value: 2 }] }
  - reads: through_sibling
    is: { nr: 2, values.value: [5, 2] }

about: Each member is read in its own format, and a group read through any of them starts at the leader.

events:
  faults: minor-faults:u
  alphas: { event: "mem:alpha:x:u", group: faults, read: [group, id] }
  betas: { event: "mem:beta:x:u", group: faults, read: [id] }
  gammas: { event: "mem:gamma:x:u", group: faults, read: [group] }
  lonely: { event: minor-faults:u, read: [group, id] }

workload:
  - map: { name: heap, size: 5 pages }
  - touch: heap
  - call: { function: alpha, times: 7 }
  - call: { function: beta, times: 2 }
  - call: { function: gamma, times: 3 }

expect:
  - { counter: faults, is: { value: 5 } }
  - counter: alphas
    is: { nr: 4, values.value: [5, 7, 2, 3], values.id: [faults, alphas, betas, gammas] }
  - { counter: betas, is: { value: 2, id: betas } }
  - { counter: gammas, is: { nr: 4, values.value: [5, 7, 2, 3] } }
  - { counter: lonely, is: { nr: 1, values: [{ value: 5, id: lonely }] } }

snapshot: transcript

about: When a leader is closed, each sibling becomes a group of its own and goes on counting.

events:
  leader: dummy:u
  faults: { event: minor-faults:u, group: leader }
  alphas: { event: "mem:alpha:x:u", group: leader }

workload:
  - map: { name: heap, size: 5 pages }
  - touch: { region: heap, size: 2 pages }
  - call: alpha
  - close: leader
  - sleep: 1ms
  - touch: heap
  - disable: { event: faults, group: true }
  - call: { function: alpha, times: 2 }

expect:
  - { counter: faults, is: { value: 5 } }
  - { counter: alphas, is: { value: 3 } }

about: An event that is opened enabled counts at once, and one that is opened disabled never does.

events:
  eager: { event: minor-faults:u, start: open }
  idle: { event: minor-faults:u, start: disabled }

workload:
  - map: { name: heap, size: 4 pages }
  - store: heap
  - open: [eager, idle]
  - touch: heap

expect:
  - { counter: eager, is: { value: 3 } }
  - { counter: idle, is: { value: 0 } }

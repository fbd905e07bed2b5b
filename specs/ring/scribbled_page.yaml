about: An event goes on counting and signalling after its whole control page has been overwritten.

events:
  faults: { event: minor-faults:u, period: 1, signal: SIGRT, ring: none, start: disabled }

workload:
  - map: { name: page, event: faults, size: 2 pages }
  - map: { name: heap, size: 3 pages }
  - store: { region: page, width: 8, times: 512, stride: 8 }
  - [enable: faults, touch: heap, disable: faults]

expect:
  - { counter: faults, is: { value: 3 } }
  - { signals: faults, count: 3 }

snapshot: none

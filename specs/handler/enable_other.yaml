about: An event that a handler enables counts from the next occurrence on.

events:
  trigger: { event: minor-faults:u, period: 3, signal: SIGRT, start: disabled }
  window: { event: page-faults:u, period: 1, sample: [addr], start: disabled }

workload:
  - map: { name: heap, size: 5 pages }
  - on_signal: { signal: SIGRT, steps: [enable: window] }
  - refresh: trigger
  - touch: heap

expect:
  - { samples: window, sequence: [addr: heap+3 pages, addr: heap+4 pages] }

about: RESET does not clear the count of a child that has exited, either in a read or on the control page.
keep_contexts: true

events:
  faults: { event: minor-faults:u, inherit: true, target: { task: main, cpus: [0] }, ring: 1 }

setup:
  - migrate: 0

workload:
  - map: { name: heap, size: 5 pages }
  - fork: { name: child, steps: [touch: heap+2 pages] }
  - wait: child
  - touch: { region: heap, size: 2 pages }
  - read: faults
  - reset: faults
  - read: faults
  - mark: cleared

expect:
  - { reads: faults, sequence: [value: 5, value: 3] }
  - { page: { event: faults, at: cleared }, is: { offset: 3 } }

about: What an exited child counted stays in the value through a RESET, and the control page has it too.
keep_contexts: true

events:
  faults: { event: minor-faults:u, inherit: true, target: { task: main, cpus: [0] }, ring: 1 }

setup:
  - migrate: 0

workload:
  - map: { name: heap, size: 20K }
  - fork: { name: child, steps: [touch: heap+8K] }
  - wait: child
  - touch: { region: heap, size: 8K }
  - read: faults
  - reset: faults
  - read: faults
  - mark: cleared

expect:
  - { reads: faults, sequence: [value: 5, value: 3] }
  - { page: { event: faults, at: cleared }, is: { offset: 3 } }

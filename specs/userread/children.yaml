about: The control page includes the count and the times of children that have exited.
keep_contexts: true

setup: [migrate: 0]

events:
  faults: { event: minor-faults:u, inherit: true, read: [time_enabled, time_running], target: { task: main, cpus: [0] }, ring: 1 }

workload:
  - [map: { name: page, event: faults, size: 2 pages }, map: { name: heap, size: 5 pages }]
  - fork: { name: child, steps: [touch: heap, spin: { for: 5ms }] }
  - [wait: child, sleep: 100us]
  - [read_page: { region: page, name: mapped }, read: { event: faults, name: called }]

expect:
  - reads: mapped
    is: { value: 5..called.value, time_enabled: 4ms..called.time_enabled, time_running: 4ms..called.time_running }

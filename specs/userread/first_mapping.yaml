about: The first mapping of an event finds its count and times so far on the control page.

events:
  faults: { event: minor-faults:u, read: [time_enabled, time_running], ring: none }

workload:
  - [map: { name: heap, size: 3 pages }, touch: heap, spin: { for: 2ms }]
  - map: { name: page, event: faults, size: 2 pages }
  - [read_page: { region: page, name: mapped }, read: { event: faults, name: called }]

expect:
  - reads: mapped
    is: { value: 3..called.value, time_running: 1500us..called.time_running, time_enabled: time_running..called.time_enabled }

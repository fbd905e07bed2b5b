about: An enabled sibling counts, and its times advance, only while its leader is enabled.

events:
  leader: { event: dummy:u, start: disabled }
  faults: { event: minor-faults:u, group: leader, read: [time_enabled, time_running] }
  last: { event: page-faults:u, group: leader }

workload:
  - map: { name: heap, size: 15 pages }
  - store: heap
  - read: { event: faults, name: before }
  - enable: leader
  - touch: { region: heap, size: 3 pages }
  - disable: leader
  - read: { event: faults, name: stopped }
  - touch: { region: heap, size: 7 pages }
  - sleep: 1ms
  - read: { event: faults, name: later }
  - enable: leader
  - touch: heap

expect:
  - reads: before
    is: { value: 0, time_enabled: 0, time_running: 0 }
  - reads: later
    is: { value: 2, time_enabled: stopped.time_enabled, time_running: stopped.time_running }
  - counter: faults
    is: { value: 10, time_enabled: "> stopped.time_enabled", time_running: time_enabled }
  - counter: last
    is: { value: 10 }

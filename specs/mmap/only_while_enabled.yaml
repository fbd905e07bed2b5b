about: A mapping is reported only to the events that are enabled, whatever the state of the others.

events:
  closed: { event: dummy:u, track: [mmap_data] }
  toggled: { event: dummy:u, track: [mmap_data] }

workload:
  - map: { name: first, size: 1 page }
  - disable: toggled
  - map: { name: second, size: 1 page }
  - close: closed
  - enable: toggled
  - map: { name: third, size: 1 page }

expect:
  - { records: closed, sequence: [addr: first, addr: second] }
  - { records: toggled, sequence: [addr: first, addr: third] }

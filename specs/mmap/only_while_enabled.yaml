about: A mapping is reported only to the events that are enabled, whatever the state of the others.

events:
  closed: { event: dummy:u, track: [mmap_data] }
  toggled: { event: dummy:u, track: [mmap_data] }

workload:
  - map: { name: first, size: 4K }
  - disable: toggled
  - map: { name: second, size: 4K }
  - close: closed
  - enable: toggled
  - map: { name: third, size: 4K }

expect:
  - { records: closed, sequence: [addr: first, addr: second] }
  - { records: toggled, sequence: [addr: first, addr: third] }

about: A major fault has the address that was accessed.

events:
  faults: { event: major-faults:u, period: 1, sample: [ip, addr] }

workload:
  - map: { name: data, size: 2 pages, file: cold, storage: disk }
  - load: { region: data+0x1234, width: 1 }

expect:
  - { samples: faults, is: { ip: load, addr: data+0x1234 } }

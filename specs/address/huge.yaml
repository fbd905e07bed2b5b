about: A fault on a huge page has the address that was accessed, not the page's start.

events:
  faults: { event: minor-faults:u, period: 1, sample: [addr] }

workload:
  - map: { name: big, size: 2 huge, pages: thp }
  - store: { region: big+11 pages+0x57, width: 1 }
  - store: { region: big+2 huge - 1, width: 1 }

expect:
  - { samples: faults, sequence: [addr: big+11 pages+0x57, addr: big+2 huge - 1] }

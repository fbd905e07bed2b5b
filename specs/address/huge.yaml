about: A fault on a huge page has the address that was accessed, not the page's start.

events:
  faults: { event: minor-faults:u, period: 1, sample: [addr] }

workload:
  - map: { name: big, size: 2 huge, pages: thp }
  - store: { region: big+0x123457, width: 1 }
  - store: { region: big+0x3fffff, width: 1 }

expect:
  - { samples: faults, sequence: [addr: big+0x123457, addr: big+0x3fffff] }

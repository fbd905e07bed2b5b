about: A page fault's sample has the address without its tag, and the size of its page.
since: "5.11"
requires: [aarch64]

matrix:
  access: [load, store]

events:
  before: { event: page-faults:u, period: 1, sample: [addr] }
  after: { event: minor-faults:u, period: 1, sample: [addr, data_page_size] }

workload:
  - map: { name: heap, size: 1 page }
  - $access: { region: heap+24, tag: 0x2a }

expect:
  - { samples: before, is: { addr: heap+24 } }
  - { samples: after, is: { addr: heap+24, data_page_size: 1 page } }

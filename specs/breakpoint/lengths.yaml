about: A breakpoint covers exactly its own bytes, and neither neighbour.

matrix:
  length: [1, 2, 4, 8]

events:
  stores: { event: "mem:heap+16/${length}:w:u", period: 1, sample: [addr] }

workload:
  - map: { name: heap, size: 1 page }
  - store: { region: heap+8, times: 8, stride: 1 }
  - read: { event: stores, name: below }
  - store: { region: heap+16, times: 16, stride: 1 }

expect:
  - { reads: below, is: { value: 0 } }
  - samples: stores
    count: $length
    all: { addr: heap+16 }

about: A watchpoint covers any run of bytes within an aligned word, and none of their neighbours.
requires: [aarch64]

matrix:
  bytes:
    3_at_0: { at: 16, length: 3 }
    2_at_1: { at: 17, length: 2 }
    7_at_1: { at: 17, length: 7 }
    6_at_2: { at: 18, length: 6 }
    4_at_3: { at: 19, length: 4 }
    5_at_3: { at: 19, length: 5 }

events:
  stores: "mem:heap+${bytes.at}/${bytes.length}:w:u"

workload:
  - map: { name: heap, size: 1 page, populate: true }
  - store: { region: heap, times: $bytes.at, stride: 1 }
  - read: { event: stores, name: below }
  - store: { region: heap+$bytes.at, times: $bytes.length, stride: 1 }
  - read: { event: stores, name: within }
  - store: { region: heap+$bytes.at, times: 16, stride: 1 }

expect:
  - { reads: below, is: { value: 0 } }
  - { reads: within, is: { value: $bytes.length } }
  - { counter: stores, is: { value: 2 * $bytes.length } }

about: A watchpoint can watch loads alone.
requires: [aarch64]

events:
  loads: { event: "mem:heap/8:r:u", period: 1, sample: [ip] }

workload:
  - map: { name: heap, size: 1 page, populate: true }
  - store: { region: heap, times: 2 }
  - load: { region: heap, times: 3 }

expect:
  - { samples: loads, count: 3, all: { ip: load.access1 } }

about: A sample's ip resolves to the program mapped at that moment, though the address is reused on another CPU.

events:
  faults:
    event: page-faults:u
    period: 1
    sample: [ip, tid, time, addr]
    track: [mmap, mmap2]
    sample_id_all: true
    clockid: monotonic
    ring: { per: cpu }

workload:
  - migrate: 1
  - map: { name: heap, size: 2 pages }
  - map: { name: text, file: one, size: 1 page, code: true }
  - store: { region: heap, in: text }
  - migrate: 0
  - map: { name: text, file: two, size: 1 page, code: true, at: text }
  - store: { region: heap+1 page, in: text }

expect:
  - { samples: { addr: heap }, sequence: [dso: one, dso: two] }

snapshot: { samples: { addr: heap } }

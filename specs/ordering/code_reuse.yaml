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
  - map: { name: heap, size: 8K }
  - map: { name: text, file: one, size: 4K, code: true }
  - store: { region: heap, in: text }
  - migrate: 0
  - map: { name: text, file: two, size: 4K, code: true, at: text }
  - store: { region: heap+4K, in: text }

expect:
  - { samples: { addr: heap }, sequence: [dso: one, dso: two] }

snapshot: { samples: { addr: heap } }

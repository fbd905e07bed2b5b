about: A write breakpoint fires on stores, a read-write breakpoint also fires on loads, and each sample has the watched address.

events:
  writes: { event: "mem:heap+64/8:w:u", period: 1, sample: [ip, addr] }
  accesses: { event: "mem:heap+128/8:rw:u", period: 1, sample: [ip, addr] }

workload:
  - map: { name: heap, size: 1 page }
  - store: { region: heap+64, times: 2 }
  - load: { region: heap+64, times: 3 }
  - store: { region: heap+131, times: 4 }
  - load: { region: heap+128, times: 5 }

expect:
  - samples: writes
    sequence: [{ ip: store, addr: heap+64, times: 2 }]
  - samples: accesses
    sequence: [{ ip: store, addr: heap+128, times: 4 }, { ip: load, addr: heap+128, times: 5 }]

snapshot: transcript

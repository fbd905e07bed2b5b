about: A PEBS buffer that fills up is drained, and goes on taking records.
requires: [pebs]

events:
  # With registers a record has 176 bytes or more, so the buffer holds fewer than 400.
  precise: { event: "cycles:upp", period: 20_011, sample: [ip, regs_intr], sample_regs_intr: [bx], track: [comm] }

workload:
  - spin: { loops: 100_000_000, regs: { bx: 11 } }
  - spin: { loops: 10_000_000, regs: { bx: 22 } }
  - rename: later

expect:
  - records: { type: [SAMPLE, COMM] }
    first: { type: SAMPLE }
  - samples: { event: precise, ip: spin }
    count: ">= 400"
    all: { regs_intr.bx: [11, 22] }
    last: { regs_intr.bx: 22 }
  - samples: precise
    name: taken
  - counter: precise
    is: { value: { all_of: [">= 20_000 * taken.count", "<= 21_000 * taken.count + 60_033"] } }

snapshot: none

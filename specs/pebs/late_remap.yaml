about: A late sample resolves to the file that was mapped when it was taken, though its address has been reused since.
requires: [pebs, pebs_time, tsc_clock]
unpreempted: true

events:
  precise: { event: "cycles:upp", period: 500_009, sample: [ip, tid, time], track: [mmap, mmap2], sample_id_all: true }

workload:
  - map: { name: text, file: one, size: 4K, code: true }
  - spin: { loops: 12_000_000, in: text }
  - map: { name: text, file: two, size: 4K, code: true, at: text }
  - spin: { loops: 12_000_000, in: text }

expect:
  - records: { type: MMAP2, filename: two }
    name: second
  - samples: { event: precise, ip: text, time: "< second.first.time" }
    count: ">= 3"
    all: { dso: one }
  - samples: { event: precise, ip: text, time: "> second.first.time" }
    count: ">= 3"
    all: { dso: two }
  - records: { type: [SAMPLE, MMAP2], time: "<= second.first.time" }
    order: arrival
    last: { type: SAMPLE }

snapshot: none

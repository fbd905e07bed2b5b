about: The samples that large PEBS holds back reach the ring when their event stops or is read, and agree with its count.
requires: [pebs]

matrix:
  by:
    disable: [disable: precise]
    prctl: [prctl: disable, enable: names]
    read: [read: precise]
    period: [period: { event: precise, value: 500_009 }]
    sleep: [sleep: 1ms]
    migration: [migrate: 1]

events:
  # Without the time field, every PEBS generation batches these samples, and they stay in the ring buffer's order.
  precise: { event: "cycles:upp", period: 500_009, sample: [ip, tid, cpu] }
  names: { event: "dummy:u", track: [comm], ring: { with: precise } }

setup:
  - migrate: 0

workload:
  - spin: { loops: 12_000_000 }
  - $by
  - rename: later

expect:
  - samples: { event: precise, ip: spin }
    count: ">= 5"
    all: { task: main, cpu: 0 }
    before: { records: COMM }
  - samples: precise
    name: taken
  - counter: precise
    is: { value: { all_of: [">= 500_000 * taken.count", "<= 505_000 * taken.count + 1_500_027"] } }

snapshot: none

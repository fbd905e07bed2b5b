about: Precise events that collide report LOST_SAMPLES, and together with the samples these never exceed the count.
requires: [pebs]

events:
  cycles: { event: "cycles:upp", period: 200_003, sample: [ip, identifier], sample_id_all: true }
  branches: { event: "branches:upp", period: 200_003, sample: [ip, identifier], sample_id_all: true }

workload:
  - spin: { loops: 10_000_000 }

expect:
  - records: LOST_SAMPLES
    count: ">= 0" # from Skylake on, records do not collide
    all: { lost: ">= 1", sample_id.identifier: [cycles, branches] }
  - records: { type: LOST_SAMPLES, event: cycles }
    name: dropped
    count: ">= 0"
  - samples: branches
    count: ">= 10"
  - samples: cycles
    name: taken
    count: ">= 10"
  - counter: cycles
    is: { value: ">= 190_000 * taken.count + 190_000 * dropped.sum.lost" }

snapshot: shape

about: Before Skylake, a PEBS record that two events share is lost, and each event reports the loss once under its own id.
requires: [pebs, pebs_collisions]

matrix:
  pebs:
    single: { more: [time], lost: 1 } # these records have no time, so each one must interrupt
    large: { more: [], lost: ">= 1" }

events:
  first: &precise
    { event: "cycles:upp", period: 16_000_057, sample: [tid, identifier, $pebs.more], sample_id_all: true }
  second: { <<: *precise, group: first }
  bystander: { <<: *precise, event: "branch-misses:upp", group: first, period: 2_000_000_011 }
  twin: { <<: *precise, event: "cycles:u", group: first }

workload:
  - spin: { loops: 200_000_000 }

expect:
  - records: { type: LOST_SAMPLES, event: first }
    name: dropped
    all: { lost: $pebs.lost, task: main, sample_id.identifier: first }
  - records: { type: LOST_SAMPLES, event: second }
    all: { lost: $pebs.lost, task: main, sample_id.identifier: second }
    sum: { lost: dropped.sum.lost }
  - records: { type: LOST_SAMPLES, event: [bystander, twin] }
    count: 0
  - samples: first
    name: taken
    count: ">= 0"
  - counter: twin
    is:
      value:
        all_of:
          - ">= 12_800_000 * taken.count + 12_800_000 * dropped.sum.lost - 16_000_057"
          - "<= 19_200_000 * taken.count + 19_200_000 * dropped.sum.lost + 32_000_114"

snapshot: none

about: Each period of a precise event gives a sample or is reported in LOST_SAMPLES, though two events overflow together.
requires: [pebs]

events:
  first: &precise { event: "cycles:upp", period: 16_000_057, sample: [ip, identifier], sample_id_all: true }
  second: { <<: *precise, group: first }
  # A precise event's own count omits the periods that collided, so a non-precise copy of the event counts them.
  twin: { event: "cycles:u", period: 16_000_057, group: first }

workload:
  - spin: { loops: 200_000_000 }

expect:
  - records: { type: LOST_SAMPLES, event: first }
    name: first_lost
    count: ">= 0" # from Skylake on, records do not collide
  - records: { type: LOST_SAMPLES, event: second }
    name: second_lost
    count: ">= 0"
  - samples: first
    name: first_taken
    count: ">= 0" # before Skylake, all of them may
  - samples: second
    name: second_taken
    count: ">= 0"
  - counter: twin
    is:
      value:
        all_of:
          - ">= 1_000_000"
          - ">= 12_800_000 * first_taken.count + 12_800_000 * first_lost.sum.lost - 16_000_057"
          - ">= 12_800_000 * second_taken.count + 12_800_000 * second_lost.sum.lost - 16_000_057"
          - "<= 19_200_000 * first_taken.count + 19_200_000 * first_lost.sum.lost + 32_000_114"
          - "<= 19_200_000 * second_taken.count + 19_200_000 * second_lost.sum.lost + 32_000_114"
  - counter: first
    is: { value: ">= 15_900_000 * first_taken.count" }

snapshot: none

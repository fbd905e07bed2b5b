about: From Skylake on, two precise events that overflow together both get a sample for every period.
requires: [pebs, pebs_time]

matrix:
  pebs:
    single: { wakeup_events: 1, more: [] }
    reloaded: { wakeup_events: 0, more: [callchain] }
    large: { wakeup_events: 0, more: [] }

events:
  # Where fixed counters are precise, the first event gets one, and the second a general counter.
  first: &precise
    event: cycles:upp
    period: 16_000_057
    sample: [ip, identifier, period, $pebs.more]
    wakeup_events: $pebs.wakeup_events
  second: { <<: *precise, group: first }
  twin: { event: "cycles:u", period: 16_000_057, group: first }

workload:
  - spin: { loops: 200_000_000 }

expect:
  - samples: first
    name: first_taken
    count: ">= 5"
    all: { identifier: first, period: 16_000_057 }
  - samples: second
    name: second_taken
    count: ">= 5"
    all: { identifier: second, period: 16_000_057 }
  - counter: {}
    count: 3
    all:
      value:
        all_of:
          - ">= 12_800_000 * first_taken.count - 16_000_057"
          - ">= 12_800_000 * second_taken.count - 16_000_057"
          - "<= 19_200_000 * first_taken.count + 32_000_114"
          - "<= 19_200_000 * second_taken.count + 32_000_114"

snapshot: shape

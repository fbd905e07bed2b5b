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
    period: 4_000_037
    sample: [ip, identifier, period, $pebs.more]
    wakeup_events: $pebs.wakeup_events
  second: { <<: *precise, group: first }
  twin: { event: "cycles:u", period: 4_000_037, group: first }

workload:
  - spin: { loops: 100_000_000 }

expect:
  - samples: first
    name: first_taken
    count: ">= 10"
    all: { identifier: first, period: 4_000_037 }
  - samples: second
    name: second_taken
    count: ">= 10"
    all: { identifier: second, period: 4_000_037 }
  - counter: {}
    count: 3
    all:
      value:
        all_of:
          - ">= 3_600_000 * first_taken.count - 4_000_037"
          - ">= 3_600_000 * second_taken.count - 4_000_037"
          - "<= 4_400_000 * first_taken.count + 8_000_074"
          - "<= 4_400_000 * second_taken.count + 8_000_074"

snapshot: shape

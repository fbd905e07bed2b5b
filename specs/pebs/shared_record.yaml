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
    period: 1_000_003
    sample: [ip, identifier, period, $pebs.more]
    wakeup_events: $pebs.wakeup_events
  second: { <<: *precise, group: first }
  twin: { event: "cycles:u", period: 1_000_003, group: first }

workload:
  - spin: { loops: 60_000_000 }

expect:
  - samples: first
    name: first_taken
    count: ">= 10"
    all: { identifier: first, period: 1_000_003 }
  - samples: second
    name: second_taken
    count: ">= 10"
    all: { identifier: second, period: 1_000_003 }
  - counter: {}
    count: 3
    all:
      value:
        all_of:
          - ">= 900_000 * first_taken.count - 1_000_003"
          - ">= 900_000 * second_taken.count - 1_000_003"
          - "<= 1_100_000 * first_taken.count + 2_000_006"
          - "<= 1_100_000 * second_taken.count + 2_000_006"

snapshot: shape

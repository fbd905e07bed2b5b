about: Two hardware events that their handlers re-arm both go on signalling, in one group or apart.

per_arch:
  x86_64: { leader: branches }
  aarch64: { leader: instructions } # an Arm PMU need not count branches

matrix:
  second:
    grouped: { group: leader }
    apart: {}

events:
  leader: "${arch.leader}:u"
  cycles: { event: "cycles:u", group: leader, period: 1_000_003, signal: SIGUSR1, start: disabled }
  work: { <<: $second, event: "instructions:u", period: 1_500_007, signal: SIGUSR2, start: disabled }

workload:
  - on_signal: { signal: SIGUSR1, steps: [refresh: cycles] }
  - on_signal: { signal: SIGUSR2, steps: [refresh: work] }
  - [refresh: cycles, refresh: work]
  - spin: { loops: 30_000_000 }

expect:
  - { signals: cycles, count: ">= 3", all: { code: POLL_HUP } }
  - { signals: work, count: ">= 3", all: { code: POLL_HUP } }

snapshot: none

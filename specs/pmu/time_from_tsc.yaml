about: The control page converts a reading of the TSC or of Arm's generic timer to the clock of the records' timestamps, unless the event has a clockid.
requires: [tsc_clock]

events:
  faults: { event: minor-faults:u, period: 1, sample: [time, addr] }
  other_clock: { event: dummy:u, clockid: monotonic, ring: 1 }

setup:
  - migrate: 0

workload:
  - map: { name: heap, size: 1 page }
  - clock: before
  - touch: heap
  - clock: after

expect:
  - { page: faults, name: rule, is: { cap_user_time: true, cap_user_time_zero: true } }
  - { page: other_clock, is: { cap_user_time: true, cap_user_time_zero: false } }
  - samples: faults
    is:
      time:
        all_of:
          - ">= before.tsc * rule.first.time_mult >> rule.first.time_shift + rule.first.time_zero"
          - "<= after.tsc * rule.first.time_mult >> rule.first.time_shift + rule.first.time_zero"

known_bug:
  bug: arm64-time-zero-despite-clockid
  expect:
    - { page: other_clock, is: { cap_user_time: true, cap_user_time_zero: true } }

snapshot: none

about: After a reset, rdpmc and the control page count from 0 again.
use: shared.yaml
per_arch: $user_access
requires: $arch.requires
sysctl: $arch.sysctl

events:
  work: { <<: $arch.keys, event: instructions:uD, ring: 1 }

workload:
  - map: { name: page, event: work, size: 2 pages }
  - spin: { loops: 2_000_000 }
  - disable: work
  - read_page: { region: page, name: stopped }
  - read: { event: work, name: total }
  - enable: work
  - reset: work
  - read: { event: work, name: before }
  - read_page: { region: page, name: direct }
  - read: { event: work, name: after }
  - disable: work
  - reset: work
  - read_page: { region: page, name: cleared }

expect:
  - { reads: stopped, is: { index: 0, value: { all_of: ["> 0", total.value] } } }
  - { reads: direct, is: { index: ">= 1", value: before.value..after.value } }
  - { reads: cleared, is: { index: 0, value: 0 } }

known_bug:
  bug: rdpmc-wrong-after-reset
  expect:
    - reads: direct
      is: { index: ">= 1", value: "before.value + ${arch.high_bits}..after.value + ${arch.high_bits}" }

snapshot: none

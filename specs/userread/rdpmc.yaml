about: A count that is read with rdpmc lies between the reads before and after it.
use: ../pmu/shared.yaml
per_arch: $user_access
requires: $arch.requires
sysctl: $arch.sysctl

events:
  work: { <<: $arch.keys, event: instructions:u, pinned: true, ring: 1 }

workload:
  - map: { name: page, event: work, size: 2 pages }
  - read: { event: work, name: before }
  - zigzag: { loops: 200 }
  - read_page: { region: page, name: direct }
  - read: { event: work, name: after }

expect:
  - reads: direct
    is: { index: ">= 1", value: before.value + 200..after.value }

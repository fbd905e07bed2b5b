about: Each member of a group names a counter of its own, and rdpmc agrees with a read of the group.
use: shared.yaml
per_arch: $user_access
requires: $arch.requires
sysctl: $arch.sysctl

events:
  cycles: { <<: $arch.keys, event: cycles:uD, read: [group], ring: 1 }
  branches: { <<: $arch.keys, event: branches:u, group: cycles, ring: 1 }
  sampling: { <<: $arch.keys, event: instructions:u, group: cycles, period: 500_009, ring: 1 }

workload:
  - map: { name: first, event: cycles, size: 2 pages }
  - map: { name: second, event: branches, size: 2 pages }
  - map: { name: third, event: sampling, size: 2 pages }
  - spin: { loops: 2_000_000 }
  - read: { event: cycles, name: before }
  - read_page: { region: first, name: of_cycles }
  - read_page: { region: second, name: of_branches }
  - read_page: { region: third, name: of_sampling }
  - read: { event: cycles, name: after }

expect:
  - reads: of_cycles
    is: { index: ">= 1", value: before.values.0.value..after.values.0.value }
  - reads: of_branches
    is: { index: { not: [0, of_cycles.index] }, value: before.values.1.value..after.values.1.value }
  - reads: of_sampling
    is: { index: { not: [0, of_branches.index] }, value: before.values.2.value..after.values.2.value }

snapshot: none

about: A task's event that is bound to a CPU can be read with rdpmc there, and its page names no counter while it is not running.
use: shared.yaml
per_arch: $user_access
requires: $arch.requires
sysctl: $arch.sysctl

events:
  here: { <<: $arch.keys, event: branches:uD, target: { task: main, cpus: [0] }, ring: 1 }
  elsewhere: { <<: $arch.keys, event: branches:uD, target: { task: main, cpus: [1] }, ring: 1 }

setup:
  - migrate: 0

workload:
  - map: { name: first, event: here, size: 2 pages }
  - map: { name: second, event: elsewhere, size: 2 pages }
  - spin: { loops: 1_000_000 }
  - read: { event: here, name: here_before }
  - read_page: { region: first, name: of_here }
  - read_page: { region: second, name: of_elsewhere }
  - read: { event: here, name: here_after }

expect:
  - { reads: of_here, is: { index: ">= 1", value: here_before.value..here_after.value } }
  - { reads: of_elsewhere, is: { index: 0, value: 0 } }

snapshot: none

about: A group read gives each member's own lost count, whichever member is read.
since: "6.0"
keep_contexts: true

matrix:
  beside: [[], [time_enabled, time_running, id]]
  inherit: [false, true]

setup:
  - migrate: 0

definitions:
  - &member { event: minor-faults:u, period: 1, read: [group, lost, $beside], inherit: $inherit, ring: { size: 64K, drain: manual } }

events:
  leader: { <<: *member, sample: [ip, tid, addr], target: { task: main, cpus: [0] } } # 2047 samples fit in the ring
  roomy: { <<: *member, sample: [addr], group: leader }
  tight: { <<: *member, sample: [ip, tid, addr, cpu], group: leader } # 1638 samples fit in the ring

workload:
  - map: { name: heap, size: 2050 pages }
  - touch: heap
  - thread: { name: child, steps: [yield] }
  - wait: child
  - read: leader
  - read: tight

expect:
  - reads: {}
    count: 2
    all: { values: [{ value: 2050, lost: 3 }, { value: 2050, lost: 0 }, { value: 2050, lost: 412 }] }

snapshot: none

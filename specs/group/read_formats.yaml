about: A group read holds the number of members, the leader's times, and each member's value and id in the order they joined.

matrix:
  format:
    plain: { read: [], short: 31, size: 32 }
    enabled: { read: [time_enabled], short: 39, size: 40 }
    running: { read: [time_running], short: 39, size: 40 }
    id: { read: [id], short: 55, size: 56 }
    running_id: { read: [time_running, id], short: 63, size: 64 }
    all: { read: [time_enabled, time_running, id], short: 71, size: 72 }

events:
  faults: { event: minor-faults:u, read: [group, $format.read] }
  alphas: { event: "mem:alpha:x:u", group: faults }
  betas: { event: "mem:beta:x:u", group: faults }

workload:
  - map: { name: heap, size: 5 pages }
  - touch: heap
  - call: { function: alpha, times: 7 }
  - call: { function: beta, times: 2 }
  - read: { event: faults, size: $format.short, fails: ENOSPC }
  - read: { event: faults, size: $format.size, name: exact }

expect:
  - reads: exact
    is: { bytes: $format.size, nr: 3, values.value: [5, 7, 2] }

snapshot: { reads: exact }

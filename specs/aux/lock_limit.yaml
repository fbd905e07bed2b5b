about: An ordinary user's AUX area is charged to RLIMIT_MEMLOCK in addition to the ring buffer, until it is unmapped.
use: shared.yaml

sysctl: { perf_event_mlock_kb: 0 }

events:
  trace: { event: intel_pt//u, ring: none, start: disabled }

workload:
  - drop_privilege
  - syscall: { call: setrlimit, args: [8, { words: [24K, 24K] }] } # RLIMIT_MEMLOCK
  - map: { name: control, event: trace, size: 8K }
  - $area_at_8k
  - repeat: { times: 3, steps: [map_ring: { event: trace, pages: 4, offset: 8K }] }
  - syscall: { call: setrlimit, args: [8, { words: [20K, 20K] }] }
  - map_ring: { event: trace, pages: 4, offset: 8K, fails: EPERM }

snapshot: none

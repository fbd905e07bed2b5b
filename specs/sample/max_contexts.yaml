about: perf_event_max_contexts_per_stack ends a callchain where its next context would begin.

sysctl: { perf_event_max_contexts_per_stack: 1 }

events:
  faults: { event: minor-faults, period: 1, sample: [addr, callchain] }

workload:
  - map: { name: heap, size: 2 pages }
  - syscall: { call: uname, args: [heap] }
  - store: heap+1 page

expect:
  - samples: { addr: heap }
    sequence:
      - callchain: { all_of: [starts_with: [KERNEL, kernel], ends_with: [kernel], not: { contains: USER }] }
      - callchain: [USER, store, enter]

snapshot: none

about: perf_event_max_stack is both the default depth of a callchain and the most that an event may ask for.

matrix:
  limit: [127, 12]

sysctl: { perf_event_max_stack: $limit }

events:
  default: { event: minor-faults:u, period: 1, sample: [callchain] }
  at_limit: { event: page-faults:u, period: 1, sample: [callchain], sample_max_stack: $limit }
  past_limit: { event: dummy:u, sample: [callchain], sample_max_stack: sysctl.perf_event_max_stack + 1, fails: EOVERFLOW }

workload:
  - map: { name: heap, size: 1 page }
  - store: { region: heap, depth: 130 }

expect:
  - samples: {}
    count: 2
    all: { callchain.length: $limit + 1, callchain: { starts_with: [USER, store, frame2, frame1, frame8] } }

snapshot: none

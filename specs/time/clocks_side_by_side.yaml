about: Events that see the same mapping, rename or fork each stamp it with their own clock.

definitions:
  - &side { event: dummy:u, track: [mmap_data, comm, task], sample: [time], sample_id_all: true }

events:
  monotonic: { <<: *side, clockid: monotonic }
  realtime: { <<: *side, clockid: realtime }
  raw: { <<: *side, clockid: monotonic_raw }
  tai: { <<: *side, clockid: tai }

workload:
  - map: { name: heap, size: 1 page }
  - rename: later
  - thread: { name: child, steps: [yield] }

expect:
  - records: {}
    each: event
    groups: 4
    count: 3
    all: { time: start..end, sample_id.time: start..end }

about: There is no trailer without sample_id_all, and fields other than the six id fields add nothing to one.

definitions:
  - &side { event: dummy:u, track: [mmap_data, comm, task] }

events:
  not_asked: { <<: *side, sample: [tid, time, id, stream_id, cpu, identifier] }
  other_fields: { <<: *side, sample: [ip, addr, period, read, raw, weight, data_src], sample_id_all: true }

workload:
  - map: { name: heap, size: 1 page }
  - rename: later
  - thread: { name: child, steps: [yield] }

expect:
  - records: {}
    each: event
    groups: 2
    sequence: [{ type: MMAP, length: 48 }, { type: COMM, length: 24 }, { type: FORK, length: 32 }]

snapshot: transcript

about: Events side by side each get the task records that they asked for, with their own trailers.

definitions: [&tracker { event: dummy:u, inherit: true }]

events:
  long: { <<: *tracker, track: [comm], sample: [tid, time, id, stream_id, cpu, identifier], sample_id_all: true }
  bare: { <<: *tracker, track: [comm] }
  short: { <<: *tracker, track: [task], sample: [id], sample_id_all: true }
  new_format: { <<: *tracker, track: [mmap2] }
  unasked: { <<: *tracker, track: [comm_exec, cgroup], ring: 1 }
  idle: { <<: *tracker, track: [comm, task], start: disabled }

setup:
  - migrate: 0

workload:
  - fork: { name: child, steps: [rename: renamed] }

expect:
  - records: long
    sequence: [{ type: FORK, length: 80 }, { type: COMM, length: 72 }, { type: EXIT, length: 80 }]
  - records: bare
    sequence: [{ type: FORK, length: 32 }, { type: COMM, length: 24 }, { type: EXIT, length: 32 }]
  - records: short
    sequence: [{ type: FORK, length: 40 }, { type: EXIT, length: 40 }]
  - records: new_format
    sequence: [{ type: FORK }, { type: EXIT }]
  - records: { event: [unasked, idle] }
    count: 0

snapshot: { fields: [pid, tid, ppid, ptid, comm, id] }

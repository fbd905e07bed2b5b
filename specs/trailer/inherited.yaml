about: In a child's records, id and identifier are the parent event's, and stream_id is the child's own.
keep_contexts: true

matrix:
  ids:
    all: { task: fork, sample: [id, identifier], is: { id: side, identifier: side } }
    id: { task: thread, sample: [id], is: { id: side } }
    identifier: { task: fork, sample: [identifier], is: { identifier: side } }
    none: { task: thread, sample: [], is: {} }

setup:
  - migrate: 1

events:
  side:
    event: minor-faults:u
    period: 1
    sample: [tid, time, stream_id, cpu, $ids.sample]
    track: [mmap2, mmap_data, comm, task, context_switch]
    sample_id_all: true
    clockid: monotonic
    inherit: true

workload:
  - $ids.task: { name: child, steps: [map: { name: heap, size: 1 page }, touch: heap, rename: later, sleep: 1ms] }
  - wait: child

expect:
  - { samples: side, name: own, is: { <<: $ids.is, task: child, stream_id: { not: [0, side] } } }
  - records: { sample_id.tid: child }
    each: type
    groups: 4 # MMAP2, COMM, SWITCH and EXIT
    all: { sample_id: { <<: $ids.is, pid: child, time: start..end, stream_id: own.first.stream_id, cpu: 1 } }
  - records: { sample_id.tid: main }
    each: type
    groups: 2 # FORK and SWITCH
    all: { sample_id: { <<: $ids.is, pid: main, time: start..end, stream_id: side, cpu: 1 } }

snapshot: { records: { type: [MMAP2, SAMPLE, COMM, FORK, EXIT] }, mask: [flags] }

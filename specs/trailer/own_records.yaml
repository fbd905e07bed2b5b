about: A task's MMAP, COMM, FORK, SWITCH and LOST records all end in its ids, its CPU and the time.

matrix:
  format: { mmap: { track: [mmap_data], cpu: 0 }, mmap2: { track: [mmap_data, mmap2], cpu: 1 } }

setup:
  - migrate: $format.cpu

definitions:
  - &side { event: dummy:u, sample: [tid, time, id, stream_id, cpu, identifier], sample_id_all: true, clockid: monotonic }
  - &mine { pid: main, tid: main, time: start..end, cpu: $format.cpu }

events:
  side: { <<: *side, track: [$format.track, comm, task] }
  switches: { <<: *side, track: [context_switch] }

workload:
  - map: { name: heap, size: 1 page }
  - fork: { name: child, steps: [yield] }
  - pause: side
  - rename: unseen
  - resume: side
  - rename: later
  - sleep: 1ms

expect:
  - records: side
    order: arrival # a LOST may be stamped later than the record that it precedes
    sequence: [type: [MMAP, MMAP2], type: FORK, type: LOST, type: COMM]
    all: { sample_id: { <<: *mine, id: side, stream_id: side, identifier: side } }
  - records: switches
    count: ">= 2"
    all: { sample_id: { <<: *mine, id: switches, stream_id: switches, identifier: switches } }

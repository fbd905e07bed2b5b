about: A LOST record ahead of a sample has a trailer of its own, in the event's clock.

matrix:
  direction: { forward: false, backward: true }

setup:
  - migrate: 1

events:
  faults:
    event: minor-faults:u
    period: 1
    sample: [identifier, tid, time, addr, id, stream_id, cpu]
    sample_id_all: true
    clockid: realtime
    overwrite: $direction

workload:
  - map: { name: heap, size: 3 pages }
  - pause: faults
  - touch: heap+1 page
  - resume: faults
  - mark: resumed
  - store: heap

definitions:
  - &ids { pid: main, tid: main, time: resumed..end, id: faults, stream_id: faults, cpu: 1, identifier: faults }

expect:
  - { records: LOST, is: { lost: 2, length: 72, sample_id: *ids } }
  - { samples: faults, is: { <<: *ids, addr: heap+0 } }

about: A sibling's samples have its own ids, not its leader's.

definitions:
  - &ids { period: 1, sample: [identifier, id, stream_id], sample_id_all: true, track: [comm] }

events:
  leader: { <<: *ids, event: page-faults:u }
  sibling: { <<: *ids, event: minor-faults:u, group: leader }

workload:
  - map: { name: heap, size: 2 pages }
  - touch: heap
  - rename: later

expect:
  - { records: leader, count: 3, all: { identifier: leader, id: leader, stream_id: leader } }
  - { records: sibling, count: 3, all: { identifier: sibling, id: sibling, stream_id: sibling } }

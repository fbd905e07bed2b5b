about: Nothing counts as lost when records are overwritten, or when there is no ring or no data page for them.
since: "6.0"

definitions:
  - &faults { event: minor-faults:u, period: 1, sample: [ip, tid, addr], read: [lost] }

events:
  overwritten: { <<: *faults, ring: { size: 64K, overwrite: true } }
  read_only: { <<: *faults, ring: { size: 64K, read_only: true, drain: manual }, may_lose: true } # the writer overtakes the reader
  no_data: { <<: *faults, ring: 0 }
  no_ring: { <<: *faults, ring: none }
  roomy: { <<: *faults, ring: { size: 128K } }

workload:
  - map: { name: heap, size: 2070 pages }
  - touch: heap

expect:
  - { counter: {}, count: 5, all: { value: 2070, lost: 0 } }
  - { records: LOST, count: 0 }

about: After a loss, a record is written only if a LOST record and its trailer fit as well.

matrix:
  # A sample that is 88 bytes short of the ring leaves 87 bytes free. A LOST and a COMM take 24 bytes each, plus a trailer of 8 or 24 bytes.
  trailer:
    fits: { sample: [tid], stack: 1 page - 120, records: [{ type: SAMPLE }, { type: LOST, lost: 1 }, { type: COMM }] }
    too_long: { sample: [tid, cpu, id], stack: 1 page - 136, records: [{ type: SAMPLE }] }

events:
  faults:
    event: minor-faults:u
    period: 1
    sample: [stack_user, $trailer.sample]
    sample_stack_user: $trailer.stack
    track: [comm]
    sample_id_all: true
    ring: { pages: 1, drain: manual }

workload:
  - map: { name: heap, size: 2 pages }
  - touch: heap
  - rename: short

expect:
  - { records: faults, sequence: [$trailer.records] }
  - { records: LOST, count: 0..1 }

snapshot: none

about: Events that share a ring write to it in the order that they fire, each in its own layout.

matrix:
  direction: { forward: false, backward: true }

events:
  before: { event: page-faults:u, period: 1, sample: [identifier, addr], ring: { pages: 1, overwrite: $direction } }
  after: { event: minor-faults:u, period: 1, sample: [identifier, ip, tid], write_backward: $direction, ring: { with: before } }
  side: { event: dummy:u, track: [comm], sample: [identifier], sample_id_all: true, write_backward: $direction, ring: { with: before } }

workload:
  - map: { name: heap, size: 2 pages }
  - touch: heap
  - rename: done

expect:
  - records: {}
    order: arrival
    sequence:
      - { identifier: before, addr: heap+0 }
      - { identifier: after, ip: touch, task: main }
      - { identifier: before, addr: heap+1 page }
      - { identifier: after, ip: touch, task: main }
      - { identifier: side, comm: done }

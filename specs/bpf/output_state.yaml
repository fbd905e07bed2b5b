about: BPF output reaches a forward or backward ring buffer only while its event is enabled, and counts as lost while the ring buffer is paused.

matrix:
  direction: { forward: false, backward: true }

events:
  out: { event: bpf-output, period: 1, sample: [tid, raw], ring: { pages: 1, overwrite: $direction } }
  faults: { event: minor-faults:u, period: 1, start: disabled, ring: 1 }

workload:
  - map: { name: heap, size: 4 pages }
  - bpf: { name: writer, output: out, read_own: true }
  - attach: { event: faults, bpf: writer }
  - enable: faults
  - store: heap
  - disable: out
  - store: heap+1 page
  - enable: out
  - pause: out
  - store: heap+2 pages
  - resume: out
  - store: heap+3 pages

expect:
  - { samples: out, all: { task: main }, sequence: [raw.u64@0: 1, raw.u64@0: 4] }
  - { records: LOST, is: { id: out, lost: 1 } }

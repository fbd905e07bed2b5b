about: A paused ring buffer accepts no records while its event keeps counting, and accepts them again when it is resumed.

matrix:
  ring:
    backward: { overwrite: true }
    forward: { overwrite: false }
    read_only_forward: { read_only: true }

events:
  faults:
    event: minor-faults:u
    period: 1
    sample: [addr]
    track: [comm]
    ring: { <<: $ring, pages: 1 }

workload:
  - map: { name: kept, size: 12K }
  - map: { name: dropped, size: 20K }
  - store: kept
  - pause: faults
  - touch: { region: dropped, size: 8K }
  - rename: unseen
  - resume: faults
  - store: kept+4K
  - pause: faults
  - pause: faults # pauses do not nest
  - touch: dropped+8K
  - rename: unseen
  - resume: faults
  - store: kept+8K

expect:
  - { samples: faults, sequence: [{ addr: kept+0 }, { addr: kept+4K }, { addr: kept+8K }] }
  - { records: COMM, count: 0 }
  - { records: LOST, sequence: [{ id: faults, lost: 3 }, { id: faults, lost: 4 }] }
  - { counter: faults, is: { value: 8 } }

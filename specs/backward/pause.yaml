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
  - map: { name: kept, size: 3 pages }
  - map: { name: dropped, size: 5 pages }
  - store: kept
  - pause: faults
  - touch: { region: dropped, size: 2 pages }
  - rename: unseen
  - resume: faults
  - store: kept+1 page
  - pause: faults
  - pause: faults # pauses do not nest
  - touch: dropped+2 pages
  - rename: unseen
  - resume: faults
  - store: kept+2 pages

expect:
  - { samples: faults, sequence: [{ addr: kept+0 }, { addr: kept+1 page }, { addr: kept+2 pages }] }
  - { records: COMM, count: 0 }
  - { records: LOST, sequence: [{ id: faults, lost: 3 }, { id: faults, lost: 4 }] }
  - { counter: faults, is: { value: 8 } }

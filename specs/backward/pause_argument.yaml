about: Any argument but 0 pauses a ring, and resuming one that is not paused changes nothing.

events:
  faults: { event: minor-faults:u, period: 1, sample: [addr], overwrite: true }

workload:
  - map: { name: heap, size: 4 pages }
  - resume: faults
  - store: heap
  - ioctl: { event: faults, request: pause_output, arg: 2 }
  - store: heap+1 page
  - ioctl: { event: faults, request: pause_output, arg: 0x100 }
  - store: heap+2 pages
  - resume: faults
  - store: heap+3 pages

expect:
  - { samples: faults, sequence: [{ addr: heap+0 }, { addr: heap+3 pages }] }
  - { records: LOST, is: { lost: 2 } }

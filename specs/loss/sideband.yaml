about: Dropped sideband records count as lost, and the next sideband record makes the kernel write the LOST record.
since: "6.0"
keep_contexts: true

setup:
  - migrate: 0

events:
  side:
    event: dummy:u
    track: [comm, mmap_data, task]
    read: [lost]
    inherit: true
    target: { task: main, cpus: [0] }
    ring: { size: 64K, drain: manual }

workload:
  - repeat: { times: 2733, steps: [rename: filler] } # 2730 records fit in the ring
  - map: { name: heap, size: 1 page }
  - thread: { name: child, steps: [yield] }
  - wait: child
  - drain: side
  - rename: after

expect:
  - records: side
    sequence:
      - { comm: filler, times: 2730 }
      - { type: LOST, id: side, lost: 6 } # three COMMs, the MMAP, the FORK and the EXIT
      - { comm: after }
  - { counter: side, is: { lost: 6 } }

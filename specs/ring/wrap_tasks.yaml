about: FORK and EXIT records are whole when they straddle the end of the ring.
keep_contexts: true

setup:
  - migrate: 0

events:
  side:
    event: dummy:u
    track: [task]
    sample: [tid, time, identifier]
    sample_id_all: true
    clockid: monotonic
    inherit: true
    target: { task: main, cpus: [0] }
    ring: { pages: 1, drain: manual }

workload:
  # Each record has 56 bytes, which does not divide the ring's size. So the ring's end cuts one in two on each lap.
  - repeat:
      times: 3 pages / 4K
      steps:
        - repeat: { times: 25, steps: [thread: { name: worker, steps: [yield] }, wait: worker] }
        - drain: side

expect:
  - records: side
    count: 150 * 1 page / 4K
    all: { length: 56, task: worker, time: start..end, sample_id: { pid: main, time: start..end, identifier: side } }
    cycle:
      - { type: FORK, ppid: main, ptid: main, sample_id.tid: main }
      - { type: EXIT, ppid: { not: main }, sample_id.tid: worker }

snapshot: none

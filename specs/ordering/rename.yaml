about: A sample has the command name that its task had then, though it was renamed on another CPU.

events:
  faults:
    event: minor-faults:u
    period: 1
    sample: [tid, time]
    track: [comm]
    sample_id_all: true
    clockid: monotonic
    ring: { per: cpu }

workload:
  - migrate: 1
  - map: { name: heap, size: 2 pages }
  - rename: first
  - migrate: 0
  - store: heap
  - rename: second
  - migrate: 1
  - store: heap+1 page

expect:
  - { samples: faults, sequence: [comm: first, comm: second] }

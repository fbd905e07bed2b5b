about: Each CPU's ring buffer counts its own lost records.
since: "6.0"

setup:
  - migrate: 0

events:
  faults:
    event: minor-faults:u
    period: 1
    sample: [time, addr, cpu]
    read: [lost]
    sample_id_all: true
    clockid: monotonic
    ring: { size: 64K, per: cpu, drain: manual }

workload:
  - map: { name: first, size: 2050 pages } # 2047 samples fit in the ring
  - map: { name: second, size: 2054 pages }
  - map: { name: after, size: 2 pages }
  - touch: first
  - migrate: 1
  - touch: second
  - drain: faults
  - store: after
  - migrate: 0
  - store: after+1 page

expect:
  - { records: LOST, sequence: [{ lost: 7, cpu: 1 }, { lost: 3, cpu: 0 }] }
  - { samples: faults, count: faults.value - faults.lost }
  - { counter: faults, is: { lost: 10 } }

snapshot: { records: LOST }

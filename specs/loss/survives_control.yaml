about: Loss that is not yet reported survives every control call, in the read format and in the next LOST record.
since: "6.0"

events:
  faults: { event: minor-faults:u, period: 1, sample: [ip, tid, addr], read: [lost], ring: { size: 64K, drain: manual } }

workload:
  - map: { name: heap, size: 2050 pages } # 2047 samples fit in the ring
  - map: { name: last, size: 1 page }
  - touch: heap
  - disable: faults
  - period: { event: faults, value: 1 }
  - enable: faults
  - prctl: disable
  - prctl: enable
  - pause: faults
  - resume: faults
  - reset: faults
  - drain: faults
  - store: last

expect:
  - { records: LOST, is: { lost: 3 } }
  - { counter: faults, is: { value: 1, lost: 3 } }

snapshot: none

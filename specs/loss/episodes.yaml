about: Each run of dropped samples gets one LOST record with its own count, ahead of the next sample.

events:
  faults: { event: minor-faults:u, period: 1, sample: [ip, tid, addr], ring: { size: 64K, drain: manual } }

workload:
  # The ring takes 2047 of these 32-byte samples, with or without a 24-byte LOST.
  - map: { name: one_over, size: 2048 pages }
  - map: { name: many_over, size: 2347 pages }
  - map: { name: fits, size: 2047 pages }
  - map: { name: two_over, size: 2049 pages }
  - map: { name: last, size: 2 pages }
  - touch: one_over
  - drain: faults
  - touch: many_over
  - drain: faults
  - touch: fits
  - drain: faults
  - touch: two_over
  - drain: faults
  - touch: last

expect:
  - records: faults
    sequence:
      - { addr: one_over, times: 2047 }
      - { type: LOST, lost: 1 }
      - { addr: many_over, times: 2047 }
      - { type: LOST, lost: 300 }
      - { addr: fits, times: 2047 }
      - { addr: two_over, times: 2047 }
      - { type: LOST, lost: 2 }
      - { addr: last, times: 2 }
  - { records: LOST, name: reported, all: { id: faults, misc: 0, length: 24 } }
  - { samples: faults, count: faults.value - reported.sum.lost }

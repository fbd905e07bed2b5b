about: Each run of dropped samples gets one LOST record with its own count, ahead of the next sample.

events:
  faults: { event: minor-faults:u, period: 1, sample: [ip, tid, addr], ring: { pages: 1, drain: manual } }

workload:
  # The ring takes 127 of these 32-byte samples, with or without a 24-byte LOST.
  - map: { name: one_over, size: 128 pages }
  - map: { name: many_over, size: 427 pages }
  - map: { name: fits, size: 127 pages }
  - map: { name: two_over, size: 129 pages }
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
      - { addr: one_over, times: 127 }
      - { type: LOST, lost: 1 }
      - { addr: many_over, times: 127 }
      - { type: LOST, lost: 300 }
      - { addr: fits, times: 127 }
      - { addr: two_over, times: 127 }
      - { type: LOST, lost: 2 }
      - { addr: last, times: 2 }
  - { records: LOST, name: reported, all: { id: faults, misc: 0, length: 24 } }
  - { samples: faults, count: faults.value - reported.sum.lost }

about: Mistakes in keys and names, all reported together.
since: 6.10
requires: [tph]

events:
  faults:
    event: minor-fautls:u
    sample_peroid: 1
    sample: [ip, adr]
  hits:
    event: mem:haep+8/2:w
    period: 1
    period: 2
    ring: { pages: 3 }

workload:
  - map: { name: heap, size: 16KB }
  - tuoch: heap
  - touch: hepa
  - enable: fault
  - await: go
  - map: { name: ../outside, size: 4K }

about: A fault resolves to the file mapped at that moment, though the address is reused on another CPU.
requires: [two_cpus]

events:
  faults:
    event: page-faults:u
    period: 1
    sample: [tid, time, addr, cpu]
    track: [mmap2, mmap_data]
    sample_id_all: true
    ring: { per: cpu }

workload:
  - migrate: 1
  - map: { name: slot, file: one, size: 4K }
  - touch: slot
  - unmap: slot
  - migrate: 0
  - map: { name: slot, file: two, size: 4K, at: slot }
  - touch: slot

expect:
  - samples: { event: faults, addr: slot }
    sequence:
      - { addr_file: one, cpu: 1 }
      - { addr_file: one, cpu: 0 }

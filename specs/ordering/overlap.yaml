about: A mapping laid over the middle of another leaves both ends to the old file.

events:
  faults: { event: page-faults:u, period: 1, sample: [tid, time, addr], track: [mmap_data], sample_id_all: true }

workload:
  - map: { name: outer, file: one, size: 3 pages }
  - map: { name: inner, file: two, size: 1 page, at: outer+1 page }
  - touch: outer

expect:
  - { samples: faults, sequence: [addr_file: one, addr_file: two, addr_file: one] }

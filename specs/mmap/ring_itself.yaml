about: The mapping of a ring is reported like any other, and a refused one is not.

events:
  side: { event: dummy:u, track: [mmap_data, mmap2] }
  bare: { event: dummy:u, ring: none }

workload:
  - map_ring: { event: bare, pages: 4, fails: EINVAL }
  - map: { name: mapping, event: bare, size: 3 pages }

expect:
  - { records: side, is: { addr: mapping+0, len: 3 pages, pgoff: 0, prot: rw, filename: "*[perf_event]" } }

snapshot: none

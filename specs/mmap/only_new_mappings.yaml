about: Touching, advising or unmapping a region writes no record.

setup:
  - map: { name: old, size: 3 pages }

events:
  side: { event: dummy:u, track: [mmap, mmap_data, mmap2] }

workload:
  - touch: old
  - advise: { region: old+1 page, advice: random, size: 1 page }
  - unmap: old
  - map: { name: new, size: 1 page, at: old }

expect:
  - { records: side, is: { addr: new+0, len: 1 page } }

snapshot: none

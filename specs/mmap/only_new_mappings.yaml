about: Touching, advising or unmapping a region writes no record.

setup:
  - map: { name: old, size: 12K }

events:
  side: { event: dummy:u, track: [mmap, mmap_data, mmap2] }

workload:
  - touch: old
  - advise: { region: old+4K, advice: random, size: 4K }
  - unmap: old
  - map: { name: new, size: 4K, at: old }

expect:
  - { records: side, is: { addr: new+0, len: 4K } }

snapshot: none

about: MMAP2 says whether a mapping is private or shared, and whether it is locked.

matrix:
  prot: [rw, rx]

events:
  side: { event: dummy:u, track: [mmap2, mmap, mmap_data] }

workload:
  - map: { name: plain, size: 4K, prot: $prot }
  - map: { name: held, size: 4K, prot: $prot, locked: true }
  - map: { name: file, size: 4K, prot: $prot, file: one }
  - map: { name: held_file, size: 4K, prot: $prot, file: one, locked: true }
  - map: { name: common, size: 4K, prot: $prot, file: one, shared: true }
  - map: { name: held_common, size: 4K, prot: $prot, file: one, shared: true, locked: true }

expect:
  - records: MMAP2
    sequence: [flags: private, flags: private|locked, flags: private, flags: private|locked, flags: shared, flags: shared|locked]

snapshot: none

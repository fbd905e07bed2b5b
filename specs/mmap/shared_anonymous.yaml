about: Each shared anonymous mapping is a deleted file of its own, with its own inode and generation.

events:
  side: { event: dummy:u, track: [mmap2, mmap_data] }

workload:
  - map: { name: one, size: 2 pages, shared: true }
  - map: { name: two, size: 1 page, shared: true }
  - protect: { region: one, prot: r }

expect:
  - records: MMAP2
    count: 3
    all: { filename: /dev/zero (deleted), pgoff: 0, maj: 0, min: "> 0", ino_generation: { not: [0, ino] } }
  - { records: { addr: one }, same: [ino, ino_generation] }
  - { records: { prot: rw }, count: 2, distinct: [ino, ino_generation] }

snapshot: { mask: [flags] } # the flags differ before Linux 5.14

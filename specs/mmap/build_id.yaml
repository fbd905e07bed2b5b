about: With `build_id`, MMAP2 holds an ELF file's id of up to 20 bytes in place of its device and inode.
since: "5.12"

events:
  side: { event: dummy:u, track: [mmap2, mmap, mmap_data, build_id] }

workload:
  - map: { name: sha1, size: 1 page, file: one, prot: rx, build_id: "0102030405060708090a0b0c0d0e0f1011121314" }
  - map: { name: md5, size: 1 page, file: two, prot: rx, build_id: "a1a2a3a4a5a6a7a8a9aaabacadaeafb0" }
  - map: { name: odd, size: 1 page, file: three, prot: rx, build_id: "c1c2c3c4c5" }
  - map: { name: data, size: 1 page, file: one, offset: 2 pages, shared: true }

expect:
  - records: MMAP2
    all: { mmap_build_id: true }
    sequence:
      - { filename: one, build_id: "0102030405060708090a0b0c0d0e0f1011121314", prot: rx }
      - { filename: two, build_id: "a1a2a3a4a5a6a7a8a9aaabacadaeafb0" }
      - { filename: three, build_id: "c1c2c3c4c5" }
      - { filename: one, build_id: "0102030405060708090a0b0c0d0e0f1011121314", prot: rw, mmap_data: true }

about: With `build_id`, a mapping that has no id of up to 20 bytes keeps its device and inode.
since: "5.12"

events:
  side: { event: dummy:u, track: [mmap2, mmap, build_id] }

workload:
  - map: { name: fine, size: 1 page, file: elf, prot: rx, build_id: "0102030405060708" }
  - map: { name: not_elf, size: 1 page, file: zeroes, prot: rx }
  - map: { name: too_long, size: 1 page, file: long, prot: rx, build_id: "0102030405060708090a0b0c0d0e0f101112131415" }
  - map: { name: jit, size: 1 page, prot: rx }

expect:
  - records: MMAP2
    sequence:
      - { mmap_build_id: true }
      - { mmap_build_id: false, maj: zeroes.maj, min: zeroes.min, ino: zeroes.ino }
      - { mmap_build_id: false, maj: long.maj, min: long.min, ino: long.ino }
      - { mmap_build_id: false, maj: 0, min: 0, ino: 0 }

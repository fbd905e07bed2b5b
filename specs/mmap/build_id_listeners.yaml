about: Only the events that ask for build ids get a build id or the build id flag in their MMAP2 records.
since: "5.12"

events:
  before: { event: dummy:u, track: [mmap, mmap2] }
  asks: { event: dummy:u, track: [mmap, mmap2, build_id] }
  old: { event: dummy:u, track: [mmap, build_id] }
  after: { event: dummy:u, track: [mmap, mmap2] }

workload:
  - map: { name: text, size: 1 page, file: elf, prot: rx, build_id: "0102030405060708" }

expect:
  - { records: asks, is: { build_id: "0102030405060708" } }
  - { records: { event: [before, after] }, count: 2, all: { misc: 2, ino: elf.ino } }
  - { records: old, is: { type: MMAP, misc: 2 } }

known_bug:
  bug: build-id-flag-leaks
  expect:
    - { records: { event: [before, after] }, any: { mmap_build_id: true } }
    - { records: { event: [before, after] }, count: 2, all: { misc: [2, 0x4002], ino: [elf.ino, absent] } }
    - { records: old, is: { type: MMAP, misc: [2, 0x4002] } }

about: Only the events that ask for build ids get a build id or the build id flag in their MMAP2 records.
since: "5.12"

events:
  before: { event: dummy:u, track: [mmap, mmap2] }
  asks: { event: dummy:u, track: [mmap, mmap2, build_id] }
  old: { event: dummy:u, track: [mmap, build_id] }
  after: { event: dummy:u, track: [mmap, mmap2] }

workload:
  - map: { name: text, size: 4K, file: elf, prot: rx, build_id: "0102030405060708" }

expect:
  - { records: asks, is: { build_id: "0102030405060708" } }
  - { records: { event: [before, after] }, count: 2, all: { misc: 2, ino: elf.ino } }
  - { records: old, is: { type: MMAP, misc: 2 } }

known_bug:
  # Once the kernel sets the flag for one event, it leaves the flag set for the events that it handles afterwards.
  link: https://git.kernel.org/torvalds/c/b9d1fdc6f4ac
  on: { kernel: ">=5.12, <6.1.193 || >=6.2, <6.12.113 || >=6.13, <6.18.57 || >=6.19, <7.2.10" }
  expect:
    - { records: { event: [before, after] }, any: { mmap_build_id: true } }
    - { records: { event: [before, after] }, count: 2, all: { misc: [2, 0x4002], ino: [elf.ino, absent] } }
    - { records: old, is: { type: MMAP, misc: [2, 0x4002] } }

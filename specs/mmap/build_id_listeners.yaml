about: Only the listeners that ask for build ids get them, or the flag that announces one.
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
  # The flag, once set for one listener, stays set for those served after it. 6.12.122 and 7.3 are known to be right.
  link: https://git.kernel.org/torvalds/c/88a16a130933
  on: { kernel: ">=5.12, <6.12.122 || >=6.13, <7.3" }
  expect:
    - { records: { event: [before, after] }, any: { mmap_build_id: true } }

about: A file mapping's record has its address, length, offset in bytes and path, and MMAP2 its device and inode.

matrix:
  format:
    mmap: { track: [], type: MMAP, one: {}, two: {} }
    mmap2:
      track: [mmap2]
      type: MMAP2
      one: { maj: one.maj, min: one.min, ino: one.ino }
      two: { maj: two.maj, min: two.min, ino: two.ino }

events:
  side: { event: dummy:u, track: [mmap, mmap_data, $format.track] }

workload:
  - map: { name: data, size: 5 pages, file: one }
  - map: { name: text, size: 2 pages, file: two, offset: 3 pages, prot: rx }
  - map: { name: later, size: 1 page, file: one, offset: 17 pages, shared: true }

expect:
  - records: side
    all: { type: $format.type, task: main, cpumode: user }
    sequence:
      - { <<: $format.one, addr: data+0, len: 5 pages, pgoff: 0, filename: one, mmap_data: true }
      - { <<: $format.two, addr: text+0, len: 2 pages, pgoff: 3 pages, filename: two, mmap_data: false }
      - { <<: $format.one, addr: later+0, len: 1 page, pgoff: 17 pages, filename: one, mmap_data: true }
